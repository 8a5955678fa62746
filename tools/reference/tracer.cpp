#include "reference/tracer.h"

#include "reference/ray_scene.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace gnomon::tools {
namespace {

// Nearer the terminator a surface gets too little light for its shadow to matter.
constexpr double kLeastJudgedCosine = 0.1;

std::optional<SurfacePoint> seen_at(const RayScene& rays, const Camera& camera, glm::dvec2 pixel, glm::dvec2 size) {
    const glm::dmat3 world_from_view{camera.world_from_view};
    const glm::dvec2 offset_in_heights = (pixel - size / 2.0) / glm::dvec2(size.y, -size.y);
    if (camera.lens.ortho_height)
        return rays.nearest(world_from_view * glm::dvec3(offset_in_heights * *camera.lens.ortho_height, 0),
                            -world_from_view[2]);
    const glm::dvec3 direction(offset_in_heights * (2 * glm::tan(camera.lens.fov_y / 2)), -1);
    return rays.nearest(glm::dvec3(0), glm::normalize(world_from_view * direction));
}

template <typename Work>
void for_each_row_in_parallel(uint32_t rows, const Work& work) {
    std::atomic<uint32_t> next_row = 0;
    std::vector<std::jthread> threads(std::max(std::thread::hardware_concurrency(), 1u));
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            for (uint32_t row = next_row++; row < rows; row = next_row++) work(row);
        });
    }
}

} // namespace

Truth Tracer::trace(const Camera& camera, glm::uvec2 size, const Light& sun) const {
    const RayScene rays(scene_, pose_, camera.world_from_view[3]);
    const glm::dvec3 toward_sun = glm::normalize(sun.toward);
    Truth truth{Mask(size, 255), Image<uint8_t>(size, 0)};
    for_each_row_in_parallel(size.y, [&](uint32_t y) {
        for (uint32_t x = 0; x < size.x; ++x) {
            const std::optional<SurfacePoint> point = seen_at(rays, camera, glm::dvec2(x, y) + 0.5, size);
            if (!point) continue;
            const double cosine = glm::dot(point->normal, toward_sun);
            truth.judged.at(x, y) = cosine >= kLeastJudgedCosine;
            if (cosine <= 0 || rays.blocked(*point, toward_sun)) truth.visibility.at(x, y) = 0;
        }
    });
    return truth;
}

} // namespace gnomon::tools
