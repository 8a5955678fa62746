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

// Throws a Failure. `format` is printf's, and the compiler checks it against the values.
#if defined(__MINGW_PRINTF_FORMAT)
[[gnu::format(__MINGW_PRINTF_FORMAT, 2, 3)]]
#elif defined(__GNUC__)
[[gnu::format(printf, 2, 3)]]
#endif
[[noreturn]] void
fail(GnomonResult code, const char* format, ...);

} // namespace gnomon

// Refuses a caller's argument. A macro, so that the format reaches fail() as a literal.
#define GNOMON_REQUIRE(holds, ...) ((holds) ? void() : ::gnomon::fail(GNOMON_BAD_ARGUMENT, __VA_ARGS__))
