#version 460
// One light's visibility at each pixel of a camera. Each thread first looks at a block of 2 x 2. Most of a pixel's cost
// is in finding its plane and filtering, and deep in a shadow it needs neither; the other blocks are then shared out.
#include "filter/canopy.glsl"
#include "filter/survey.glsl"

layout(constant_id = 0) const uint kVariant = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const uint kLightKind = kVariant % kSoftVariant;
const bool kSoft = kVariant >= kSoftVariant;
const uint kThreads = kResolveThreads.x * kResolveThreads.y;

shared ivec2 open_blocks[kThreads];
shared uint open_count;

bool is_deep_in_shadow(ivec2 corner, vec4 depths) {
    if (kLightKind != kVirtualSun || any(equal(depths, vec4(0)))) return false;
    vec4 low = vec4(3e38);
    vec4 high = vec4(-3e38);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec4 point = unproject(corner + ivec2(i % 2, i / 2), depths[i]);
        low = min(low, point);
        high = max(high, point);
    }
    const vec3 centre = 0.5 * (low.xyz + high.xyz);
    const float radius = 0.5 * distance(low.xyz, high.xyz);
    const float cover = kSoft ? cover_in_canopy(corner, centre, radius)
                              : cover_in_clipmap(camera.index, camera.light, centre, radius, low.w);
    if (cover < 0 || cover <= depth_doubt(corner, depths.x) + high.w) return false;
    return cover > greatest_allowance(high.w) || !may_need_allowance(corner, lights[camera.light].rows[2].xyz);
}

float visibility(ivec2 pixel) {
    const float depth = depth_at(pixel);
    if (depth == 0) return 1;
    Receiver receiver = find_receiver(pixel, depth);
    if (!may_be_lit(kLightKind, camera.light, receiver)) return 0;
    if (kSoft && kLightKind == kVirtualSun) {
        receiver.surface.canopy = canopy_over(pixel, receiver.surface);
        if (receiver.surface.canopy.blocked == ~0u) return 0;
    }
    return filter_light(kLightKind, kSoft, camera.index, camera.light, receiver.surface);
}

bool in_viewport(ivec2 pixel) {
    return all(lessThanEqual(pixel, camera.viewport.zw));
}

void settle_block(ivec2 corner) {
    vec4 depths;
    [[unroll]] for (int i = 0; i < 4; ++i) depths[i] = depth_at(min(corner + ivec2(i % 2, i / 2), camera.viewport.zw));
    const bool sky = depths == vec4(0);
    if (!sky && !is_deep_in_shadow(corner, depths)) {
        open_blocks[atomicAdd(open_count, 1)] = corner;
        return;
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = corner + ivec2(i % 2, i / 2);
        if (in_viewport(pixel)) imageStore(mask, pixel, vec4(sky));
    }
}

void main() {
    if (gl_LocalInvocationIndex == 0) open_count = 0;
    barrier();
    const ivec2 corner = camera.viewport.xy + own_place() * kMaskBlock;
    if (in_viewport(corner)) settle_block(corner);
    barrier();

    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < 4 * open_count; i += kThreads) {
        const ivec2 pixel = open_blocks[i / 4] + ivec2(i & 1, i >> 1 & 1);
        if (in_viewport(pixel)) imageStore(mask, pixel, vec4(visibility(pixel)));
    }
}
