#include "base/failure.h"

#include <cstdarg>
#include <cstdio>

namespace gnomon {

void fail(GnomonResult code, const char* format, ...) {
    Failure failure;
    failure.code = code;
    va_list values;
    va_start(values, format);
    std::vsnprintf(failure.error.message, sizeof failure.error.message, format, values);
    va_end(values);
    throw Failure(failure);
}

} // namespace gnomon
