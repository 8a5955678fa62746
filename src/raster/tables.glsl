// The views, their page tables and what those point at. A shader that writes the tables first defines GNOMON_ACCESS
// as nothing.
#ifndef GNOMON_RASTER_TABLES_GLSL
#define GNOMON_RASTER_TABLES_GLSL

#include "frame/frame.glsl"
#include "raster/views.h"

#ifndef GNOMON_ACCESS
#define GNOMON_ACCESS restrict readonly
#endif

layout(set = kLookUpSet, binding = kViewsBinding, std430) GNOMON_FRAME_ACCESS buffer Views {
    View views[];
};
layout(set = kLookUpSet, binding = kPageTableBinding, std430) GNOMON_ACCESS buffer PageTable {
    uint page_table[];
};
layout(set = kLookUpSet, binding = kPageKeysBinding, std430) GNOMON_ACCESS buffer PageKeys {
    uint page_keys[];
};
layout(set = kLookUpSet, binding = kReceiversBinding, std430) GNOMON_ACCESS buffer Receivers {
    uvec2 receivers[];
};

// The least and the greatest depth in each cell of each pool page.
layout(set = kLookUpSet, binding = kDepthRangesBinding, std430) GNOMON_ACCESS buffer DepthRanges {
    vec2 depth_ranges[];
};

// Maps hold to_ordered() of the depth of the caster nearest the light, or of this.
const float kNoCaster = -1e30;

// Both corners are inside it.
struct Rect {
    ivec2 low;
    ivec2 high;
};

bool is_empty(Rect rect) {
    return any(greaterThan(rect.low, rect.high));
}

Rect intersect(Rect a, Rect b) {
    return Rect(max(a.low, b.low), min(a.high, b.high));
}

ivec2 size_of(Rect rect) {
    return rect.high - rect.low + 1;
}

int area_of(Rect rect) {
    return size_of(rect).x * size_of(rect).y;
}

// In the order (0, 0), (1, 0), (0, 1), (1, 1).
ivec2 corner_of(Rect rect, int corner) {
    return mix(rect.low, rect.high, bvec2(corner & 1, corner & 2));
}

// Row by row; past the last, y exceeds the rectangle's.
ivec2 next_in(Rect rect, ivec2 place) {
    return place.x < rect.high.x ? place + ivec2(1, 0) : ivec2(rect.low.x, place.y + 1);
}

uint pages_across(int side) {
    return (side + kPageTexels - 1) / kPageTexels;
}

Rect pages_of(Rect texels) {
    return Rect(texels.low >> kPageShift, texels.high >> kPageShift);
}

Rect texels_of(Rect pages) {
    return Rect(pages.low * kPageTexels, pages.high * kPageTexels + kPageTexels - 1);
}

Rect part_in_page(Rect texels, ivec2 page) {
    return intersect(texels, texels_of(Rect(page, page)));
}

const Rect kWindow = Rect(ivec2(0), ivec2(kViewTexels - 1));

bool in_window(ivec2 page) {
    return uint(page.x | page.y) < kViewPages;
}

// An address is one page of one view.
uint address_of(uint view, ivec2 page) {
    return view * kViewEntries + uint(page.y * kViewPages + page.x);
}

uint view_of(uint address) {
    return address / kViewEntries;
}

ivec2 page_of(uint address) {
    return ivec2(address % kViewPages, address / kViewPages % kViewPages);
}

// A slot is an index into page_table and the tables that run parallel to it. Local lights' pages come first, in a hash
// table whose keys are their addresses plus 1, so that memory follows the pages in use and not the number of lights.
// Then come all of the clipmaps' addresses.
const uint kNoSlot = 0; // its entries stay zero
const uint kMostProbes = 32;

uint clipmap_slot(uint view, ivec2 page) {
    return kLocalSlots + address_of(view, page);
}

uint probed_slot(uint address, uint probe) {
    return max(((address * 0x9e3779b1u >> 32 - findMSB(kLocalSlots)) + probe) % kLocalSlots, kNoSlot + 1);
}

uint local_slot(uint view, ivec2 page) {
    const uint address = address_of(view, page);
    for (uint probe = 0; probe < kMostProbes; ++probe) {
        const uint slot = probed_slot(address, probe);
        const uint key = page_keys[slot];
        if (key == address + 1) return slot;
        if (key == 0) break;
    }
    return kNoSlot;
}

uint slot_of(uint kind, uint view, ivec2 page) {
    return kind == kLocalKind ? local_slot(view, page) : clipmap_slot(view, page);
}

uint kind_of(uint slot) {
    return slot < kLocalSlots ? kLocalKind : kClipmapKind;
}

uint address_at(uint slot) {
    return slot < kLocalSlots ? page_keys[slot] - 1 : slot - kLocalSlots;
}

// A page-table entry holds a pool page for each layer, and in its top four bits either kDrawing or how far the static
// page's depth origin is from the view's. Pool pages count from 1, so 0 is "none". When there is no room to keep the
// layers apart, both name the same page.
const uint kDrawing = 0;
const int kMostOriginSteps = 7;

uint pool_page(uint entry, uint layer) {
    return bitfieldExtract(entry, int(layer * kPoolIndexBits), int(kPoolIndexBits));
}

uint drawing_entry(uint static_page, uint dynamic_page) {
    return static_page | dynamic_page << kPoolIndexBits | kDrawing << 28;
}

uint cached_entry(uint static_page, int origin_steps) {
    return static_page | uint(origin_steps + kMostOriginSteps + 1) << 28;
}

uint with_dynamic_page(uint entry, uint dynamic_page) {
    return entry | dynamic_page << kPoolIndexBits;
}

int origin_steps(uint entry) {
    return entry >> 28 == kDrawing ? 0 : int(entry >> 28) - kMostOriginSteps - 1;
}

// The pool page that casters of `layer` are drawn into in this frame, or 0.
uint target_page(uint entry, uint layer) {
    return layer == kStaticLayer && entry >> 28 != kDrawing ? 0 : pool_page(entry, layer);
}

ivec2 pool_corner(uint page) {
    return ivec2((page - 1) % kPoolRowPages, (page - 1) / kPoolRowPages) * kPageTexels;
}

ivec2 base_map_corner(uint face) {
    const uint row = kBaseRowLights * kLightFaces;
    return ivec2(face % row, face / row) * kBaseTexels;
}

// `cell` counts from the corner of a window or of the page.
uint range_index(uint page, ivec2 cell) {
    return (page - 1) * 64 + uint((cell.y & 7) * 8 + (cell.x & 7));
}

bool has_cell(uvec2 cells, uint cell) {
    return ((cell < 32 ? cells.x : cells.y) >> cell % 32 & 1) != 0;
}

// The bits of a page's receiver mask that lie under `texels`, which are in the window and overlap the page.
uvec2 cells_under(Rect texels, ivec2 page) {
    const uvec2 low = uvec2(max(texels.low - page * kPageTexels, 0)) / kCellTexels;
    const uvec2 high = uvec2(min(texels.high - page * kPageTexels, kPageTexels - 1)) / kCellTexels;
    const uint columns = ((2u << high.x) - (1u << low.x)) * 0x01010101u;
    const uint64_t rows = (~0ul << 8 * low.y) & (~0ul >> 56 - 8 * high.y);
    return unpackUint2x32(rows) & columns;
}

// The texels of a page, from 0, that hold all the set cells. The mask must not be empty.
Rect extent_of(uvec2 cells) {
    uint columns = cells.x | cells.y;
    columns |= columns >> 16;
    columns = (columns | columns >> 8) & 0xff;
    const int first = cells.x != 0 ? findLSB(cells.x) : 32 + findLSB(cells.y);
    const int last = cells.y != 0 ? 32 + findMSB(cells.y) : findMSB(cells.x);
    return Rect(ivec2(findLSB(columns), first / 8) * kCellTexels,
                ivec2(findMSB(columns), last / 8) * kCellTexels + kCellTexels - 1);
}

#endif
