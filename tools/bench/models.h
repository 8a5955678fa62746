// Models that a benchmark places many times.
#pragma once

#include "scene/pose.h"

namespace gnomon::tools {

// A file's scene, whose meshes all its copies share.
class Model {
public:
    // Adds the meshes to `scene`. The model is scaled to `height`, and stands on its own origin.
    Model(Scene& scene, const Scene& own, double height);

    void add_copy(Scene& scene) const;

    // Appends one copy's instances to `pose`. Its animation repeats.
    void pose_copy(Pose& pose, const glm::dmat4& world_from_model, double seconds) const;

private:
    std::vector<Instance> instances_;              // with the scene's meshes and skins
    std::vector<std::vector<InstancePose>> cycle_; // posed beforehand, since a crowd asks a thousand times a frame
};

// Stand-ins.
Scene generated_statue();
Scene generated_walker();

} // namespace gnomon::tools
