#version 460
// Samples the depth buffer to learn where the camera's receivers are, then picks a clipmap's 17 levels and their
// windows, and requests its coarse pages. So neither the near plane nor the far plane decides how sharp shadows are.
#define GNOMON_FRAME_ACCESS
#include "virtual/cache.glsl"

#include "frame/depth_buffer.glsl"
#include "virtual/levels.glsl"

const uint kThreads = 256;
const uint kSamples = 4096;

layout(local_size_x = kThreads) in;
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer PlanAt {
    ClipmapPlan it;
};

// xyz: light space. w: the texel size wanted.
shared vec4 lows[kThreads];
shared vec4 highs[kThreads];

void measure_receivers() {
    const uint thread = gl_LocalInvocationIndex;
    const vec2 size = vec2(camera.viewport.zw - camera.viewport.xy + 1);
    vec4 low = vec4(3e38);
    vec4 high = vec4(-3e38);
    [[unroll]] for (uint round = 0; round < kSamples / kThreads; ++round) {
        // A lattice in which no two samples share a row or a column, so that it finds thin things too.
        const uint i = round * kThreads + thread;
        const ivec2 pixel = camera.viewport.xy + ivec2((vec2(i * 2531 % kSamples, i) + 0.5) / kSamples * size);
        const float depth = depth_at(pixel);
        const vec4 point = unproject(pixel, depth) * vec4(1, 1, 1, lights[camera.light].texel_scale);
        if (depth != 0 && point.w > 0) {
            low = min(low, point);
            high = max(high, point);
        }
    }
    lows[thread] = low;
    highs[thread] = high;
    for (uint stride = kThreads / 2; stride > 0; stride /= 2) {
        barrier();
        if (thread < stride) {
            lows[thread] = min(lows[thread], lows[thread + stride]);
            highs[thread] = max(highs[thread], highs[thread + stride]);
        }
    }
    barrier();
}

// The levels left over go mostly above the receivers', where a full pool needs them. If there are too few, the
// nearest receivers lose sharpness before the furthest lose their shadows.
int choose_finest_level(float least_size, float greatest_size, int first_planned) {
    const int nearest = int(floatBitsToUint(least_size) >> kLevelShift);
    const int furthest = int(floatBitsToUint(greatest_size) >> kLevelShift);
    const int spare = int(kLevels) - (furthest - nearest + 1);
    const int finest = max(nearest - max(spare, 0) / 3, furthest + 3 - int(kLevels));
    return clamp(finest, first_planned, first_planned + int(kPlannedLevels - kLevels));
}

// The centre of a level's window, in its texels from the camera. It stays on the camera, which keeps the cache as the
// camera turns, unless the level's receivers would then fall outside: a long lens, or an orthographic one.
vec3 window_centre(PlanAt plan, int finest, int level, vec3 low, vec3 high) {
    const float reach = kViewTexels / 2 - 4 * kPageTexels;
    vec3 centre;
    for (int inner = finest; inner <= level; ++inner) {
        const float scale = uintBitsToFloat(uint(254 - inner) << kLevelShift);
        const vec3 first = clamp(plan.it.slice_low.xyz, low * scale, high * scale);
        const vec3 last = clamp(plan.it.slice_high.xyz, low * scale, high * scale);
        const vec3 slack = max(reach - 0.5 * (last - first), 0);
        const vec3 ideal = clamp(vec3(0), 0.5 * (first + last) - slack, 0.5 * (first + last) + slack);
        // Each window contains the one before, so that a page always has a coarser one to fall back on.
        centre = inner == finest ? ideal : clamp(ideal, 0.5 * (centre - reach), 0.5 * (centre + reach));
    }
    return centre;
}

View make_view(PlanAt plan, Anchor anchor, vec3 centre, uint flags) {
    const float scale = uintBitsToFloat(uint(254 - anchor.cell.w) << kLevelShift);
    const vec3 cells = round((anchor.camera.xyz + centre) / kAnchorTexels);
    const vec3 shift = -cells * kAnchorTexels;
    const ivec2 corner = ivec2(round((anchor.camera.xy + centre.xy + shift.xy) / kPageTexels)) - kViewPages / 2;
    const ivec3 cell = anchor.cell.xyz + ivec3(cells);

    View view;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) view.rows[axis] =
        vec4(lights[camera.light].rows[axis].xyz * scale, shift[axis]);
    view.anchor_high = anchor.world_high;
    view.anchor_low = anchor.world_low;
    view.window = -corner * kPageTexels;
    view.camera = vec4(anchor.camera.xyz + (shift + vec3(view.window, 0)), scale);
    view.first_page = cell.xy * (kAnchorTexels / kPageTexels) + corner;
    view.depth_origin = cell.z;
    view.epoch = lights[camera.light].epoch;
    view.flags = lights[camera.light].flags | flags;
    view.caster_groups = lights[camera.light].caster_groups;
    view.side = kViewTexels;
    view.range = 0;
    return view;
}

// The samples may have missed the lowest receiver, so the casters' own bottom stands in if it is lower.
ClipmapState clipmap_state(PlanAt plan, int finest, float lowest) {
    const float top = plan.it.casters_high.z;
    const float widest = max(top - min(lowest, plan.it.casters_low.z), 0) * lights[camera.light].size;
    return ClipmapState(finest, camera.light, (floatBitsToUint(widest / kSoftTexels) >> kLevelShift) + 1, top);
}

void request_coarse_page(uint side, uint index) {
    const uint coarse_view = kCoarseViews - 1 - index / (side * side);
    const ivec2 page = kViewPages / 2 - int(side / 2) + ivec2(index % side, index / side % side);
    const uint slot = clipmap_slot(camera.map * kClipmapViews + kLevels + coarse_view, page);
    add_wish(slot, 1);
    receivers[slot] = uvec2(~0u);
}

void main() {
    measure_receivers();
    const uint thread = gl_LocalInvocationIndex;
    PlanAt plan = PlanAt(camera.extra);

    if (thread < kLevels) {
        const bool found = highs[0].w > 0;
        const vec4 low = found ? lows[0] : plan.it.casters_low;
        const vec4 high = found ? highs[0] : plan.it.casters_high;
        const int first_planned = plan.it.levels[0].cell.w;
        const int finest = choose_finest_level(low.w, high.w, first_planned);
        const int level = finest + int(thread);
        const vec3 centre = window_centre(plan, finest, level, low.xyz, high.xyz);
        views[view_of_level(camera.map, level)] = make_view(plan, plan.it.levels[level - first_planned], centre, 0);
        if (thread == 0) frame.clipmaps[camera.map] = clipmap_state(plan, finest, low.z);
    } else if (thread < kClipmapViews) {
        views[camera.map * kClipmapViews + thread] =
            make_view(plan, plan.it.coarse[thread - kLevels], vec3(0), kViewCoarse);
    } else if (thread >= kThreads / 2) {
        const uint side = plan.it.coarse_side;
        const uint index = thread - kThreads / 2;
        if (index < side * side * (side > 2 ? kCoarseViews : 1)) request_coarse_page(side, index);
    }
}
