// Hard shadows, by percentage-closer filtering (PCF): a box over the depth tests of the 4 x 4 texels round a point.
// Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps".
#ifndef GNOMON_FILTER_PCF_GLSL
#define GNOMON_FILTER_PCF_GLSL

#include "filter/query.glsl"
#include "maps/read_depths.glsl"

// A box this much wider than the texels places an edge best: narrower shows their corners, wider loses thin shadows.
const float kBoxWidth = 1.5;

// A receiver wants texels up to twice as wide as it gets, so the box reaches this far each way.
GNOMON_STATIC_ASSERT(kBoxWidth <= 1.5 && kBoxWidth < kPcfReach);

// How much of a box `width` wide lies on each of four texels in a row; nothing on those outside `low` to `high`.
vec4 box_weights(float centre, float width, int first, int low, int high) {
    const vec4 starts = first + vec4(0, 1, 2, 3) - centre;
    const vec2 ends = clamp(vec2(low, high + 1) - centre, -0.5 * width, 0.5 * width);
    return max(min(starts + 1, ends.y) - max(starts, ends.x), 0);
}

// The rows of 4 x 4 depths from `first`. In the pool, only those in `part`'s page count, and `entry` is that page's.
mat4 gather_rows(uint storage, uint view, ivec2 first, Rect part, uint entry) {
    vec4 quads[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 texel = first + 2 * place_in_quad(i);
        quads[i] = storage == kImageLayer       ? layer_quad(view, texel)
                   : is_base_map(storage, view) ? base_map_quad(view, texel)
                                                : page_quad(entry, texel - page_corner(part.low));
    }
    return mat4(quads[0].xy, quads[1].xy, quads[0].zw, quads[1].zw, quads[2].xy, quads[3].xy, quads[2].zw, quads[3].zw);
}

// The area of the box within `part`, and how much of that is lit.
vec2 filter_part(ShadowQuery query, MapCoord coord, float width, Rect part, uint entry) {
    const ivec2 first = ivec2(floor(coord.texel - 1.5));
    const mat4 rows = gather_rows(query.group.type.storage, coord.view, first, part, entry);

    // A texel is lit up to the sum of its column's limit and its row's.
    vec4 limits_x;
    vec4 limits_y;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec2 rise = rise_along_axes(query.plane, vec2(first + i) + 0.5 - coord.texel) * coord.depth_per_texel;
        limits_x[i] = coord.depth + kBiasTexels * coord.depth_per_texel + rise.x;
        limits_y[i] = rise.y;
    }
    const vec4 weights_x = box_weights(coord.texel.x, width, first.x, part.low.x, part.high.x);
    const vec4 weights_y = box_weights(coord.texel.y, width, first.y, part.low.y, part.high.y);
    vec4 lit = vec4(0);
    [[unroll]] for (int y = 0; y < 4; ++y) {
        lit += mix(vec4(0), vec4(weights_y[y]), lessThanEqual(rows[y], limits_x + limits_y[y]));
    }
    return vec2(dot(weights_x, vec4(1)) * dot(weights_y, vec4(1)), dot(lit, weights_x));
}

// `texel_width` is as in LevelSelection. Pages round the point that the map lacks are left out.
float filter_pcf(ShadowQuery query, uint level, float texel_width) {
    const ViewType type = query.group.type;
    const MapCoord coord = map_coord(query, level);
    if (!in_map(type, coord.view, texel_under(query, coord))) return kNotInMap;
    const float width = kBoxWidth * texel_width;
    const Rect texels = intersect(Rect(ivec2(coord.texel - 0.5 * width), ivec2(coord.texel + 0.5 * width)),
                                  square_rect(side_of_view(type, coord.view)));
    const bool paged = is_in_pool(type.storage, coord.view);
    const Rect pages = paged ? pages_of(texels) : square_rect(1);
    vec2 sums = vec2(0);
    [[dont_unroll]] for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const Rect part = paged ? part_in_page(texels, page) : texels;
        const uint entry = paged ? complete_entry(type.storage, coord.view, part, query.marked) : 0;
        if (entry != 0 || !paged) sums += filter_part(query, coord, width, part, entry);
    }
    const float least_share_found = 0.2;
    return sums.x > least_share_found * width * width ? min(sums.y / sums.x, 1) : kNotInMap;
}

#endif
