#version 460
// One light's visibility at each pixel of a camera.
#include "filter/resolve.glsl"
#include "filter/survey.glsl"

layout(constant_id = 0) const uint kVariant = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const uint kLightKind = kVariant % kSoftVariant;
const bool kSoft = kVariant >= kSoftVariant;

// Most of a pixel's cost is in finding its plane and filtering, and deep in a shadow it needs neither.
bool is_deep_in_shadow(ivec2 pixel, float depth, out float ceiling) {
    const vec4 point = unproject(pixel, depth);
    const Survey survey = survey_clipmap(kSoft, camera.index, camera.light, point.xyz, point.w);
    ceiling = survey.ceiling;
    if (survey.cover < 0) return false;
    const float unsure =
        distance(unproject(pixel, depth + 3 * depth_step_at(depth) / kLeastRoughFacing).xyz, point.xyz);
    if (survey.cover <= unsure + point.w) return false;
    return survey.cover > greatest_allowance(point.w) || !may_need_allowance(pixel, lights[camera.light].rows[2].xyz);
}

float visibility(ivec2 pixel) {
    const float depth = depth_at(pixel);
    if (depth == 0) return 1;
    float ceiling = kNoCeiling;
    if (kLightKind == kVirtualSun && is_deep_in_shadow(pixel, depth, ceiling)) return 0;
    Receiver receiver = find_receiver(pixel, depth);
    receiver.surface.ceiling = ceiling;
    return resolve(kLightKind, kSoft, camera.light, receiver);
}

void main() {
    const ivec2 pixel = own_pixel();
    if (all(lessThanEqual(pixel, camera.viewport.zw))) imageStore(mask, pixel, vec4(visibility(pixel)));
}
