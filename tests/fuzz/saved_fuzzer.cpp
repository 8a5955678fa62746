#include "saved.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    gnomon::tools::fuzz::load_and_walk(std::as_bytes(std::span(bytes, size)));
    return 0;
}
