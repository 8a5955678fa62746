// A workgroup's pixels request the same few pages, so it merges their marks in shared memory and makes each one once.
#ifndef GNOMON_VIRTUAL_MERGE_MARKS_GLSL
#define GNOMON_VIRTUAL_MERGE_MARKS_GLSL

#include "virtual/mark.glsl"

const uint kMergeThreads = 128;
const uint kMergedPages = 256;

// After the pages' keys there is one for each thread, for the shader's own use.
const uint kSharedKeys = kMergedPages + kMergeThreads;
#include "virtual/shared_keys.glsl"

const KeyTable kMergedKeys = KeyTable(0, kMergedPages, 8);

GNOMON_STATIC_ASSERT(GNOMON_IS_POWER_OF_TWO(kMergedPages));

// A mark's request is only of its own level, so this bit beside it is free.
const uint kSoftMarkBit = 1u << 31;

shared uint merged_marks[kMergedPages][3]; // the two words of the cells, and then the request
shared uint merged_depths[kMergedPages][2];

// The whole workgroup must call this and finish_merging() together.
void start_merging() {
    for (uint i = gl_LocalInvocationIndex; i < kMergedPages; i += kMergeThreads) {
        shared_keys[i] = merged_marks[i][0] = merged_marks[i][1] = merged_marks[i][2] = 0;
        merged_depths[i][0] = merged_depths[i][1] = 0;
    }
    barrier();
}

void merge_mark(Marker marker, Mark mark) {
    const Rect texels = texels_read(marker, mark);
    if (is_empty(texels)) return;
    const uvec2 depths = depths_served(marker, mark);
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        bool is_new;
        const uint place = claim_place(kMergedKeys, key_of(address_of(mark.view, page)), is_new);
        const uvec2 cells = cells_under(texels, page);
        if (place == kNoPlace) {
            mark_page(marker, mark.view, page, cells, mark.request, depths);
            continue;
        }
        const uvec3 words = uvec3(cells, mark.request | (marker.soft ? kSoftMarkBit : 0));
        [[unroll]] for (int i = 0; i < 3; ++i) {
            if ((words[i] & ~merged_marks[place][i]) != 0) atomicOr(merged_marks[place][i], words[i]);
        }
        [[unroll]] for (int i = 0; i < 2; ++i) {
            if (marker.soft && depths[i] > merged_depths[place][i]) atomicMax(merged_depths[place][i], depths[i]);
        }
    }
}

void finish_merging(ViewType type) {
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < kMergedPages; i += kMergeThreads) {
        if (shared_keys[i] == 0) continue;
        const uint address = address_of_key(shared_keys[i]);
        const uvec2 cells = uvec2(merged_marks[i][0], merged_marks[i][1]);
        const bool soft = (merged_marks[i][2] & kSoftMarkBit) != 0;
        const uvec2 depths = uvec2(merged_depths[i][0], merged_depths[i][1]);
        mark_page(Marker(type, soft, 0), view_of_address(address), page_of_address(address), cells,
                  merged_marks[i][2] & ~kSoftMarkBit, depths);
    }
}

#endif
