#version 460
// Requests the pages of one sun that the camera's pixels will look up. A thread takes a block of pixels.
#include "virtual/merge_marks.glsl"

#include "views/pixel_blocks.glsl"

layout(local_size_x = kMarkThreads.x, local_size_y = kMarkThreads.y) in;
layout(constant_id = 0) const bool kSoft = false;
layout(push_constant) uniform Push {
    MarkPagesParams params;
};

const int kWidestMark = (kSoft ? 4 : 2) * kCellTexels;

GNOMON_STATIC_ASSERT(kMergeThreads == kMarkThreads.x * kMarkThreads.y && kMarkBlock == kPixelBlock);

// Blocks that are more than one mark. Their pixels are shared out afterward, so that no thread waits for them.
shared uint broken_blocks[kMergeThreads];
shared uint broken_count;

// Among the pixels that are looked at.
ivec2 block_corner(uint thread) {
    return (ivec2(gl_WorkGroupID.xy * kMarkThreads) + place_in_block(thread, ivec2(kMarkThreads))) * kMarkBlock;
}

ivec2 block_pixel(uint thread, uint index) {
    return pixel_at(params.depths, (block_corner(thread) + place_in_rows(index, kPixelBlock)) * params.stride);
}

Mark mark_of(PixelPoint point) {
    return mark_in_clipmap(params.clipmap, params.light, point.position, point.pixel_size);
}

// Whether a point's mark is in the level that its size asks for, and was not moved to one that reaches it.
bool is_in_wanted_level(Mark mark, PixelPoint point) {
    const uint exponent = exponent_of(point.pixel_size * lights[params.light].texel_scale);
    return mark.view == view_of_exponent(params.clipmap, exponent) &&
           exponent - frame.clipmaps[params.clipmap].finest_exponent < kClipmapLevels;
}

// Gives one mark for this thread's whole block, if that lands in a small part of one level.
bool mark_whole_block(out Mark mark) {
    mark = kNoMark;
    const ivec2 corner = params.depths.viewport.xy + block_corner(gl_LocalInvocationIndex) * params.stride;
    if (is_past_viewport(params.depths, corner)) return true;
    const mat4 rows = load_block(params.depths, corner, params.stride);
    if (depth_magnitudes(rows).y == kSkyDepth) return true;
    PointBounds bounds;
    if (!bound_block(params.depths, corner, params.stride, rows, bounds)) return false;

    const Mark first = mark_of(bounds.low);
    const Mark last = mark_of(bounds.high);
    const vec2 low = min(first.low, last.low);
    const vec2 high = max(first.high, last.high);
    if (!is_in_wanted_level(first, bounds.low) || last.view != first.view || largest(high - low) > kWidestMark)
        return false;
    const uint extremes = first.request | last.request;
    mark = Mark(first.view, bits_between(findLSB(extremes), findMSB(extremes)), low, high,
                vec2(first.depths.x, last.depths.y));
    return true;
}

void main() {
    if (gl_LocalInvocationIndex == 0) broken_count = 0;
    start_merging();
    // Pixels that are skipped may lie over the border, so a stride of 2 reaches 5% of a page further.
    const Marker marker = Marker(kClipmapView, kSoft, params.stride == 1 ? 0 : 0.05 * kPageTexels);

    Mark mark;
    if (!mark_whole_block(mark)) broken_blocks[atomicAdd(broken_count, 1)] = gl_LocalInvocationIndex;
    merge_mark(marker, mark);
    barrier();

    for (uint i = gl_LocalInvocationIndex; i < broken_count * kPixelsPerBlock; i += kMergeThreads) {
        const ivec2 pixel = block_pixel(broken_blocks[i / kPixelsPerBlock], i % kPixelsPerBlock);
        const float depth = depth_at(params.depths, pixel);
        const PixelPoint point = unproject(params.depths, pixel, depth);
        if (depth != kSkyDepth) merge_mark(marker, mark_of(point));
    }
    finish_merging(kClipmapView);
}
