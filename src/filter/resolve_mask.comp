#version 460
// One light's visibility at each pixel of a camera. Each thread first looks at a block of 2 x 2. Most of a pixel's cost
// is in finding its plane and filtering, and deep in a shadow it needs neither; the other blocks are then shared out.
#include "filter/canopy.glsl"
#include "filter/survey.glsl"

layout(constant_id = 0) const uint kVariant = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const uint kLightKind = kVariant % kSoftVariant;
const bool kSoft = kVariant >= kSoftVariant;
const bool kHasCanopy = kSoft && kLightKind == kVirtualSun;

shared uint marching[kMarchingWords];
shared uint open_blocks[kGroupThreads];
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

// Returns -1 for a pixel that is left to march_rays.
float visibility(ivec2 pixel) {
    const float depth = depth_at(pixel);
    if (depth == 0) return 1;
    Receiver receiver = find_receiver(pixel, depth);
    if (!may_be_lit(kLightKind, camera.light, receiver)) return 0;
    if (kHasCanopy) return visibility_under(canopy_over(pixel, receiver.surface), receiver.surface);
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
        open_blocks[atomicAdd(open_count, 1)] = gl_LocalInvocationIndex;
        return;
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = corner + ivec2(i % 2, i / 2);
        if (in_viewport(pixel)) imageStore(mask, pixel, vec4(sky));
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) open_count = 0;
    if (kHasCanopy && thread < kMarchingWords) marching[thread] = 0;
    barrier();
    const ivec2 corner = numbered_pixel(4 * thread);
    if (in_viewport(corner)) settle_block(corner);
    barrier();

    [[dont_unroll]] for (uint i = thread; i < 4 * open_count; i += kGroupThreads) {
        const uint number = 4 * open_blocks[i / 4] + i % 4;
        const ivec2 pixel = numbered_pixel(number);
        if (!in_viewport(pixel)) continue;
        const float visible = visibility(pixel);
        if (kHasCanopy && visible < 0) {
            atomicOr(marching[number / 32], 1u << number % 32);
        } else {
            imageStore(mask, pixel, vec4(visible));
        }
    }
    if (!kHasCanopy) return;
    barrier();
    if (thread < kMarchingWords) own_marching_bits().words[thread] = marching[thread];
}
