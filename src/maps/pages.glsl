// Pages, their cells and their addresses.
#ifndef GNOMON_MAPS_PAGES_GLSL
#define GNOMON_MAPS_PAGES_GLSL

#include "maps/records.h"
#include "views/levels.glsl"

// Maps hold to_ordered() of the depth of the caster nearest the light, or of this.
const float kNoCaster = -1e30; // its last bit is clear

// In a sun's maps, the last bit of a depth says whether its caster is fine foliage. The filters draw the edge of a low
// caster sharp, and that would change the darkness of a crown's specks.
float tagged(float depth, bool is_foliage) {
    return uintBitsToFloat((floatBitsToUint(depth) & ~1u) | uint(is_foliage));
}

vec4 with_tags_of(vec4 tags, vec4 depths) {
    return uintBitsToFloat((floatBitsToUint(depths) & ~1u) | (floatBitsToUint(tags) & 1u));
}

bvec4 are_foliage(vec4 depths) {
    return bvec4(floatBitsToUint(depths) & 1u);
}

ivec2 page_of_texel(ivec2 texel) {
    return texel >> kPageShift;
}

ivec2 texel_in_page(ivec2 texel) {
    return texel & (kPageTexels - 1);
}

// The first texel of the page that a texel is in.
ivec2 page_corner(ivec2 texel) {
    return texel & -kPageTexels;
}

Rect pages_of(Rect texels) {
    return Rect(page_of_texel(texels.low), page_of_texel(texels.high));
}

Rect texels_of(Rect pages) {
    return Rect(pages.low * kPageTexels, pages.high * kPageTexels + kPageTexels - 1);
}

Rect part_in_page(Rect texels, ivec2 page) {
    return intersect(texels, texels_of(Rect(page, page)));
}

bool in_window(ivec2 page) {
    return all(lessThan(uvec2(page), uvec2(kViewPages)));
}

// An address is one page of one view.
uint address_of(uint view, ivec2 page) {
    return view * kPagesPerView + uint(page.y * kViewPages + page.x);
}

uint view_of_address(uint address) {
    return address / kPagesPerView;
}

ivec2 page_of_address(uint address) {
    return place_in_block(address, ivec2(kViewPages));
}

bool is_base_map(uint storage, uint view) {
    return storage == kHashedPages && mip_of_view(view) == kBaseMip;
}

bool is_in_pool(uint storage, uint view) {
    return storage != kImageLayer && !is_base_map(storage, view);
}

// Pool pages count from 1, so that 0 is "none".
ivec2 pool_corner(uint pool_page) {
    return place_in_rows(pool_page - 1, kPoolRowPages) * kPageTexels;
}

ivec2 base_map_corner(uint view) {
    return place_in_rows(face_of_view(view), kBaseRowFaces) * kBaseTexels;
}

// Among those of all image layers, which are `side` texels wide.
uint layer_page_index(uint view, ivec2 page, uint side) {
    return (image_layer_of(view) * pages_across(side) + page.y) * pages_across(side) + page.x;
}

// A set of a page's cells has a byte for each row.
const uvec2 kAllCells = uvec2(~0u);
const uvec2 kNoCells = uvec2(0);

// A base map is 2 x 2 cells at the corner of its page.
const uvec2 kBaseMapCells = uvec2(3 | (3 << kPageCells), 0);

GNOMON_STATIC_ASSERT(kBaseTexels == 2 * kCellTexels);

// `cell` counts from the corner of a window or of its page.
uint cell_number(ivec2 cell) {
    const ivec2 in_page = cell & (kPageCells - 1);
    return uint(in_page.y * kPageCells + in_page.x);
}

bool has_cell(uvec2 cells, uint number) {
    return has_bit(number < 32 ? cells.x : cells.y, number % 32);
}

// The cells of a page that lie under `texels`, which are in the window and overlap the page.
uvec2 cells_under(Rect texels, ivec2 page) {
    const uvec2 low = uvec2(max(texels.low - page * kPageTexels, 0)) / kCellTexels;
    const uvec2 high = uvec2(min(texels.high - page * kPageTexels, kPageTexels - 1)) / kCellTexels;
    const uvec2 spans = (uvec2(2) << high) - (uvec2(1) << low);
    const uvec2 rows = uvec2(spans.y & 0xf, spans.y >> 4);
    // The product moves each of four bits to the start of its own byte.
    return ((rows * 0x204081u) & 0x01010101u) * spans.x;
}

// The texels of a page, from 0, that hold all of a set of cells. It must not be empty.
Rect texels_round(uvec2 cells) {
    uint columns = cells.x | cells.y;
    columns |= columns >> 16;
    columns = (columns | (columns >> 8)) & 0xff;
    const int first = cells.x != 0 ? findLSB(cells.x) : 32 + findLSB(cells.y);
    const int last = cells.y != 0 ? 32 + findMSB(cells.y) : findMSB(cells.x);
    return Rect(ivec2(findLSB(columns), first / kPageCells) * kCellTexels,
                ivec2(findMSB(columns), last / kPageCells) * kCellTexels + kCellTexels - 1);
}

#endif
