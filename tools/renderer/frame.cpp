#include "renderer/frame.h"

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <tuple>

namespace gnomon::tools {

VkViewport Shot::area() const {
    return viewport.value_or(VkViewport{0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1});
}

glm::dvec3 Shot::eye() const {
    return glm::inverse(view_from_world)[3];
}

bool Shot::sees_the_same(const Shot& other) const {
    const auto all_of = [](const Shot& shot) {
        const VkViewport area = shot.area();
        return std::tuple(shot.size, shot.view_from_world, shot.clip_from_view, shot.jitter, shot.reversed,
                          shot.depth_format, shot.samples, area.x, area.y, area.width, area.height, area.minDepth,
                          area.maxDepth);
    };
    return all_of(*this) == all_of(other);
}

CasterOptions FrameRequest::caster(size_t index) const {
    CasterOptions options = index < casters.size() ? casters[index] : CasterOptions{};
    options.gpu_transform = options.gpu_transform || gpu_transforms;
    return options;
}

bool FrameRequest::has_gpu_transforms() const {
    return gpu_transforms || std::ranges::any_of(casters, &CasterOptions::gpu_transform);
}

bool FrameRequest::has_local_lights() const {
    return std::ranges::any_of(pose.lights, [](const Light& light) { return light.type != LightType::sun; });
}

Shot shot_of(const Camera& camera, glm::uvec2 size, const Bounds& scene) {
    const glm::dvec3 eye = camera.world_from_view[3];
    const bool empty = scene.low.x > scene.high.x;
    const double furthest = empty ? 0 : glm::length(glm::max(eye - scene.low, scene.high - eye));
    const double reach = furthest > 0 ? furthest : 1;
    const double half_height =
        camera.lens.ortho_height ? *camera.lens.ortho_height / 2 : glm::tan(camera.lens.fov_y / 2);

    glm::dmat4 clip_from_view(0);
    clip_from_view[0].x = size.y / (half_height * size.x);
    clip_from_view[1].y = -1 / half_height;
    if (camera.lens.ortho_height) {
        // Twice as far, for what animation carries out of the box.
        clip_from_view[2].z = 1 / (2 * reach);
        clip_from_view[3] = {0, 0, 1, 1};
    } else {
        clip_from_view[2].w = -1;
        clip_from_view[3].z = reach * 1e-7;
    }
    return {
        .size = size, .view_from_world = glm::affineInverse(camera.world_from_view), .clip_from_view = clip_from_view};
}

} // namespace gnomon::tools
