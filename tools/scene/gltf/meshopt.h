// KHR_meshopt_compression, and EXT_meshopt_compression, which it extends.
#pragma once

#include "scene/gltf/value.h"

#include <span>

namespace gnomon::tools::gltf {

// The buffer view's settings under either name, if it has any.
Value meshopt_compression(Value buffer_view);

// `view` is for messages.
Bytes decompress_meshopt(Value compression, std::span<const unsigned char> bytes, int view, Limits& limits);

} // namespace gnomon::tools::gltf
