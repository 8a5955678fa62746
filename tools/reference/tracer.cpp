#include "reference/tracer.h"

#include "reference/light_rays.h"
#include "reference/ray_scene.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace gnomon::tools {
namespace {

// Nearer the terminator a surface gets too little light for its shadow to matter.
constexpr double kLeastJudgedCosine = 0.1;

// How far an eye may be from the rays' origin, in heights of its view: floats then err by a hundredth of a pixel.
constexpr double kFarthestEye = 20;

glm::dvec3 eye_in(const RayScene& rays, const Camera& camera) {
    return glm::dvec3(camera.world_from_view[3]) - rays.origin();
}

std::optional<SurfacePoint> seen_at(const RayScene& rays, const Camera& camera, glm::uvec2 pixel, glm::dvec2 size) {
    const glm::dmat3 world_from_view{camera.world_from_view};
    const glm::dvec3 eye = eye_in(rays, camera);
    const glm::dvec2 offset_in_heights = (glm::dvec2(pixel) + 0.5 - size / 2.0) / glm::dvec2(size.y, -size.y);
    if (camera.lens.ortho_height)
        return rays.nearest(eye + world_from_view * glm::dvec3(offset_in_heights * *camera.lens.ortho_height, 0),
                            -world_from_view[2]);
    const glm::dvec3 direction(offset_in_heights * (2 * glm::tan(camera.lens.fov_y / 2)), -1);
    return rays.nearest(eye, glm::normalize(world_from_view * direction));
}

// The height of the view where the nearest of a few rays ends; 0 if they all miss.
double narrowest_view(const RayScene& rays, const Camera& camera) {
    if (camera.lens.ortho_height) return *camera.lens.ortho_height;
    constexpr uint32_t kSide = 8;
    std::optional<double> nearest;
    for (uint32_t i = 0; i < kSide * kSide; ++i) {
        if (const auto point = seen_at(rays, camera, {i % kSide, i / kSide}, glm::dvec2(kSide))) {
            const double distance = glm::distance(point->position, eye_in(rays, camera));
            nearest = std::min(nearest.value_or(distance), distance);
        }
    }
    return nearest.value_or(0) * 2 * glm::tan(camera.lens.fov_y / 2);
}

template <typename Work>
void in_parallel(size_t count, const Work& work) {
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1u));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (size_t i = next++; i < count; i = next++) work(i);
        });
    }
    for (std::future<void>& worker : workers) worker.get();
}

template <typename Work>
void for_each_seen_point(const RayScene& rays, const Camera& camera, glm::uvec2 size, const Work& work) {
    in_parallel(size.y, [&](size_t y) {
        for (glm::uvec2 pixel(0, y); pixel.x < size.x; ++pixel.x)
            if (const std::optional<SurfacePoint> point = seen_at(rays, camera, pixel, size)) work(pixel, *point);
    });
}

// Neighbours differ as much as they can, so the sampling error is fine noise and not bands.
// Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences".
glm::dvec2 shift_at(glm::dvec2 pixel) {
    constexpr glm::dvec2 kSteps(0.7548776662466927, 0.5698402909980532);
    return glm::fract(glm::dvec2(glm::dot(pixel, kSteps), glm::dot(pixel, {kSteps.y, kSteps.x})));
}

} // namespace

Truth Tracer::trace(const Camera& camera, glm::uvec2 size, const Light& light, bool two_sided) const {
    const RayScene& rays = rays_for(camera);
    Truth truth{Mask(size, 255), Image<uint8_t>(size, 0)};
    for_each_seen_point(rays, camera, size, [&](glm::uvec2 pixel, SurfacePoint point) {
        const std::optional<LightRays> seen = LightRays::seen_from(point.position, light, rays.origin());
        if (two_sided && seen && glm::dot(point.normal, seen->centre().direction) < 0) point.normal = -point.normal;
        const double cosine = seen ? glm::dot(point.normal, seen->centre().direction) : 0;
        const auto arrives = [&](const LightRay& ray) {
            return glm::dot(point.normal, ray.direction) > 0 && !rays.blocked(point, ray.direction, ray.distance);
        };
        const bool has_risen = seen && (cosine > 0 || !seen->is_disc());
        const double visibility = has_risen ? seen->share_where(arrives, shift_at(pixel)) : 0;
        truth.judged.at(pixel.x, pixel.y) = cosine >= kLeastJudgedCosine;
        truth.visibility.at(pixel.x, pixel.y) = static_cast<uint8_t>(std::lround(255 * visibility));
    });
    return truth;
}

Image<std::optional<glm::dvec3>> Tracer::seen_points(const Camera& camera, glm::uvec2 size) const {
    const RayScene& rays = rays_for(camera);
    Image<std::optional<glm::dvec3>> points(size);
    for_each_seen_point(rays, camera, size, [&](glm::uvec2 pixel, const SurfacePoint& point) {
        points.at(pixel.x, pixel.y) = rays.origin() + point.position;
    });
    return points;
}

std::vector<float> Tracer::visibility_at(std::span<const glm::dvec3> points, const Light& light) const {
    if (points.empty()) return {};
    if (!rays_) rays_ = std::make_shared<RayScene>(scene_, pose_, points.front());
    std::vector<float> visibilities(points.size());
    in_parallel(points.size(), [&](size_t i) {
        const glm::dvec3 point = points[i] - rays_->origin();
        const auto arrives = [&](const LightRay& ray) { return !rays_->blocked(point, ray.direction, ray.distance); };
        if (const std::optional<LightRays> seen = LightRays::seen_from(point, light, rays_->origin()))
            visibilities[i] = static_cast<float>(seen->share_where(arrives, shift_at({i, 0})));
    });
    return visibilities;
}

const RayScene& Tracer::rays_for(const Camera& camera) const {
    if (rays_ && glm::length(eye_in(*rays_, camera)) > kFarthestEye * narrowest_view(*rays_, camera)) rays_.reset();
    if (!rays_) rays_ = std::make_shared<RayScene>(scene_, pose_, camera.world_from_view[3]);
    return *rays_;
}

} // namespace gnomon::tools
