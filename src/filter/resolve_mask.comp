#version 460
// One light's visibility at each pixel of a camera. A thread takes 2 x 2 of them.
#include "filter/resolve.glsl"
#include "filter/survey.glsl"

layout(constant_id = 0) const uint kVariant = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const uint kLightKind = kVariant % kSoftVariant;
const bool kSoft = kVariant >= kSoftVariant;

// Most of a pixel's cost is in finding its plane and filtering, and deep in a shadow it needs neither.
bool is_deep_in_shadow(ivec2 corner, vec4 depths, out float ceiling) {
    ceiling = kNoCeiling;
    if (any(equal(depths, vec4(0)))) return false;
    vec4 low = vec4(3e38);
    vec4 high = vec4(-3e38);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec4 point = unproject(corner + ivec2(i % 2, i / 2), depths[i]);
        low = min(low, point);
        high = max(high, point);
    }
    const Survey survey = survey_clipmap(kSoft, camera.index, camera.light, 0.5 * (low.xyz + high.xyz),
                                         0.5 * distance(low.xyz, high.xyz), low.w);
    ceiling = survey.ceiling;
    if (survey.cover < 0) return false;
    const float unsure = distance(unproject(corner, depths.x + 3 * depth_step_at(depths.x) / kLeastRoughFacing).xyz,
                                  unproject(corner, depths.x).xyz);
    if (survey.cover <= unsure + high.w) return false;
    return survey.cover > greatest_allowance(high.w) || !may_need_allowance(corner, lights[camera.light].rows[2].xyz);
}

void main() {
    const ivec2 corner = camera.viewport.xy + own_place() * kMaskBlock;
    if (any(greaterThan(corner, camera.viewport.zw))) return;
    vec4 depths;
    [[unroll]] for (int i = 0; i < 4; ++i) depths[i] = depth_at(min(corner + ivec2(i % 2, i / 2), camera.viewport.zw));
    float ceiling = kNoCeiling;
    const bool dark = kLightKind == kVirtualSun && is_deep_in_shadow(corner, depths, ceiling);

    [[dont_unroll]] for (int i = 0; i < 4; ++i, depths = depths.yzwx) {
        const ivec2 pixel = corner + ivec2(i & 1, i >> 1);
        if (any(greaterThan(pixel, camera.viewport.zw))) continue;
        float visible = dark ? 0 : 1;
        if (!dark && depths.x != 0) {
            Receiver receiver = find_receiver(pixel, depths.x);
            receiver.surface.ceiling = ceiling;
            visible = resolve(kLightKind, kSoft, camera.light, receiver);
        }
        imageStore(mask, pixel, vec4(visible));
    }
}
