#include "reference/alpha.h"

#include <algorithm>
#include <cmath>

namespace gnomon::tools {
namespace {

size_t wrapped(double texel, double size, Wrap wrap) {
    if (!std::isfinite(texel)) return 0;
    if (wrap != Wrap::clamp) {
        const double period = wrap == Wrap::mirror ? 2 * size : size;
        texel -= period * std::floor(texel / period);
        if (texel >= size) texel = period - 1 - texel;
    }
    return static_cast<size_t>(std::clamp(texel, 0.0, size - 1));
}

} // namespace

double alpha_at(const Texture& texture, glm::dvec2 uv) {
    const glm::dvec2 position = uv * glm::dvec2(texture.width, texture.height) - 0.5;
    const glm::dvec2 first = glm::floor(position);
    const glm::dvec2 weight = texture.filter == Filter::nearest ? glm::step(0.5, position - first) : position - first;
    const size_t left = wrapped(first.x, texture.width, texture.wrap_u);
    const size_t right = wrapped(first.x + 1, texture.width, texture.wrap_u);
    const auto along_row = [&](double y) {
        const glm::u8vec4* row = &texture.texels[wrapped(y, texture.height, texture.wrap_v) * texture.width];
        return std::lerp(static_cast<double>(row[left].a), static_cast<double>(row[right].a), weight.x);
    };
    return std::lerp(along_row(first.y), along_row(first.y + 1), weight.y) / 255;
}

} // namespace gnomon::tools
