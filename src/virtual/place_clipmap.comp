#version 460
// Samples the depth buffer to learn where the camera's receivers are, then picks a clipmap's 17 levels and their
// windows, and requests its coarse pages. So neither the near plane nor the far plane decides how sharp shadows are.
#define GNOMON_FRAME_ACCESS
#include "virtual/requests.glsl"

#include "views/depth_buffer.glsl"
#include "views/sun_view.glsl"

const uint kThreads = 256;
const uint kFirstCoarseThread = kThreads - kMostCoarsePages;
const uint kSamples = 4096;

// A lone workgroup waits as long for its code as for its data, so loops here are unrolled only this far.
const uint kReadsTogether = 4;

GNOMON_STATIC_ASSERT(kClipmapViews <= kFirstCoarseThread);

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Push {
    PlaceClipmapParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer PlanAt {
    ClipmapPlan it;
};

shared vec4 lows[kThreads];
shared vec4 highs[kThreads];

// A rank-1 lattice, in which no two samples share a row or a column, so that it finds thin things too.
ivec2 sampled_pixel(uint index) {
    const uint golden_step = 2531; // the odd number nearest kSamples over the golden ratio
    const vec2 place = (vec2((index * golden_step) % kSamples, index) + 0.5) / kSamples;
    return params.depths.viewport.xy + ivec2(place * vec2(size_of(viewport_of(params.depths))));
}

void add_sample(inout PointBounds bounds, uint index) {
    const ivec2 pixel = sampled_pixel(index);
    const float depth = depth_at(params.depths, pixel);
    PixelPoint point = unproject(params.depths, pixel, depth);
    point.pixel_size *= lights[params.light].texel_scale;
    if (depth != kSkyDepth && point.pixel_size > 0) add_point(bounds, point);
}

// In light space, and with the texel size that each wants in place of its pixel's. The whole workgroup calls it.
PointBounds measure_receivers() {
    const uint thread = gl_LocalInvocationIndex;
    PointBounds own = kNoPoints;
    [[dont_unroll]] for (uint first = 0; first < kSamples; first += kReadsTogether * kThreads) {
        [[unroll]] for (uint i = 0; i < kReadsTogether; ++i) add_sample(own, first + i * kThreads + thread);
    }
    lows[thread] = to_vec4(own.low);
    highs[thread] = to_vec4(own.high);
    [[dont_unroll]] for (uint stride = kThreads / 2; stride > 0; stride /= 2) {
        barrier();
        if (thread < stride) {
            lows[thread] = min(lows[thread], lows[thread + stride]);
            highs[thread] = max(highs[thread], highs[thread + stride]);
        }
    }
    barrier();
    return bounds_between(lows[0], highs[0]);
}

// The levels left over go mostly above the receivers', where a full pool needs them. If there are too few, the
// nearest receivers lose sharpness before the furthest lose their shadows.
int choose_finest_exponent(PointBounds receivers, int first_planned) {
    const int levels = int(kClipmapLevels);
    const int nearest = int(exponent_of(receivers.low.pixel_size));
    const int furthest = int(exponent_of(receivers.high.pixel_size));
    const int spare = max(levels - (furthest - nearest + 1), 0);
    const int finest = max(nearest - spare / 3, furthest + 3 - levels);
    return clamp(finest, first_planned, first_planned + int(kPlannedAnchors) - levels);
}

// The centre of a level's window, in its texels from the camera. It stays on the camera, which keeps the cache as the
// camera turns, unless the level's receivers would then fall outside: a long lens, or an orthographic one.
vec3 window_centre(PlanAt plan, int finest, int exponent, PointBounds receivers) {
    const float reach = kViewTexels / 2 - 4 * kPageTexels;
    const vec3 slice_low = plan.it.slice_low.xyz;
    const vec3 slice_high = plan.it.slice_high.xyz;
    vec3 centre;
    [[dont_unroll]] for (int inner = finest; inner <= exponent; ++inner) {
        const vec3 low = receivers.low.position * inverse_power_of(inner);
        const vec3 high = receivers.high.position * inverse_power_of(inner);
        const vec3 first = clamp(slice_low, low, high);
        const vec3 last = clamp(slice_high, low, high);
        const vec3 slack = max(reach - 0.5 * (last - first), 0);
        const vec3 ideal = clamp(vec3(0), 0.5 * (first + last) - slack, 0.5 * (first + last) + slack);
        // Each window contains the one before, so that a page always has a coarser one to fall back on.
        centre = inner == finest ? ideal : clamp(ideal, 0.5 * (centre - reach), 0.5 * (centre + reach));
    }
    return centre;
}

// Its window moves in whole pages.
View clipmap_view(Anchor anchor, vec3 centre, bool coarse) {
    const vec3 eye = anchor.eye.xyz;
    const vec3 cells_to_centre = round((eye + centre) / kAnchorTexels);
    const vec3 shift = -cells_to_centre * kAnchorTexels;
    const ivec2 corner_page = ivec2(round((eye.xy + centre.xy + shift.xy) / kPageTexels)) - kViewPages / 2;
    const ivec3 cell = anchor.cell + ivec3(cells_to_centre);

    View view =
        sun_view(params.light, anchor,
                 SunWindow(inverse_power_of(anchor.exponent), eye, shift, -corner_page * kPageTexels, kViewTexels));
    view.first_page = cell.xy * (kAnchorTexels / kPageTexels) + corner_page;
    view.depth_origin = cell.z;
    // The depth over which the sun's radius grows by two to four texels. It divides any step of the depth origin.
    view.slice_step = min(2 * inverse_power_of(max(exponent_of(lights[params.light].size), 2)), kAnchorTexels);
    // Coarse views answer for any point, so they are never sliced.
    view.flags = lights[params.light].flags | (coarse ? 0 : view.flags);
    return view;
}

void place_level(PlanAt plan, uint level, PointBounds receivers) {
    if (is_empty(receivers)) {
        receivers = PointBounds(PixelPoint(plan.it.casters_low, plan.it.least_texel_size),
                                PixelPoint(plan.it.casters_high, plan.it.greatest_texel_size));
    }
    const int first_planned = plan.it.anchors[0].exponent;
    const int finest = choose_finest_exponent(receivers, first_planned);
    const int exponent = finest + int(level);
    views[view_of_exponent(params.clipmap, exponent)] = clipmap_view(
        plan.it.anchors[exponent - first_planned], window_centre(plan, finest, exponent, receivers), false);
    if (level == 0)
        frame.clipmaps[params.clipmap] = Clipmap(finest, params.light, to_ordered(plan.it.casters_high.z), 0);
}

// They are the middle `side` x `side` of each coarse view, counted from the outer one.
void request_coarse_page(int side, uint index) {
    const uint view = view_of_member(params.clipmap, kClipmapViews - 1 - index / (side * side));
    const uint slot = dense_slot(view, kViewPages / 2 - side / 2 + place_in_block(index, ivec2(side)));
    add_request(slot, request_of_quarter(0), kByMarking); // any will do: see biases_needing()
    receiver_masks[slot] = kAllCells;
}

void main() {
    const PointBounds receivers = measure_receivers();
    const uint thread = gl_LocalInvocationIndex;
    PlanAt plan = PlanAt(params.plan);

    if (thread < kClipmapLevels) {
        place_level(plan, thread, receivers);
    } else if (thread < kClipmapViews) {
        views[view_of_member(params.clipmap, thread)] =
            clipmap_view(plan.it.coarse_anchors[thread - kClipmapLevels], vec3(0), true);
    } else if (thread >= kFirstCoarseThread) {
        const uint side = plan.it.coarse_side;
        const uint index = thread - kFirstCoarseThread;
        if (index < side * side * plan.it.coarse_views) request_coarse_page(int(side), index);
    }
}
