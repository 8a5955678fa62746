#include "virtual/plan.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

using glm::dmat3, glm::dmat4, glm::dvec3, glm::dvec4;

constexpr CoarsePages kUsualCoarsePages{.side = 4, .views = kCoarseViews};
constexpr CoarsePages kFewerCoarsePages{.side = 2, .views = kCoarseViews};
static_assert(kUsualCoarsePages.count() <= kMostCoarsePages);

// The coarse pages get one of this many parts. Of a budget they take nothing while they are cached.
constexpr uint32_t kPoolParts = 8;
constexpr uint32_t kBudgetParts = 4;

// How far from the eye the far plane's corners are, which may be infinite.
double far_reach(const CameraModel& camera) {
    double reach = 0;
    for (int i = 0; i < 4; ++i) {
        const dvec4 near = camera.corner(i, camera.near_depth);
        const dvec4 far = camera.corner(i, camera.far_depth);
        if (far.w <= 0) return HUGE_VAL;
        reach = std::max({reach, glm::length(dvec3(near)) / near.w, glm::length(dvec3(far)) / far.w});
    }
    return reach;
}

// A level serves the pixels that want texels from one to two of its own wide.
Bounds slice_in_texels(const CameraModel& camera, const dmat3& rotation, double scale) {
    if (!camera.perspective) return {dvec3(-3e38), dvec3(3e38)};
    Bounds slice;
    for (int i = 0; i < 4; ++i) {
        const dvec3 ray = rotation * dvec3(camera.corner(i, camera.far_depth)) / scale;
        slice.add(ray);
        slice.add(2.0 * ray);
    }
    return slice;
}

// In light space: the plane of the side of a box that a ray from its middle leaves by, toward the sun. A side that the
// sun's rays may run along will not do.
dvec4 sunlit_side(const Bounds& box, const dvec3& eye, const dmat3& rotation, double sun_size) {
    dvec4 side(0, 0, 1, box.around(eye, rotation).high.z);
    double nearest = HUGE_VAL;
    for (int axis = 0; axis < 3 && !box.empty(); ++axis) {
        const dvec3 outward = rotation[axis] * glm::sign(rotation[axis].z);
        const double half_size = 0.5 * (box.high[axis] - box.low[axis]);
        if (outward.z <= 2 * sun_size || half_size >= nearest * outward.z) continue;
        nearest = half_size / outward.z;
        side = {outward, glm::dot(outward, rotation * (0.5 * (box.low + box.high) - eye)) + half_size};
    }
    return side;
}

// The camera is within half a page of the middle of the coarse pages, and the filter needs a few texels.
double coarse_texels(CoarsePages coarse) {
    return (coarse.side - 1) * kPageTexels / 2.0 - 4;
}

} // namespace

CoarsePages choose_coarse_pages(uint32_t clipmaps, uint32_t pool_pages, uint32_t page_budget) {
    if (pool_pages < clipmaps * kUsualCoarsePages.count() * kPoolParts) return kFewestCoarsePages;
    for (const CoarsePages coarse : {kUsualCoarsePages, kFewerCoarsePages}) {
        if (page_budget == 0 || page_budget >= clipmaps * coarse.count() * kBudgetParts) return coarse;
    }
    return kFewestCoarsePages;
}

ClipmapPlan plan_clipmap(const CameraModel& camera, const LightModel& sun, const Bounds& casters, CoarsePages coarse) {
    const dmat3 rotation = sun.light_from_world();
    const double scale = camera.pixel_scale() * sun.texel_scale();
    const Bounds slice = slice_in_texels(camera, rotation, scale);
    const Bounds around = casters.around(camera.eye, rotation);
    const dvec3 furthest = glm::max(-around.low, around.high);

    const dvec4 near = camera.corner(0, camera.near_depth);
    const double least_size = scale / std::abs(near.w);
    const double reach = std::min(far_reach(camera), glm::length(furthest));
    const double greatest_size = camera.perspective ? scale * reach / glm::length(dvec3(near)) : least_size;

    const dvec4 side = sunlit_side(casters, camera.eye, rotation, sun.size);
    ClipmapPlan plan{.slice_low = vec4(slice.low, 0),
                     .slice_high = vec4(slice.high, 0),
                     // Nothing says that any will be at the near plane, so the far ones come first.
                     .receivers_low = vec4(around.low, std::max(least_size, greatest_size / kWidestPlannedRatio)),
                     .receivers_high = vec4(around.high, std::max(least_size, greatest_size)),
                     .casters_low = around.low,
                     .casters_high = around.high,
                     .coarse_side = coarse.side,
                     .coarse_views = coarse.views,
                     .outermost_caster = static_cast<float>(side.w),
                     .level_range = camera.perspective && sun.size == 0
                                        ? static_cast<float>(2 / (scale * camera.record().least_w) + kPageTexels)
                                        : 0,
                     .outward = vec4(dvec3(side), 0)};
    for (int i = 0; i < static_cast<int>(kPlannedAnchors); ++i) {
        plan.anchors[i] = nearest_anchor(rotation, camera.eye, sun.shape.position, exponent_of(least_size) + i);
    }

    const int outer = exponent_of(std::min(reach, std::max(furthest.x, furthest.y)) / coarse_texels(coarse)) + 1;
    plan.coarse_anchors[0] = nearest_anchor(rotation, camera.eye, sun.shape.position, outer - kInnerCoarseLevels);
    plan.coarse_anchors[1] = nearest_anchor(rotation, camera.eye, sun.shape.position, outer);
    plan.shadow_reach = static_cast<float>(std::ldexp(kCoarseBlurTexels, outer - kExponentBias));
    return plan;
}

void plan_for_frustum(ClipmapPlan& plan, const FrustumModel& frustum, const LightModel& sun, bool any_posed) {
    const Bounds box = frustum.bounds(sun.light_from_world());
    const glm::dvec2 sizes = frustum.pixel_sizes() * sun.texel_scale();
    plan.receivers_low = vec4(box.low, sizes.x);
    plan.receivers_high = vec4(box.high, sizes.y);
    plan.any_posed = any_posed;
}

void plan_for_sharing(ClipmapPlan& plan, const CameraModel& camera, const Bounds& casters) {
    plan.level_range *= static_cast<float>(kMostLensRatio);
    plan.level_slack = static_cast<float>(camera.sharing_distance(casters));
}

WidenClipmapParams clipmap_rules(NarrowPlan plan, const CameraModel& camera, const LightModel& sun,
                                 CoarsePages coarse) {
    const double scale = camera.pixel_scale() * sun.texel_scale();
    const double size_per_reach = scale / glm::length(dvec3(camera.corner(0, camera.near_depth)));
    return {.plan = plan,
            .far_reach = static_cast<float>(std::min(far_reach(camera), 3e38)),
            .size_per_reach = camera.perspective ? static_cast<float>(size_per_reach) : 0,
            .coarse_texels = static_cast<float>(coarse_texels(coarse)),
            .least_size = static_cast<float>(scale / std::abs(camera.corner(0, camera.near_depth).w))};
}

} // namespace gnomon
