// What the passes that shade lamps share. A lamp's penumbra changes slowly, so its mask is made as a soft sun's is, for
// each pair of a tile of the light grid and a light:
//
//     trace_lamp_corners   lists the corners of blocks that face a lamp, and sends rays from those;
//     upsample_lamps       smooths the corners, and mixes them with what each pixel finds next to it;
//     resolve_lamps        lists the pixels for which that would not do, and sends rays from those.
//
// The last two have twins that write one lamp's own mask. Lists stay in a workgroup's shared memory, since the CPU
// knows no useful bound on their length. No barrier follows the work on a list, so that threads which get none of it
// end at once, and leave their registers to other workgroups.
#ifndef GNOMON_LOOKUP_LAMP_TILES_GLSL
#define GNOMON_LOOKUP_LAMP_TILES_GLSL

#include "lookup/lamp_look_up.glsl"
#include "lookup/local_mask.glsl"
#include "lookup/shadow_on.glsl"
#include "views/light_grid.glsl"
#include "views/pixel_blocks.glsl"

layout(push_constant) uniform Push {
    ResolveMaskParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer LampTileAt {
    LampTile at;
};

ivec2 own_tile() {
    return ivec2(gl_WorkGroupID.xy);
}

// Tiles and pixels in the next four count from the viewport's corner.
ivec2 first_pixel_of(ivec2 tile) {
    return params.depths.viewport.xy + tile * kGridTilePixels;
}

ivec2 tile_count() {
    return (size_of(viewport_of(params.depths)) + kGridTilePixels - 1) / kGridTilePixels;
}

LampTileAt lamp_tile(ivec2 tile, uint rank) {
    const uint index = (rank * tile_count().y + tile.y) * tile_count().x + tile.x;
    return LampTileAt(params.blocks + uint64_t(index) * kLampTileBytes);
}

// Those past kPackedLights count too.
uint light_count(ivec2 tile) {
    return params.light != kAllLocalLights ? 1 : grid_tile_at(params.camera, first_pixel_of(tile)).count;
}

uint light_in(ivec2 tile, uint rank) {
    return params.light != kAllLocalLights ? params.light
                                           : light_of_rank(grid_tile_at(params.camera, first_pixel_of(tile)), rank);
}

// A tile's pixels are numbered block by block, in rows.
ivec2 place_in_tile(uint number) {
    return place_in_block(number / kPixelsPerBlock, ivec2(kTileBlocks)) * kMaskBlock +
           place_in_block(number, ivec2(kMaskBlock));
}

ivec2 pixel_in_tile(uint number) {
    return first_pixel_of(own_tile()) + place_in_tile(number);
}

bool may_be_lit_by(uint light, inout Receiver receiver) {
    const Surface surface = receiver.surface;
    return may_be_lit(params.depths, toward_lit_side(kLocalLight, params.camera, light, surface.offset, surface.normal),
                      receiver);
}

// What a corner has found, a byte each: the share of its rays that are open, and the logarithm of the radius, in
// pixels' widths, of the narrowest penumbra that it is in. The lowest bit of that says whether it has a caster in
// contact.
const uint kNotTraced = 0;
const uint kTouchedBit = 1 << 8;
const float kWidthSteps = 8; // in an octave
const float kUnitWidth = 64; // the logarithm of 1

uint pack_lamp_corner(float share, float width, bool is_touched) {
    const float steps = clamp(log2(max(width, 1e-9)) * kWidthSteps + kUnitWidth, 2, 255);
    return pack_bytes(uvec4(255 * share + 0.5, (uint(steps) & ~1u) | uint(is_touched), 0, 0));
}

float width_of(float steps) {
    return exp2((steps - kUnitWidth) / kWidthSteps);
}

#endif
