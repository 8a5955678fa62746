// PNG files, as bytes in memory.
#pragma once

#include "scene/image.h"

#include <string>

namespace gnomon::tools {

std::string encode_png(const Mask& mask);       // 8-bit grey
std::string encode_png(const Picture& picture); // 8-bit RGBA

} // namespace gnomon::tools
