#include "reference/ray_scene.h"

#include "reference/alpha.h"

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <stdexcept>

namespace gnomon::tools {
namespace {

constexpr double kFloatEpsilon = std::numeric_limits<float>::epsilon();

// Rounding a vertex or a ray, transforming it and intersecting it each lose about an epsilon.
constexpr double kTracingError = 4 * kFloatEpsilon;

// The cosine above which two triangles may have been meant to lie in one plane.
constexpr double kParallelCosine = 0.999;

RTCRay float_ray(glm::vec3 from, glm::vec3 direction) {
    return {.org_x = from.x,
            .org_y = from.y,
            .org_z = from.z,
            .dir_x = direction.x,
            .dir_y = direction.y,
            .dir_z = direction.z,
            .tfar = std::numeric_limits<float>::infinity(),
            .mask = ~0u};
}

uint32_t instance_of(const RTCHit& hit) {
    return hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? hit.geomID : hit.instID[0];
}

glm::dvec3 weights_of(const RTCHit& hit) {
    return {1.0 - hit.u - hit.v, hit.u, hit.v};
}

double largest_scale(const glm::dmat3& linear) {
    return std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
}

// Embree inverts an instance's matrix, in floats.
bool inverts_well(const glm::dmat3& linear) {
    const double scale = largest_scale(linear);
    return scale > 1e-9 && scale < 1e9 && glm::abs(glm::determinant(linear / scale)) > 1e-6;
}

} // namespace

// A mesh for instancing, centred so that its floats stay small wherever its author put it.
struct RayScene::Prototype {
    embree::Owned<RTCScene> scene;
    glm::dvec3 centre{0};
    double radius = 0;
};

// A triangle's plane, and how uncertain it is along its normal.
struct RayScene::Plane {
    glm::dvec3 point;
    glm::dvec3 normal;
    double tracing_error;   // from Embree's floats
    double authoring_error; // from the mesh's own

    double height_above(glm::dvec3 position) const { return glm::dot(position - point, normal); }
};

// A shadow ray.
struct RayScene::Segment {
    glm::dvec3 start;
    glm::dvec3 direction;
    double length;
    Plane start_plane{}; // all zero in the air

    // A plane that passes through the start, to within the errors, belongs to the surface that the ray is leaving:
    // the same triangle, a neighbour or a duplicate. One through the end is the wall that the light is fixed to.
    bool crosses(const Plane& plane) const {
        double tolerance = kTracingError * glm::length(start) + start_plane.tracing_error + plane.tracing_error;
        if (glm::abs(glm::dot(plane.normal, start_plane.normal)) > kParallelCosine)
            tolerance += start_plane.authoring_error + plane.authoring_error;
        const double height = plane.height_above(start);
        const double descent = -glm::sign(height) * glm::dot(plane.normal, direction);
        return glm::abs(height) > tolerance && descent > 0 &&
               descent * length - glm::abs(height) > tolerance + plane.authoring_error;
    }
};

struct RayScene::Query : embree::Context {
    const RayScene* scene = nullptr;
    const Segment* segment = nullptr; // none for a camera's ray
    glm::dvec3 toward_viewer{0};      // the camera or the light
};

RayScene::RayScene(const Scene& scene, const Pose& pose, glm::dvec3 origin)
    : scene_(scene), origin_(origin), device_(rtcNewDevice(nullptr)) {
    check_device();
    root_ = new_scene();

    std::vector<uint32_t> uses(scene.meshes.size());
    for (const Instance& instance : scene.instances) ++uses[instance.mesh];
    std::vector<Prototype> prototypes(scene.meshes.size());

    placements_.reserve(scene.instances.size());
    for (uint32_t index = 0; index < scene.instances.size(); ++index) {
        const Instance& instance = scene.instances[index];
        const Mesh& mesh = scene.meshes[instance.mesh];
        Placement& placement = placements_.emplace_back(Placement{pose.instances[index].world_from_object});
        placement.local_from_object[3] -= glm::dvec4(origin, 0);

        // Transforming vertices here, in doubles, is the more exact; instancing is for what would not fit otherwise.
        embree::Owned<RTCGeometry> geometry;
        if (deforms(scene, instance)) {
            placement.deformed = deformed_positions(mesh, pose.instances[index].deformation);
            geometry = new_triangles(mesh, placement.deformed, placement.local_from_object);
        } else if (uses[instance.mesh] == 1 || !inverts_well(placement.local_from_object)) {
            geometry = new_triangles(mesh, mesh.positions, placement.local_from_object);
        } else {
            Prototype& prototype = prototypes[instance.mesh];
            if (!prototype.scene) prototype = new_prototype(mesh);
            geometry = new_instance(prototype, placement);
        }
        rtcAttachGeometryByID(root_.get(), geometry.get(), index);
    }
    rtcCommitScene(root_.get());
    check_device();
}

std::optional<SurfacePoint> RayScene::nearest(glm::dvec3 from, glm::dvec3 direction) const {
    Query query;
    query.scene = this;
    query.toward_viewer = -direction;
    RTCRayHit result{.ray = float_ray(from, direction)};
    result.hit.geomID = result.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    embree::intersect(root_.get(), query, result);
    if (result.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;

    const uint32_t instance = instance_of(result.hit);
    const Plane plane = plane_of(instance, result.hit.primID);
    const double approach = glm::dot(plane.normal, direction);
    const double distance = approach == 0 ? result.ray.tfar : -plane.height_above(from) / approach;
    return SurfacePoint{.position = from + distance * direction,
                        .normal = approach > 0 ? -plane.normal : plane.normal,
                        .instance = instance,
                        .triangle = result.hit.primID,
                        .weights = weights_of(result.hit)};
}

bool RayScene::blocked(const SurfacePoint& from, glm::dvec3 direction, double distance) const {
    return blocked({from.position, direction, distance, plane_of(from.instance, from.triangle)});
}

bool RayScene::blocked(glm::dvec3 from, glm::dvec3 direction, double distance) const {
    return blocked({from, direction, distance});
}

bool RayScene::blocked(const Segment& segment) const {
    Query query;
    query.scene = this;
    query.segment = &segment;
    query.toward_viewer = segment.direction;
    RTCRay ray = float_ray(segment.start, segment.direction);
    ray.tfar = static_cast<float>(segment.length);
    embree::occluded(root_.get(), query, ray);
    return ray.tfar < 0;
}

void RayScene::filter(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = *static_cast<const Query*>(arguments->context);
    const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, 0);
    const uint32_t instance = instance_of(hit);
    const bool counts = query.scene->is_solid(instance, hit.primID, weights_of(hit)) &&
                        !query.scene->shows_its_back(instance, hit.primID, query.toward_viewer) &&
                        (!query.segment || query.segment->crosses(query.scene->plane_of(instance, hit.primID)));
    if (!counts) arguments->valid[0] = 0;
}

embree::Owned<RTCScene> RayScene::new_scene() const {
    embree::Owned<RTCScene> scene(rtcNewScene(device_.get()));
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    return scene;
}

embree::Owned<RTCGeometry> RayScene::new_triangles(const Mesh& mesh, const std::vector<glm::vec3>& positions,
                                                   const glm::dmat4& transform) const {
    embree::Owned<RTCGeometry> geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE));
    auto* vertices = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
        geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), positions.size()));
    auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(
        geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(glm::uvec3), mesh.indices.size() / 3));
    check_device();
    for (size_t i = 0; i < positions.size(); ++i) vertices[i] = transform * glm::dvec4(positions[i], 1);
    std::copy(mesh.indices.begin(), mesh.indices.end(), indices);

    if (scene_.materials[mesh.material].alpha_cutoff || mesh.one_sided)
        rtcSetGeometryIntersectFilterFunction(geometry.get(), filter);
    rtcSetGeometryOccludedFilterFunction(geometry.get(), filter);
    rtcCommitGeometry(geometry.get());
    return geometry;
}

RayScene::Prototype RayScene::new_prototype(const Mesh& mesh) const {
    const Bounds bounds = bounds_of(mesh.positions);
    Prototype prototype{new_scene(), (bounds.low + bounds.high) / 2.0, glm::distance(bounds.low, bounds.high) / 2};
    const glm::dmat4 centred_from_object = glm::translate(glm::dmat4(1), -prototype.centre);
    rtcAttachGeometry(prototype.scene.get(), new_triangles(mesh, mesh.positions, centred_from_object).get());
    rtcCommitScene(prototype.scene.get());
    return prototype;
}

embree::Owned<RTCGeometry> RayScene::new_instance(const Prototype& prototype, Placement& placement) const {
    placement.instanced_radius = prototype.radius * largest_scale(placement.local_from_object);
    const glm::mat4 local_from_centred = glm::translate(placement.local_from_object, prototype.centre);
    embree::Owned<RTCGeometry> geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE));
    rtcSetGeometryInstancedScene(geometry.get(), prototype.scene.get());
    rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, glm::value_ptr(local_from_centred));
    rtcCommitGeometry(geometry.get());
    return geometry;
}

void RayScene::check_device() const {
    if (const RTCError error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE)
        throw std::runtime_error(error == RTC_ERROR_OUT_OF_MEMORY
                                     ? "there is not enough memory to ray trace the scene"
                                     : fmt::format("Embree failed with error {}", static_cast<int>(error)));
}

RayScene::Plane RayScene::plane_of(uint32_t instance, uint32_t triangle) const {
    const Mesh& mesh = mesh_of(instance);
    const Placement& placement = placements_[instance];
    const std::vector<glm::vec3>& positions = placement.deformed.empty() ? mesh.positions : placement.deformed;

    glm::dmat3 corners;
    glm::dvec3 object_extent{0}, local_extent{0};
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 position = positions[mesh.indices[size_t{3} * triangle + i]];
        corners[i] = placement.local_from_object * glm::dvec4(position, 1);
        object_extent = glm::max(object_extent, glm::abs(position));
        local_extent = glm::max(local_extent, glm::abs(corners[i]));
    }
    const glm::dvec3 area = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    const glm::dvec3 normal = glm::length(area) > 0 ? glm::normalize(area) : area;

    // Each coordinate is rounded by itself, so a level ground is exact in height however wide it is.
    const glm::dvec3 object_normal = normal * glm::dmat3(placement.local_from_object);
    return {.point = corners[0],
            .normal = normal,
            .tracing_error = kTracingError * (glm::dot(glm::abs(normal), local_extent) + placement.instanced_radius),
            .authoring_error = kFloatEpsilon * glm::dot(glm::abs(object_normal), object_extent)};
}

// Only a one-sided triangle has a back.
bool RayScene::shows_its_back(uint32_t instance, uint32_t triangle, glm::dvec3 toward_viewer) const {
    if (!mesh_of(instance).one_sided) return false;
    const bool mirrored = glm::determinant(glm::dmat3(placements_[instance].local_from_object)) < 0;
    return (glm::dot(plane_of(instance, triangle).normal, toward_viewer) < 0) != mirrored;
}

bool RayScene::is_solid(uint32_t instance, uint32_t triangle, glm::dvec3 weights) const {
    const Mesh& mesh = mesh_of(instance);
    const Material& material = scene_.materials[mesh.material];
    if (!material.alpha_cutoff) return true;
    glm::dvec2 uv{0};
    double transparency = 0;
    for (int i = 0; i < 3; ++i) {
        const uint32_t vertex = mesh.indices[size_t{3} * triangle + i];
        if (material.texture) uv += weights[i] * glm::dvec2(mesh.uvs[vertex]);
        if (!mesh.alphas.empty()) transparency += weights[i] * (1 - mesh.alphas[vertex]);
    }
    const double texture_alpha = material.texture ? alpha_at(scene_.textures[*material.texture], uv) : 1;
    return static_cast<float>(texture_alpha * (1 - transparency)) >= *material.alpha_cutoff;
}

} // namespace gnomon::tools
