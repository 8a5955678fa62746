// Hard shadows: a box filter over the depth tests of the texels round a point.
#ifndef GNOMON_FILTER_HARD_SHADOW_GLSL
#define GNOMON_FILTER_HARD_SHADOW_GLSL

#include "filter/probe.glsl"

// A box this much wider than the texels places an edge best: narrower shows their corners, wider loses thin shadows.
const float kBoxWidth = 1.5;

// How much of a box `width` wide lies on each of four texels in a row; nothing on those outside `low` to `high`.
vec4 box_weights(float centre, float width, int first, int low, int high) {
    const vec4 starts = first + vec4(0, 1, 2, 3) - centre;
    const vec2 ends = clamp(vec2(low, high + 1) - centre, -0.5 * width, 0.5 * width);
    return max(min(starts + 1, ends.y) - max(starts, ends.x), 0);
}

// The area of the box within `part`, and how much of that is lit. `entry` is that of the page that the part is in.
vec2 filter_part(Probe probe, Spot spot, float width, Rect part, uint entry) {
    const ivec2 first = ivec2(floor(spot.texel - 1.5));
    vec4 quads[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 texel = first + 2 * ivec2(i % 2, i / 2);
        quads[i] = probe.kind == kCascadeKind ? cascade_quad(spot.view, texel)
                   : entry == 0 ? gather_depths(base_maps, base_map_corner(spot.view / kFaceViews) + texel, 0)
                                : page_quad(entry, texel - (part.low & -kPageTexels));
    }
    const mat4 rows =
        mat4(quads[0].xy, quads[1].xy, quads[0].zw, quads[1].zw, quads[2].xy, quads[3].xy, quads[2].zw, quads[3].zw);

    vec4 limits_x;
    vec4 limits_y;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec2 rise = rise_along_axes(probe.footing, vec2(first + i) + 0.5 - spot.texel) * spot.unit;
        limits_x[i] = spot.depth + kBiasTexels * spot.unit + rise.x;
        limits_y[i] = rise.y;
    }
    const vec4 weights_x = box_weights(spot.texel.x, width, first.x, part.low.x, part.high.x);
    const vec4 weights_y = box_weights(spot.texel.y, width, first.y, part.low.y, part.high.y);
    vec4 lit = vec4(0);
    [[unroll]] for (int y = 0; y < 4; ++y) lit +=
        mix(vec4(0), vec4(weights_y[y]), lessThanEqual(rows[y], limits_x + limits_y[y]));
    return vec2(dot(weights_x, vec4(1)) * dot(weights_y, vec4(1)), dot(lit, weights_x));
}

// The box is `width` texels wide, up to 3. Returns -1 if the map lacks the point; pages round it that it lacks are left
// out.
float filter_hard(Probe probe, Spot spot, float width) {
    if (!in_map(probe.kind, spot.view, texel_under(probe, spot))) return -1;
    const Rect texels = intersect(Rect(ivec2(spot.texel - 0.5 * width), ivec2(spot.texel + 0.5 * width)),
                                  Rect(ivec2(0), ivec2(side_of(probe.kind, spot.view) - 1)));
    const bool paged = probe.kind != kCascadeKind && !is_base_map(probe.kind, spot.view);
    const Rect pages = paged ? pages_of(texels) : Rect(ivec2(0), ivec2(0));
    vec2 sums = vec2(0);
    [[dont_unroll]] for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const Rect part = paged ? part_in_page(texels, page) : texels;
        const uint entry = paged ? complete_entry(probe.kind, spot.view, part, probe.marked) : 0;
        if (entry != 0 || !paged) sums += filter_part(probe, spot, width, part, entry);
    }
    return sums.x > 0.2 * width * width ? min(sums.y / sums.x, 1) : -1;
}

#endif
