#version 460
// Samples the depth buffer to learn where the camera's receivers are, then picks a clipmap's 17 levels and their
// windows, and requests its coarse pages. So neither the near plane nor the far plane decides how sharp shadows are.
#define GNOMON_FRAME_ACCESS
#include "virtual/requests.glsl"

#include "views/depth_samples.glsl"
#include "views/sun_view.glsl"
#include "virtual/plan.glsl"

const uint kThreads = 256;
const uint kFirstCoarseThread = kThreads - kMostCoarsePages;

GNOMON_STATIC_ASSERT(kClipmapViews <= kFirstCoarseThread);

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Push {
    PlaceClipmapParams params;
};

shared vec4 lows[kThreads];
shared vec4 highs[kThreads];

// In light space, and with the texel size that it wants in place of its pixel's.
bool sample_receiver(uint index, out PixelPoint point) {
    const bool found = sample_depths(params.depths, index, point);
    point.pixel_size *= lights[params.light].texel_scale;
    return found;
}

// The whole workgroup calls it.
PointBounds measure_receivers() {
    const uint thread = gl_LocalInvocationIndex;
    PointBounds own = kNoPoints;
    [[dont_unroll]] for (uint first = 0; first < kDepthSamples; first += kReadsTogether * kThreads) {
        [[unroll]] for (uint i = 0; i < kReadsTogether; ++i) {
            PixelPoint point;
            if (sample_receiver(first + i * kThreads + thread, point)) add_point(own, point);
        }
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

// The levels left over go mostly above the receivers', where a full pool needs them, and some below, for surfaces that
// the light grazes. If there are too few, the nearest receivers keep theirs, and the furthest get the far view.
int choose_finest_exponent(PointBounds receivers, int first_planned) {
    const int levels = int(kClipmapLevels);
    const int nearest = int(exponent_of(receivers.low.pixel_size));
    const int furthest = int(exponent_of(receivers.high.pixel_size));
    const int spare = max(levels - (furthest - nearest + 1), 0);
    const int finest = nearest - max(spare / 3, clamp(spare - 2, 1, 2));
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

// `finest` is the exponent of the first level that it must contain.
View level_view(PlanAt plan, int finest, int exponent, PointBounds receivers, bool coarse) {
    View view = clipmap_view(plan.it.anchors[exponent - plan.it.anchors[0].exponent],
                             window_centre(plan, finest, exponent, receivers), coarse);
    view.range =
        coarse || plan.it.level_range == 0 ? 0 : plan.it.level_range + plan.it.level_slack * view.texels_per_unit;
    if (view.range != 0 && (is_uncached(view) || plan.it.forgets_all != 0)) view.flags |= kViewFloored;
    return view;
}

// A coarse view's request is the resolution biases that need the page: see biases_needing().
void request_whole_page(uint view, ivec2 page, uint biases) {
    const uint slot = dense_slot(view, page);
    add_request(slot, biases, kByMarking);
    receiver_masks[slot] = kAllCells;
}

// They are the middle `side` x `side` of each coarse view, counted from the outer one.
void request_coarse_page(int side, uint index) {
    const uint view = view_of_member(params.clipmap, kClipmapViews - 1 - index / (side * side));
    request_whole_page(view, kViewPages / 2 - side / 2 + place_in_block(index, ivec2(side)), low_bits(kBiases));
}

// For the receivers that want texels of `least_size` or more, which marking leaves out. The samples are closer together
// than these pages are wide. When pages are short, such receivers make do with the outer coarse view.
void request_far_pages(View far, float least_size) {
    const uint view = view_of_member(params.clipmap, kClipmapLevels);
    [[dont_unroll]] for (uint index = gl_LocalInvocationIndex; index < kDepthSamples; index += kThreads) {
        PixelPoint point;
        if (!sample_receiver(index, point) || point.pixel_size < least_size) continue;
        const vec2 place = (point.position.xy * far.texels_per_unit + far.eye.xy) / kPageTexels;
        [[dont_unroll]] for (int corner = 0; corner < 4; ++corner) {
            const ivec2 page = ivec2(floor(clamp(place - 0.5, -2, kViewPages))) + place_in_quad(corner);
            if (in_window(page)) request_whole_page(view, page, low_bits(kBiasesPerLevel));
        }
    }
}

void main() {
    PointBounds receivers = measure_receivers();
    const uint thread = gl_LocalInvocationIndex;
    PlanAt plan = PlanAt(params.plan);
    if (is_empty(receivers)) receivers = bounds_between(plan.it.receivers_low, plan.it.receivers_high);
    const int first_planned = plan.it.anchors[0].exponent;
    const int finest = choose_finest_exponent(receivers, first_planned);
    if (thread == 0)
        frame.clipmaps[params.clipmap] = Clipmap(finest, params.light, to_ordered(plan.it.casters_high.z),
                                                 to_ordered(plan.it.outermost_caster), plan.it.outward);

    // With receivers beyond the last level, the inner coarse view becomes the far view: the level of the furthest.
    const int end = finest + int(kClipmapLevels);
    const int furthest = min(int(exponent_of(receivers.high.pixel_size)), first_planned + int(kPlannedAnchors) - 1);
    const bool has_far_view = furthest >= end && furthest < plan.it.coarse_anchors[kCoarseViews - 1].exponent;
    if (has_far_view) {
        const View far = level_view(plan, furthest, furthest, receivers, true);
        if (thread == kClipmapLevels) views[view_of_member(params.clipmap, thread)] = far;
        request_far_pages(far, power_of(end));
    }

    if (thread < kClipmapLevels) {
        const int exponent = finest + int(thread);
        views[view_of_exponent(params.clipmap, exponent)] = level_view(plan, finest, exponent, receivers, false);
    } else if (thread < kClipmapViews && !(has_far_view && thread == kClipmapLevels)) {
        views[view_of_member(params.clipmap, thread)] =
            clipmap_view(plan.it.coarse_anchors[thread - kClipmapLevels], vec3(0), true);
    } else if (thread >= kFirstCoarseThread) {
        const uint side = plan.it.coarse_side;
        const uint index = thread - kFirstCoarseThread;
        if (index < side * side * plan.it.coarse_views) request_coarse_page(int(side), index);
    }
}
