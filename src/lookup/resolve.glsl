// What the passes that look a depth buffer's pixels up share: how their threads cover it.
#ifndef GNOMON_LOOKUP_RESOLVE_GLSL
#define GNOMON_LOOKUP_RESOLVE_GLSL

#include "lookup/shadow_on.glsl"

layout(local_size_x = kResolveThreads.x, local_size_y = kResolveThreads.y) in;

const uint kGroupThreads = kResolveThreads.x * kResolveThreads.y;

// Threads that run together take a block of this shape, which is likelier than a row to take one path.
const ivec2 kCoherentBlock = ivec2(8, 4);

ivec2 place_of(uint thread) {
    const ivec2 block =
        place_in_block(thread / (kCoherentBlock.x * kCoherentBlock.y), ivec2(kResolveThreads) / kCoherentBlock);
    return ivec2(gl_WorkGroupID.xy * kResolveThreads) + block * kCoherentBlock + place_in_block(thread, kCoherentBlock);
}

ivec2 own_place() {
    return place_of(gl_LocalInvocationIndex);
}

ivec2 own_pixel(DepthBuffer depths) {
    return depths.viewport.xy + own_place();
}

#endif
