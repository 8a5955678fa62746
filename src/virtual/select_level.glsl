// Which level of a clipmap or mip of a face a point gets. Marking and looking up share this, and so agree.
#ifndef GNOMON_VIRTUAL_SELECT_LEVEL_GLSL
#define GNOMON_VIRTUAL_SELECT_LEVEL_GLSL

#include "filter/query.glsl"
#include "views/zooms.glsl"

// A texel's size is handled as the bits of its float, which are its logarithm near enough: an exponent, and then a
// fraction that says how many of that level's texels the size is, from 1 to 2. A resolution bias adds to those bits.
const uint kQuarterLevelShift = kFractionBits - 2;

GNOMON_STATIC_ASSERT(kBiasesPerLevel == (1 << (kFractionBits - kQuarterLevelShift)));

uint log_size_at(uint exponent) {
    return exponent << kFractionBits;
}

uint log_size_just_under(uint exponent) {
    return log_size_at(exponent) - 1;
}

uint whole_levels(uint log_size) {
    return log_size >> kFractionBits;
}

uint quarter_levels(uint log_size) {
    return log_size >> kQuarterLevelShift;
}

float texels_across(uint log_size) {
    return uintBitsToFloat((log_size & low_bits(kFractionBits)) | floatBitsToUint(1.0));
}

uint with_resolution_bias(uint log_size) {
    return log_size + (frame.resolution_bias << kQuarterLevelShift);
}

bool fits_window(vec2 texel) {
    return largest(abs(texel - kViewTexels / 2)) < kViewTexels / 2 - 2 * kPcfReach;
}

// The exponent past that of a clipmap's last level.
uint end_exponent(uint clipmap) {
    return frame.clipmaps[clipmap].finest_exponent + kClipmapLevels;
}

// The size that a point in light space gets, which is the one that it wants unless that level's window does not reach
// it. end_exponent() means that none does, or that all are too fine for it: it would ask for too many pages.
uint clipmap_log_size(uint clipmap, vec3 position, float wanted, out vec2 texel) {
    const uint end = end_exponent(clipmap);
    uint size = clamp(floatBitsToUint(wanted), log_size_at(end - kClipmapLevels), log_size_at(end));
    for (; whole_levels(size) < end; size = log_size_at(whole_levels(size) + 1)) {
        texel = in_view(view_of_exponent(clipmap, whole_levels(size)), position).xy;
        if (fits_window(texel)) break;
    }
    return size;
}

// Whole levels by which local lights are lowered before they are marked: one for each factor of four in the tiles that
// they light, past a limit. So many could never fit in a pool, and their requests would not fit in the hash table.
uint light_load_bias(uint camera) {
    const uint least_biased_tiles = 1 << 19;
    const int doublings = findMSB(frame.lit_tiles[camera]) - findMSB(least_biased_tiles);
    return doublings < 0 ? 0 : 1 + doublings / 2;
}

// Under a wide lamp only casters that touch a receiver have an edge as sharp as a pixel. So its texels are as wide as
// the penumbra's radius is this many pixels from a caster, between two limits. Rays show texels more than PCF does.
const float kContactPixels = 18;
const vec2 kLampTexelWidths = vec2(0.85, 3);

float texel_width_for(uint light, float z) {
    precise float width = kContactPixels * lights[light].size * lights[light].narrowness / z;
    return is_soft(light) ? clamp(width, kLampTexelWidths.x, kLampTexelWidths.y) : 1;
}

// The size for a point `z` along a face's axis, in the first mip's texels, so that its whole levels are the mip. A base
// map is two levels above the last paged mip, which serves the level between as well.
uint face_log_size(uint camera, uint light, float z, float pixel_size) {
    precise float texels = texel_width_for(light, z) * pixel_size * lights[light].texel_scale * mip_focal(light, 0) / z;
    const uint size = floatBitsToUint(max(texels, 1)) - floatBitsToUint(1.0) + log_size_at(light_load_bias(camera));
    return whole_levels(size) == kBaseMip ? log_size_just_under(kBaseMip) : size;
}

LevelSelection select_clipmap_level(uint camera, uint light, Surface surface) {
    const uint clipmap = sun_map_of(camera, light);
    const ShadowQuery query = sun_query(ViewGroup(kClipmapView, clipmap), light, surface, surface.marked);
    const uint end = end_exponent(clipmap);
    vec2 unused;
    uint size = clipmap_log_size(clipmap, query.point, surface.pixel_size * lights[light].texel_scale, unused);
    if (whole_levels(size) < end) size = min(with_resolution_bias(size), log_size_just_under(end));
    return LevelSelection(query, whole_levels(size) - frame.clipmaps[clipmap].finest_exponent, texels_across(size), 0);
}

// For pixels of a range of sizes, round a point in light space. False unless they all get one level.
bool select_level_for_sizes(uint camera, uint light, vec3 point, vec2 pixel_sizes, bool marked,
                            out LevelSelection selected) {
    const uint clipmap = sun_map_of(camera, light);
    const uvec2 sizes = floatBitsToUint(pixel_sizes * lights[light].texel_scale);
    const uint exponent = whole_levels(with_resolution_bias(sizes.x));
    const uint finest = frame.clipmaps[clipmap].finest_exponent;
    selected = LevelSelection(query_round(ViewGroup(kClipmapView, clipmap), point, marked), exponent - finest, 1, 0);
    return whole_levels(sizes.x) >= finest && selected.level < kClipmapLevels &&
           exponent == whole_levels(with_resolution_bias(sizes.y)) &&
           fits_window(in_view(view_of_exponent(clipmap, whole_levels(sizes.x)), point).xy);
}

const float kFaceRounding = 1.5e-7; // of a point, as a share of its distance from the light

LevelSelection select_face_mip(uint camera, uint light, Surface surface) {
    light = zoom_at(camera, light, surface.offset, surface.pixel_size);
    vec3 point;
    const uint face = face_of_point(light, surface.offset - offset_of_light(camera, light), point);
    surface.error += kFaceRounding * point.z;
    const ShadowQuery query = face_query(ViewGroup(kFaceView, face), light, point, surface, surface.marked);
    const uint size = with_resolution_bias(face_log_size(camera, light, point.z, surface.pixel_size));
    const uint mip = sees_casters(face) ? min(whole_levels(size), kBaseMip) : kBaseMip;
    return LevelSelection(query, mip, mip == kBaseMip ? 1 : texels_across(size), 0);
}

#endif
