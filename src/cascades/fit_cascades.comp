#version 460
// Splits the camera's frustum for one sun. Then a thread for each cascade places its view round its slice.
#define GNOMON_FRAME_ACCESS
#include "cascades/extension.glsl"
#include "cascades/first_split.glsl"
#include "cascades/fit_slice.glsl"
#include "views/depth_samples.glsl"
#include "views/sun_view.glsl"

layout(local_size_x = kFitThreads) in;
layout(push_constant) uniform Push {
    FitCascadesParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer KeptSplitsAt {
    KeptSplits it;
};

const float kFade = 1.0 / kFadeParts;

// Its end is where shadows start.
const int kBeforeFirstCascade = -1;

// Of a cascade's end to that of the one before. Past this, the last takes all that is left: over so long a range no
// shadow would be sharp, and the near ones matter most.
const float kWidestSplitRatio = 16;

shared float first_end;
shared vec2 extension; // before the start, and past the end

bool splits_follow_pixels(PlanAt plan) {
    return plan.it.splits == kSplitPixelsUniformly || plan.it.splits == kSplitPixelsLogarithmically;
}

float last_end(PlanAt plan) {
    return plan.it.ends[plan.it.count - 1] + extension.y;
}

// Where the depth buffer has moved the first end or the last, logarithmic splits are spread afresh between them.
float planned_end_of(PlanAt plan, int cascade) {
    const bool is_brought_in = first_end != plan.it.ends[0];
    if (cascade == kBeforeFirstCascade)
        return is_brought_in ? min(plan.it.start, first_end / kIdealFirstEnd) : plan.it.start - extension.x;
    const uint last = plan.it.count - 1;
    if (cascade == last) return last_end(plan);
    if (plan.it.splits != kSplitByPlanOrNearer || (!is_brought_in && extension.y == 0)) return plan.it.ends[cascade];
    return first_end * pow(min(pow(last_end(plan) / first_end, 1.0 / last), kWidestSplitRatio), cascade);
}

float end_of(PlanAt plan, int cascade) {
    const uint furthest = frame.cascade_sets[params.set].furthest_pixel;
    const bool only_sky = furthest == 0;
    if (!splits_follow_pixels(plan) || only_sky) return planned_end_of(plan, cascade);

    const float near = from_ordered(~frame.cascade_sets[params.set].nearest_pixel);
    const float span = max(from_ordered(furthest) - near, 1e-3 * abs(near) + 1e-20);
    const float fades_past_pixels = near + span / (1 - kFade);
    const float far = max(min(fades_past_pixels, last_end(plan)), near + 1e-3 * span);
    const float share = float(cascade + 1) / plan.it.count;
    const bool logarithmic = plan.it.splits == kSplitPixelsLogarithmically && near > 0;
    return logarithmic ? near * pow(far / near, share) : mix(near, far, share);
}

// The last fades to no shadow, over a part of the whole range.
float blend_start_of(PlanAt plan, int cascade) {
    const bool last = cascade + 1 == plan.it.count;
    const float start = end_of(plan, last ? kBeforeFirstCascade : cascade - 1);
    return mix(end_of(plan, cascade), start, last ? kFade : plan.it.blend);
}

Fit fit_slice(PlanAt plan, float near, float far) {
    if (plan.it.fit == kFitCentred) return Fit(vec2(0), 2 * far, -far, far);
    vec3 corners[kSliceCorners];
    for (int i = 0; i < kSliceCorners; ++i)
        corners[i] = plan.it.origins[i % 4].xyz + plan.it.rays[i % 4].xyz * (i < 4 ? near : far);
    return fit_round(corners, plan.it.fit);
}

// A stable cascade's texel size keeps only this many bits of its fraction, so that rounding in the camera's matrices
// never changes it.
const uint kSizeBits = 8;
const uint kDroppedSizeBits = kFractionBits - kSizeBits;

float rounded_up_size(float size) {
    const uint dropped = low_bits(kDroppedSizeBits);
    return uintBitsToFloat((floatBitsToUint(size) + dropped) & ~dropped);
}

// Such a size as a whole number of 256ths of the power of two below it.
uint size_in_256ths(float size) {
    return (1u << kSizeBits) | bitfieldExtract(floatBitsToUint(size), int(kDroppedSizeBits), int(kSizeBits));
}

// It must lie among those that there are anchors for.
float texel_size_for(PlanAt plan, Fit fit, bool stable) {
    const float exact = fit.width / (plan.it.side - 2 * plan.it.margin);
    const uint least = floatBitsToUint(power_of(plan.it.anchors[0].exponent));
    const uint greatest = floatBitsToUint(power_of(plan.it.anchors[kPlannedAnchors - 1].exponent));
    return uintBitsToFloat(clamp(floatBitsToUint(stable ? rounded_up_size(exact) : exact), least, greatest));
}

// How far an anchor is past a line of the cascade's grid, in texels; the lines are `snap` texels apart. The grid is
// pinned to the sun's pivot, so however the anchors change, it never slides. This counts in 256ths, and so is exact.
float grid_phase(int cell, float texel_size, int snap) {
    const uint texel = size_in_256ths(texel_size);
    const uint period = texel * snap;
    // The same modulo the period.
    const uint positive_cell = cell < 0 ? period - uint(-cell) % period : uint(cell);
    const uint64_t from_pivot = uint64_t(positive_cell) * (kAnchorTexels << kSizeBits);
    return float(uint(from_pivot % period)) / texel;
}

View cascade_view(PlanAt plan, Fit fit) {
    const bool stable = plan.it.fit != kFitTight;
    const int snap = plan.it.snap;
    const float texel_size = texel_size_for(plan, fit, stable);
    const Anchor anchor = plan.it.anchors[exponent_of(texel_size) - plan.it.anchors[0].exponent];
    const float texels_per_unit = 1 / texel_size;
    const vec3 eye = anchor.eye.xyz * (power_of(exponent_of(texel_size)) * texels_per_unit);

    const vec2 centre = eye.xy + fit.centre * texels_per_unit;
    // Depths start well under the slice, as a depth attachment needs.
    const float spare_cells = 0.25;
    const float cells_to_underside = floor((eye.z + fit.lowest * texels_per_unit) / kAnchorTexels - spare_cells);
    vec3 shift = -kAnchorTexels * vec3(round(centre / kAnchorTexels), cells_to_underside);
    const vec2 onto_grid =
        vec2(grid_phase(anchor.cell.x, texel_size, snap), grid_phase(anchor.cell.y, texel_size, snap));
    shift.xy += stable ? onto_grid : -fract(centre);

    const ivec2 snapped_offset = ivec2(round((0.5 * plan.it.side - centre - shift.xy) / snap)) * snap;
    return sun_view(params.light, anchor, SunWindow(texels_per_unit, eye, shift, snapped_offset, plan.it.side));
}

// The moments' range must not depend on which way the camera looks, or turning would change them.
CascadeSlice describe_slice(PlanAt plan, int cascade, Fit fit, View view) {
    const float middle_depth = 0.5 * (fit.lowest + fit.highest) * view.texels_per_unit + view.eye.z;
    const float depth_reach = kSliceDepthReach * max(fit.width, fit.highest - fit.lowest) * view.texels_per_unit;
    return CascadeSlice(blend_start_of(plan, cascade), end_of(plan, cascade), middle_depth, max(depth_reach, 1));
}

void describe_set(PlanAt plan) {
    frame.cascade_sets[params.set].first_moment_strip = plan.it.first_moment_strip;
    frame.cascade_sets[params.set].first_view = plan.it.first_view;
    frame.cascade_sets[params.set].count = plan.it.count;
    frame.cascade_sets[params.set].flags = plan.it.flags;
    frame.cascade_sets[params.set].bleed_clamp = plan.it.bleed_clamp;
    frame.cascade_sets[params.set].blur = plan.it.blur;
    frame.cascade_sets[params.set].highest_caster = to_ordered(plan.it.highest_caster);
}

// The whole workgroup calls it.
void read_samples(PlanAt plan) {
    const uint thread = gl_LocalInvocationIndex;
    if (thread < kOctaves) octave_counts[thread] = 0;
    if (thread == 0) most_before = most_past = 0;
    barrier();
    const vec3 axis = in_light_axes(params.light, cameras[plan.it.camera].axis.xyz);
    const float pixels_apart = length(vec2(size_of(viewport_of(params.depths)))) / sqrt(float(kDepthSamples));
    [[dont_unroll]] for (uint first = 0; first < kDepthSamples; first += kReadsTogether * kFitThreads) {
        [[unroll]] for (uint i = 0; i < kReadsTogether; ++i) {
            PixelPoint point;
            if (!sample_depths(params.depths, first + i * kFitThreads + thread, point)) continue;
            count_sample(point.position, plan.it.ends[0]);
            const float distance = plan.it.fit == kFitCentred ? length(point.position) : dot(axis, point.position);
            measure_overshoot(plan, point.position, distance, point.pixel_size * pixels_apart);
        }
    }
    barrier();
}

void follow_receivers(PlanAt plan) {
    KeptSplitsAt kept = KeptSplitsAt(plan.it.kept);
    if (plan.it.splits == kSplitByPlanOrNearer)
        first_end = update_first_split(kept.it.first, plan.it.camera, first_end);
    extension = update_extension(kept.it.extension, plan.it.camera, last_end(plan) - plan.it.start);
}

void main() {
    PlanAt plan = PlanAt(params.plan);
    const int cascade = int(gl_LocalInvocationIndex);
    if (plan.it.follows_casters != 0) read_samples(plan);
    if (cascade == 0) {
        first_end = plan.it.ends[0];
        extension = vec2(0);
        if (plan.it.follows_casters != 0) follow_receivers(plan);
    }
    barrier();
    if (cascade >= plan.it.count) return;

    const float first_near =
        splits_follow_pixels(plan) ? end_of(plan, kBeforeFirstCascade) : plan.it.near - extension.x;
    const float near = cascade == 0 ? first_near : blend_start_of(plan, cascade - 1);
    const Fit fit = fit_slice(plan, near, end_of(plan, cascade));
    const View view = cascade_view(plan, fit);
    views[plan.it.first_view + cascade] = view;
    frame.cascade_sets[params.set].slices[cascade] = describe_slice(plan, cascade, fit, view);
    if (cascade == 0) describe_set(plan);
}
