// The 4 x 4 texels round a point, from any storage.
#ifndef GNOMON_FILTER_TAPS_GLSL
#define GNOMON_FILTER_TAPS_GLSL

#include "filter/query.glsl"
#include "maps/read_depths.glsl"

// The first of them, or of the nearest such that the view has.
ivec2 first_of_taps(ShadowQuery query, MapCoord coord) {
    return ivec2(clamp(coord.texel - 1.5, 0, side_of_view(query.group.type, coord.view) - 4));
}

// Replaces the depths from the column and the row of `start` on.
void copy_from(ivec2 start, mat4 from, inout mat4 rows) {
    const bvec4 is_column = greaterThanEqual(ivec4(0, 1, 2, 3), start.xxxx);
    [[unroll]] for (int y = 0; y < 4; ++y) {
        rows[y] = mix(rows[y], mix(rows[y], from[y], is_column), bvec4(y >= start.y));
    }
}

// Their rows of depths, from as many pages as they lie in. False if the map lacks any.
bool gather_taps(ShadowQuery query, uint view, ivec2 first, out mat4 rows) {
    const uint storage = query.group.type.storage;
    if (!is_in_pool(storage, view)) {
        rows = storage == kImageLayer ? layer_rows(view, first)
                                      : gather_rows(storage, base_maps, base_map_corner(view) + first);
        return true;
    }

    const Rect texels = Rect(first, first + 3);
    const Rect pages = pages_of(texels);
    ivec2 page = pages.low;
    uint entry = complete_entry(storage, view, part_in_page(texels, page), query.marked);
    if (entry == 0) return false;
    rows = page_rows(storage, entry, texel_in_page(first));
    [[dont_unroll]] while (page != pages.high) {
        page = next_in(pages, page);
        const Rect part = part_in_page(texels, page);
        entry = complete_entry(storage, view, part, query.marked);
        if (entry == 0) return false;
        copy_from(part.low - first, page_rows(storage, entry, first - page * kPageTexels), rows);
    }
    return true;
}

#endif
