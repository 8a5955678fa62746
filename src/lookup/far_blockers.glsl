// A wide penumbra changes slowly from pixel to pixel. So the high slabs are crossed only for a lattice of pixels, and
// each of the others starts from the four round it.
#ifndef GNOMON_LOOKUP_FAR_BLOCKERS_GLSL
#define GNOMON_LOOKUP_FAR_BLOCKERS_GLSL

#include "lookup/resolve.glsl"

layout(push_constant) uniform Push {
    ResolveMaskParams params;
};

layout(buffer_reference, std430, buffer_reference_align = 16) buffer SamplesAt {
    BlockerSample samples[];
};

layout(buffer_reference, std430, buffer_reference_align = 16) buffer MarchingAt {
    uint words[kMarchingWords];
};

// A slab serves other pixels if the disc's radius there is at least this many times their distance.
const float kRadiusBetween = 0.7; // from four samples
const float kRadiusBeside = 2;    // from one

// And the slabs under it can be passed over if they blocked nothing at four samples that are this close.
const float kRadiusNoneNearer = 0.15;

ivec2 lattice_size() {
    const ivec2 pixels = size_of(viewport_of(params.depths));
    return ivec2(lattice_samples(pixels.x), lattice_samples(pixels.y));
}

ivec2 lattice_pixel(ivec2 place) {
    return pixel_at(params.depths, place * kBlockerSpacing);
}

uint lattice_index(ivec2 place) {
    return place.y * lattice_size().x + place.x;
}

MarchingAt own_marching_bits() {
    const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    return MarchingAt(params.marching_bits + marching_bytes(group));
}

// The four samples round a pixel.
struct Quad {
    BlockerSample samples[4];
    vec4 distances; // as the heights at which the disc has that radius
};

Quad quad_round(ivec2 pixel, vec3 offset, float radius) {
    Quad quad;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 place = (pixel - params.depths.viewport.xy) / kBlockerSpacing + place_in_quad(i);
        const float depth = depth_at(params.depths, lattice_pixel(place));
        quad.samples[i] = SamplesAt(params.samples).samples[lattice_index(place)];
        const float apart = distance(unproject(params.depths, lattice_pixel(place), depth).position, offset) + radius;
        quad.distances[i] = depth != kSkyDepth ? apart / lights[params.light].size : 1e30;
    }
    return quad;
}

// As blocker_distance(), for points between the same four samples as the pixel.
float far_blocker_distance(ivec2 pixel, vec3 offset, float radius) {
    const Quad quad = quad_round(pixel, offset, radius);
    float between = 1e30;
    float beside = -1;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const float height = quad.samples[i].blocked == ~0u ? quad.samples[i].lowest : -1;
        between = min(between, height > kRadiusBetween * quad.distances[i] ? height : -1);
        beside = max(beside, height > 4 * kRadiusBeside * quad.distances[i] ? height : -1);
    }
    return max(between, beside);
}

FarBlockers far_blockers_over(ivec2 pixel, Surface surface) {
    const float depth_bias = receiver_plane(surface, in_light_axes(params.light, surface.normal)).depth_bias;
    const Quad quad = quad_round(pixel, surface.offset, 0);
    const ivec2 place = (pixel - params.depths.viewport.xy) / kBlockerSpacing;
    const vec2 along = vec2(pixel - lattice_pixel(place)) / max(lattice_pixel(place + 1) - lattice_pixel(place), 1);
    FarBlockers between = FarBlockers(0, 0, true, ~0u, 0, vec2(0));
    FarBlockers beside = kNoFarBlockers;
    float lowest = 1e30;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const BlockerSample own = quad.samples[i];
        const float visible = unpackUnorm2x16(own.behind_and_visible).x;
        const float behind = uintBitsToFloat(own.behind_and_visible & 0xffff0000u);
        const vec2 noise = noise_at(place + place_in_quad(i));
        const float base = max(abs(own.base), kRadiusBeside * quad.distances[i]);
        if (base < beside.base && max(base, depth_bias) <= own.lowest)
            beside = FarBlockers(base, visible, false, own.blocked, behind, noise);

        const vec2 weights = mix(1 - along, along, bvec2(place_in_quad(i)));
        if (weights.x * weights.y == 0) continue;
        if (bitCount(own.blocked) < bitCount(between.blocked))
            between = FarBlockers(between.base, between.visible, between.none_nearer, own.blocked, behind, noise);
        between.base = max(between.base, max(abs(own.base), kRadiusBetween * quad.distances[i]));
        between.none_nearer = between.none_nearer && -own.base >= kRadiusNoneNearer * quad.distances[i];
        between.visible += weights.x * weights.y * visible;
        lowest = min(lowest, own.lowest);
    }
    const bool interpolates = max(between.base, depth_bias) <= lowest && between.base <= 2 * beside.base;
    return interpolates ? between : beside;
}

// Returns -1 if the pixel has to march rays of its own.
float visibility_under(FarBlockers far, Surface surface) {
    if (far.blocked == ~0u) return 0;
    if (!far.none_nearer) return -1;
    const LevelSelection selected = select_clipmap_level(params.camera, params.light, surface);
    if (selected.level >= kClipmapLevels || length(selected.query.plane.slope) * lights[params.light].size > 1)
        return -1;
    // A thin caster could lie between the samples, but not without covering the texel itself.
    const MapCoord coord = map_coord(selected.query, selected.level);
    const float depth = depth_in(kClipmapView, coord.view, texel_under(selected.query, coord), selected.query.marked);
    const vec2 rise = rise_along_axes(selected.query.plane, floor(coord.texel) + 0.5 - coord.texel);
    const float height = depth - coord.depth;
    const bool clear = height <= rise.x + rise.y + kBiasTexels || height > far.base * coord.scale;
    return depth != kUnknownDepth && clear ? far.visible : -1;
}

#endif
