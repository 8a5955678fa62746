// Hard shadows, by percentage-closer filtering (PCF): a box over the depth tests of the 4 x 4 texels round a point.
// Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps".
#ifndef GNOMON_FILTER_PCF_GLSL
#define GNOMON_FILTER_PCF_GLSL

#include "filter/creases.glsl"
#include "maps/read_depths.glsl"

// A box this much wider than the texels places an edge best: narrower shows their corners, wider loses thin shadows.
const float kBoxWidth = 1.5;
// A receiver wants texels up to twice as wide as it gets, so the box reaches this far each way.
GNOMON_STATIC_ASSERT(kBoxWidth <= 1.5 && kBoxWidth < kPcfReach);

// The shadow of a low caster is often hidden behind it, and its blur would not be. So between these heights, in the
// texels that the pixel wants, an edge goes from this many times as sharp to the box's own width.
const vec2 kContactHeights = vec2(6, 24);
const float kContactSharpness = 3;

// A texel far under the receiver's plane is past its end, and says little of whether it is lit.
const float kPastReceiverTexels = 1.75;
const float kPastFlatWeight = 0.01;
const float kPastRoughWeight = 0.7;

const float kMissingDepth = 2 * kNoCaster; // of a texel that the map lacks

// How much of a box `width` wide lies on each of four texels in a row. `offsets` are their centres, from the box's.
vec4 box_weights(vec4 offsets, float width) {
    return max(min(offsets + 0.5, 0.5 * width) - max(offsets - 0.5, -0.5 * width), 0);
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

// Replaces the depths of `part`, which counts from the first of the rows.
void copy_part(mat4 from, Rect part, inout mat4 rows) {
    const ivec4 columns = ivec4(0, 1, 2, 3);
    const bvec4 is_inside = equal(clamp(columns, part.low.x, part.high.x), columns);
    [[unroll]] for (int y = 0; y < 4; ++y) {
        if (clamp(y, part.low.y, part.high.y) == y) rows[y] = mix(rows[y], from[y], is_inside);
    }
}

// From as many pages as they lie in. False if the map lacks the one under the point.
bool gather_round(ShadowQuery query, MapCoord coord, ivec2 first, out mat4 rows) {
    const ViewType type = query.group.type;
    const ivec2 own = texel_under(query, coord);
    if (!in_map(type, coord.view, own)) return false;

    const Rect texels = intersect(Rect(first, first + 3), square_rect(side_of_view(type, coord.view)));
    const bool paged = is_in_pool(type.storage, coord.view);
    const Rect pages = paged ? pages_of(texels) : square_rect(1);
    rows = mat4(vec4(kMissingDepth), vec4(kMissingDepth), vec4(kMissingDepth), vec4(kMissingDepth));
    bool has_own = true;
    [[dont_unroll]] for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const Rect part = paged ? part_in_page(texels, page) : texels;
        const uint entry = paged ? complete_entry(type.storage, coord.view, part, query.marked) : 0;
        if (paged && entry == 0) {
            has_own = has_own && page != page_of_texel(own);
            continue;
        }
        const mat4 found = gather_rows(type.storage, coord.view, first, part, entry);
        if (area_of(part) == 16) {
            rows = found;
        } else {
            copy_part(found, shifted(part, -first), rows);
        }
    }
    return has_own;
}

// The centres of the 4 x 4 texels from the point, and how high the receiver may be there: a column's plus a row's.
struct Taps {
    vec4 x;
    vec4 y;
    vec4 rise_x;
    vec4 rise_y;
};

Taps taps_from(vec2 first, ReceiverPlane plane) {
    const vec4 x = first.x + vec4(0, 1, 2, 3);
    const vec4 y = first.y + vec4(0, 1, 2, 3);
    return Taps(x, y, plane.slope.x * x + plane.slope_error * abs(x), plane.slope.y * y + plane.slope_error * abs(y));
}

// For where some texels are over the receiver and some are not. `heights` are over the point, in texels, and `lowest`
// becomes the least of a caster's over the receiver's plane.
float filter_edge(ShadowQuery query, Taps taps, mat4 heights, float texel_width, out float lowest) {
    const ReceiverPlane plane = query.plane;
    lowest = kHuge;
    const QuadPlanes planes = quad_planes(heights, -vec2(taps.x.y, taps.y.y), plane);
    if (is_under_ceiling(planes, query)) return 0;

    const float least = any_covers(planes, plane) ? least_caster_height(plane) : kCliffTexels;
    // A guess at the plane must not make a caster of what is no higher than the point.
    const float least_over_point = plane.slope_error != 0 ? 0.5 * least_caster_height(plane) : kLowestHeight;
    const float past = -kPastReceiverTexels * (1 + length(plane.slope));
    const vec4 past_weight = vec4(plane.slope_error != 0 ? kPastRoughWeight : kPastFlatWeight);
    const vec4 weights_x = box_weights(taps.x, kBoxWidth * texel_width);
    const vec4 weights_y = box_weights(taps.y, kBoxWidth * texel_width);

    vec4 lit = vec4(0);
    vec4 dark = vec4(0);
    vec4 casters = vec4(kHuge);
    [[unroll]] for (int y = 0; y < 4; ++y) {
        const vec4 over = heights[y] - taps.rise_x - taps.rise_y[y];
        const bvec4 is_caster = greaterThan(min(over - least, heights[y] - least_over_point), vec4(0));
        const vec4 weights = weights_y[y] * step(kLowestHeight, heights[y]);
        lit += mix(weights * mix(vec4(1), past_weight, lessThan(over, vec4(past))), vec4(0), is_caster);
        dark += mix(vec4(0), weights, is_caster);
        casters = mix(casters, min(casters, over), is_caster);
    }
    lowest = smallest(casters);
    const float share = dot(lit, weights_x) / dot(lit + dark, weights_x);
    const float contact = 1 - smoothstep(kContactHeights.x, kContactHeights.y, lowest / texel_width);
    return clamp(0.5 + (share - 0.5) * mix(1, kContactSharpness, contact), 0, 1);
}

// In world units, to a caster `height` texels toward the light.
float distance_to_caster(ShadowQuery query, MapCoord coord, float height) {
    if (!is_perspective(query)) return height / coord.scale;
    return length(vec3(query.point.xy, 1)) * (1 / coord.depth - 1 / (coord.depth + height * coord.depth_per_texel));
}

// `texel_width` is as in LevelSelection.
Shadow filter_pcf(ShadowQuery query, uint level, float texel_width) {
    const MapCoord coord = map_coord(query, level);
    const ivec2 first = ivec2(floor(clamp(coord.texel - 1.5, -kViewTexels, 2 * kViewTexels)));
    mat4 rows;
    if (!gather_round(query, coord, first, rows)) return plain_shadow(kNotInMap);

    const Taps taps = taps_from(first + 0.5 - coord.texel, query.plane);
    const vec4 columns = coord.depth + taps.rise_x * coord.depth_per_texel;
    vec2 range = kEmptyRange;
    [[unroll]] for (int y = 0; y < 4; ++y) {
        const vec4 over = rows[y] - columns;
        range = range_round(range, vec2(smallest(over), largest(over)) - taps.rise_y[y] * coord.depth_per_texel);
    }
    if (range.y <= kDepthRounding * coord.depth_per_texel) return plain_shadow(1);
    if (range.x > least_caster_height(query.plane) * coord.depth_per_texel) return plain_shadow(0);

    [[unroll]] for (int y = 0; y < 4; ++y) {
        const vec4 heights = max((max(rows[y], -1e18) - coord.depth) / coord.depth_per_texel, kLowestHeight);
        rows[y] = mix(heights, vec4(2 * kLowestHeight), equal(rows[y], vec4(kMissingDepth)));
    }
    float lowest;
    const float visible = filter_edge(query, taps, rows, texel_width, lowest);
    return Shadow(visible, visible > 0 && visible < 1 ? distance_to_caster(query, coord, lowest) : 0);
}

#endif
