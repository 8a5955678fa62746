// The scene, the camera and the lights that the flags ask for.
#pragma once

#include "cli/options.h"
#include "scene/pose.h"

namespace gnomon::tools {

inline bool is_sun(const Light& light) {
    return light.type == LightType::sun;
}

// Replaces and sizes them as the flags say.
void apply_light_flags(const Options& options, std::vector<Light>& lights);

class Stage {
public:
    explicit Stage(const Options& options);

    std::string name() const { return options_.scene.empty() ? "the demo" : options_.scene.string(); }
    const Scene& scene() const { return scene_; }
    const Bounds& bounds() const { return bounds_; }

    // Again, after the options have changed. No renderer may have the scene.
    void choose_sides();

    // Of the part that is worth looking at.
    double size() const;

    // With the lights of the flags, else the file's, else a pleasant sun.
    Pose pose(uint32_t frame) const;
    Camera camera(const Pose& pose) const;

    // It asks for neither the mask nor the picture, but says what they are to be of.
    FrameRequest request(uint32_t frame) const;

private:
    // Only the demo's own lights are known to suit its size.
    bool needs_metering() const { return !options_.scene.empty() || !options_.lights.empty(); }

    const Options& options_;
    Scene scene_;
    Bounds bounds_;
};

} // namespace gnomon::tools
