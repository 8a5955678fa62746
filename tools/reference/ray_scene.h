// A posed scene that rays can be cast into. Embree finds candidate triangles in floats; where a point lies, and on
// which side of a triangle, is then decided in doubles. So shadow rays need no offset.
#pragma once

#include "reference/embree.h"
#include "scene/pose.h"

namespace gnomon::tools {

struct SurfacePoint {
    glm::dvec3 position;
    glm::dvec3 normal; // geometric, on the side that the ray came from; zero for a triangle with no area
    uint32_t instance;
    uint32_t triangle;
    glm::dvec3 weights; // barycentric
};

// All positions are relative to `origin`, near which floats are finest. `scene` must outlive this.
// Any number of threads may cast rays at once.
class RayScene {
public:
    RayScene(const Scene& scene, const Pose& pose, glm::dvec3 origin);

    glm::dvec3 origin() const { return origin_; }

    // Directions have unit length. A distance may be infinite.
    std::optional<SurfacePoint> nearest(glm::dvec3 from, glm::dvec3 direction) const;
    bool blocked(const SurfacePoint& from, glm::dvec3 direction, double distance) const;
    bool blocked(glm::dvec3 from, glm::dvec3 direction, double distance) const;

private:
    struct Placement {
        glm::dmat4 local_from_object;
        std::vector<glm::vec3> deformed; // empty for a rigid instance
        double instanced_radius = 0;     // 0 when Embree holds the vertices already transformed
    };
    struct Prototype;
    struct Plane;
    struct Segment;
    struct Query;

    static void filter(const RTCFilterFunctionNArguments* arguments);

    embree::Owned<RTCScene> new_scene() const;
    embree::Owned<RTCGeometry> new_triangles(const Mesh& mesh, const std::vector<glm::vec3>& positions,
                                             const glm::dmat4& transform) const;
    Prototype new_prototype(const Mesh& mesh) const;
    embree::Owned<RTCGeometry> new_instance(const Prototype& prototype, Placement& placement) const;
    void check_device() const;

    const Mesh& mesh_of(uint32_t instance) const { return scene_.meshes[scene_.instances[instance].mesh]; }
    bool blocked(const Segment& segment) const;
    Plane plane_of(uint32_t instance, uint32_t triangle) const;
    bool shows_its_back(uint32_t instance, uint32_t triangle, glm::dvec3 toward_viewer) const;
    bool is_solid(uint32_t instance, uint32_t triangle, glm::dvec3 weights) const;

    const Scene& scene_;
    glm::dvec3 origin_;
    std::vector<Placement> placements_; // one an instance
    embree::Owned<RTCDevice> device_;
    embree::Owned<RTCScene> root_;
};

} // namespace gnomon::tools
