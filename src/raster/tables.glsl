// The views, their page tables and the pool. A shader that fills them defines TABLE_ACCESS as nothing first.
#ifndef GNOMON_RASTER_TABLES_GLSL
#define GNOMON_RASTER_TABLES_GLSL

#include "raster/views.h"

#ifndef TABLE_ACCESS
#define TABLE_ACCESS readonly
#endif

layout(binding = kPoolBinding, r32ui) uniform uimage2D pool; // to_ordered(z) of the caster nearest the light
layout(binding = kViewsBinding, std430) TABLE_ACCESS buffer Views {
    View views[];
};
layout(binding = kPageTableBinding, std430) TABLE_ACCESS buffer PageTable {
    uint page_table[];
};
layout(binding = kReceiversBinding, std430) TABLE_ACCESS buffer Receivers {
    uvec2 receivers[];
};
layout(binding = kViewSummariesBinding, std430) TABLE_ACCESS buffer Summaries {
    ViewSummary summaries[];
};
layout(binding = kDirtyPagesBinding, std430) TABLE_ACCESS buffer DirtyPages {
    uint dirty_pages[];
};
layout(binding = kBusyViewsBinding, std430) TABLE_ACCESS buffer BusyViews {
    uint busy_views[];
};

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

Rect pages_of(Rect texels) {
    return Rect(texels.low >> kPageShift, texels.high >> kPageShift);
}

Rect texels_of(Rect pages) {
    return Rect(pages.low * kPageTexels, pages.high * kPageTexels + kPageTexels - 1);
}

const Rect kWindow = Rect(ivec2(0), ivec2(kViewTexels - 1));

bool in_window(ivec2 page) {
    return uint(page.x | page.y) < kViewPages;
}

// A slot is one page of one view: an index into page_table and the tables that run parallel to it.
uint slot_of(uint view, ivec2 page) {
    return view * kViewEntries + uint(page.y * kViewPages + page.x);
}

uint view_of(uint slot) {
    return slot / kViewEntries;
}

ivec2 page_of(uint slot) {
    return ivec2(slot % kViewPages, slot / kViewPages % kViewPages);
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

// Node `node` of pyramid level `mip` is at bit 2 * (the result) of the view's words, with a bit for each layer.
uint pyramid_index(ivec2 node, int mip) {
    const uint level_start = (4 * kViewEntries - (4 * kViewEntries >> 2 * mip)) / 3;
    return level_start + uint(node.y * (kViewPages >> mip) + node.x);
}

Rect dirty_texels(uint view) {
    const ivec4 extent = ivec4(summaries[view].extent);
    return texels_of(Rect(kViewPages - extent.xy, extent.zw - 1));
}

#endif
