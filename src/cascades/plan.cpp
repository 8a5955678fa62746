#include "cascades/plan.h"

#include "maps/moment_layout.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gnomon {
namespace {

using glm::dvec2, glm::dvec3, glm::dvec4;

static_assert(kFitSphere == GNOMON_FIT_SPHERE && kFitBox == GNOMON_FIT_BOX && kFitCentred == GNOMON_FIT_CENTRED &&
              kFitTight == GNOMON_FIT_TIGHT);

constexpr double kUnfaded = (kFadeParts - 1.0) / kFadeParts; // of the range

// Offsets from the eye. An edge is at origin + t * ray at the distance t along the axis.
struct FrustumEdges {
    std::array<dvec3, 4> origins{};
    std::array<dvec3, 4> rays{};
    dvec3 axis;
    double near;
    double far; // may be infinite
};

// Distances along the axis.
struct Span {
    double start = HUGE_VAL;
    double end = -HUGE_VAL;
};

FrustumEdges frustum_of(const CameraModel& camera) {
    FrustumEdges frustum{.axis = camera.axis()};
    for (int i = 0; i < 4; ++i) {
        const dvec4 near = camera.corner(i, camera.near_depth);
        const dvec4 far = camera.corner(i, camera.far_depth);
        const dvec3 along = camera.perspective ? dvec3(far) : dvec3(far) / far.w - dvec3(near) / near.w;
        frustum.near = glm::dot(frustum.axis, dvec3(near)) / near.w;
        frustum.far = far.w > 0 ? glm::dot(frustum.axis, dvec3(far)) / far.w : HUGE_VAL;
        frustum.rays[i] = along / glm::dot(frustum.axis, along);
        if (!camera.perspective) frustum.origins[i] = dvec3(near) / near.w - frustum.rays[i] * frustum.near;
    }
    return frustum;
}

// In coarse steps, so that a range that follows the camera changes the texel size only now and then.
double round_up_coarsely(double distance) {
    return std::exp2(std::ceil(2 * std::log2(std::max(distance, 1e-12))) / 2);
}

// From the eye's distances to the casters, which do not change as it turns.
Span perspective_span(const FrustumEdges& frustum, const Bounds& box) {
    const double nearest = glm::length(glm::clamp(dvec3(0), box.low, box.high)) / glm::length(frustum.rays[0]);
    return {round_up_coarsely(nearest) / std::sqrt(2.0), round_up_coarsely(glm::length(glm::max(-box.low, box.high)))};
}

// Takes in the part of a segment that is inside a box, where `distances` are those of its ends.
void add_clipped(Span& span, dvec3 from, dvec3 to, dvec2 distances, const Bounds& box) {
    double first = 0;
    double last = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double step = to[axis] != from[axis] ? to[axis] - from[axis] : 1e-300;
        const dvec2 crossings = (dvec2(box.low[axis], box.high[axis]) - from[axis]) / step;
        first = std::max(first, std::min(crossings.x, crossings.y));
        last = std::min(last, std::max(crossings.x, crossings.y));
    }
    if (first > last) return;
    const dvec2 inside = distances.x + (distances.y - distances.x) * dvec2(first, last);
    span = {std::min({span.start, inside.x, inside.y}), std::max({span.end, inside.x, inside.y})};
}

// Pixels are of one size at every distance, so only where the view meets the casters is worth any texels. The corners
// of that solid lie on the edges of one or the other.
Span orthographic_span(const FrustumEdges& frustum, const Bounds& box) {
    const glm::dmat3 unit_from_offset = glm::inverse(
        glm::dmat3(frustum.origins[1] - frustum.origins[0], frustum.origins[2] - frustum.origins[0], frustum.rays[0]));
    const Bounds prism{{0, 0, frustum.near}, {1, 1, frustum.far}};
    const auto corner = [&](int i) {
        return unit_from_offset * (glm::mix(box.low, box.high, glm::bvec3(i & 1, i & 2, i & 4)) - frustum.origins[0]);
    };
    Span span;
    for (int i = 0; i < 8; ++i) {
        for (const int axis_bit : {1, 2, 4}) {
            const dvec3 from = corner(i);
            const dvec3 to = corner(i | axis_bit);
            add_clipped(span, from, to, {from.z, to.z}, prism);
        }
    }
    for (int i = 0; i < 4; ++i) {
        add_clipped(span, frustum.origins[i] + frustum.rays[i] * frustum.near,
                    frustum.origins[i] + frustum.rays[i] * frustum.far, {frustum.near, frustum.far}, box);
    }
    if (span.start > span.end) return {frustum.near, frustum.far};
    return {span.start,
            span.start + round_up_coarsely(std::max(span.end - span.start,
                                                    1e-3 * glm::length(frustum.origins[3] - frustum.origins[0])))};
}

bool is_radial(const CameraModel& camera, const GnomonCascadeDesc& desc) {
    return camera.perspective || desc.fit == GNOMON_FIT_CENTRED;
}

// From the casters' span.
Span shadow_span(const CameraModel& camera, const FrustumEdges& frustum, const GnomonCascadeDesc& desc, Span span) {
    if (camera.perspective)
        span.end =
            std::min(span.end, frustum.far * (desc.fit == GNOMON_FIT_CENTRED ? glm::length(frustum.rays[0]) : 1));
    span.end = desc.distance != 0 ? desc.distance : span.start + (span.end - span.start) / kUnfaded;
    if (desc.splits == GNOMON_SPLITS_MANUAL && desc.count > 1) {
        span.start = std::min<double>(span.start, 0.5 * desc.manual_splits[0]);
        if (span.end <= desc.manual_splits[desc.count - 2]) span.end = 2 * desc.manual_splits[desc.count - 2];
    }
    if (is_radial(camera, desc))
        return {std::clamp(std::max(span.start, frustum.near), span.end / kWidestRatio, span.end / 2), span.end};
    return {span.start < span.end ? span.start : 0, span.end};
}

double log_share(const CameraModel& camera, const GnomonCascadeDesc& desc) {
    if (!camera.perspective || desc.splits == GNOMON_SPLITS_UNIFORM) return 0;
    return desc.splits == GNOMON_SPLITS_MIXED ? desc.split_mix : 1;
}

uint32_t splitter_of(const CameraModel& camera, const GnomonCascadeDesc& desc) {
    const bool logarithmic = log_share(camera, desc) > 0;
    if (desc.splits == GNOMON_SPLITS_DEPTH) return logarithmic ? kSplitPixelsLogarithmically : kSplitPixelsUniformly;
    const bool is_automatic = desc.distance == 0 && desc.splits != GNOMON_SPLITS_MANUAL;
    return is_automatic && logarithmic && desc.count > 1 ? kSplitByPlanOrNearer : kSplitByPlan;
}

// Zhang and others, "Parallel-Split Shadow Maps for Large-scale Virtual Environments".
double split_at(const Span& span, double share, double logarithmic) {
    const double uniform = glm::mix(span.start, span.end, share);
    return logarithmic == 0 ? uniform
                            : glm::mix(uniform, span.start * std::pow(span.end / span.start, share), logarithmic);
}

} // namespace

CascadePlan plan_cascades(const CameraModel& camera, const LightModel& sun, const Bounds& casters) {
    const GnomonCascadeDesc& desc = sun.cascades;
    const glm::dmat3 rotation = sun.light_from_world();
    const FrustumEdges frustum = frustum_of(camera);
    const Bounds box = casters.around(camera.eye, glm::dmat3(1));
    const Bounds in_light = casters.around(camera.eye, rotation);
    const Span caster_span = is_radial(camera, desc) ? perspective_span(frustum, box) : orthographic_span(frustum, box);
    const Span span = shadow_span(camera, frustum, desc, caster_span);
    // Rounding can put a caster's own pixels just outside. A radial first cascade starts at the eye.
    const double slack = (span.end - span.start) / 64;
    const double caster_start = is_radial(camera, desc) ? -3e38 : caster_span.start - slack;
    const double logarithmic = log_share(camera, desc);
    const int side = static_cast<int>(desc.resolution);

    // Variance maps move in whole moments of their last mip, and need room for the blur.
    const bool variance = sun.shape.kind == kVarianceSun;
    const int snap = variance ? 1 << moment_mips(side) : 1;
    const float margin = variance ? 1.5F * static_cast<float>(snap) + desc.blur / 2 + 2 : 4;
    CascadePlan plan{.caster_area = vec4(in_light.low.x, in_light.low.y, in_light.high.x, in_light.high.y),
                     .caster_start = static_cast<float>(caster_start),
                     .caster_end = static_cast<float>(caster_span.end + slack),
                     .follows_casters = desc.distance == 0,
                     .near = static_cast<float>(camera.perspective ? 0 : span.start),
                     .start = static_cast<float>(span.start),
                     .splits = splitter_of(camera, desc),
                     .blend = (desc.flags & GNOMON_CASCADES_NO_BLEND) ? 0 : desc.blend,
                     .count = desc.count,
                     .side = side,
                     .fit = desc.fit,
                     .flags = (desc.fit == GNOMON_FIT_CENTRED ? kCascadesCentred : 0) |
                              ((desc.flags & GNOMON_CASCADES_PLAIN_MOMENTS) ? kCascadesPlainMoments : 0),
                     .bleed_clamp = (desc.flags & GNOMON_CASCADES_NO_BLEED_CLAMP) ? 0 : desc.bleed_clamp,
                     .highest_caster = static_cast<float>(in_light.high.z),
                     .snap = snap,
                     .margin = std::min(margin, static_cast<float>(side) / 4),
                     .blur = desc.blur};
    for (int i = 0; i < 4; ++i) {
        plan.origins[i] = vec4(rotation * frustum.origins[i], 0);
        plan.rays[i] = vec4(rotation * frustum.rays[i], 0);
    }
    for (uint32_t i = 0; i < desc.count; ++i) {
        const bool manual = desc.splits == GNOMON_SPLITS_MANUAL && i + 1 < desc.count;
        plan.ends[i] =
            manual ? desc.manual_splits[i] : static_cast<float>(split_at(span, (i + 1.0) / desc.count, logarithmic));
    }
    const double widest = std::max(span.end - span.start, glm::length(frustum.origins[3] - frustum.origins[0]));
    // None is spent far under what the near plane needs, so that widen_cascades finds some for any range.
    const double narrowest =
        glm::length(frustum.origins[3] - frustum.origins[0] + (frustum.rays[3] - frustum.rays[0]) * frustum.near);
    const int first_exponent = std::max(exponent_of(widest / side) - static_cast<int>(kPlannedAnchors) * 2 / 3,
                                        exponent_of(narrowest / side / 64));
    for (int i = 0; i < static_cast<int>(kPlannedAnchors); ++i)
        plan.anchors[i] = nearest_anchor(rotation, camera.eye, sun.shape.position, first_exponent + i);
    return plan;
}

WidenCascadesParams cascade_rules(NarrowPlan plan, const CameraModel& camera, const GnomonCascadeDesc& desc) {
    const FrustumEdges frustum = frustum_of(camera);
    return {.plan = plan,
            .near = static_cast<float>(frustum.near),
            .far = static_cast<float>(std::min(frustum.far, 1e30)),
            .distance = desc.distance,
            .log_share = static_cast<float>(log_share(camera, desc)),
            .perspective = camera.perspective,
            .manual_count = desc.splits == GNOMON_SPLITS_MANUAL ? desc.count - 1 : 0};
}

} // namespace gnomon
