// The scene, the camera and the lights that the flags ask for.
#pragma once

#include "cli/options.h"
#include "scene/pose.h"

namespace gnomon::tools {

class Stage {
public:
    explicit Stage(const Options& options);

    const Scene& scene() const { return scene_; }
    const Bounds& bounds() const { return bounds_; }

    // With the suns of the flags, else the file's, else a pleasant one.
    Pose pose(uint32_t frame) const;
    Camera camera(const Pose& pose) const;

private:
    const Options& options_;
    Scene scene_;
    Bounds bounds_;
};

} // namespace gnomon::tools
