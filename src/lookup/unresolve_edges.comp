#version 460
// The local mask has room for one surface, so at a multisampled depth buffer's edges it tells the host's shader to look
// the lights up.
#define GNOMON_MULTISAMPLED
#include "lookup/local_mask.glsl"
#include "views/edges.glsl"

layout(local_size_x = kTilePixels) in;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly uimage2D mask;

void main() {
    if (is_edge(gl_LocalInvocationIndex)) imageStore(mask, pixel_of_number(gl_LocalInvocationIndex), kUnresolvedMask);
}
