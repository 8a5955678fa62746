// Models that a benchmark places many times.
#pragma once

#include "scene/pose.h"

namespace gnomon::tools {

// A file's scene, whose meshes all its copies share.
class Model {
public:
    // Adds the meshes to `scene`. The model is scaled to `height`, and stands on its own origin.
    Model(Scene& scene, Scene own, double height);

    void add_copy(Scene& scene) const;

    // Appends one copy's instances to `pose`. Its animation repeats.
    void pose_copy(Pose& pose, const glm::dmat4& world_from_model, double seconds) const;

private:
    Scene own_;
    uint32_t first_mesh_;
    uint32_t first_skin_;
    glm::dmat4 model_from_file_;
};

// Stand-ins.
Scene generated_statue();
Scene generated_walker();

} // namespace gnomon::tools
