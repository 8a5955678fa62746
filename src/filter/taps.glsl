// The 4 x 4 texels round a point, from any storage.
#ifndef GNOMON_FILTER_TAPS_GLSL
#define GNOMON_FILTER_TAPS_GLSL

#include "filter/query.glsl"
#include "maps/read_depths.glsl"

struct Taps {
    MapCoord coord;
    ivec2 first; // at a view's edge they are the nearest that it has
    PageQuad pages;
};

// Without their pages.
Taps place_taps(ShadowQuery query, uint level) {
    const MapCoord coord = map_coord(query, level);
    return Taps(coord, ivec2(clamp(coord.texel - 1.5, 0, side_of_view(query.group.type, coord.view) - 4)), kNoPages);
}

// False if the level lacks any.
bool find_taps(ShadowQuery query, uint level, out Taps taps) {
    const ViewType type = query.group.type;
    taps = place_taps(query, level);
    if (!in_map(type, taps.coord.view, texel_under(query, taps.coord))) return false;
    if (!is_in_pool(type.storage, taps.coord.view)) return true;
    // A point that was not marked may be further from the eye than any that was, and under what the level has drawn.
    if (type == kClipmapView && !query.marked && views[taps.coord.view].range != 0 &&
        taps.coord.depth < floor_of(views[taps.coord.view]) + kPageTexels / 2)
        return false;

    return find_few_pages(type, taps.coord.view, Rect(taps.first, taps.first + 3), query.marked, taps.pages);
}

// From the point to the middle of the first.
vec2 offset_of_first(Taps taps) {
    return taps.first + 0.5 - taps.coord.texel;
}

mat4 gather_across_pages(uint storage, Taps taps) {
    // A row at a time, since reading all of each page's and merging them would be what a shader needs most registers
    // for. NVIDIA's compiler gives wrong rows unless they all have a value from the start.
    mat4 rows = mat4(0);
    [[dont_unroll]] for (ivec2 start = taps.first; start.y < taps.first.y + 4; ++start.y) {
        const ivec2 texels[4] = {start, start + ivec2(1, 0), start + ivec2(2, 0), start + ivec2(3, 0)};
        rows = mat4(rows[1], rows[2], rows[3], page_depths(storage, entries_at(taps.pages, texels), texels));
    }
    return rows;
}

mat4 gather_paged_taps(uint storage, Taps taps) {
    const uint view = taps.coord.view;
    const bool is_in_one_page = page_corner(taps.first) == taps.pages.border;
    return is_base_map(storage, view) ? gather_rows(storage, base_maps, base_map_corner(view) + taps.first)
           : is_in_one_page           ? page_rows(storage, taps.pages.entries.x, texel_in_page(taps.first))
                                      : gather_across_pages(storage, taps);
}

// Their rows of depths.
mat4 gather_taps(uint storage, Taps taps) {
    return storage == kImageLayer ? layer_rows(taps.coord.view, taps.first) : gather_paged_taps(storage, taps);
}

#endif
