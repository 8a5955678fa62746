#include "lod/cutout.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

namespace gnomon::lod {
namespace {

constexpr uint32_t kMostBlocksAcross = 257;

// `place` counts from the border.
size_t texel_at(uint32_t place, uint32_t size, GnomonWrap wrap) {
    if (wrap == GNOMON_WRAP_REPEAT && (place == 0 || place > size)) return place == 0 ? size - 1 : 0;
    return std::clamp(place, 1U, size) - 1;
}

float wrapped(float coordinate, GnomonWrap wrap) {
    if (wrap == GNOMON_WRAP_CLAMP) return std::clamp(coordinate, 0.0F, 1.0F);
    return wrap == GNOMON_WRAP_REPEAT ? glm::fract(coordinate) : 1 - std::abs(2 * glm::fract(0.5F * coordinate) - 1);
}

// From 0 to 1: at least what a range of coordinates reads.
glm::vec2 wrapped(glm::vec2 range, GnomonWrap wrap) {
    if (wrap == GNOMON_WRAP_REPEAT) range -= std::floor(range.x);
    const bool is_inside = range.x >= 0 && range.y <= 1;
    return is_inside || wrap == GNOMON_WRAP_CLAMP ? glm::clamp(range, 0.0F, 1.0F) : glm::vec2(0, 1);
}

} // namespace

Cutout::Cutout(const GnomonAlphaMaskDesc& desc)
    : size_(desc.width, desc.height), wraps_(desc.wrap_u, desc.wrap_v), filter_(desc.filter), cutoff_(desc.cutoff) {
    assert(desc.texel_stride != 0 && desc.row_stride != 0 && desc.cutoff != 0);
    copy_alphas(desc);
    sum_blocks();
    const auto mix_in = [&](uint32_t value) {
        fingerprint_ = (std::rotl(fingerprint_, 29) ^ value) * 0x9e3779b97f4a7c15;
    };
    for (const uint32_t value : {size_.x, size_.y}) mix_in(value);
    for (const int value : {int{desc.wrap_u}, int{desc.wrap_v}, int{desc.filter}}) mix_in(value);
    for (const uint8_t alpha : alphas_) mix_in(alpha);
}

void Cutout::copy_alphas(const GnomonAlphaMaskDesc& desc) {
    alphas_.resize(size_t{size_.x + 2} * (size_.y + 2));
    for (uint32_t y = 0; y < size_.y + 2; ++y) {
        const uint8_t* const from = desc.alpha + texel_at(y, size_.y, wraps_.y) * desc.row_stride;
        const std::span row = std::span(alphas_).subspan(size_t{y} * (size_.x + 2), size_.x + 2);
        for (size_t x = 0; x < size_.x; ++x) row[x + 1] = from[x * desc.texel_stride];
        for (const uint32_t x : {0U, size_.x + 1}) row[x] = row[texel_at(x, size_.x, wraps_.x) + 1];
    }
}

void Cutout::sum_blocks() {
    while (std::max(size_.x, size_.y) >> block_shift_ >= kMostBlocksAcross) ++block_shift_;
    blocks_ = (size_ >> block_shift_) + 1U;
    const size_t stride = blocks_.x + 1;
    sums_.assign(stride * (blocks_.y + 1), glm::uvec2(0));
    for (glm::uvec2 block(0); block.y < blocks_.y; ++block.y) {
        for (block.x = 0; block.x < blocks_.x; ++block.x) {
            const glm::uvec2 first = block << block_shift_;
            const glm::uvec2 end = glm::min((block + 1U) << block_shift_, size_ + 1U) + 1U;
            uint8_t least = 255;
            uint8_t greatest = 0;
            for (uint32_t y = first.y; y < end.y; ++y) {
                for (const uint8_t alpha : std::span(first_of({first.x, y}), end.x - first.x)) {
                    least = std::min(least, alpha);
                    greatest = std::max(greatest, alpha);
                }
            }
            const glm::uvec2 own(static_cast<float>(least) < 255 * cutoff_,
                                 static_cast<float>(greatest) >= 255 * cutoff_);
            const size_t above = block.y * stride + block.x;
            sums_[above + stride + 1] = own + sums_[above + stride] + sums_[above + 1] - sums_[above];
        }
    }
}

bool Cutout::is_solid(glm::vec2 uv, float transparency) const {
    const glm::vec2 place = glm::vec2(wrapped(uv.x, wraps_.x), wrapped(uv.y, wraps_.y)) * glm::vec2(size_) + 0.5F;
    const glm::uvec2 cell(place);
    return is_solid_in(cell, place - glm::vec2(cell), transparency);
}

bool Cutout::is_solid_in(glm::uvec2 cell, glm::vec2 within, float transparency) const {
    if (filter_ == GNOMON_FILTER_NEAREST) within = glm::step(0.5F, within);
    const uint8_t* const first = first_of(cell);
    const glm::vec2 left(first[0], first[size_.x + 2]);
    const glm::vec2 rows = left + (glm::vec2(first[1], first[size_.x + 3]) - left) * within.x;
    return (rows.x + (rows.y - rows.x) * within.y) * (1 - transparency) >= 255 * cutoff_;
}

Opacity Cutout::opacity_of(glm::uvec2 cell) const {
    const uint8_t* const first = first_of(cell);
    const auto [least, greatest] = std::minmax({first[0], first[1], first[size_.x + 2], first[size_.x + 3]});
    if (static_cast<float>(least) >= 255 * cutoff_) return Opacity::opaque;
    return static_cast<float>(greatest) < 255 * cutoff_ ? Opacity::clear : Opacity::mixed;
}

Opacity Cutout::opacity_between(glm::vec2 low_uv, glm::vec2 high_uv) const {
    const auto blocks_along = [&](int axis) {
        const glm::vec2 range = wrapped(glm::vec2(low_uv[axis], high_uv[axis]), wraps_[axis]);
        return (glm::uvec2(range * static_cast<float>(size_[axis]) + 0.5F) >> block_shift_) + glm::uvec2(0, 1);
    };
    const glm::uvec2 columns = blocks_along(0);
    const glm::uvec2 rows = blocks_along(1) * (blocks_.x + 1);
    const glm::uvec2 counts =
        sums_[rows.y + columns.y] - sums_[rows.y + columns.x] - sums_[rows.x + columns.y] + sums_[rows.x + columns.x];
    return counts.x == 0 ? Opacity::opaque : counts.y == 0 ? Opacity::clear : Opacity::mixed;
}

} // namespace gnomon::lod
