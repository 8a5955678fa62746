// Ray-traced shadows: the truth that every technique is judged against.
#pragma once

#include "reference/truth.h"
#include "scene/pose.h"

namespace gnomon::tools {

// Every triangle is two-sided, and alpha tests apply to the camera's rays as to the light's.
class Tracer {
public:
    // `scene` must outlive the tracer.
    Tracer(const Scene& scene, Pose pose) : scene_(scene), pose_(std::move(pose)) {}
    Tracer(Scene&&, Pose) = delete;

    // One ray through each pixel's centre, with no near or far limit, and one from there toward the sun. Pixel (0, 0)
    // is at the top left. Each call builds its acceleration structure round the eye, and uses every core.
    Truth trace(const Camera& camera, glm::uvec2 size, const Light& sun) const;

private:
    const Scene& scene_;
    Pose pose_;
};

} // namespace gnomon::tools
