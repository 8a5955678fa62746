// The page table, and what runs parallel to it. A shader that writes any of the maps' tables first defines
// GNOMON_MAPS_ACCESS as nothing.
#ifndef GNOMON_MAPS_PAGE_TABLE_GLSL
#define GNOMON_MAPS_PAGE_TABLE_GLSL

#include "base/hash.glsl"
#include "maps/pages.glsl"

#ifndef GNOMON_MAPS_ACCESS
#define GNOMON_MAPS_ACCESS restrict readonly
#endif

layout(set = kLookUpSet, binding = kPageTableBinding, std430) GNOMON_MAPS_ACCESS buffer PageTable {
    uint page_table[];
};
// For each hashed slot, key_of() its page's address, or 0.
layout(set = kLookUpSet, binding = kPageKeysBinding, std430) GNOMON_MAPS_ACCESS buffer PageKeys {
    uint page_keys[];
};
// For each slot, the cells that receivers will look up.
layout(set = kLookUpSet, binding = kReceiverMasksBinding, std430) GNOMON_MAPS_ACCESS buffer ReceiverMasks {
    uvec2 receiver_masks[];
};

const uint kNoSlot = 0; // its entries stay zero
const uint kMostProbes = 32;

uint key_of(uint address) {
    return address + 1;
}

uint address_of_key(uint key) {
    return key - 1;
}

uint dense_slot(uint view, ivec2 page) {
    return kHashedSlots + address_of(view, page);
}

uint slot_of_last_mip(uint face) {
    return kNoSlot + 1 + face;
}

uint probed_slot(uint address, uint probe) {
    return kFirstProbedSlot + probed_place(address, probe, kProbedSlots);
}

uint hashed_slot(uint view, ivec2 page) {
    if (mip_of_view(view) == kLastMip) return slot_of_last_mip(face_of_view(view));
    const uint address = address_of(view, page);
    // It ends at a slot and not after a count, or compilers write every probe out.
    const uint end = probed_slot(address, kMostProbes + 1);
    uint found = kNoSlot;
    for (uint probe = 0, slot = probed_slot(address, 0); slot != end; slot = probed_slot(address, ++probe)) {
        const uint key = page_keys[slot];
        found = key == key_of(address) ? slot : kNoSlot;
        if (any(equal(uvec2(key), uvec2(key_of(address), 0)))) break;
    }
    return found;
}

uint slot_of(uint storage, uint view, ivec2 page) {
    return storage == kHashedPages ? hashed_slot(view, page) : dense_slot(view, page);
}

// The entries of the hashed pages at the corners of `pages`. Nearly always each is at its first probe, so those are all
// read at once, with their keys.
uvec4 hashed_entries(uint view, Rect pages) {
    if (pages.low == pages.high) return uvec4(page_table[hashed_slot(view, pages.low)]);
    uvec4 entries;
    bool are_first = true;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const uint address = address_of(view, corner_of(pages, corner));
        entries[corner] = page_table[probed_slot(address, 0)];
        are_first = all(bvec2(are_first, page_keys[probed_slot(address, 0)] == key_of(address)));
    }
    if (are_first) return entries;
    int corner = 0;
    do {
        entries = uvec4(entries.yzw, page_table[hashed_slot(view, corner_of(pages, corner))]);
    } while (++corner < 4);
    return entries;
}

ViewType type_of_slot(uint slot) {
    return slot < kHashedSlots ? kFaceView : kClipmapView;
}

uint address_of_slot(uint slot) {
    return slot < kHashedSlots ? address_of_key(page_keys[slot]) : slot - kHashedSlots;
}

// An entry holds a pool page for each layer; when there is no room to keep the layers apart, both name the same one.
// Above those is its state: kBeingDrawn, or else kCachedAtOrigin plus how many anchors the static page's depth origin
// is from the view's. An entry of 0 maps nothing.
const uint kEntryStateShift = 2 * kPoolIndexBits;
const uint kBeingDrawn = 0;
const int kMostOriginSteps = 7;
const int kCachedAtOrigin = kMostOriginSteps + 1;

GNOMON_STATIC_ASSERT(kCachedAtOrigin + kMostOriginSteps < (1 << (32 - kEntryStateShift)));

uint pool_page(uint entry, uint layer) {
    return bitfieldExtract(entry, int(layer * kPoolIndexBits), int(kPoolIndexBits));
}

uint entry_state(uint entry) {
    return entry >> kEntryStateShift;
}

uint entry_to_draw(uint static_page) {
    return static_page | (kBeingDrawn << kEntryStateShift);
}

uint cached_entry(uint static_page, int origin_steps) {
    return static_page | (uint(kCachedAtOrigin + origin_steps) << kEntryStateShift);
}

uint with_dynamic_page(uint entry, uint dynamic_page) {
    return entry | (dynamic_page << kPoolIndexBits);
}

bool has_own_dynamic_page(uint entry) {
    return all(notEqual(uvec2(pool_page(entry, kDynamicLayer)), uvec2(0, pool_page(entry, kStaticLayer))));
}

// What to add to the static page's depths to get the view's.
int static_depth_offset(uint entry) {
    const uint state = entry_state(entry);
    return mix(int(state) - kCachedAtOrigin, 0, state == kBeingDrawn) * kAnchorTexels;
}

// The pool page that casters of `layer` are drawn into in this frame, or 0.
uint page_to_draw(uint entry, uint layer) {
    return layer == kStaticLayer && entry_state(entry) != kBeingDrawn ? 0 : pool_page(entry, layer);
}

// The entry of the page that holds `texels`, or 0 if it lacks casters there. Dynamic ones are drawn only under the
// receiver mask, so unless the texels are known to have been marked, their cells are checked.
uint complete_entry(uint storage, uint view, Rect texels, bool marked) {
    const ivec2 page = page_of_texel(texels.low);
    const uint slot = slot_of(storage, view, page);
    const uint entry = page_table[slot];
    const bool is_all_drawn = marked || pool_page(entry, kDynamicLayer) == 0;
    return is_all_drawn || (cells_under(texels, page) & ~receiver_masks[slot]) == kNoCells ? entry : 0;
}

bool in_map(ViewType type, uint view, ivec2 texel) {
    return all(lessThan(uvec2(texel), uvec2(side_of_view(type, view))));
}

bool in_map(ViewType type, uint view, Rect texels) {
    return all(lessThan(uvec4(texels.low, texels.high), uvec4(side_of_view(type, view))));
}

// The entries of the pages under some texels, which span at most two pages each way.
struct PageQuad {
    uvec4 entries; // at their corners
    ivec2 border;  // the first texel of the last page
};

const PageQuad kNoPages = PageQuad(uvec4(0), ivec2(0));

// These two are false if the view lacks any of them, as complete_entry() judges it. The second is for a few texels,
// which are mostly in one page. In a host's shader size counts for most, so there they search a table in one place.
#ifdef GNOMON_GLSL
bool find_page_quad(ViewType type, uint view, Rect texels, bool marked, out PageQuad quad) {
    quad = PageQuad(uvec4(0), page_corner(texels.high));
    const Rect pages = pages_of(texels);
    bool complete = in_map(type, view, texels);
    [[dont_unroll]] for (ivec2 page = pages.low; complete && page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint entry = complete_entry(type.storage, view, part_in_page(texels, page), marked);
        const bvec2 is_first = equal(page, pages.low);
        // Each page takes the corners that later ones may not.
        quad.entries = mix(quad.entries, uvec4(entry), bvec4(all(is_first), is_first.y, is_first.x, true));
        complete = entry != 0;
    }
    return complete;
}

bool find_few_pages(ViewType type, uint view, Rect texels, bool marked, out PageQuad quad) {
    return find_page_quad(type, view, texels, marked, quad);
}
#else
bool find_page_quad(ViewType type, uint view, Rect texels, bool marked, out PageQuad quad) {
    quad = kNoPages;
    if (!in_map(type, view, texels)) return false;
    const Rect pages = pages_of(texels);
    quad.border = page_corner(texels.high);
    if (type.storage == kHashedPages) {
        quad.entries = hashed_entries(view, pages);
    } else {
        // Reading a dense table again is cheaper than a branch.
        [[unroll]] for (int corner = 0; corner < 4; ++corner) quad.entries[corner] =
            page_table[dense_slot(view, corner_of(pages, corner))];
    }
    if (any(equal(quad.entries, uvec4(0)))) return false;
    const uint any_entry = quad.entries.x | quad.entries.y | quad.entries.z | quad.entries.w;
    if (marked || pool_page(any_entry, kDynamicLayer) == 0) return true;
    bool complete = true;
    [[dont_unroll]] for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        complete = complete && complete_entry(type.storage, view, part_in_page(texels, page), false) != 0;
    }
    return complete;
}

bool find_few_pages(ViewType type, uint view, Rect texels, bool marked, out PageQuad quad) {
    if (page_of_texel(texels.low) != page_of_texel(texels.high))
        return find_page_quad(type, view, texels, marked, quad);
    quad = PageQuad(uvec4(complete_entry(type.storage, view, texels, marked)), page_corner(texels.low));
    return quad.entries.x != 0;
}
#endif

uint entry_at(PageQuad quad, ivec2 texel) {
    const uvec2 row = mix(quad.entries.zw, quad.entries.xy, bvec2(texel.y < quad.border.y));
    return mix(row.y, row.x, texel.x < quad.border.x);
}

uvec4 entries_at(PageQuad quad, ivec2 texels[4]) {
    uvec4 entries = uvec4(0);
    [[unroll]] for (int i = 0; i < 4; ++i) entries[i] = entry_at(quad, texels[i]);
    return entries;
}

#endif
