// What the passes that write one light's mask share: its blocks of pixels, their lists and their corners.
#ifndef GNOMON_LOOKUP_BLOCKS_GLSL
#define GNOMON_LOOKUP_BLOCKS_GLSL

#include "gpu/groups.glsl"
#include "lookup/resolve.glsl"
#include "views/pixel_blocks.glsl"

layout(constant_id = 0) const uint kLightKind = kVirtualSun;
layout(constant_id = 1) const bool kSoft = false;
layout(push_constant) uniform Push {
    ResolveMaskParams params;
};
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer BlocksAt {
    Queue lists[kBlockLists];
    uint words[];
};

GNOMON_STATIC_ASSERT(kMaskBlock == kPixelBlock);

BlocksAt blocks() {
    return BlocksAt(params.blocks);
}

// A block has the place of its first corner.
ivec2 corner_count() {
    const ivec2 pixels = size_of(viewport_of(params.depths));
    return ivec2(corners_along(pixels.x), corners_along(pixels.y));
}

ivec2 pixel_of_corner(ivec2 place) {
    return pixel_at(params.depths, place * kMaskBlock);
}

uint word_of(uint array, ivec2 place) {
    return (array * corner_count().y + place.y) * corner_count().x + place.x;
}

uint word_in_list(uint list, uint index) {
    return word_of(list, ivec2(0)) + index;
}

struct ListedBlock {
    ivec2 place;
    uint level;      // these two are for those that are upsampled
    bool needs_rays; // otherwise no caster is above the height of contact
};

const uint kPlaceBits = 12;
const uint kLevelBits = 5;

GNOMON_STATIC_ASSERT(kViewTexels / kMaskBlock <= (1 << kPlaceBits) && kClipmapViews <= (1 << kLevelBits));

uint pack_block(ListedBlock block) {
    const uint rest = block.level | (uint(block.needs_rays) << kLevelBits);
    return block.place.x | (block.place.y << kPlaceBits) | (rest << (2 * kPlaceBits));
}

ListedBlock unpack_block(uint word) {
    const uint rest = word >> (2 * kPlaceBits);
    return ListedBlock(ivec2(uvec2(word, word >> kPlaceBits) & low_bits(kPlaceBits)), rest & low_bits(kLevelBits),
                       has_bit(rest, kLevelBits));
}

// Returns the first.
uint reserve_blocks(uint list, uint count) {
    const uint first = atomicAdd(blocks().lists[list].count, count);
    const uint rows =
        rows_after_growth(first, first + count, list == kRefinedList ? kRefinedGroupBlocks : kGroupBlocks);
    if (rows != 0) {
        blocks().lists[list].groups_x = kGroupsPerRow;
        blocks().lists[list].groups_z = 1;
        atomicMax(blocks().lists[list].groups_y, rows);
    }
    return first;
}

// Writes a pixel of a block, and leaves it to refine_pixels if it is in doubt.
void store_shadow(ListedBlock block, ivec2 pixel, Shadow shadow) {
    imageStore(mask, pixel, vec4(shadow.visible));
    if (!shadow.is_in_doubt) return;
    const uint bit = 1u << (gl_LocalInvocationIndex % kPixelsPerBlock);
    if (atomicOr(blocks().words[word_of(kDoubtsArray, block.place)], bit) == 0)
        blocks().words[word_in_list(kRefinedList, reserve_blocks(kRefinedList, 1))] = pack_block(block);
}

// For a pass with a thread for each pixel of a list's blocks. Returns false if this one has none.
bool take_listed_pixel(uint list, out ListedBlock block, out ivec2 pixel) {
    const uint index = group_index() * kGroupBlocks + gl_LocalInvocationIndex / kPixelsPerBlock;
    if (index >= blocks().lists[list].count) return false;
    block = unpack_block(blocks().words[word_in_list(list, index)]);
    pixel = params.depths.viewport.xy + block.place * kMaskBlock +
            place_in_block(gl_LocalInvocationIndex, ivec2(kMaskBlock));
    return !is_past_viewport(params.depths, pixel);
}

#endif
