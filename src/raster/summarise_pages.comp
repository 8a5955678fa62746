#version 460
// A workgroup for each dirty page finds the range of depths in each of its cells.
#define GNOMON_ACCESS
#include "raster/lists.glsl"

const uint kCellThreads = 4;

layout(local_size_x = 64 * kCellThreads) in;
layout(set = kLookUpSet, binding = kPoolBinding) uniform usampler2DArray pool;

shared uint least[64];
shared uint greatest[64];

void summarise(Destination destination) {
    const uint thread = gl_LocalInvocationIndex;
    if (thread < 64) {
        least[thread] = to_ordered(-kNoCaster);
        greatest[thread] = to_ordered(kNoCaster);
    }
    barrier();

    // A thread takes a strip of a cell, four texels wide.
    const uint cell = thread / kCellThreads;
    if (has_cell(destination.cells, cell)) {
        const ivec2 corner = pool_corner(destination.target) + ivec2(thread % 32 * 4, thread / 32 * kCellTexels);
        const vec2 per_texel = 1.0 / textureSize(pool, 0).xy;
        uvec4 low = uvec4(~0u);
        uvec4 high = uvec4(0);
        [[unroll]] for (int i = 0; i < kCellTexels; ++i) {
            const uvec4 depths = textureGather(pool, vec3((corner + ivec2(i % 2, i / 2) * 2 + 1) * per_texel, 0));
            low = min(low, depths);
            high = max(high, depths);
        }
        atomicMin(least[cell], min(min(low.x, low.y), min(low.z, low.w)));
        atomicMax(greatest[cell], max(max(high.x, high.y), max(high.z, high.w)));
    }
    barrier();
    if (thread < 64) {
        depth_ranges[range_index(destination.target, ivec2(0)) + thread] =
            vec2(from_ordered(least[thread]), from_ordered(greatest[thread]));
    }
}

void main() {
    if (group_index() >= dirty_page_count()) return;
    const uint address = dirty_page(group_index());
    if (is_base_map(kKind, view_of(address))) return;
    const Destination still = destination_of(view_of(address), page_of(address), kStaticLayer);
    const Destination moving = destination_of(view_of(address), page_of(address), kDynamicLayer);
    if (still.target != 0 && still.target != moving.target) summarise(still);
    if (moving.target != 0) summarise(moving);
}
