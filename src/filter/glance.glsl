// A first look at a hard sun's pixel, for a third of the work and the registers of its filter. Most pixels are plainly
// lit, plainly shadowed or plainly facing away, and any plane that is nearly right shows that. The rest are in doubt.
#ifndef GNOMON_FILTER_GLANCE_GLSL
#define GNOMON_FILTER_GLANCE_GLSL

#include "filter/taps.glsl"
#include "filter/terminator.glsl"

const float kLeastCoverTexels = 3; // lower casters all round a point could be the sides of a pit

// The lesser of the steps in depth to a pixel's two neighbours along an axis.
float least_depth_step(DepthBuffer depths, ivec2 pixel, float depth, ivec2 axis) {
    const ivec2 before = max(pixel - axis, depths.viewport.xy);
    const ivec2 after = min(pixel + axis, depths.viewport.zw);
    const vec2 steps = vec2(depth - depth_at(depths, before), depth_at(depths, after) - depth);
    return after == pixel || (before != pixel && abs(steps.x) < abs(steps.y)) ? steps.x : steps.y;
}

struct Glance {
    Surface surface;
    bool faces_light;
    bool faces_away;   // a pixel may do neither for certain
    float least_cover; // how far toward the light a caster is sure to shadow it, in world units
};

Glance glance_at(DepthBuffer depths, ivec2 pixel, float depth, vec3 toward) {
    const PixelPoint point = unproject(depths, pixel, depth);
    const vec2 slope =
        vec2(least_depth_step(depths, pixel, depth, ivec2(1, 0)), least_depth_step(depths, pixel, depth, ivec2(0, 1)));
    Surface surface = point_in_air(point.position, point.pixel_size, kLeastError * point.pixel_size,
                                   (depths.flags & kDepthsMarked) != 0);
    surface.normal = normal_from_slope(depths, point.position, slope);
    surface.is_flat = true;

    const vec3 shading = has_normals(depths) ? shading_normal(depths, pixel) : surface.normal;
    const vec2 facings = vec2(dot(surface.normal, toward), dot(shading, toward));
    const float agreement = has_normals(depths) ? dot(surface.normal, shading) : 0;
    const bool may_be_facet =
        has_normals(depths) && agreement < kLeastFlatAgreement && clamp(facings.y, 0, kFacetAngle) == facings.y;
    const float error =
        depth_error_at(depths, depth) * length(point_derivative(depths, point.position, 2)) * point.pixel_size;
    return Glance(surface, min(facings.x - kLeastRoughFacing, facings.y) > 0,
                  largest(facings) < 0 && agreement > kLeastFlatAgreement,
                  may_be_facet ? greatest_terminator_bias(depths, point.pixel_size) : error / kLeastRoughFacing);
}

// Returns 0, 1 or kNotInMap, which here is for any doubt.
float glance_at_level(Glance glance, ShadowQuery query, uint level) {
    const ViewType type = query.group.type;
    const MapCoord coord = map_coord(query, level);
    const ivec2 first_texel = first_of_taps(query, coord);
    const Rect texels = Rect(first_texel, first_texel + 3);
    const vec2 first = first_texel + 0.5 - coord.texel;
    if (largest(abs(first + 1.5)) > 0.5) return kNotInMap;

    mat4 rows;
    if (type.storage == kImageLayer) {
        rows = layer_rows(coord.view, first_texel);
    } else {
        const uint entry = complete_entry(type.storage, coord.view, texels, query.marked);
        if (entry == 0 || page_of_texel(texels.low) != page_of_texel(texels.high)) return kNotInMap;
        rows = page_rows(type.storage, entry, texel_in_page(first_texel));
    }

    vec4 highest = rows[0];
    vec4 lowest = rows[0];
    [[unroll]] for (int y = 1; y < 4; ++y) {
        highest = max(highest, rows[y] - query.plane.slope.y * y);
        lowest = min(lowest, rows[y]);
    }
    const float first_on_plane = coord.depth + dot(query.plane.slope, first);
    const float rise = largest(highest - query.plane.slope.x * vec4(0, 1, 2, 3)) - first_on_plane;
    if (glance.faces_light && rise < least_caster_height(query.plane)) return 1;
    return smallest(lowest) - coord.depth > kLeastCoverTexels + glance.least_cover * coord.scale ? 0 : kNotInMap;
}

#endif
