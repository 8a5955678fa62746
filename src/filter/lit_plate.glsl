// Whether a hard sun lights all of a block of pixels that lie in one plane. Their filters overlap so much that reading
// the texels under them once takes a tenth of the work.
#ifndef GNOMON_FILTER_LIT_PLATE_GLSL
#define GNOMON_FILTER_LIT_PLATE_GLSL

#include "filter/query.glsl"
#include "maps/read_depths.glsl"
#include "views/pixel_blocks.glsl"

const float kMostLitRelief = 0.1; // in pixels, and less under a grazing light: no part of it can face away
const float kMostLitRise = 0.25;  // in texels, over the plate's underside
const int kMostLitQuads = 80;

// `depths` gives points in light space. `coord` is in the middle of the block's points, which reach `extent` texels
// each way.
bool is_plate_lit(DepthBuffer depths, ivec2 corner, Plate plate, ShadowQuery query, MapCoord coord, vec2 extent) {
    const vec3 first = unproject(depths, corner, plate.faces.x).position;
    const vec3 normal = normal_from_slope(depths, first, plate.slope);
    const float thickness = (plate.faces.y - plate.faces.x) * dot(normal, point_derivative(depths, first, 2));
    if (normal.z < kLeastRoughFacing || abs(thickness) > kMostLitRelief * min(3 * normal.z, 1)) return false;

    // Quads that start at even texels lie in one page each.
    const Rect quads =
        Rect(ivec2(floor(coord.texel - extent - 1.5)) >> 1, ivec2(floor(coord.texel + extent + 1.5)) >> 1);
    const Rect texels = Rect(2 * quads.low, 2 * quads.high + 1);
    const ViewType type = query.group.type;
    PageQuad pages;
    const bool is_in_map = type.storage == kImageLayer
                               ? in_map(type, coord.view, texels.low) && in_map(type, coord.view, texels.high)
                               : find_page_quad(type, coord.view, texels, query.marked, pages);
    if (!is_in_map || area_of(quads) > kMostLitQuads) return false;

    const vec2 slope = -normal.xy / normal.z;
    const vec3 origin = in_view(coord.view, unproject(depths, corner, plate.faces[int(thickness < 0)]).position);
    const vec4 in_quad = origin.z + kMostLitRise + vec4(0, slope, slope.x + slope.y);
    [[dont_unroll]] for (ivec2 quad = quads.low; quad.y <= quads.high.y; quad = next_in(quads, quad)) {
        const ivec2 texel = 2 * quad;
        const vec4 found = type.storage == kImageLayer ? layer_quad(coord.view, texel)
                                                       : page_quad(entry_at(pages, texel), texel_in_page(texel));
        if (largest(found - in_quad) > dot(slope, texel + 0.5 - origin.xy)) return false;
    }
    return true;
}

#endif
