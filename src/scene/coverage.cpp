#include "scene/coverage.h"

#include "scene/records.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <span>

namespace gnomon {
namespace {

// A straight edge from corner to corner of a block is twice its side long, counted along the axes.
constexpr float kLeastFineEdges = 1.95F;

constexpr float kLeastEdgeStep = 64; // in alpha

struct Block {
    float least = 255;
    float greatest = 0;
    vec2 shares{0};      // as in its word, from 0 to 1
    float variation = 0; // alpha's total, summed between neighbouring texels, for each texel of its side

    vec2 thresholds() const { return least + vec2(0.25F, 0.75F) * (greatest - least); }

    // As the shaders work it out.
    float share_reaching(float alpha) const {
        if (alpha <= least || alpha > greatest) return alpha <= least ? 1 : 0;
        return std::clamp(glm::mix(shares.x, shares.y, 2 * (alpha - least) / (greatest - least) - 0.5F), 0.0F, 1.0F);
    }

    bool has_edge() const { return greatest - least > kLeastEdgeStep; }
    bool is_fine() const { return has_edge() && variation > kLeastFineEdges * (greatest - least); }

    uint32_t word() const {
        const glm::uvec4 bytes(least, greatest, glm::round(shares * 255.0F));
        return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);
    }
};

// Of the texels from `first` up to `end`.
Block measure(const GnomonAlphaMaskDesc& desc, uvec2 first, uvec2 end) {
    const auto alpha = [&](uint32_t x, uint32_t y) {
        return desc.alpha[std::min(y, desc.height - 1) * desc.row_stride +
                          size_t{std::min(x, desc.width - 1)} * desc.texel_stride];
    };
    const auto for_each_texel = [&](auto visit) {
        for (uint32_t y = first.y; y < end.y; ++y) {
            for (uint32_t x = first.x; x < end.x; ++x) visit(x, y, alpha(x, y));
        }
    };
    Block block;
    int variation = 0;
    for_each_texel([&](uint32_t x, uint32_t y, uint8_t own) {
        block.least = std::min<float>(block.least, own);
        block.greatest = std::max<float>(block.greatest, own);
        variation += std::abs(own - alpha(x + 1, y)) + std::abs(own - alpha(x, y + 1));
    });
    const auto texels = static_cast<float>((end.x - first.x) * (end.y - first.y));
    block.variation = static_cast<float>(variation) / std::sqrt(texels);
    if (block.least == block.greatest) return block;
    for_each_texel(
        [&](uint32_t, uint32_t, uint8_t own) { block.shares += glm::step(block.thresholds(), vec2(own)) / texels; });
    return block;
}

Block merge(std::span<const Block, 4> parts) {
    Block block;
    for (const Block& part : parts) {
        block.least = std::min(block.least, part.least);
        block.greatest = std::max(block.greatest, part.greatest);
        block.variation += part.variation / 2;
    }
    const vec2 thresholds = block.thresholds();
    for (const Block& part : parts)
        block.shares += vec2(part.share_reaching(thresholds.x), part.share_reaching(thresholds.y)) / 4.0F;
    return block;
}

} // namespace

CoverageMips coverage_mips(const GnomonAlphaMaskDesc& desc) {
    const uvec2 size(desc.width, desc.height);
    uvec2 count = glm::max(uvec2(std::bit_floor(size.x), std::bit_floor(size.y)) >> uint32_t{kCoverageBlockShift}, 1U);
    std::vector<Block> blocks;
    blocks.reserve(size_t{count.x} * count.y);
    for (uvec2 place(0); place.y < count.y; ++place.y) {
        for (place.x = 0; place.x < count.x; ++place.x)
            blocks.push_back(measure(desc, place * size / count, (place + 1U) * size / count));
    }

    CoverageMips mips;
    for (int mip = 0;; ++mip, count /= 2U) {
        const std::span own = std::span(blocks).first(size_t{count.x} * count.y);
        for (const Block& block : own) mips.words.push_back(block.word());
        const bool is_fine =
            4 * std::ranges::count_if(own, &Block::is_fine) > std::ranges::count_if(own, &Block::has_edge);
        if (mips.first_fine == mip && !is_fine) {
            ++mips.first_fine;
            mips.coarse_words = mips.words.size();
        }
        if (count.x == 1 || count.y == 1) return mips;
        // In place: each is written before the first of those that it is made from, or over it.
        for (size_t i = 0; i < size_t{count.x} * count.y / 4; ++i) {
            const size_t first = 2 * (i / (count.x / 2) * count.x + i % (count.x / 2));
            const Block parts[] = {blocks[first], blocks[first + 1], blocks[first + count.x],
                                   blocks[first + count.x + 1]};
            blocks[i] = merge(parts);
        }
    }
}

} // namespace gnomon
