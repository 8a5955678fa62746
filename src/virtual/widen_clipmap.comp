#version 460
// Does again what plan_clipmap() did with the casters' box, now that the box holds those that the GPU places.
#include "views/caster_box.glsl"
#include "virtual/records.h"

layout(local_size_x = 1) in;
layout(push_constant) uniform Push {
    WidenClipmapParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer PlanAt {
    ClipmapPlan it;
};

uint anchor_number(PlanAt plan, int exponent) {
    return clamp(exponent - plan.it.anchors[0].exponent, 0, int(kPlannedAnchors) - 1);
}

void main() {
    if (!has_caster_box(params.plan.camera)) return;
    PlanAt plan = PlanAt(params.plan.address);
    const OffsetBox box = caster_box(params.plan.camera);
    const OffsetBox around = in_light_axes(params.plan.light, box);
    const vec3 furthest = max(-around.low, around.high);
    const float reach = min(params.far_reach, length(furthest));
    plan.it.casters_low = around.low;
    plan.it.casters_high = around.high;
    if (params.has_receivers == 0) {
        const float greatest_size = max(params.least_size, params.size_per_reach * reach);
        plan.it.receivers_low = vec4(around.low, max(params.least_size, greatest_size / (1 << (kClipmapLevels - 4))));
        plan.it.receivers_high = vec4(around.high, greatest_size);
    }
    plan.it.outermost_caster = extent_along(box, in_world_axes(params.plan.light, plan.it.outward.xyz)).y;

    const int outer = int(exponent_of(min(reach, largest(furthest.xy)) / params.coarse_texels)) + 1;
    plan.it.coarse_anchors[0] = plan.it.anchors[anchor_number(plan, outer - kInnerCoarseLevels)];
    plan.it.coarse_anchors[1] = plan.it.anchors[anchor_number(plan, outer)];
    plan.it.shadow_reach = kCoarseBlurTexels * power_of(plan.it.coarse_anchors[1].exponent);
}
