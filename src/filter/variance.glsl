// Looks variance maps up. Donnelly and Lauritzen, "Variance Shadow Maps"; Lauritzen, "Layered Variance Shadow Maps".
#ifndef GNOMON_FILTER_VARIANCE_GLSL
#define GNOMON_FILTER_VARIANCE_GLSL

#include "filter/query.glsl"
#include "maps/moments.glsl"
#include "maps/page_table.glsl"

vec2 bilinear_moments(MomentMap map, vec2 texel, int mip) {
    const vec2 position = texel / (2 << mip) - 0.5;
    const ivec2 first = ivec2(floor(position));
    const vec2 share = position - first;
    return mix(mix(load_moments(map, first, mip), load_moments(map, first + ivec2(1, 0), mip), share.x),
               mix(load_moments(map, first + ivec2(0, 1), mip), load_moments(map, first + 1, mip), share.x), share.y);
}

// The group must have moments. `pixel_size` is in world units.
float filter_variance(ShadowQuery query, uint level, float pixel_size) {
    const uint set = query.group.index;
    const MapCoord coord = map_coord(query, level);
    if (!in_map(query.group.type, coord.view, texel_under(query, coord))) return kNotInMap;
    const MomentMap map = moments_of(set, level);
    const float mip = clamp(log2(0.5 * pixel_size * coord.scale), 0, map.mips - 1);
    const vec2 moments = mix(bilinear_moments(map, coord.texel, int(mip)),
                             bilinear_moments(map, coord.texel, int(ceil(mip))), fract(mip));

    const float depth = coord.depth + (0.9 + 0.5 * length(query.plane.slope) + query.plane.slope_error) * exp2(mip);
    const float own = warp_depth(set, level, depth);
    if (own <= moments.x) return 1;
    // Floats cannot tell a smaller variance from none, and a texel's depth is as much as rounding leaves unknown.
    const float texel_step = own - warp_depth(set, level, depth + 1);
    const float variance =
        max(moments.y - moments.x * moments.x, max(2e-7 * moments.y, 0.25 * texel_step * texel_step));
    const float chebyshev = variance / max(variance + (own - moments.x) * (own - moments.x), 1e-37);
    const float bleed_clamp = frame.cascade_sets[set].bleed_clamp;
    return clamp((chebyshev - bleed_clamp) / (1 - bleed_clamp), 0, 1);
}

#endif
