#version 460
// Requests the pages of one sun that the camera's pixels will look up. A thread takes a block of pixels.
#include "virtual/merge.glsl"

#include "frame/depth_buffer.glsl"

const int kBlockPixels = kMarkBlock * kMarkBlock;

layout(local_size_x = kMarkThreads.x, local_size_y = kMarkThreads.y) in;

shared float block_depths[kBlockPixels][kMergeThreads];

ivec2 block_pixel(int index, int stride) {
    const ivec2 place = ivec2(gl_GlobalInvocationID.xy) * kMarkBlock + ivec2(index % kMarkBlock, index / kMarkBlock);
    return min(camera.viewport.xy + place * stride, camera.viewport.zw);
}

// One run for the whole block, if that lands in a small part of one level; otherwise `low` exceeds `high`.
Run whole_block(int stride) {
    vec3 low = vec3(3e38); // z: a pixel's size
    vec3 high = vec3(-3e38);
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const float depth = depth_at(block_pixel(i, stride));
        const vec3 point = unproject(block_pixel(i, stride), depth).xyw;
        block_depths[i][gl_LocalInvocationIndex] = depth;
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
    run.wishes = (2u << findMSB(run.wishes)) - (1u << findLSB(run.wishes));
    return run;
}

void main() {
    start_merging();
    const int stride = (camera.flags & kCameraMarkedAll) != 0 ? 1 : 2;
    // Pixels that are skipped may lie over the border, so a stride of 2 reaches 5% of a page.
    const Marking marking = marking_of(kClipmapKind, camera.light, stride == 1 ? 0 : 0.05 * kPageTexels);

    Run run = whole_block(stride);
    if (run.low.x > run.high.x) {
        run = kNoRun;
        for (int i = 0; i < kBlockPixels; ++i) {
            const float depth = block_depths[i][gl_LocalInvocationIndex];
            if (depth == 0) continue;
            const vec4 point = unproject(block_pixel(i, stride), depth);
            const Run next = in_clipmap(camera.map, camera.light, point.xyz, point.w);
            if (join(run, next)) continue;
            merge(marking, run);
            run = next;
        }
    }
    merge(marking, run);
    finish_merging(kClipmapKind);
}
