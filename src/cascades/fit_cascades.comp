#version 460
// A thread for each cascade of one sun places its view round its slice of the camera's frustum.
#define GNOMON_FRAME_ACCESS
#include "cascades/records.h"
#include "frame/depth_buffer.glsl"
#include "raster/tables.glsl"

layout(local_size_x = kMaxCascades) in;
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer PlanAt {
    CascadePlan it;
};

const float kFade = 0.1;
const uint kTexelBits = 8; // of a texel size's fraction: rounding in the camera's matrices never changes it

// Of cascade -1, where shadows start.
float end_of(PlanAt plan, int cascade) {
    const uint furthest = frame.cascade_sets[camera.map].furthest;
    if (plan.it.log_share < 0 || furthest == 0) return cascade < 0 ? plan.it.start : plan.it.ends[cascade];
    const float near = from_ordered(~frame.cascade_sets[camera.map].nearest);
    const float span = max(from_ordered(furthest) - near, 1e-3 * abs(near) + 1e-20);
    const float far = max(min(near + span / (1 - kFade), plan.it.ends[plan.it.count - 1]), near + 1e-3 * span);
    const float share = float(cascade + 1) / plan.it.count;
    return plan.it.log_share > 0 && near > 0 ? near * pow(far / near, share) : mix(near, far, share);
}

float blend_start_of(PlanAt plan, int cascade) {
    const bool last = cascade + 1 == plan.it.count;
    return mix(end_of(plan, cascade), end_of(plan, last ? -1 : cascade - 1), last ? kFade : plan.it.blend);
}

// A square on the light's plane, and the depths under it.
struct Fit {
    vec2 centre;
    float width;
    float lowest;
    float highest;
};

// A sphere's radius and a slice's diagonals do not change as the camera turns, so neither does the texel size.
// Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6.
Fit fit_slice(PlanAt plan, float near, float far) {
    if (plan.it.fit == kFitCentred) return Fit(vec2(0), 2 * far, -far, far);
    vec3 corners[8];
    vec3 middles[2] = {vec3(0), vec3(0)};
    vec3 low = vec3(3e38);
    vec3 high = vec3(-3e38);
    for (int i = 0; i < 8; ++i) {
        corners[i] = plan.it.origins[i % 4].xyz + plan.it.rays[i % 4].xyz * (i < 4 ? near : far);
        middles[i / 4] += 0.25 * corners[i];
        low = min(low, corners[i]);
        high = max(high, corners[i]);
    }
    Fit fit = Fit(0.5 * (low.xy + high.xy), 0, low.z, high.z);
    if (plan.it.fit == kFitTight) {
        fit.width = largest(high.xy - low.xy);
    } else if (plan.it.fit == kFitBox) {
        for (int pair = 0; pair < 64; ++pair)
            fit.width = max(fit.width, distance(corners[pair / 8], corners[pair % 8]));
    } else {
        const float depth = max(distance(middles[0], middles[1]), 1e-30);
        const vec2 radii = vec2(distance(corners[0], middles[0]), distance(corners[4], middles[1])) / depth;
        const vec3 centre =
            mix(middles[0], middles[1], clamp(0.5 + 0.5 * (radii.y - radii.x) * (radii.y + radii.x), 0, 1));
        for (int i = 0; i < 8; ++i) fit.width = max(fit.width, 2 * distance(corners[i], centre));
        fit.centre = centre.xy;
    }
    return fit;
}

// How far an anchor is past a line of the cascade's grid, in texels. The grid is pinned to the sun's pivot, so however
// the anchors change, it never slides. A texel is `steps` 256ths of one of the anchor's level.
float grid_phase(int cell, uint steps, int snap) {
    const uint period = steps * snap;
    const uint cells = cell < 0 ? period - uint(-cell) % period : uint(cell);
    return float(uint(uint64_t(cells) * (kAnchorTexels << kTexelBits) % period)) / steps;
}

View make_view(PlanAt plan, Fit fit) {
    const bool stable = plan.it.fit != kFitTight;
    const int first_level = plan.it.levels[0].cell.w;
    const uint rest = stable ? (1u << kLevelShift - kTexelBits) - 1 : 0;
    const uint size = clamp(floatBitsToUint(fit.width / (plan.it.side - 2 * plan.it.margin)) + rest & ~rest,
                            first_level << kLevelShift, first_level + kPlannedLevels - 1 << kLevelShift);
    const Anchor anchor = plan.it.levels[(size >> kLevelShift) - first_level];
    const float scale = 1 / uintBitsToFloat(size);
    const uint steps = size >> kLevelShift - kTexelBits & (1 << kTexelBits) - 1 | 1 << kTexelBits;
    const vec3 eye = anchor.camera.xyz * (uintBitsToFloat(size >> kLevelShift << kLevelShift) * scale);

    // Depths start under the slice, as a depth attachment needs.
    const vec2 centre = eye.xy + fit.centre * scale;
    vec3 shift = -kAnchorTexels *
                 vec3(round(centre / kAnchorTexels), floor((eye.z + fit.lowest * scale) / kAnchorTexels - 0.25));
    shift.xy +=
        stable ? vec2(grid_phase(anchor.cell.x, steps, plan.it.snap), grid_phase(anchor.cell.y, steps, plan.it.snap))
               : -fract(centre);

    View view;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) view.rows[axis] =
        vec4(lights[camera.light].rows[axis].xyz * scale, shift[axis]);
    view.anchor_high = anchor.world_high;
    view.anchor_low = anchor.world_low;
    view.window = ivec2(round((0.5 * plan.it.side - centre - shift.xy) / plan.it.snap)) * plan.it.snap;
    view.camera = vec4(eye + (shift + vec3(view.window, 0)), scale);
    view.first_page = ivec2(0);
    view.depth_origin = 0;
    view.epoch = lights[camera.light].epoch;
    view.flags = 0;
    view.caster_groups = lights[camera.light].caster_groups;
    view.side = plan.it.side;
    view.range = 0;
    return view;
}

void main() {
    PlanAt plan = PlanAt(camera.extra);
    const int cascade = int(gl_LocalInvocationIndex);
    if (cascade >= plan.it.count) return;

    const float first_near = plan.it.log_share < 0 ? plan.it.near : end_of(plan, -1);
    const Fit fit =
        fit_slice(plan, cascade == 0 ? first_near : blend_start_of(plan, cascade - 1), end_of(plan, cascade));
    const View view = make_view(plan, fit);
    views[kFirstCascadeView + plan.it.first_layer + cascade] = view;

    // The moments' range must not depend on which way the camera looks, or turning would change them.
    const float middle = 0.5 * (fit.lowest + fit.highest) * view.camera.w + view.camera.z;
    const float reach = 0.625 * max(fit.width, fit.highest - fit.lowest) * view.camera.w;
    frame.cascade_sets[camera.map].slices[cascade] =
        Slice(blend_start_of(plan, cascade), end_of(plan, cascade), middle, max(reach, 1));
    if (cascade != 0) return;
    frame.cascade_sets[camera.map].moments = plan.it.moments;
    frame.cascade_sets[camera.map].first_layer = plan.it.first_layer;
    frame.cascade_sets[camera.map].count = plan.it.count;
    frame.cascade_sets[camera.map].flags = plan.it.flags;
    frame.cascade_sets[camera.map].bleed_clamp = plan.it.bleed_clamp;
    frame.cascade_sets[camera.map].top = plan.it.top;
}
