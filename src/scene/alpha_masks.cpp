#include "scene/alpha_masks.h"

#include "lod/spread.h"
#include "scene/coverage.h"
#include "scene/records.h"

#include <array>
#include <bit>
#include <cstring>

namespace gnomon {
namespace {

static_assert(kWrapRepeat == GNOMON_WRAP_REPEAT && kWrapMirror == GNOMON_WRAP_MIRROR &&
              kWrapClamp == GNOMON_WRAP_CLAMP && kFilterNearest == GNOMON_FILTER_NEAREST);

constexpr size_t kHeaderWords = sizeof(AlphaMaskHeader) / 4;

// A cell on an edge guesses from one point, which differs from cell to cell. So the guesses keep the mask's coverage.
uint32_t state_of(const lod::Cutout& cutout, uvec2 cell) {
    const lod::Opacity opacity = cutout.opacity_of(cell);
    if (opacity != lod::Opacity::mixed) return opacity == lod::Opacity::opaque ? kSolidCell : 0;
    const vec2 within = lod::spread_point(cell.x + 7919 * cell.y);
    return kEdgeCell | (cutout.is_solid_in(cell, within) ? kSolidCell : 0);
}

void append_micromap(const lod::Cutout& cutout, std::vector<uint32_t>& words) {
    const uvec2 cells = cutout.size() + 1U;
    words.resize(kHeaderWords + divide_up(cells.x * cells.y, kCellsPerWord));
    uint32_t index = 0;
    for (uvec2 cell(0); cell.y < cells.y; ++cell.y) {
        for (cell.x = 0; cell.x < cells.x; ++cell.x, ++index)
            words[kHeaderWords + index / kCellsPerWord] |= state_of(cutout, cell) << (2 * (index % kCellsPerWord));
    }
}

} // namespace

std::vector<uint32_t> pack_alpha_mask(const GnomonAlphaMaskDesc& desc, const lod::Cutout& cutout) {
    const CoverageMips mips = coverage_mips(desc);
    AlphaMaskHeader header{
        .size = ivec2(cutout.size()),
        .sampler_bytes = static_cast<uint32_t>(desc.wrap_u | (desc.wrap_v << 8) | (desc.filter << 16)),
        .first_fine_mip = mips.first_fine};
    std::vector<uint32_t> words(kHeaderWords);
    // A mask that is fine at every scale has edges in nearly every cell.
    if (mips.first_fine != 0) {
        header.micromap_cutoff = 255 * cutout.cutoff();
        append_micromap(cutout, words);
    }
    const std::span<const uint8_t> alphas = cutout.bordered_alphas();
    header.first_alpha_word = static_cast<uint32_t>(words.size() - kHeaderWords);
    words.resize(words.size() + alphas.size() / 4 + 2);
    std::memcpy(&words[kHeaderWords + header.first_alpha_word], alphas.data(), alphas.size());

    header.coverage_origin = static_cast<uint32_t>(words.size() - kHeaderWords - mips.coarse_words);
    words.insert(words.end(), mips.words.begin() + static_cast<ptrdiff_t>(mips.coarse_words), mips.words.end());
    std::memcpy(words.data(), &header, sizeof header);
    return words;
}

} // namespace gnomon
