#version 460
// Does again what plan_cascades() did with the casters' box, now that the box holds those that the GPU places. A span
// is its start and its end.
#include "cascades/records.h"
#include "views/caster_box.glsl"

layout(local_size_x = 1) in;
layout(push_constant) uniform Push {
    WidenCascadesParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer PlanAt {
    CascadePlan it;
};

const float kUnfaded = (kFadeParts - 1.0) / kFadeParts;

float round_up_coarsely(float distance) {
    return exp2(ceil(2 * log2(max(distance, 1e-12))) / 2);
}

vec2 radial_span(PlanAt plan, OffsetBox box) {
    const float nearest = length(clamp(vec3(0), box.low, box.high)) / length(plan.it.rays[0].xyz);
    return vec2(round_up_coarsely(nearest) / sqrt(2.0), round_up_coarsely(reach_of(box)));
}

// Where the box round the view's cross-section meets the casters'.
vec2 orthographic_span(PlanAt plan, OffsetBox box) {
    const vec2 along_axis = extent_along(box, cameras[params.plan.camera].axis.xyz);
    vec2 span = vec2(max(along_axis.x, params.near), min(along_axis.y, params.far));
    OffsetBox section = OffsetBox(vec3(kHuge), vec3(-kHuge));
    for (int i = 0; i < 4; ++i) {
        const vec3 origin = in_world_axes(params.plan.light, plan.it.origins[i].xyz);
        section = OffsetBox(min(section.low, origin), max(section.high, origin));
    }
    const vec3 ray = in_world_axes(params.plan.light, plan.it.rays[0].xyz);
    for (int axis = 0; axis < 3; ++axis) {
        if (abs(ray[axis]) < 1e-4) continue;
        const vec2 crossings = vec2(box.low[axis] - section.high[axis], box.high[axis] - section.low[axis]) / ray[axis];
        span = vec2(max(span.x, min(crossings.x, crossings.y)), min(span.y, largest(crossings)));
    }
    if (span.x > span.y) return vec2(params.near, params.far);
    const float least = 1e-3 * distance(plan.it.origins[3].xyz, plan.it.origins[0].xyz);
    return vec2(span.x, span.x + round_up_coarsely(max(span.y - span.x, least)));
}

// From the casters' span.
vec2 shadow_span(PlanAt plan, vec2 span, bool is_radial) {
    if (params.perspective != 0)
        span.y = min(span.y, params.far * (plan.it.fit == kFitCentred ? length(plan.it.rays[0].xyz) : 1));
    span.y = params.distance != 0 ? params.distance : span.x + (span.y - span.x) / kUnfaded;
    if (params.manual_count != 0) {
        const float last_split = plan.it.ends[params.manual_count - 1];
        span = vec2(min(span.x, 0.5 * plan.it.ends[0]), span.y <= last_split ? 2 * last_split : span.y);
    }
    if (is_radial) return vec2(clamp(max(span.x, params.near), span.y / kWidestRatio, span.y / 2), span.y);
    return vec2(span.x < span.y ? span.x : 0, span.y);
}

float split_at(vec2 span, float share) {
    const float even = mix(span.x, span.y, share);
    return params.log_share == 0 ? even : mix(even, span.x * pow(span.y / span.x, share), params.log_share);
}

void main() {
    if (!has_caster_box(params.plan.camera)) return;
    PlanAt plan = PlanAt(params.plan.address);
    const OffsetBox box = caster_box(params.plan.camera);
    const OffsetBox in_light = in_light_axes(params.plan.light, box);
    const bool is_radial = params.perspective != 0 || plan.it.fit == kFitCentred;
    const vec2 caster_span = is_radial ? radial_span(plan, box) : orthographic_span(plan, box);
    const vec2 span = shadow_span(plan, caster_span, is_radial);
    const float slack = (span.y - span.x) / 64;
    plan.it.caster_area = vec4(in_light.low.xy, in_light.high.xy);
    plan.it.highest_caster = in_light.high.z;
    plan.it.caster_start = is_radial ? -kHuge : caster_span.x - slack;
    plan.it.caster_end = caster_span.y + slack;
    plan.it.near = params.perspective != 0 ? 0 : span.x;
    plan.it.start = span.x;
    for (uint i = params.manual_count; i < plan.it.count; ++i)
        plan.it.ends[i] = split_at(span, (i + 1.0) / plan.it.count);
}
