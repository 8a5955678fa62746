// An alpha mask and its cutoff, as the CPU asks them: at a point, over a cell, or over a rectangle of UVs.
#pragma once

#include "base/glm.h"

#include <gnomon/gnomon.h>

#include <span>
#include <vector>

namespace gnomon::lod {

// As bits: what a part of a mask has.
enum class Opacity : uint8_t { clear = 1, opaque = 2, mixed = 3 };

class Cutout {
public:
    // The strides and the cutoff must be filled in.
    explicit Cutout(const GnomonAlphaMaskDesc& desc);

    glm::uvec2 size() const { return size_; }
    float cutoff() const { return cutoff_; }
    // The same for masks that cut alike, whatever their cutoffs. Saved clusters hold it, so it must never change.
    uint64_t fingerprint() const { return fingerprint_; }
    // Row by row, inside a border of one texel that the wrap fills.
    std::span<const uint8_t> bordered_alphas() const { return alphas_; }

    bool is_solid(glm::vec2 uv, float transparency) const;

    // A cell lies between the centres of four texels, so there is one more each way. `within` is from 0 to 1.
    bool is_solid_in(glm::uvec2 cell, glm::vec2 within, float transparency = 0) const;
    Opacity opacity_of(glm::uvec2 cell) const;

    // It may say mixed of a rectangle that is only close to an edge.
    Opacity opacity_between(glm::vec2 low_uv, glm::vec2 high_uv) const;

private:
    const uint8_t* first_of(glm::uvec2 cell) const { return &alphas_[size_t{cell.y} * (size_.x + 2) + cell.x]; }
    void copy_alphas(const GnomonAlphaMaskDesc& desc);
    void sum_blocks();

    glm::uvec2 size_;
    glm::vec<2, GnomonWrap> wraps_;
    GnomonFilter filter_;
    float cutoff_;
    uint64_t fingerprint_ = 0;
    std::vector<uint8_t> alphas_;

    // A summed-area table over square blocks of cells: how many have anything clear, and how many anything solid.
    uint32_t block_shift_ = 0;
    glm::uvec2 blocks_{0};
    std::vector<glm::uvec2> sums_;
};

} // namespace gnomon::lod
