// Hard shadows: a box filter over the depth tests of the texels round a point.
#ifndef GNOMON_FILTER_HARD_SHADOW_GLSL
#define GNOMON_FILTER_HARD_SHADOW_GLSL

#include "raster/tables.glsl"
#include "virtual/records.h"

// In one view's texels.
struct LookUp {
    vec3 position; // with the bias added
    vec2 slope;    // of the receiver's plane
    float width;   // of the box, from 1 to 2
};

// The depth of the caster nearest the light, in either layer.
float caster_depth(uint entry, ivec2 texel) {
    const ivec2 within = texel & kPageTexels - 1;
    const uint static_page = pool_page(entry, kStaticLayer);
    const uint dynamic_page = pool_page(entry, kDynamicLayer);
    const uint nothing = to_ordered(-3e38);
    float depth = from_ordered(max(imageLoad(pool, pool_corner(static_page) + within).r, nothing));
    depth += origin_steps(entry) * kAnchorTexels;
    if (dynamic_page != 0 && dynamic_page != static_page) {
        depth = max(depth, from_ordered(max(imageLoad(pool, pool_corner(dynamic_page) + within).r, nothing)));
    }
    return depth;
}

Rect texels_read(LookUp look_up) {
    const vec2 centre = look_up.position.xy;
    return Rect(ivec2(centre - 0.5 * look_up.width), ivec2(centre + 0.5 * look_up.width));
}

// The page under the point must be mapped. Texels in a neighbour that is not are left out.
float filter_hard(uint view, LookUp look_up) {
    const vec2 low = look_up.position.xy - 0.5 * look_up.width;
    const ivec2 first = ivec2(low);
    const vec2 first_weight = vec2(first + 1) - low;
    const vec2 last_weight = max(look_up.width - first_weight - 1, 0);
    const vec2 weights[3] = {first_weight, look_up.width - first_weight - last_weight, last_weight};
    const vec2 first_offset = vec2(first) + 0.5 - look_up.position.xy;

    float lit = 0;
    float total = 0;
    [[unroll]] for (int y = 0; y < 3; ++y) {
        [[unroll]] for (int x = 0; x < 3; ++x) {
            const ivec2 texel = first + ivec2(x, y);
            const float weight = weights[x].x * weights[y].y;
            const uint entry = page_table[slot_of(view, texel >> kPageShift)];
            if (weight == 0 || entry == 0) continue;
            // Following the plane only upward keeps a wrong guess at it from darkening anything.
            const float rise = max(dot(look_up.slope, first_offset + vec2(x, y)), 0);
            lit += caster_depth(entry, texel) <= look_up.position.z + rise ? weight : 0;
            total += weight;
        }
    }
    return lit / total;
}

#endif
