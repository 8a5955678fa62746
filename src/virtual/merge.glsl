// A workgroup's pixels want the same few pages, so it merges their marks in shared memory and makes each one once.
#ifndef GNOMON_VIRTUAL_MERGE_GLSL
#define GNOMON_VIRTUAL_MERGE_GLSL

#include "virtual/mark.glsl"

const uint kMergedPages = 256;
const uint kMergeThreads = 128;
const uint kSoftMark = 1u << 31;

shared uint merged_keys[kMergedPages];     // addresses plus 1
shared uint merged_marks[kMergedPages][3]; // the cells, then the wishes and kSoftMark

// The whole workgroup must call this and finish_merging() together.
void start_merging() {
    for (uint i = gl_LocalInvocationIndex; i < kMergedPages; i += kMergeThreads) {
        merged_keys[i] = merged_marks[i][0] = merged_marks[i][1] = merged_marks[i][2] = 0;
    }
    barrier();
}

// Returns kMergedPages if there is no room.
uint claim_place(uint key) {
    const uint most_probes = 8;
    for (uint probe = 0; probe < most_probes; ++probe) {
        const uint place = ((key * 0x9e3779b1u >> 32 - findMSB(kMergedPages)) + probe) % kMergedPages;
        uint owner = merged_keys[place];
        if (owner == 0) owner = atomicCompSwap(merged_keys[place], 0, key);
        if (owner == 0 || owner == key) return place;
    }
    return kMergedPages;
}

void merge(Marking marking, Run run) {
    const Rect texels = within_view(marking.kind, run.view, texels_of(marking, run));
    if (run.wishes == 0 || is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint key = address_of(run.view, page) + 1;
        const uint place = claim_place(key);
        const uvec3 marks = uvec3(cells_under(texels, page), run.wishes | (marking.soft ? kSoftMark : 0));
        if (place == kMergedPages) {
            mark_page(marking.kind, run.view, page, marks.xy, run.wishes, !marking.soft);
            continue;
        }
        [[unroll]] for (int i = 0; i < 3; ++i) {
            if ((marks[i] & ~merged_marks[place][i]) != 0) atomicOr(merged_marks[place][i], marks[i]);
        }
    }
}

void finish_merging(uint kind) {
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < kMergedPages; i += kMergeThreads) {
        if (merged_keys[i] == 0) continue;
        const uint address = merged_keys[i] - 1;
        mark_page(kind, view_of(address), page_of(address), uvec2(merged_marks[i][0], merged_marks[i][1]),
                  merged_marks[i][2] & ~kSoftMark, (merged_marks[i][2] & kSoftMark) == 0);
    }
}

#endif
