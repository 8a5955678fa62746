// Hard shadows: a box filter over the depth tests of the texels round a point.
#ifndef GNOMON_FILTER_HARD_SHADOW_GLSL
#define GNOMON_FILTER_HARD_SHADOW_GLSL

#include "raster/tables.glsl"
#include "virtual/records.h"

// In one view's texels.
struct LookUp {
    vec3 position; // with the bias added
    vec2 slope;    // of the receiver's plane
    float doubt;   // how much steeper the true surface may be
    float width;   // of the box, up to 3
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
    const ivec2 first = ivec2(look_up.position.xy - 1.5);
    float lit = 0;
    float total = 0;
    [[unroll]] for (int i = 0; i < 16; ++i) {
        const ivec2 texel = first + ivec2(i % 4, i / 4);
        const vec2 offset = vec2(texel) + 0.5 - look_up.position.xy;
        const vec2 cover = clamp(0.5 * look_up.width + 0.5 - abs(offset), 0, 1);
        const float weight = cover.x * cover.y;
        const uint entry = page_table[slot_of(view, texel >> kPageShift)];
        if (weight == 0 || entry == 0) continue;
        // Following the plane only upward keeps a wrong guess at it from darkening anything.
        const vec2 rise = max(look_up.slope * offset, 0) + look_up.doubt * abs(offset);
        lit += caster_depth(entry, texel) <= look_up.position.z + rise.x + rise.y ? weight : 0;
        total += weight;
    }
    return lit / total;
}

#endif
