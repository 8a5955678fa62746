#include "virtual/plan.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

using glm::dmat3, glm::dmat4, glm::dvec3, glm::dvec4;

// A pixel gets texels from half this many pixels wide up to this many.
constexpr double kWidestTexel = 1.0;

// Far enough from the ends of a float's exponent for positions in texels not to overflow.
constexpr int kLowestLevel = 127 - 64;
constexpr int kHighestLevel = 127 + 64;

constexpr int kInnerCoarseLevels = 4; // below the outer coarse view

// The shortest turn from a fixed frame, so the grid of texels follows a moving sun without spinning. The frame is
// askew to every axis: an edge that ran along a row of texels would jump all at once instead of creeping.
dmat3 light_from_world(const dvec3& direction) {
    const dvec3 rest_x(0.8, -0.576, 0.168);
    const dvec3 rest_z(0.48, 0.7824, 0.3968);
    const dvec3 z = -direction;
    const dvec3 halfway = glm::normalize(rest_z) + z;
    const double length = glm::dot(halfway, halfway);
    const dvec3 turned = length > 1e-12 ? rest_x - halfway * (2 * glm::dot(rest_x, halfway) / length) : rest_x;
    const dvec3 y = glm::normalize(glm::cross(z, turned));
    return glm::transpose(dmat3(glm::cross(y, z), y, z));
}

double texel_scale(const CameraModel& camera, const Sun& sun) {
    return camera.pixel_scale() * kWidestTexel * std::exp2(sun.resolution_bias);
}

int level_of(double texel_size) {
    return static_cast<int>(std::clamp<double>(std::logb(texel_size) + 127, kLowestLevel, kHighestLevel));
}

Anchor nearest_anchor(const dmat3& rotation, const dvec3& eye, const dvec3& pivot, int level) {
    const double spacing = std::ldexp(kAnchorTexels, level - 127);
    const dvec3 place = rotation * (eye - pivot) / spacing;
    const dvec3 cell = glm::floor(place + 0.5);
    const SplitPosition world = split(pivot + cell * spacing * rotation);
    const glm::uvec3 wrapped = glm::mod(cell, 0x1p32);
    return {vec4(world.high, 0), vec4(world.low, 0), vec4((place - cell) * double{kAnchorTexels}, 0),
            ivec4(wrapped, level)};
}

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

} // namespace

CameraParams camera_params(const CameraModel& camera, const Sun& sun) {
    return {.light_from_pixel = dmat4(light_from_world(sun.direction)) * camera.offset_from_pixel,
            .viewport = camera.viewport,
            .far_depth = camera.far_depth,
            .depth_step = camera.depth_step,
            .texel_scale = static_cast<float>(texel_scale(camera, sun)),
            .pixel_scale = static_cast<float>(camera.pixel_scale()),
            .flags = (camera.unorm_depth ? kCameraUnormDepth : 0) | (camera.mirrored ? kCameraMirrored : 0)};
}

ClipmapPlan plan_clipmap(const CameraModel& camera, const Sun& sun, const Bounds& casters, uint32_t coarse_side) {
    const dmat3 rotation = light_from_world(sun.direction);
    const dmat3 rows = glm::transpose(rotation);
    const double scale = texel_scale(camera, sun);
    const Bounds slice = slice_in_texels(camera, rotation, scale);
    const Bounds around =
        casters.empty() ? Bounds{dvec3(0), dvec3(0)}
                        : Bounds{casters.low - camera.eye, casters.high - camera.eye}.transformed(dmat4(rotation));
    const dvec3 furthest = glm::max(-around.low, around.high);

    const dvec4 near = camera.corner(0, camera.near_depth);
    const double least_size = scale / std::abs(near.w);
    const double reach = std::min(far_reach(camera), glm::length(furthest));
    const double greatest_size = camera.perspective ? scale * reach / glm::length(dvec3(near)) : least_size;

    ClipmapPlan plan{.rows = {vec4(rows[0], 0), vec4(rows[1], 0), vec4(rows[2], 0)},
                     .slice_low = vec4(slice.low, 0),
                     .slice_high = vec4(slice.high, 0),
                     .casters_low = vec4(around.low, least_size),
                     .casters_high = vec4(around.high, std::max(least_size, greatest_size)),
                     .epoch = sun.epoch,
                     .flags = sun.moving ? kViewUncached : 0,
                     .caster_groups = sun.caster_groups,
                     .coarse_side = coarse_side};
    for (int i = 0; i < static_cast<int>(kPlannedLevels); ++i) {
        plan.levels[i] = nearest_anchor(rotation, camera.eye, sun.pivot, level_of(least_size) + i);
    }

    // The camera is within half a page of the middle of the coarse pages, and the filter needs a few texels.
    const double coarse_texels = (coarse_side - 1) * kPageTexels / 2.0 - 4;
    const int outer = level_of(std::min(reach, std::max(furthest.x, furthest.y)) / coarse_texels) + 1;
    plan.coarse[0] = nearest_anchor(rotation, camera.eye, sun.pivot, outer - kInnerCoarseLevels);
    plan.coarse[1] = nearest_anchor(rotation, camera.eye, sun.pivot, outer);
    return plan;
}

} // namespace gnomon
