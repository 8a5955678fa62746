#include "views/frustum.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

// Shadows run on over ground that does not cast, so by default it reaches this many times as far as the casters do.
constexpr double kCasterReaches = 4;

constexpr int kLeastCellPixels = 32;
constexpr int kMostCellsAcross = 48;
constexpr double kMostSlices = 1024;

} // namespace

FrustumModel::FrustumModel(const CameraModel& whole, const Bounds& casters, double distance) : camera(whole) {
    const glm::dvec3 axis = camera.axis();
    const glm::dvec4 far = camera.corner(0, camera.far_depth);
    const glm::dvec4 deeper = camera.offset_from_pixel[2];
    const Bounds around = casters.around(camera.eye, glm::dmat3(1));
    const double middle = camera.perspective ? 0 : glm::dot(axis, 0.5 * (around.low + around.high));
    const double reach = kCasterReaches * glm::length(camera.perspective ? glm::max(-around.low, around.high)
                                                                         : 0.5 * (around.high - around.low));
    const double near_plane = camera.near_distance();
    const double far_plane = far.w > 0 ? glm::dot(axis, glm::dvec3(far)) / far.w : HUGE_VAL;
    const double least_length = camera.perspective ? std::abs(near_plane) : camera.pixel_scale();
    const double end =
        std::min(std::max(distance != 0 ? distance : middle + reach, near_plane + least_length), far_plane);
    const double start = std::min(camera.perspective ? end / kWidestPlannedRatio : middle - reach, end - least_length);

    const auto depth_at = [&](double along) {
        const glm::dvec4 plane(axis, -along);
        return -glm::dot(plane, far) / glm::dot(plane, deeper);
    };
    depths = {depth_at(std::max(start, near_plane)), depth_at(end)};
    const double front = camera.perspective ? std::max(start - near_plane, 0.0) : 0;
    front_depth = front > 0 ? depth_at(near_plane) : depths[0];
    front_slices = static_cast<int>(std::min(std::ceil(front / (pixel_sizes().x * cell_pixels())), kMostSlices));
}

glm::dvec4 FrustumModel::corner(int index) const {
    return camera.corner(index % 4, camera.far_depth) + camera.offset_from_pixel[2] * depths[index / 4];
}

int FrustumModel::cell_pixels() const {
    const ivec2 size = ivec2(camera.viewport.z, camera.viewport.w) - ivec2(camera.viewport) + 1;
    return std::max(kLeastCellPixels, std::max(size.x, size.y) / kMostCellsAcross);
}

Frustum FrustumModel::record(const glm::dmat3& rotation) const {
    const DepthBuffer buffer = camera.depth_buffer(rotation);
    return {.point_from_pixel = buffer.point_from_pixel,
            .viewport = buffer.viewport,
            .pixel_scale = buffer.pixel_scale,
            .near_depth = static_cast<float>(depths[0]),
            .far_depth = static_cast<float>(depths[1]),
            .front_depth = static_cast<float>(front_depth),
            .front_slices = front_slices,
            .cell_pixels = cell_pixels()};
}

gpu::Groups FrustumModel::cells() const {
    const glm::dvec2 sizes = pixel_sizes();
    const double length =
        glm::dot(camera.axis(), glm::dvec3(corner(4)) / corner(4).w - glm::dvec3(corner(0)) / corner(0).w);
    const double mean_size = sizes.y > 1.01 * sizes.x ? (sizes.y - sizes.x) / std::log(sizes.y / sizes.x) : sizes.x;
    gpu::Groups groups = groups_over(camera.viewport, kFrustumThreads, cell_pixels());
    groups.z = static_cast<uint32_t>(front_slices +
                                     std::clamp(std::ceil(length / (mean_size * cell_pixels())), 1.0, kMostSlices));
    return groups;
}

Bounds FrustumModel::bounds(const glm::dmat3& rotation) const {
    Bounds box;
    for (int i = 0; i < 8; ++i) box.add(rotation * glm::dvec3(corner(i)) / corner(i).w);
    return box;
}

glm::dvec2 FrustumModel::pixel_sizes() const {
    return camera.pixel_scale() / glm::dvec2(corner(0).w, corner(4).w);
}

} // namespace gnomon
