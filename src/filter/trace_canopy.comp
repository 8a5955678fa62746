#version 460
// Crosses the slabs of a soft sun, for each pixel of the lattice.
#include "filter/canopy.glsl"

CanopySample trace(ivec2 place) {
    const CanopySample unknown = CanopySample(0, 0, 1e30, 0);
    const ivec2 pixel = lattice_pixel(place);
    const float depth = depth_at(pixel);
    if (depth == 0) return unknown;
    Surface surface = find_receiver(pixel, depth).surface;
    // One that faces away has no plane to follow, and its neighbours may still be lit.
    if (dot(surface.normal, lights[camera.light].rows[2].xyz) <= 0)
        surface = point_in_air(surface.offset, surface.pixel, depth_doubt(pixel, depth), surface.marked);
    const Aim aim = aim_at_clipmap(camera.index, camera.light, surface);
    if (aim.rung >= kLevels) return unknown;

    const March march = March(aim.probe, aim.rung, spot_of(aim.probe, aim.rung), lights[camera.light].size, mat2(1));
    const float scale = march.spot.scale;
    const float diagonal = sqrt(2.0) * kCanopySpacing * surface.pixel * scale;
    const int last = slab_of(march.spread, kRadiusBetween * diagonal / march.spread) + 1;
    // Just under a slab's top, so that rounding does not bring the next one in.
    const float base = 0.99 * top_of_slab(march, last - 1);
    const float top = (frame.clipmaps[aim.probe.family].top - aim.probe.point.z) * scale;
    Rays rays = all_rays(noise_at(place));
    Rays high;
    [[dont_unroll]] for (int part = 0; part < 2; ++part) {
        high = rays;
        cross_slabs(march, part == 0 ? top : min(top, base), part == 0 ? last : kLowestSlab, rays);
    }
    const bool alone = rays.blocked == high.blocked && high.blocked != ~0u && surface.normal != vec3(0);
    return CanopySample(high.blocked, floatBitsToUint(high.behind / scale) & 0xffff0000u,
                        (alone ? -base : base) / scale, high.blocked != 0 ? 0.995 * high.lowest / scale : 1e30);
}

void main() {
    const ivec2 place = own_place();
    if (all(lessThan(place, lattice_size()))) CanopyAt(camera.extra).samples[lattice_index(place)] = trace(place);
}
