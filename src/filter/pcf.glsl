// Hard shadows, by percentage-closer filtering (PCF): a box over the depth tests of the 4 x 4 texels round a point.
// Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps".
#ifndef GNOMON_FILTER_PCF_GLSL
#define GNOMON_FILTER_PCF_GLSL

#include "filter/creases.glsl"

// In texels, where a pixel wants just those of its level; it grows as the root of the size that it wants. A narrower
// box shows the texels' corners, and a wider one loses thin shadows.
const float kBoxWidth = 1.85;
GNOMON_STATIC_ASSERT(kBoxWidth * 1.42 <= 3 && kPcfReach > 1.5);

// The shadow of a low caster is often hidden behind it, and its blur would not be. So between these heights, in the
// texels that the pixel wants, an edge goes from as sharp as it may be to the box's own width.
const vec2 kContactHeights = vec2(6, 24);
const float kMostSharpness = 3;
const float kMostStretch = 1.7; // of an edge's blur, on a surface that the light grazes

// The lit share of a box at which sharpening puts the edge. At a half, corners and thin shadows would wear away.
const float kEdgeShare = 0.52;

// Where a receiver rises to meet its caster within this many texels, as a wall does its ceiling, one far under its
// plane is past its end, and says little of whether it is lit. Elsewhere the receiver may simply cast no shadow.
const float kReceiverEndReach = 2;
const float kPastReceiverTexels = 2.5;
const float kPastFlatWeight = 0.01;
const float kPastRoughWeight = 0.45;

const float kPcfSlopeError = 0.07; // of a guess at the plane, so near the point

// How much of a box `width` wide lies on each of four texels in a row. `offsets` are their centres, from the box's.
vec4 box_weights(vec4 offsets, float width) {
    return max(min(offsets + 0.5, 0.5 * width) - max(offsets - 0.5, -0.5 * width), 0);
}

// How far the receiver may rise at four texels in a row. A guess at its plane is followed only half way down, where a
// wrong one would darken it.
vec4 rises_at(vec4 offsets, float slope, float slope_error) {
    const vec4 rises = slope * offsets;
    return slope_error == 0 ? rises : max(rises, 0.5 * rises) + kPcfSlopeError * abs(offsets);
}

// What a box of texels shows of an edge.
struct Edge {
    float lit;   // the share of the box
    vec2 normal; // of any length
};

// `over` are the texels' rows, as heights over the receiver, and those over `least` are casters. `first` is where they
// start from the middle of the box.
Edge edge_in_box(ReceiverPlane plane, mat4 over, vec2 first, float width, float least, float past_weight) {
    const float past = -kPastReceiverTexels * (1 + length(plane.slope));
    const vec4 weights_x = box_weights(first.x + vec4(0, 1, 2, 3), width);
    const vec4 weights_y = box_weights(first.y + vec4(0, 1, 2, 3), width);
    const vec4 places = vec4(-1.5, -0.5, 0.5, 1.5);
    vec4 dark = vec4(0);
    vec4 beyond = vec4(0);
    vec2 normal = vec2(1e-3);
    [[unroll]] for (int y = 0; y < 4; ++y) {
        [[unroll]] for (int x = 0; x < 4; ++x) {
            const bool is_caster = over[y][x] > least;
            dark[x] = is_caster ? dark[x] + weights_y[y] : dark[x];
            normal = is_caster ? normal + vec2(places[x], places[y]) : normal;
        }
        beyond = mix(beyond, beyond + weights_y[y], lessThan(over[y], vec4(past)));
    }
    const float ignored = dot(beyond, weights_x) * (1 - past_weight);
    return Edge(1 - dot(dark, weights_x) / (dot(weights_x, vec4(1)) * dot(weights_y, vec4(1)) - ignored), normal);
}

bool has_foliage(mat4 rows) {
    uvec4 tags = uvec4(0);
    [[unroll]] for (int y = 0; y < 4; ++y) tags |= floatBitsToUint(rows[y]);
    return any(are_foliage(uintBitsToFloat(tags)));
}

// `rows` are the texels' depths, and `over` their heights.
bool are_specks(mat4 rows, mat4 over) {
    vec2 found = vec2(-kHuge);
    [[unroll]] for (int y = 0; y < 4; ++y) found = max(found, find_specks(rows[y], over[y]));
    return are_specks(found);
}

// The box is square as the light sees it, and a pixel's footprint is not: where the light grazes a surface, an edge
// that runs across the light is drawn out over many pixels. So the blur is narrowed by as much.
float sharpened(Edge edge, vec2 slope, float height) {
    const float along_edge = slope.x * edge.normal.y - slope.y * edge.normal.x;
    const float stretch = sqrt((1 + dot(slope, slope)) / (1 + along_edge * along_edge / dot(edge.normal, edge.normal)));
    const float contact = mix(kMostSharpness, 1, smoothstep(kContactHeights.x, kContactHeights.y, height));
    return clamp(kEdgeShare + (edge.lit - kEdgeShare) * clamp(stretch / kMostStretch, contact, kMostSharpness), 0, 1);
}

// In world units, to a caster `height` texels toward the light.
float distance_to_caster(ShadowQuery query, MapCoord coord, float height) {
    if (!is_perspective(query)) return height / coord.scale;
    return length(vec3(query.point.xy, 1)) * (1 / coord.depth - 1 / (coord.depth + height * coord.depth_per_texel));
}

// `rows` are the taps' depths, and `texel_width` is as in LevelSelection.
Shadow filter_pcf(ShadowQuery query, Taps taps, mat4 rows, float texel_width) {
    const ReceiverPlane plane = query.plane;
    const MapCoord coord = taps.coord;
    const vec2 first = offset_of_first(taps);
    const float per_depth = 1 / coord.depth_per_texel;
    const vec4 rises_x = rises_at(first.x + vec4(0, 1, 2, 3), plane.slope.x, plane.slope_error);
    const vec4 rises_y = rises_at(first.y + vec4(0, 1, 2, 3), plane.slope.y, plane.slope_error);
    const vec4 columns = coord.depth * per_depth + rises_x;
    mat4 over;
    [[unroll]] for (int y = 0; y < 4; ++y) over[y] = rows[y] * per_depth - columns - rises_y[y];

    const float highest = largest(max(max(over[0], over[1]), max(over[2], over[3])));
    const float least_rise = least_crease_rise(query);
    if (highest <= least_rise) return plain_shadow(1);

    const bool is_by_foliage = !is_perspective(query) && has_foliage(rows);
    const bool is_speckled = is_by_foliage && are_specks(rows, over);
    // Leaves have no creases.
    const vec4 inner = vec4(over[1].yz, over[2].yz);
    const bool has_only_leaves =
        is_by_foliage && largest(mix(inner, vec4(0), are_foliage(vec4(rows[1].yz, rows[2].yz)))) <= least_rise;

    // Low texels round the edge of the box are casters only if those next to the point bear that out. An edge is sharp
    // enough at that height for this to leave no step in it; in a crease, steep sides count for more than that.
    const float highest_inner = largest(inner);
    const bool has_low_caster = highest_inner > least_caster_height(plane);
    const bool is_seen_in_crease = query.sight.is_in_crease && query.sight.toward_eye != 0;
    const float least = has_low_caster      ? least_caster_height(plane)
                        : is_speckled       ? kLeastSpeckHeight
                        : is_seen_in_crease ? kCliffTexels
                                            : kContactHeights.x * texel_width;
    if (smallest(min(min(over[0], over[1]), min(over[2], over[3]))) > least) return plain_shadow(0);

    Shadow shadow = plain_shadow(1);
    if (highest > least) {
        const float height = has_low_caster ? highest_inner : highest;
        const bool may_end =
            is_seen_in_crease || height < kReceiverEndReach * (1 + abs(plane.slope.x) + abs(plane.slope.y));
        const float past_weight = !may_end ? 1 : plane.slope_error != 0 ? kPastRoughWeight : kPastFlatWeight;
        const Edge edge = edge_in_box(plane, over, first, kBoxWidth * sqrt(texel_width), least, past_weight);
        shadow.visible = is_speckled ? edge.lit : sharpened(edge, plane.slope, highest / texel_width);
        if (query.sight.is_overlapped && shadow.visible != 0)
            shadow.caster_distance = distance_to_caster(query, coord, height);
    }
    if (shadow.visible == 0 || has_only_leaves || highest_inner <= least_rise || highest_inner >= kCliffTexels)
        return shadow;

    [[unroll]] for (int y = 0; y < 4; ++y) over[y] += rises_x + rises_y[y];
    const Creases creases = find_creases(query, coord.view, over, first);
    return creases.under_ceiling ? plain_shadow(0) : creases.covered || !has_low_caster ? shadow : plain_shadow(1);
}

#endif
