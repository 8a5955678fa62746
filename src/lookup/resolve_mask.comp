#version 460
// One light's visibility at each pixel of a camera. Each thread first looks at a block of 2 x 2. Most of a pixel's cost
// is in finding its plane and filtering, and deep in a shadow it needs neither; the other blocks are then shared out.
#include "lookup/blocker_distance.glsl"
#include "lookup/far_blockers.glsl"

layout(constant_id = 0) const uint kLightKind = kVirtualSun;
layout(constant_id = 1) const bool kSoft = false;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const bool kHasFarBlockers = kSoft && kLightKind == kVirtualSun;

shared uint marching[kMarchingWords];
shared uint open_blocks[kGroupThreads];
shared uint open_count;

bool is_deep_in_shadow(ivec2 corner, vec4 depths) {
    if (kLightKind != kVirtualSun || any(equal(depths, vec4(kSkyDepth)))) return false;
    PointBounds bounds = kNoPoints;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        add_point(bounds, unproject(params.depths, corner + place_in_quad(i), depths[i]));
    }
    const vec3 centre = centre_of(bounds);
    const float radius = radius_of(bounds);
    const float distance = kSoft ? far_blocker_distance(corner, centre, radius)
                                 : blocker_distance(params.camera, params.light, centre, radius, bounds.low.pixel_size);
    if (distance < 0 || distance <= position_error(params.depths, corner, depths.x) + bounds.high.pixel_size)
        return false;
    return distance > greatest_terminator_bias(params.depths, bounds.high.pixel_size) ||
           !may_need_terminator_bias(params.depths, corner, toward_sun(params.light));
}

// Returns -1 for a pixel that is left to march_rays.
float pixel_visibility(ivec2 pixel) {
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return 1;
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    const vec3 toward = toward_light(kLightKind, params.camera, params.light, receiver.surface.offset);
    if (!may_be_lit(params.depths, toward, receiver)) return 0;
    if (kHasFarBlockers) return visibility_under(far_blockers_over(pixel, receiver.surface), receiver.surface);
    return light_visibility(kLightKind, kSoft, params.camera, params.light, receiver.surface);
}

// Writes a block that is all sky or deep in shadow, and lists any other.
void classify_block(ivec2 corner) {
    vec4 depths;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        depths[i] = depth_at(params.depths, min(corner + place_in_quad(i), params.depths.viewport.zw));
    }
    const bool sky = depths == vec4(kSkyDepth);
    if (!sky && !is_deep_in_shadow(corner, depths)) {
        open_blocks[atomicAdd(open_count, 1)] = gl_LocalInvocationIndex;
        return;
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = corner + place_in_quad(i);
        if (!is_past_viewport(params.depths, pixel)) imageStore(mask, pixel, vec4(sky));
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) open_count = 0;
    if (kHasFarBlockers && thread < kMarchingWords) marching[thread] = 0;
    barrier();
    const ivec2 corner = numbered_pixel(params.depths, 4 * thread);
    if (!is_past_viewport(params.depths, corner)) classify_block(corner);
    barrier();

    [[dont_unroll]] for (uint i = thread; i < 4 * open_count; i += kGroupThreads) {
        const uint number = 4 * open_blocks[i / 4] + i % 4;
        const ivec2 pixel = numbered_pixel(params.depths, number);
        if (is_past_viewport(params.depths, pixel)) continue;
        const float visible = pixel_visibility(pixel);
        if (kHasFarBlockers && visible < 0) {
            atomicOr(marching[number / 32], 1u << (number % 32));
        } else {
            imageStore(mask, pixel, vec4(visible));
        }
    }
    if (!kHasFarBlockers) return;
    barrier();
    if (thread < kMarchingWords) own_marching_bits().words[thread] = marching[thread];
}
