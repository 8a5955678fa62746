#version 460
// Requests, of every light, the pages for the samples at a multisampled depth buffer's edges, and adds the local lights
// that reach them to their tile of the light grid.
#define GNOMON_MULTISAMPLED
#include "virtual/mark.glsl"

#include "views/edges.glsl"
#include "views/light_grid.glsl"

const uint kThreads = kMaxLights / 32;
layout(local_size_x = kThreads) in;

// In texels. A host's shader may ask about a point between the samples.
const float kSampleMargin = 2;

shared uint box[6]; // round the samples, through to_ordered(); the lower corner is negated
// A bit for each light.
shared uint candidates[kThreads];
shared uint reaching[kThreads];

// False for the sky.
bool take_point(uint index, out PixelPoint point) {
    ivec2 pixel;
    const DepthBuffer depths = take_edge_sample(index, pixel);
    const float depth = depth_at(depths, pixel);
    point = unproject(depths, pixel, depth);
    return depth != kSkyDepth;
}

bool may_reach_box(uint light) {
    if (lights[light].kind != kLocalLight) return lights[light].kind == kVirtualSun;
    const vec3 offset = offset_of_light(params.camera, light);
    const vec3 low = -from_ordered(uvec3(box[0], box[1], box[2]));
    const vec3 high = from_ordered(uvec3(box[3], box[4], box[5]));
    return distance(offset, clamp(offset, low, high)) <= 1.001 * lights[light].range;
}

void mark_for_candidates(PixelPoint point) {
    for (uint word = 0; word < divide_up(frame.light_count, 32); ++word) {
        for (uint bits = candidates[word]; bits != 0; bits = without_lowest_bit(bits)) {
            const uint light = word * 32 + findLSB(bits);
            mark_point(params.camera, light, point.position, point.pixel_size, kSampleMargin);
            if (lights[light].kind == kLocalLight &&
                reaches(light, point.position - offset_of_light(params.camera, light)))
                atomicOr(reaching[word], lowest_bit(bits));
        }
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const uint count = edge_sample_count();
    if (count == 0) return;
    if (thread < 6) box[thread] = 0;
    candidates[thread] = reaching[thread] = 0;
    barrier();
    PixelPoint point;
    for (uint i = thread; i < count; i += kThreads) {
        if (!take_point(i, point)) continue;
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            atomicMax(box[axis], to_ordered(-point.position[axis]));
            atomicMax(box[3 + axis], to_ordered(point.position[axis]));
        }
    }
    barrier();
    for (uint light = thread; light < frame.light_count; light += kThreads) {
        if (may_reach_box(light)) atomicOr(candidates[light / 32], 1u << (light % 32));
    }
    barrier();
    for (uint i = thread; i < count; i += kThreads) {
        if (take_point(i, point)) mark_for_candidates(point);
    }
    barrier();
    if (reaching[thread] == 0) return;
    GridTileAt tile = grid_tile_at(params.camera, pixel_of_number(0));
    atomicAdd(tile.count, bitCount(reaching[thread] & ~tile.bits[thread]));
    tile.bits[thread] |= reaching[thread];
}
