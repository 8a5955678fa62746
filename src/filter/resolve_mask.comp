#version 460
// One light's visibility at each pixel of a camera. A thread takes 2 x 2 of them.
#include "filter/resolve.glsl"
#include "filter/survey.glsl"

layout(constant_id = 0) const uint kVariant = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const uint kLightKind = kVariant % kSoftVariant;
const bool kSoft = kVariant >= kSoftVariant;

// What is known of a thread's four pixels together.
struct Block {
    ivec2 corner;
    vec3 centre;
    float radius; // negative if any is sky
    float ceiling;
    Canopy canopy;
    vec3 normal; // that the canopy was found for; zero if it has not been
};

// Most of a pixel's cost is in finding its plane and filtering, and deep in a shadow it needs neither.
bool is_deep_in_shadow(inout Block block, vec4 depths) {
    if (any(equal(depths, vec4(0)))) return false;
    const ivec2 corner = block.corner;
    vec4 low = vec4(3e38);
    vec4 high = vec4(-3e38);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec4 point = unproject(corner + ivec2(i % 2, i / 2), depths[i]);
        low = min(low, point);
        high = max(high, point);
    }
    block.centre = 0.5 * (low.xyz + high.xyz);
    block.radius = 0.5 * distance(low.xyz, high.xyz);
    const Survey survey = survey_clipmap(kSoft, camera.index, camera.light, block.centre, block.radius, low.w);
    block.ceiling = survey.ceiling;
    if (survey.cover < 0) return false;
    const float unsure = distance(unproject(corner, depths.x + 3 * depth_step_at(depths.x) / kLeastRoughFacing).xyz,
                                  unproject(corner, depths.x).xyz);
    if (survey.cover <= unsure + high.w) return false;
    return survey.cover > greatest_allowance(high.w) || !may_need_allowance(corner, lights[camera.light].rows[2].xyz);
}

// Pixels that face the same way send the same rays, and only the last stretch of those is each one's own.
void share_canopy(inout Block block, inout Surface surface) {
    const float least_cosine = 0.9;
    surface.canopy.base = block.ceiling;
    if (block.radius < 0 || surface.allowance != 0) return;
    surface.noise = noise_at(block.corner / kMaskBlock);
    if (dot(surface.normal, block.normal) < least_cosine) {
        Surface middle = surface;
        middle.offset = block.centre;
        block.canopy = find_canopy(camera.index, camera.light, middle, block.radius);
        block.normal = surface.normal;
    }
    surface.canopy = block.canopy;
}

float visibility(inout Block block, ivec2 pixel, float depth) {
    if (depth == 0) return 1;
    Receiver receiver = find_receiver(pixel, depth);
    if (!may_be_lit(kLightKind, camera.light, receiver)) return 0;
    if (kSoft && kLightKind == kVirtualSun) {
        share_canopy(block, receiver.surface);
        if (receiver.surface.canopy.blocked == ~0u) return 0;
    }
    return filter_light(kLightKind, kSoft, camera.index, camera.light, receiver.surface);
}

void main() {
    const ivec2 corner = camera.viewport.xy + own_place() * kMaskBlock;
    if (any(greaterThan(corner, camera.viewport.zw))) return;
    vec4 depths;
    [[unroll]] for (int i = 0; i < 4; ++i) depths[i] = depth_at(min(corner + ivec2(i % 2, i / 2), camera.viewport.zw));
    Block block = Block(corner, vec3(0), -1, kNoCanopy.base, kNoCanopy, vec3(0));
    const bool dark = kLightKind == kVirtualSun && is_deep_in_shadow(block, depths);

    [[dont_unroll]] for (int i = 0; i < 4; ++i, depths = depths.yzwx) {
        const ivec2 pixel = corner + ivec2(i & 1, i >> 1);
        if (all(lessThanEqual(pixel, camera.viewport.zw)))
            imageStore(mask, pixel, vec4(dark ? 0 : visibility(block, pixel, depths.x)));
    }
}
