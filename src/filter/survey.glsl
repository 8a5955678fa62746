// What the ranges of depth in a clipmap's cells say of a few pixels, before anything is known of their surface.
#ifndef GNOMON_FILTER_SURVEY_GLSL
#define GNOMON_FILTER_SURVEY_GLSL

#include "filter/visibility.glsl"

// In world units toward the sun.
struct Survey {
    float cover;   // casters at least this far up hide all of the sun; negative if that is not certain
    float ceiling; // no caster that matters is further
};

// For all points within `radius` of this one.
Survey survey_clipmap(bool soft, uint camera_index, uint light, vec3 offset, float radius, float pixel) {
    // Lower casters could be the receiver itself, on a steep slope.
    const float least_cover_texels = 12;
    const Aim aim =
        aim_at_clipmap(camera_index, light, Surface(offset, pixel, vec3(0), 0, false, 0, false, vec2(0), kNoCanopy));
    if (aim.rung >= kLevels) return Survey(-1, kNoCanopy.base);
    const March march = March(aim.probe, aim.rung, spot_of(aim.probe, aim.rung), lights[light].size, mat2(1));
    const float reach = radius * march.spot.scale;
    if (reach > kSoftTexels - kHardReach) return Survey(-1, kNoCanopy.base);
    if (!soft) {
        const vec2 range = depth_range(kClipmapKind, march.spot, kHardReach + reach);
        const float lowest = range.x - march.spot.depth - reach;
        return Survey(range.x <= range.y && lowest > least_cover_texels ? lowest / march.spot.scale : -1,
                      kNoCanopy.base);
    }

    float top = (frame.clipmaps[aim.probe.family].top - aim.probe.point.z) * march.spot.scale;
    for (int number = slab_of(march.spread, top); number >= 0; number = min(number - 1, slab_of(march.spread, top))) {
        const Slab slab = slab_at(march, number);
        const vec2 range = depth_range(kClipmapKind, slab.spot, kSoftTexels);
        if (range.x > range.y) break;
        const vec2 heights = max(range - slab.spot.depth, -1e9) * slab.per_depth;
        top = min(top, heights.y);
        if (top <= slab.low) continue;
        // Rays could slip between casters of very different heights.
        const bool covers = heights.x > max(0.2 * top, least_cover_texels * top * march.spread);
        return Survey(covers ? heights.x / march.spot.scale - radius : -1, top / march.spot.scale + radius);
    }
    return Survey(-1, top / march.spot.scale + radius);
}

// Crosses the slabs whose texels are too wide to tell the points within `radius` of this surface apart.
Canopy find_canopy(uint camera_index, uint light, Surface surface, float radius) {
    const Aim aim = aim_at_clipmap(camera_index, light, surface);
    if (aim.rung >= kLevels || lights[light].size == 0) return surface.canopy;
    const March march = March(aim.probe, aim.rung, spot_of(aim.probe, aim.rung), lights[light].size, mat2(1));
    const int last = findMSB(uint(clamp(1.25 * radius * march.spot.scale, 1, 1e9))) + 1;
    const float top = min(frame.clipmaps[aim.probe.family].top - aim.probe.point.z, surface.canopy.base);
    Rays rays = rays_under(kNoCanopy, march, surface.noise);
    cross_slabs(march, top * march.spot.scale, last, rays);
    const float base = 0.99 * top_of_slab(march, last - 1) / march.spot.scale;
    return Canopy(min(base, surface.canopy.base), rays.blocked, rays.behind / march.spot.scale);
}

#endif
