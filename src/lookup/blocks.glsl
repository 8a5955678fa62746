// What the passes that write one light's mask share: its blocks of pixels, their lists and their corners.
#ifndef GNOMON_LOOKUP_BLOCKS_GLSL
#define GNOMON_LOOKUP_BLOCKS_GLSL

#include "gpu/groups.glsl"
#include "lookup/resolve.glsl"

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

const int kBlockPixels = kMaskBlock * kMaskBlock;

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
    return list == kResolvedList ? index : word_of(kListsArray + 1, ivec2(0)) - 1 - index;
}

struct ListedBlock {
    ivec2 place;
    uint level;      // these two are for those that are upsampled
    uint contact_steps;
};

// Its height of contact, as a Survey found it, is rounded up to these.
const float kContactStep = 0.5;
const uint kMostContactSteps = uint((kMostContactHeight - kContactHeight) / kContactStep);

float contact_height_of(uint steps) {
    return kContactHeight + kContactStep * steps;
}

const uint kPlaceBits = 12;
const uint kLevelBits = 5;

GNOMON_STATIC_ASSERT(kViewTexels / kMaskBlock <= (1 << kPlaceBits) && kClipmapViews <= (1 << kLevelBits));
GNOMON_STATIC_ASSERT(kMostContactSteps < (1 << (32 - 2 * kPlaceBits - kLevelBits)));

uint pack_block(ListedBlock block) {
    const uint rest = block.level | (block.contact_steps << kLevelBits);
    return block.place.x | (block.place.y << kPlaceBits) | (rest << (2 * kPlaceBits));
}

ListedBlock unpack_block(uint word) {
    const uint rest = word >> (2 * kPlaceBits);
    return ListedBlock(ivec2(uvec2(word, word >> kPlaceBits) & low_bits(kPlaceBits)), rest & low_bits(kLevelBits),
                       rest >> kLevelBits);
}

// For a pass with a thread for each pixel of a list's blocks. Returns false if this one has none.
bool take_listed_pixel(uint list, out ListedBlock block, out ivec2 pixel) {
    const uint index = group_index() * kGroupBlocks + gl_LocalInvocationIndex / kBlockPixels;
    if (index >= blocks().lists[list].count) return false;
    block = unpack_block(blocks().words[word_in_list(list, index)]);
    pixel = params.depths.viewport.xy + block.place * kMaskBlock + place_in_block(gl_LocalInvocationIndex, ivec2(kMaskBlock));
    return !is_past_viewport(params.depths, pixel);
}

// As in kWidthsArray, of the four blocks round a corner.
struct Widths {
    vec2 least;
    bool any_traced;
};

Widths widths_round(ivec2 corner) {
    Widths widths = Widths(vec2(kHuge), false);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 place = corner - place_in_quad(i);
        const bool exists = all(lessThan(uvec2(place), uvec2(corner_count() - 1)));
        const uint word = exists ? blocks().words[word_of(kWidthsArray, place)] : 0;
        widths = Widths(min(widths.least, unpackHalf2x16(word)), widths.any_traced || word != 0);
    }
    return widths;
}

vec2 load_openness(uint array, ivec2 corner) {
    return unpackUnorm2x16(blocks().words[word_of(array, corner)]);
}

void store_openness(uint array, ivec2 corner, vec2 openness) {
    blocks().words[word_of(array, corner)] = packUnorm2x16(openness);
}

#endif
