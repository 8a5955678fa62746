#version 460
// Requests the pages of one sun that the camera's pixels will look up. A thread takes a block of pixels.
#include "virtual/merge.glsl"

#include "frame/depth_buffer.glsl"

const int kBlockPixels = kMarkBlock * kMarkBlock;

layout(local_size_x = kMarkThreads.x, local_size_y = kMarkThreads.y) in;

// Blocks that are more than one run. Their pixels are shared out afterward, so that no thread waits for them.
shared uint broken_blocks[kMergeThreads];
shared uint broken_count;

ivec2 block_pixel(uint thread, uint index, int stride) {
    const uvec2 block = gl_WorkGroupID.xy * kMarkThreads + uvec2(thread % kMarkThreads.x, thread / kMarkThreads.x);
    const ivec2 place = ivec2(block * kMarkBlock + uvec2(index % kMarkBlock, index / kMarkBlock));
    return min(camera.viewport.xy + place * stride, camera.viewport.zw);
}

// One run for the whole block, if that lands in a small part of one level; otherwise `low` exceeds `high`.
Run whole_block(int stride) {
    vec3 low = vec3(3e38); // z: a pixel's size
    vec3 high = vec3(-3e38);
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const ivec2 pixel = block_pixel(gl_LocalInvocationIndex, i, stride);
        const float depth = depth_at(pixel);
        const vec3 point = unproject(pixel, depth).xyw;
        if (depth == 0) continue;
        low = min(low, point);
        high = max(high, point);
    }
    if (low.x > high.x) return kNoRun;
    Run run = in_clipmap(camera.map, camera.light, vec3(low.xy, 0), low.z);
    const Run other = in_clipmap(camera.map, camera.light, vec3(high.xy, 0), high.z);
    const uint level = floatBitsToUint(low.z * lights[camera.light].texel_scale) >> kLevelShift;
    const bool as_wanted =
        run.view == view_of_level(camera.map, level) && level - frame.clipmaps[camera.map].finest_level < kLevels;
    if (!as_wanted || other.wishes == 0 || !join(run, other)) return Run(0, 0, vec2(1), vec2(0));
    return with_wishes_between(run);
}

void main() {
    if (gl_LocalInvocationIndex == 0) broken_count = 0;
    start_merging();
    const int stride = (camera.flags & kCameraMarkedAll) != 0 ? 1 : 2;
    // Pixels that are skipped may lie over the border, so a stride of 2 reaches 5% of a page.
    const Marking marking = marking_of(kClipmapKind, camera.light, stride == 1 ? 0 : 0.05 * kPageTexels);

    const Run run = whole_block(stride);
    if (run.low.x > run.high.x) broken_blocks[atomicAdd(broken_count, 1)] = gl_LocalInvocationIndex;
    merge(marking, run);
    barrier();

    for (uint i = gl_LocalInvocationIndex; i < broken_count * kBlockPixels; i += kMergeThreads) {
        const ivec2 pixel = block_pixel(broken_blocks[i / kBlockPixels], i % kBlockPixels, stride);
        const float depth = depth_at(pixel);
        const vec4 point = unproject(pixel, depth);
        if (depth != 0) merge(marking, in_clipmap(camera.map, camera.light, point.xyz, point.w));
    }
    finish_merging(kClipmapKind);
}
