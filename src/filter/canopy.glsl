// A wide penumbra changes slowly from pixel to pixel. So the high slabs are crossed only for a lattice of pixels, and
// each of the others starts from the four round it.
#ifndef GNOMON_FILTER_CANOPY_GLSL
#define GNOMON_FILTER_CANOPY_GLSL

#include "filter/resolve.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) buffer CanopyAt {
    CanopySample samples[];
};

layout(buffer_reference, std430, buffer_reference_align = 16) buffer MarchingAt {
    uint words[kMarchingWords];
};

// A slab serves other pixels if the disc's radius there is at least this many times their distance.
const float kRadiusBetween = 0.7; // from four samples
const float kRadiusBeside = 2;    // from one

// And the slabs under it can be passed over if they blocked nothing at four samples that are this close.
const float kRadiusAlone = 0.15;

ivec2 lattice_size() {
    return (camera.viewport.zw - camera.viewport.xy) / kCanopySpacing + 2;
}

ivec2 lattice_pixel(ivec2 place) {
    return min(camera.viewport.xy + place * kCanopySpacing, camera.viewport.zw);
}

uint lattice_index(ivec2 place) {
    return place.y * lattice_size().x + place.x;
}

MarchingAt own_marching_bits() {
    const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    return MarchingAt(camera.extra + 16ul * lattice_size().x * lattice_size().y + 4ul * kMarchingWords * group);
}

// The four samples round a pixel.
struct Quad {
    CanopySample samples[4];
    vec4 distances; // as the heights at which the disc has that radius
};

Quad quad_round(ivec2 pixel, vec3 offset, float radius) {
    Quad quad;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 place = (pixel - camera.viewport.xy) / kCanopySpacing + ivec2(i % 2, i / 2);
        const float depth = depth_at(lattice_pixel(place));
        quad.samples[i] = CanopyAt(camera.extra).samples[lattice_index(place)];
        const float apart = distance(unproject(lattice_pixel(place), depth).xyz, offset) + radius;
        quad.distances[i] = depth != 0 ? apart / lights[camera.light].size : 1e30;
    }
    return quad;
}

// As cover_in_clipmap(), for points between the same four samples as the pixel.
float cover_in_canopy(ivec2 pixel, vec3 offset, float radius) {
    const Quad quad = quad_round(pixel, offset, radius);
    float between = 1e30;
    float beside = -1;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const float cover = quad.samples[i].blocked == ~0u ? quad.samples[i].lowest : -1;
        between = min(between, cover > kRadiusBetween * quad.distances[i] ? cover : -1);
        beside = max(beside, cover > 4 * kRadiusBeside * quad.distances[i] ? cover : -1);
    }
    return max(between, beside);
}

Canopy canopy_over(ivec2 pixel, Surface surface) {
    const float lift = footing_of(surface, in_light_axes(camera.light, surface.normal)).lift;
    const Quad quad = quad_round(pixel, surface.offset, 0);
    const ivec2 place = (pixel - camera.viewport.xy) / kCanopySpacing;
    const vec2 along = vec2(pixel - lattice_pixel(place)) / max(lattice_pixel(place + 1) - lattice_pixel(place), 1);
    Canopy between = Canopy(0, 0, true, ~0u, 0, vec2(0));
    Canopy beside = kNoCanopy;
    float lowest = 1e30;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const CanopySample own = quad.samples[i];
        const float visible = unpackUnorm2x16(own.behind_and_visible).x;
        const float behind = uintBitsToFloat(own.behind_and_visible & 0xffff0000u);
        const vec2 noise = noise_at(place + ivec2(i % 2, i / 2));
        const float base = max(abs(own.base), kRadiusBeside * quad.distances[i]);
        if (base < beside.base && max(base, lift) <= own.lowest)
            beside = Canopy(base, visible, false, own.blocked, behind, noise);

        const vec2 weights = mix(1 - along, along, bvec2(i % 2, i / 2));
        if (weights.x * weights.y == 0) continue;
        if (bitCount(own.blocked) < bitCount(between.blocked))
            between = Canopy(between.base, between.visible, between.alone, own.blocked, behind, noise);
        between.base = max(between.base, max(abs(own.base), kRadiusBetween * quad.distances[i]));
        between.alone = between.alone && -own.base >= kRadiusAlone * quad.distances[i];
        between.visible += weights.x * weights.y * visible;
        lowest = min(lowest, own.lowest);
    }
    const bool interpolates = max(between.base, lift) <= lowest && between.base <= 2 * beside.base;
    return interpolates ? between : beside;
}

// Returns -1 if the pixel has to march rays of its own.
float visibility_under(Canopy canopy, Surface surface) {
    if (canopy.blocked == ~0u) return 0;
    if (!canopy.alone) return -1;
    const Aim aim = aim_at_clipmap(camera.index, camera.light, surface);
    if (aim.rung >= kLevels || length(aim.probe.footing.slope) * lights[camera.light].size > 1) return -1;
    // A thin caster could lie between the samples, but not without covering the texel itself.
    const Spot spot = spot_of(aim.probe, aim.rung);
    const float depth = depth_in(kClipmapKind, spot.view, texel_under(aim.probe, spot), aim.probe.marked);
    const vec2 rise = rise_along_axes(aim.probe.footing, floor(spot.texel) + 0.5 - spot.texel);
    const float height = depth - spot.depth;
    const bool clear = height <= rise.x + rise.y + kBiasTexels || height > canopy.base * spot.scale;
    return depth != kUnknown && clear ? canopy.visible : -1;
}

#endif
