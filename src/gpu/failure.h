// How a failure travels from where it is found to the API's boundary, which turns it into a code and a sentence.
#pragma once

#include <gnomon/gnomon.h>

#include <cstdio>
#include <exception>

namespace gnomon {

// Holds its text in place, so that it can report a lack of memory.
struct Failure : std::exception {
    GnomonResult code = GNOMON_OK;
    GnomonError error{};

    const char* what() const noexcept override { return error.message; }
};

// `format` is printf's.
template <typename... Values>
[[noreturn]] void fail(GnomonResult code, const char* format, Values... values) {
    Failure failure;
    failure.code = code;
    if constexpr (sizeof...(Values) == 0) {
        std::snprintf(failure.error.message, sizeof failure.error.message, "%s", format);
    } else {
        std::snprintf(failure.error.message, sizeof failure.error.message, format, values...);
    }
    throw Failure(failure);
}

template <typename... Values>
void require(bool holds, const char* format, Values... values) {
    if (!holds) fail(GNOMON_BAD_ARGUMENT, format, values...);
}

} // namespace gnomon
