#version 460
// Requests the pages of one sun that the camera's pixels will look up. A thread takes a block of pixels.
#include "virtual/mark.glsl"

#include "frame/depth_buffer.glsl"

layout(local_size_x = kMarkThreads.x, local_size_y = kMarkThreads.y) in;

void main() {
    const int stride = (camera.flags & kCameraMarkedAll) != 0 ? 1 : 2;
    const ivec2 corner = camera.viewport.xy + ivec2(gl_GlobalInvocationID.xy) * kMarkBlock * stride;
    if (any(greaterThan(corner, camera.viewport.zw))) return;
    // Pixels that are skipped may lie over the border, so a stride of 2 reaches 5% of a page.
    const Marking marking = marking_of(kClipmapKind, camera.light, stride == 1 ? 0 : 0.05 * kPageTexels);

    Run run = kNoRun;
    for (int i = 0; i < kMarkBlock * kMarkBlock; ++i) {
        const ivec2 pixel = min(corner + ivec2(i % kMarkBlock, i / kMarkBlock) * stride, camera.viewport.zw);
        const float depth = depth_at(pixel);
        if (depth == 0) continue;
        const vec4 point = unproject(pixel, depth);
        const Run next = in_clipmap(camera.map, camera.light, point.xyz, point.w);
        if (join(run, next)) continue;
        mark(marking, run);
        run = next;
    }
    mark(marking, run);
}
