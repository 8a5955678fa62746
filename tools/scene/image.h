// Pictures in memory.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include <cstdint>
#include <vector>

namespace gnomon::tools {

template <typename Pixel>
struct Image {
    glm::uvec2 size{0};
    std::vector<Pixel> pixels; // row by row, from the top

    Image() = default;
    explicit Image(glm::uvec2 extent, Pixel fill = {}) : size(extent), pixels(size_t{extent.x} * extent.y, fill) {}

    Pixel& at(uint32_t x, uint32_t y) { return pixels[size_t{y} * size.x + x]; }
    const Pixel& at(uint32_t x, uint32_t y) const { return pixels[size_t{y} * size.x + x]; }
    bool operator==(const Image&) const = default;
};

using Mask = Image<uint8_t>;        // a light's visibility, linear: 255 is lit, or sky
using Picture = Image<glm::u8vec4>; // sRGB

} // namespace gnomon::tools
