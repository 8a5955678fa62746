// Where everything in a scene is at one moment.
#pragma once

#include "scene/scene.h"

#include <limits>
#include <span>

namespace gnomon::tools {

struct Camera {
    glm::dmat4 world_from_view{1}; // rigid; looks down -Z, with +Y up
    Lens lens;
};

struct Light {
    using Type = LightType;

    glm::dvec3 toward{0, 1, 0}; // unit length; for a spot, minus its axis
    glm::vec3 color{1};
    Type type = Type::sun;
    glm::dvec3 position{0};
    double size = 0;                        // a sun's angular diameter in radians, or a radius; a rectangle has none
    double range = 0;                       // of a local light; 0 is unlimited
    double half_angle = glm::radians(45.0); // of a spot's cone, in radians, up to pi
    double inner_angle = 0;                 // from the axis to where a spot starts to fade
    float intensity = 1;                    // as glTF has it: lux for a sun, candela for a local light
    // A rectangle's whole edges; it shines toward u x v. A tube's u runs from end to end. `position` is their middle.
    glm::dvec3 edge_u{0};
    glm::dvec3 edge_v{0};
};

// Morph targets apply first, then joints. Both are empty for a rigid instance.
struct Deformation {
    std::vector<float> morph_weights;      // one for each of the mesh's targets
    std::vector<glm::mat4> joint_matrices; // from the mesh's rest pose to the instance's object space

    bool operator==(const Deformation&) const = default;
};

struct InstancePose {
    glm::dmat4 world_from_object{1};
    Deformation deformation;
};

// Each list runs parallel to the scene's list of the same name. While it is hidden, an instance is shrunk to a point,
// and a light has no intensity.
struct Pose {
    std::vector<InstancePose> instances;
    std::vector<Camera> cameras;
    std::vector<Light> lights;
    std::vector<InstancePose> faint_instances;
};

struct Bounds {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high{-std::numeric_limits<double>::infinity()};
};

Pose pose_at(const Scene& scene, double seconds);

// Whether the instance has a skin or morph targets.
bool deforms(const Scene& scene, const Instance& instance);

// How many matrices a mesh needs that joints alone move; 0 if it has none, or has morph targets too.
uint32_t joint_count(const Mesh& mesh);

// For each instance, whether any channel can move, deform or hide it.
std::vector<bool> animated_instances(const Scene& scene);

// The time of the last key frame; 0 for a still scene.
double duration(const Scene& scene);

// Object-space positions.
std::vector<glm::vec3> deformed_positions(const Mesh& mesh, const Deformation& deformation);

Bounds bounds_of(const std::vector<glm::vec3>& positions);

// Round all that joints can make of what is inside a box. It is loose, but quick.
Bounds skinned_bounds(const Bounds& rest, std::span<const glm::mat4> joint_matrices);

// A box round every instance; low exceeds high when there is none.
Bounds world_bounds(const Scene& scene, const Pose& pose);

// Looking straight up or down is allowed. Throws std::invalid_argument when the two points are the same.
Camera look_at(glm::dvec3 eye, glm::dvec3 target, Lens lens = {});

} // namespace gnomon::tools
