#version 460
// Requests the pages of one sun that the camera's pixels will look up. A thread takes a block of pixels.
#include "virtual/merge_marks.glsl"

#include "views/depth_buffer.glsl"

layout(local_size_x = kMarkThreads.x, local_size_y = kMarkThreads.y) in;
layout(constant_id = 0) const bool kSoft = false;
layout(push_constant) uniform Push {
    MarkPagesParams params;
};

const int kWidestMark = (kSoft ? 4 : 2) * kCellTexels;
const int kBlockPixels = kMarkBlock * kMarkBlock;

GNOMON_STATIC_ASSERT(kMergeThreads == kMarkThreads.x * kMarkThreads.y && kMarkBlock == 4);

// Blocks that are more than one mark. Their pixels are shared out afterward, so that no thread waits for them.
shared uint broken_blocks[kMergeThreads];
shared uint broken_count;

// Among the pixels that are looked at.
ivec2 block_corner(uint thread) {
    return (ivec2(gl_WorkGroupID.xy * kMarkThreads) + place_in_block(thread, ivec2(kMarkThreads))) * kMarkBlock;
}

ivec2 block_pixel(uint thread, uint index) {
    return pixel_at(params.depths, (block_corner(thread) + place_by_quads(index)) * params.stride);
}

// As depth_quad(), but of pixels that are a stride apart.
vec4 sample_quad(ivec2 first) {
    if (params.stride == 1) return depth_quad(params.depths, first);
    vec4 depths;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = first + place_in_quad(i) * params.stride;
        depths[i] = is_past_viewport(params.depths, pixel) ? kSkyDepth : depth_at(params.depths, pixel);
    }
    return depths;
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
    PointBounds bounds = kNoPoints;
    const ivec2 corner = params.depths.viewport.xy + block_corner(gl_LocalInvocationIndex) * params.stride;
    vec4 depths[4];
    [[unroll]] for (int quad = 0; quad < 4; ++quad) depths[quad] = sample_quad(corner + place_by_quads(4 * quad) * params.stride);
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const float depth = depths[i / 4][i % 4];
        const PixelPoint point = unproject(params.depths, corner + place_by_quads(i) * params.stride, depth);
        if (depth != kSkyDepth) add_point(bounds, point);
    }
    mark = kNoMark;
    if (is_empty(bounds)) return true;

    const Mark first = mark_of(bounds.low);
    const Mark last = mark_of(bounds.high);
    const vec2 low = min(first.low, last.low);
    const vec2 high = max(first.high, last.high);
    if (!is_in_wanted_level(first, bounds.low) || last.view != first.view || largest(high - low) > kWidestMark)
        return false;
    const uint extremes = first.request | last.request;
    mark = Mark(first.view, bits_between(findLSB(extremes), findMSB(extremes)), low, high, vec2(first.depths.x, last.depths.y));
    return true;
}

void main() {
    if (gl_LocalInvocationIndex == 0) broken_count = 0;
    start_merging(kClipmapView);
    // Pixels that are skipped may lie over the border, so a stride of 2 reaches 5% of a page.
    const Marker marker = marker_of(kClipmapView, kSoft, params.stride == 1 ? 0 : 0.05 * kPageTexels);

    Mark mark;
    if (!mark_whole_block(mark)) broken_blocks[atomicAdd(broken_count, 1)] = gl_LocalInvocationIndex;
    merge_mark(marker, mark);
    barrier();

    for (uint i = gl_LocalInvocationIndex; i < broken_count * kBlockPixels; i += kMergeThreads) {
        const ivec2 pixel = block_pixel(broken_blocks[i / kBlockPixels], i % kBlockPixels);
        const float depth = depth_at(params.depths, pixel);
        const PixelPoint point = unproject(params.depths, pixel, depth);
        if (depth != kSkyDepth) merge_mark(marker, mark_of(point));
    }
    finish_merging(kClipmapView);
}
