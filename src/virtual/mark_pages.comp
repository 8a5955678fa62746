#version 460
// Requests the pages that the camera's pixels will look up. A thread takes a block of pixels and marks one rectangle
// for each run of them that lands close together, which on most surfaces is the whole block.
#include "virtual/cache.glsl"
#include "virtual/clipmap.glsl"

const float kWidestRun = 2 * kCellTexels;

layout(local_size_x = kMarkThreads.x, local_size_y = kMarkThreads.y) in;

struct Run {
    uint level;
    uint wishes; // 0: the run is empty
    vec2 low;
    vec2 high;
};

// Hands wishes that are new to the pages above, as far as degrading can climb.
void wish_upward(uint level, uint last_level, ivec2 page, uint bits) {
    ivec2 address = views[view_of_level(level)].first_page + page;
    for (; bits != 0; ++level) {
        // Nothing is above the last level, so it keeps its receivers at every later step.
        if (level == last_level) bits |= -bits;
        bits = add_wish(slot_of(view_of_level(level), page), bits) << 4;
        if (level == last_level) return;
        // Addresses wrap at 2^32, so only the low bits of a halved one hold; the windows nest, so they are enough.
        address >>= 1;
        page = address - views[view_of_level(level + 1)].first_page & kViewPages - 1;
    }
}

void mark(Run run, uint last_level) {
    if (run.wishes == 0) return;
    // Pixels that are skipped may lie over the border, so a stride of 2 reaches 5% of a page.
    const float reach = (camera.flags & kCameraMarkedAll) != 0 ? kFilterReach : 0.05 * kPageTexels;
    const Rect texels = intersect(Rect(ivec2(run.low - reach), ivec2(run.high + reach)), kWindow);
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y;) {
        const uint slot = slot_of(view_of_level(run.level), page);
        // Nearly always another thread has been here first, and a plain read is much cheaper than an atomic.
        const uvec2 new_cells = cells_under(texels, page) & ~receivers[slot];
        const uint new_wishes = run.wishes & ~wishes[slot];
        if (new_cells.x != 0) atomicOr(receivers[slot].x, new_cells.x);
        if (new_cells.y != 0) atomicOr(receivers[slot].y, new_cells.y);
        if (new_wishes != 0) wish_upward(run.level, last_level, page, new_wishes);
        page = page.x < pages.high.x ? page + ivec2(1, 0) : ivec2(pages.low.x, page.y + 1);
    }
}

void main() {
    const int stride = (camera.flags & kCameraMarkedAll) != 0 ? 1 : 2;
    const ivec2 corner = camera.viewport.xy + ivec2(gl_GlobalInvocationID.xy) * kMarkBlock * stride;
    if (any(greaterThan(corner, camera.viewport.zw))) return;
    const uint finest = cache.finest_levels[camera.clipmap];
    const uint last_level = finest + kLevels - 1;

    Run run = Run(0, 0, vec2(0), vec2(0));
    for (int i = 0; i < kMarkBlock * kMarkBlock; ++i) {
        const ivec2 pixel = min(corner + ivec2(i % kMarkBlock, i / kMarkBlock) * stride, camera.viewport.zw);
        const float depth = depth_at(pixel);
        if (depth == 0) continue;
        vec2 texel;
        const uint size = granted_size(unproject(pixel, depth), finest, texel);
        const uint level = size >> kLevelShift;
        if (level > last_level) continue;

        const uint wish = 8u >> (size >> kStepShift & 3);
        const Run joined = Run(level, run.wishes | wish, min(run.low, texel), max(run.high, texel));
        if (level == run.level && largest(joined.high - joined.low) <= kWidestRun) {
            run = joined;
        } else {
            mark(run, last_level);
            run = Run(level, wish, texel, texel);
        }
    }
    mark(run, last_level);
}
