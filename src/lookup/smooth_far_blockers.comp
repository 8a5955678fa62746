#version 460
// Averages what neighbouring samples see, where the penumbra is much wider than their spacing. Each sent other rays, so
// this takes most of the noise away.
#include "lookup/far_blockers.glsl"

const float kRadiusAcross = 2.5; // as kRadiusBetween

// How many rays got through at `place`, or -1 if it says nothing of this sample.
int open_rays_at(ivec2 place, BlockerSample own, vec3 offset) {
    place = clamp(place, ivec2(0), lattice_size() - 1);
    const BlockerSample other = SamplesAt(params.samples).samples[lattice_index(place)];
    const float apart = distance(
        unproject(params.depths, lattice_pixel(place), depth_at(params.depths, lattice_pixel(place))).position, offset);
    const float least = max(max(abs(own.base), abs(other.base)), kRadiusAcross * apart / lights[params.light].size);
    return least <= min(own.lowest, other.lowest) ? bitCount(~other.blocked) : -1;
}

void main() {
    const ivec2 place = own_place();
    if (any(greaterThanEqual(place, lattice_size()))) return;
    const BlockerSample own = SamplesAt(params.samples).samples[lattice_index(place)];
    if (own.blocked == ~0u || own.lowest == 0) return;
    const vec3 offset =
        unproject(params.depths, lattice_pixel(place), depth_at(params.depths, lattice_pixel(place))).position;
    ivec2 sums = ivec2(bitCount(~own.blocked), kRays);
    // In opposite pairs, so that a gradient shifts nothing.
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 step = ivec2(i % 3, i / 3) - 1;
        const ivec2 pair = ivec2(open_rays_at(place + step, own, offset), open_rays_at(place - step, own, offset));
        if (min(pair.x, pair.y) >= 0) sums += ivec2(pair.x + pair.y, 2 * kRays);
    }
    SamplesAt(params.samples).samples[lattice_index(place)].behind_and_visible |=
        packUnorm2x16(vec2(float(sums.x) / sums.y, 0));
}
