#include "api/arguments.h"

#include "api/built.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

namespace gnomon {
namespace {

// Well inside a float's range, so that no product of two overflows on the GPU.
constexpr float kLargestNumber = 1e15F;

constexpr float kUsualCutoff = 0.5F;

// Of the angle between a rectangle's edges. Under it, floats cannot tell which way the rectangle faces.
constexpr double kLeastEdgeSine = 1e-6;

template <typename Value>
void default_to(Value& field, std::type_identity_t<Value> value) {
    if (field == Value{}) field = value;
}

void check_range(uint32_t value, uint32_t least, uint32_t most, const char* name) {
    GNOMON_REQUIRE(value >= least, "%s is %u; the least is %u", name, value, least);
    if (value > most) fail(GNOMON_LIMIT_EXCEEDED, "%s is %u; the most is %u", name, value, most);
}

// Reads the bits, since C lets a caller store any integer there.
template <typename Enum>
void check_enum(const Enum& field, Enum last, const char* name) {
    int32_t value = 0;
    std::memcpy(&value, &field, sizeof value);
    GNOMON_REQUIRE(value >= 0 && value <= last, "%s is %d, which is none of its values", name, value);
}

void check_flags(uint32_t flags, uint32_t known, const char* name = "flags") {
    GNOMON_REQUIRE((flags & ~known) == 0, "%s has the unknown bits 0x%x", name, flags & ~known);
}

// It refuses NaN too.
void check_between(float value, float least, float most, const char* name) {
    GNOMON_REQUIRE(value >= least && value <= most, "%s is %g; it must be in [%g, %g]", name, value, least, most);
}

void check_numbers(std::span<const double> numbers, const char* name) {
    for (size_t i = 0; i < numbers.size(); ++i) {
        GNOMON_REQUIRE(std::abs(numbers[i]) <= kLargestNumber,
                       "%s[%zu] is %g; it must be finite and at most 1e15 in size", name, i, numbers[i]);
    }
}

// An inverse that was worked out in floats may miss the last row by a rounding.
void check_affine(const double* matrix, const char* name) {
    check_numbers({matrix, 16}, name);
    const double miss = std::abs(matrix[3]) + std::abs(matrix[7]) + std::abs(matrix[11]) + std::abs(matrix[15] - 1);
    GNOMON_REQUIRE(miss < 1e-5, "%s is not affine: elements 3, 7, 11 and 15 must be 0, 0, 0 and 1", name);
}

void check_viewport(const VkViewport& viewport) {
    const auto whole = [](float from, float length) {
        return std::floor(from) == from && std::floor(length) == length && length != 0 &&
               std::min(from, from + length) >= 0 && std::max(from, from + length) <= GNOMON_MAX_IMAGE_SIDE;
    };
    GNOMON_REQUIRE(viewport.width > 0 && whole(viewport.x, viewport.width) && whole(viewport.y, viewport.height),
                   "depth.viewport is %g x %g at %g, %g; it must cover whole pixels between 0 and %d", viewport.width,
                   viewport.height, viewport.x, viewport.y, GNOMON_MAX_IMAGE_SIDE);
    GNOMON_REQUIRE(std::isnormal(viewport.maxDepth - viewport.minDepth), "depth.viewport has the depths %g and %g",
                   viewport.minDepth, viewport.maxDepth);
}

glm::dvec3 checked_direction_of_edge(const double* numbers, const char* name) {
    const glm::dvec3 edge = glm::make_vec3(numbers);
    GNOMON_REQUIRE(glm::dot(edge, edge) >= std::numeric_limits<float>::min(),
                   "%s is zero, or too short for a float to hold its square", name);
    return glm::normalize(edge);
}

void check_edges(const GnomonLightDesc& desc) {
    check_numbers(desc.edge_u, "edge_u");
    check_numbers(desc.edge_v, "edge_v");
    if (desc.type != GNOMON_LIGHT_RECT && desc.type != GNOMON_LIGHT_TUBE) return;
    const glm::dvec3 along_u = checked_direction_of_edge(desc.edge_u, "edge_u");
    if (desc.type == GNOMON_LIGHT_TUBE) return;
    const glm::dvec3 along_v = checked_direction_of_edge(desc.edge_v, "edge_v");
    GNOMON_REQUIRE(glm::length(glm::cross(along_u, along_v)) >= kLeastEdgeSine,
                   "edge_u and edge_v are parallel, so the rectangle has no area");
}

void check_skin(GnomonGeometryDesc& desc) {
    GNOMON_REQUIRE(!desc.joints == !desc.weights, "%s is NULL, but %s is not", desc.joints ? "weights" : "joints",
                   desc.joints ? "joints" : "weights");
    GNOMON_REQUIRE(desc.joints || desc.joint_count == 0, "joints is NULL, but joint_count is %u", desc.joint_count);
    if (!desc.joints) return;
    GNOMON_REQUIRE((desc.flags & GNOMON_GEOMETRY_DEFORMS) == 0,
                   "joints is set, so flags must not have GNOMON_GEOMETRY_DEFORMS");
    check_range(desc.joint_count, 1, GNOMON_MAX_JOINTS, "joint_count");
    default_to(desc.joint_size, 2);
    GNOMON_REQUIRE(desc.joint_size <= 2, "joint_size is %u; it must be 1 or 2", desc.joint_size);
    default_to(desc.joint_stride, 4 * desc.joint_size);
    default_to(desc.weight_stride, 16);
    check_range(desc.joint_stride, 4 * desc.joint_size, UINT32_MAX, "joint_stride");
    check_range(desc.weight_stride, 16, UINT32_MAX, "weight_stride");
}

void check_cutoff(float cutoff, const char* name) {
    GNOMON_REQUIRE(cutoff >= 0 && cutoff <= 1, "%s is %g; it must be in (0, 1]", name, cutoff);
}

void check_samples(uint32_t& samples, const char* name) {
    default_to(samples, 1);
    GNOMON_REQUIRE(std::has_single_bit(samples) && samples <= 8, "%s is %u; it must be 1, 2, 4 or 8", name, samples);
}

} // namespace

void check_pool_pages(uint32_t pool_pages) {
    if (pool_pages != 0) check_range(pool_pages, GNOMON_MIN_POOL_PAGES, GNOMON_MAX_POOL_PAGES, "pool_pages");
}

GnomonContextDesc checked(const GnomonContextDesc* given) {
    GnomonContextDesc desc = sized(given, "desc");
    GNOMON_REQUIRE(desc.frames_in_flight != 0, "frames_in_flight is 0; pass how many frames your renderer queues");
    check_range(desc.frames_in_flight, 1, GNOMON_MAX_FRAMES_IN_FLIGHT, "frames_in_flight");
    GNOMON_REQUIRE(desc.get_instance_proc_addr, "get_instance_proc_addr is NULL");
    GNOMON_REQUIRE(desc.instance, "instance is NULL");
    GNOMON_REQUIRE(desc.physical_device, "physical_device is NULL");
    GNOMON_REQUIRE(desc.device, "device is NULL");
    sized(desc.enabled_features, "enabled_features");
    GNOMON_REQUIRE(!desc.allocator || (desc.allocator->allocate && desc.allocator->free),
                   "allocator has a NULL function");
    default_to(desc.work_capacity, 1 << 19);
    check_pool_pages(desc.pool_pages);
    check_range(desc.work_capacity, GNOMON_MIN_WORK_CAPACITY, GNOMON_MAX_WORK_CAPACITY, "work_capacity");
    return desc;
}

GnomonGeometryDesc checked(const GnomonGeometryDesc* given) {
    GnomonGeometryDesc desc = sized(given, "desc");
    check_flags(desc.flags, GNOMON_GEOMETRY_DEFORMS | GNOMON_GEOMETRY_ONE_SIDED);
    GNOMON_REQUIRE(desc.positions || desc.vertex_count == 0, "positions is NULL");
    GNOMON_REQUIRE(desc.indices || desc.index_count == 0, "indices is NULL, but index_count is %u", desc.index_count);
    const uint32_t corners = desc.indices ? desc.index_count : desc.vertex_count;
    const char* const name = desc.indices ? "index_count" : "vertex_count";
    GNOMON_REQUIRE(corners % 3 == 0, "%s is %u, which is not a multiple of 3", name, corners);
    check_range(desc.index_count, 0, 3 * GNOMON_MAX_MESH_TRIANGLES, "index_count");
    check_range(desc.vertex_count, 0, 3 * GNOMON_MAX_MESH_TRIANGLES, "vertex_count");
    default_to(desc.position_stride, 12);
    default_to(desc.uv_stride, 8);
    default_to(desc.index_size, 4);
    default_to(desc.alpha_stride, 4);
    check_range(desc.position_stride, 12, UINT32_MAX, "position_stride");
    check_range(desc.uv_stride, 8, UINT32_MAX, "uv_stride");
    check_range(desc.alpha_stride, 4, UINT32_MAX, "alpha_stride");
    GNOMON_REQUIRE(desc.index_size == 2 || desc.index_size == 4, "index_size is %u; it must be 2 or 4",
                   desc.index_size);
    GNOMON_REQUIRE(desc.uvs || !desc.cutout, "cutout is set, but uvs is NULL");
    check_skin(desc);
    return desc;
}

GnomonAlphaMaskDesc checked(const GnomonAlphaMaskDesc* given) {
    GnomonAlphaMaskDesc desc = sized(given, "desc");
    if (desc.cutout) return desc;
    check_range(desc.width, 1, GNOMON_MAX_IMAGE_SIDE, "width");
    check_range(desc.height, 1, GNOMON_MAX_IMAGE_SIDE, "height");
    GNOMON_REQUIRE(desc.alpha, "alpha is NULL");
    check_enum(desc.wrap_u, GNOMON_WRAP_CLAMP, "wrap_u");
    check_enum(desc.wrap_v, GNOMON_WRAP_CLAMP, "wrap_v");
    check_enum(desc.filter, GNOMON_FILTER_NEAREST, "filter");
    check_cutoff(desc.cutoff, "cutoff");
    default_to(desc.cutoff, kUsualCutoff);
    default_to(desc.texel_stride, 1);
    default_to(desc.row_stride, size_t{desc.width} * desc.texel_stride);
    return desc;
}

GnomonMeshDesc checked(const GnomonMeshDesc* given) {
    GnomonMeshDesc desc = sized(given, "desc");
    GNOMON_REQUIRE(desc.clusters, "clusters is NULL");
    check_cutoff(desc.alpha_cutoff, "alpha_cutoff");
    const auto& cut = desc.clusters->mesh.cut;
    default_to(desc.alpha_cutoff, cut ? cut->cutoff : kUsualCutoff);
    GNOMON_REQUIRE(!cut || desc.alpha_cutoff == cut->cutoff, "alpha_cutoff is %g, but the clusters' cutout has %g",
                   desc.alpha_cutoff, cut->cutoff);
    return desc;
}

GnomonInstanceDesc checked(const GnomonInstanceDesc* given) {
    GnomonInstanceDesc desc = sized(given, "desc");
    check_flags(desc.flags, GNOMON_INSTANCE_HIDDEN | GNOMON_INSTANCE_GPU_TRANSFORM);
    check_enum(desc.mobility, GNOMON_MOBILITY_DYNAMIC, "mobility");
    default_to(desc.caster_groups, 1);
    return desc;
}

GnomonCascadeDesc checked(const GnomonCascadeDesc* given) {
    GnomonCascadeDesc desc = given ? sized(given, "cascades") : GnomonCascadeDesc{};
    check_flags(desc.flags, GNOMON_CASCADES_NO_BLEND | GNOMON_CASCADES_PLAIN_MOMENTS | GNOMON_CASCADES_NO_BLEED_CLAMP,
                "cascades.flags");
    check_enum(desc.fit, GNOMON_FIT_TIGHT, "cascades.fit");
    check_enum(desc.splits, GNOMON_SPLITS_DEPTH, "cascades.splits");
    default_to(desc.count, 4);
    default_to(desc.resolution, 4096);
    default_to(desc.split_mix, 0.9F);
    default_to(desc.blend, 0.2F);
    default_to(desc.bleed_clamp, 0.25F);
    check_range(desc.count, 1, GNOMON_MAX_CASCADES, "cascades.count");
    check_range(desc.resolution, 64, GNOMON_MAX_IMAGE_SIDE, "cascades.resolution");
    check_between(desc.split_mix, 0, 1, "cascades.split_mix");
    check_between(desc.distance, 0, kLargestNumber, "cascades.distance");
    check_between(desc.blend, 0, 0.5F, "cascades.blend");
    check_between(desc.blur, 0, 64, "cascades.blur");
    check_between(desc.bleed_clamp, 0, 0.9F, "cascades.bleed_clamp");
    float before = 0;
    for (uint32_t i = 0; desc.splits == GNOMON_SPLITS_MANUAL && i + 1 < desc.count; ++i) {
        const float split = desc.manual_splits[i];
        GNOMON_REQUIRE(split > before && split < (desc.distance != 0 ? desc.distance : kLargestNumber),
                       "cascades.manual_splits[%u] is %g; they must ascend from 0, and stay under cascades.distance", i,
                       split);
        before = split;
    }
    return desc;
}

GnomonLightDesc checked(const GnomonLightDesc* given) {
    GnomonLightDesc desc = sized(given, "desc");
    check_enum(desc.type, GNOMON_LIGHT_TUBE, "type");
    check_enum(desc.technique, GNOMON_TECHNIQUE_VARIANCE, "technique");
    check_numbers(desc.direction, "direction");
    check_numbers(desc.position, "position");
    const bool has_direction = desc.type == GNOMON_LIGHT_SUN || desc.type == GNOMON_LIGHT_SPOT;
    GNOMON_REQUIRE(!has_direction || glm::length(glm::make_vec3(desc.direction)) > 0, "direction is zero");
    check_edges(desc);
    default_to(desc.caster_groups, ~0U);
    default_to(desc.half_angle, glm::quarter_pi<float>());
    check_between(desc.resolution_bias, -4, 8, "resolution_bias");
    check_between(desc.angular_diameter, 0, 0.2F, "angular_diameter");
    check_between(desc.radius, 0, kLargestNumber, "radius");
    check_between(desc.range, 0, kLargestNumber, "range");
    check_between(desc.half_angle, 0, glm::pi<float>(), "half_angle");
    return desc;
}

GnomonFrameDesc checked(const GnomonFrameDesc* given) {
    const GnomonFrameDesc desc = given ? sized(given, "desc") : GnomonFrameDesc{};
    check_flags(desc.flags, GNOMON_FRAME_NO_CACHE | GNOMON_FRAME_TIMED | GNOMON_FRAME_NOISY | GNOMON_FRAME_JOINT_ROWS |
                                GNOMON_FRAME_COUNT_TEXELS | GNOMON_FRAME_NO_LOD | GNOMON_FRAME_NO_OCCLUSION);
    check_enum(desc.raster, GNOMON_RASTER_MIXED, "raster");
    check_enum(desc.layering, GNOMON_LAYERING_GEOMETRY_SHADER, "layering");
    GNOMON_REQUIRE(desc.joint_matrices != 0 || desc.joint_matrix_count == 0, "joint_matrices is 0");
    GNOMON_REQUIRE(desc.joint_matrices % 16 == 0, "joint_matrices is not a multiple of 16");
    GNOMON_REQUIRE(desc.transforms != 0 || desc.transform_count == 0, "transforms is 0");
    GNOMON_REQUIRE(desc.transforms % 16 == 0, "transforms is not a multiple of 16");
    return desc;
}

GnomonPointsDesc checked(const GnomonPointsDesc* given) {
    GnomonPointsDesc desc = sized(given, "desc");
    check_range(desc.count, 0, 4000000, "count");
    GNOMON_REQUIRE(desc.positions != 0 || desc.count == 0, "positions is 0");
    GNOMON_REQUIRE(desc.positions % 4 == 0, "positions is not a multiple of 4");
    default_to(desc.stride, 12);
    GNOMON_REQUIRE(desc.stride >= 12 && desc.stride % 4 == 0, "stride is %u; it must be a multiple of 4 from 12",
                   desc.stride);
    check_numbers(desc.origin, "origin");
    check_between(desc.resolution_bias, 0, 16, "resolution_bias");
    return desc;
}

GnomonDebugDesc checked(const GnomonDebugDesc* given) {
    const GnomonDebugDesc desc = sized(given, "desc");
    check_enum(desc.view, GNOMON_DEBUG_BOUNDS, "view");
    GNOMON_REQUIRE(desc.picture, "picture is NULL");
    return desc;
}

GnomonDepthDesc checked(const GnomonDepthDesc* given) {
    GnomonDepthDesc desc = sized(given, "depth");
    check_enum(desc.order, GNOMON_DEPTH_ORDER_NEAR_IS_1, "depth.order");
    check_affine(desc.view_from_world, "depth.view_from_world");
    check_numbers(desc.clip_from_view, "depth.clip_from_view");
    GNOMON_REQUIRE(std::abs(desc.jitter[0]) <= 64 && std::abs(desc.jitter[1]) <= 64,
                   "depth.jitter is %g, %g; it must be within 64 pixels", desc.jitter[0], desc.jitter[1]);
    if (desc.viewport.minDepth == 0) default_to(desc.viewport.maxDepth, 1);
    check_viewport(desc.viewport);
    check_samples(desc.samples, "depth.samples");
    default_to(desc.layout, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    default_to(desc.format, VK_FORMAT_D32_SFLOAT);
    return desc;
}

GnomonMarkDesc checked(const GnomonMarkDesc* given) {
    GnomonMarkDesc desc = sized(given, "desc");
    default_to(desc.stride, 1);
    GNOMON_REQUIRE(desc.stride <= 2, "stride is %u; it must be 1 or 2", desc.stride);
    check_between(desc.distance, 0, kLargestNumber, "distance");
    return desc;
}

GnomonResolveDesc checked(const GnomonResolveDesc* given) {
    GnomonResolveDesc desc = sized(given, "desc");
    GNOMON_REQUIRE(desc.lights || desc.light_count == 0, "lights is NULL");
    GNOMON_REQUIRE(desc.masks || desc.light_count == 0, "masks is NULL");
    for (uint32_t i = 0; i < desc.light_count; ++i) GNOMON_REQUIRE(desc.masks[i], "masks[%u] is NULL", i);
    GNOMON_REQUIRE(!desc.local_mask || !desc.depth, "local_mask is set, so depth must be NULL");
    check_flags(desc.flags, GNOMON_RESOLVE_VIEW_NORMALS | GNOMON_RESOLVE_TWO_SIDED);
    check_enum(desc.normal_encoding, GNOMON_NORMALS_OCTAHEDRAL_UNSIGNED, "normal_encoding");
    default_to(desc.normals_layout, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    return desc;
}

GnomonWorkloadDesc checked(const GnomonWorkloadDesc* given) {
    GnomonWorkloadDesc desc = sized(given, "workload");
    GNOMON_REQUIRE(desc.lights || desc.light_count == 0, "lights is NULL");
    check_range(desc.light_count, 0, GNOMON_MAX_LIGHTS, "light_count");
    for (uint32_t i = 0; i < desc.light_count; ++i) sized(&desc.lights[i], "lights");
    if (desc.frame) sized(desc.frame, "frame");
    check_flags(desc.omissions, 2 * GNOMON_OMIT_DEBUG_VIEWS - 1, "omissions");
    check_samples(desc.samples, "samples");
    default_to(desc.camera_count, 1);
    check_range(desc.camera_count, 1, GNOMON_MAX_CAMERAS, "camera_count");
    check_range(desc.width, 0, GNOMON_MAX_IMAGE_SIDE, "width");
    check_range(desc.height, 0, GNOMON_MAX_IMAGE_SIDE, "height");
    check_range(desc.instance_count, 0, GNOMON_MAX_INSTANCES, "instance_count");
    return desc;
}

LightModel checked_light(const GnomonLightDesc* given) {
    const GnomonLightDesc desc = checked(given);
    return model_light(desc, checked(desc.cascades));
}

glm::dmat4 checked_placement(const double* world_from_object) {
    GNOMON_REQUIRE(world_from_object, "world_from_object is NULL");
    const glm::dmat4 matrix = glm::make_mat4(world_from_object);
    if (matrix == glm::dmat4(0)) return glm::identity<glm::dmat4>();
    check_affine(world_from_object, "world_from_object");
    return matrix;
}

} // namespace gnomon
