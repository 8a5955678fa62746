// Feeds the loader of saved clusters.
#pragma once

#include <cstddef>
#include <span>

namespace gnomon::tools::fuzz {

// Loads the bytes as they are, and again with a right length and checksum. Returns whether the second was accepted, and
// throws std::logic_error when a promise is broken.
bool load_and_walk(std::span<const std::byte> bytes);

} // namespace gnomon::tools::fuzz
