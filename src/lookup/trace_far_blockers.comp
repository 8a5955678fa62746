#version 460
// Crosses the slabs of a soft sun, for each pixel of the lattice.
#include "lookup/far_blockers.glsl"

BlockerSample trace(ivec2 place) {
    const BlockerSample unknown = BlockerSample(0, 0, 1e30, 0);
    const ivec2 pixel = lattice_pixel(place);
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return unknown;
    Surface surface = find_receiver(params.depths, pixel, depth).surface;
    // One that faces away has no plane to follow, and its neighbours may still be lit.
    if (dot(surface.normal, toward_sun(params.light)) <= 0)
        surface = point_in_air(surface.offset, surface.pixel_size, position_error(params.depths, pixel, depth),
                               surface.marked);
    const LevelSelection selected = select_clipmap_level(params.camera, params.light, surface);
    if (selected.level >= kClipmapLevels) return unknown;

    const March march = March(selected.query, selected.level, map_coord(selected.query, selected.level),
                              lights[params.light].size, mat2(1));
    const float scale = march.coord.scale;
    const float diagonal = sqrt(2.0) * kBlockerSpacing * surface.pixel_size * scale;
    const int last = slab_of(march.spread, kRadiusBetween * diagonal / march.spread) + 1;
    // Just under a slab's top, so that rounding does not bring the next one in.
    const float base = 0.99 * top_of_slab(march, last - 1);
    const float top = (highest_caster(selected.query.group) - selected.query.point.z) * scale;
    Rays rays = all_rays(noise_at(place));
    Rays high;
    [[dont_unroll]] for (int part = 0; part < 2; ++part) {
        high = rays;
        cross_slabs(march, part == 0 ? top : min(top, base), part == 0 ? last : kLowestSlab, rays);
    }
    const bool none_nearer = rays.blocked == high.blocked && high.blocked != ~0u && surface.normal != vec3(0);
    return BlockerSample(high.blocked, floatBitsToUint(high.behind / scale) & 0xffff0000u,
                         (none_nearer ? -base : base) / scale, high.blocked != 0 ? 0.995 * high.lowest / scale : 1e30);
}

void main() {
    const ivec2 place = own_place();
    if (all(lessThan(place, lattice_size()))) SamplesAt(params.samples).samples[lattice_index(place)] = trace(place);
}
