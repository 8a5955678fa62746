// Looks variance maps up. Donnelly and Lauritzen, "Variance Shadow Maps"; Lauritzen, "Layered Variance Shadow Maps".
#ifndef GNOMON_FILTER_VARIANCE_GLSL
#define GNOMON_FILTER_VARIANCE_GLSL

#include "cascades/moments.glsl"
#include "filter/probe.glsl"

vec2 bilinear_moments(CascadeMoments map, vec2 texel, int mip) {
    const vec2 position = texel / (2 << mip) - 0.5;
    const ivec2 first = ivec2(floor(position));
    const vec2 share = position - first;
    return mix(mix(load_moments(map, first, mip), load_moments(map, first + ivec2(1, 0), mip), share.x),
               mix(load_moments(map, first + ivec2(0, 1), mip), load_moments(map, first + 1, mip), share.x), share.y);
}

// `pixel` is a pixel's size in world units. Returns -1 if the cascade lacks the point.
float filter_variance(Probe probe, uint rung, float pixel) {
    const Spot spot = spot_of(probe, rung);
    if (!in_map(kCascadeKind, spot.view, texel_under(probe, spot))) return -1;
    const CascadeMoments map = moments_of(probe.family, rung);
    const float mip = clamp(log2(0.5 * pixel * spot.scale), 0, map.mips - 1);
    const vec2 moments =
        mix(bilinear_moments(map, spot.texel, int(mip)), bilinear_moments(map, spot.texel, int(ceil(mip))), fract(mip));

    const float depth = spot.depth + (0.5 + 0.5 * length(probe.footing.slope) + probe.footing.doubt) * exp2(mip);
    const float own = warp_depth(probe.family, rung, depth);
    if (own <= moments.x) return 1;
    // Floats cannot tell a smaller variance from none, and a texel's depth is as much as rounding leaves unknown.
    const float texel_step = own - warp_depth(probe.family, rung, depth + 1);
    const float variance =
        max(moments.y - moments.x * moments.x, max(2e-7 * moments.y, 0.25 * texel_step * texel_step));
    const float bound = variance / max(variance + (own - moments.x) * (own - moments.x), 1e-37);
    const float clamped = frame.cascade_sets[probe.family].bleed_clamp;
    return clamp((bound - clamped) / (1 - clamped), 0, 1);
}

#endif
