// Ray-traced shadows: the truth that every technique is judged against.
#pragma once

#include "reference/truth.h"
#include "scene/pose.h"

#include <memory>
#include <span>

namespace gnomon::tools {

class RayScene;

// Alpha tests and one-sidedness apply to the camera's rays as to the light's. A light with a size gets
// 64 rays over its disc, and a rectangle or a tube 256. Calls share one acceleration structure and use every core, so
// make them one at a time.
class Tracer {
public:
    // `scene` must outlive the tracer.
    Tracer(const Scene& scene, Pose pose) : scene_(scene), pose_(std::move(pose)) {}
    Tracer(Scene&&, Pose) = delete;

    // One ray through each pixel's centre, with no near or far limit, and shadow rays from there. Pixel (0, 0) is at
    // the top left. With `two_sided`, a surface that faces away gets what its other side does.
    Truth trace(const Camera& camera, glm::uvec2 size, const Light& light, bool two_sided = false) const;

    // The world position that each pixel's centre shows; none for sky.
    Image<std::optional<glm::dvec3>> seen_points(const Camera& camera, glm::uvec2 size) const;

    // From 0 to 1, for world positions in the air; 0 out of the light's reach.
    std::vector<float> visibility_at(std::span<const glm::dvec3> points, const Light& light) const;

private:
    const RayScene& rays_for(const Camera& camera) const;

    const Scene& scene_;
    Pose pose_;
    mutable std::shared_ptr<const RayScene> rays_; // unique_ptr would need the type, and so Embree
};

} // namespace gnomon::tools
