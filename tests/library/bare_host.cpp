#include "bare_host.h"

#include "scene/shapes.h"

#include <cstring>

namespace gnomon::tests {
namespace {

constexpr double kEyeHeight = 100;

void must_succeed(const Call& attempt) {
    call(attempt);
}

void fill_image(const GpuImage& image, std::span<const std::byte> texels) {
    const Buffer source(device(), texels);
    device().run([&](VkCommandBuffer commands) {
        image.transition(commands, kAnything, VK_IMAGE_LAYOUT_UNDEFINED, kCopying, kCopyTarget);
        image.copy_from(commands, Arena::Piece{source.handle()});
        image.transition(commands, kCopying, kCopyTarget, kCompute, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    });
}

} // namespace

GnomonContextDesc small_context_desc() {
    GnomonContextDesc desc = device().context_desc();
    desc.frames_in_flight = 1;
    desc.pool_pages = 256;
    desc.work_capacity = 1 << 16;
    return desc;
}

GnomonGeometryDesc geometry_of(const Mesh& mesh, uint32_t flags) {
    return {.size = sizeof(GnomonGeometryDesc),
            .flags = flags,
            .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
            .index_count = static_cast<uint32_t>(mesh.indices.size()),
            .positions = mesh.positions.data(),
            .uvs = mesh.uvs.data(),
            .indices = mesh.indices.data()};
}

Mesh roof_mesh(glm::vec2 centre, float side, uint32_t cells) {
    return grid_mesh({centre.x - side / 2, 5, centre.y - side / 2}, {side, 0, 0}, {0, 0, side}, {cells, cells});
}

BareHost::BareHost(Caller caller)
    : caller_(caller ? std::move(caller) : must_succeed),
      depth_(device(),
             {{kSide, kSide}, VK_FORMAT_R32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}),
      mask_(device(),
            {{kSide, kSide}, VK_FORMAT_R8_UNORM, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}) {
    set_depths(Image<float>({kSide, kSide}, 0.5));
    depth = view_of({0, 0}, 8);
}

// Delegating makes the destructor run if one of these calls throws.
BareHost::BareHost(const GnomonContextDesc& desc, Caller caller) : BareHost(std::move(caller)) {
    caller_([&](GnomonError* error) { return gnomon_create_context(&desc, &context, error); });
    tell(gnomon_create_light, &sun, &light);
    tell(gnomon_create_camera, &camera);
}

BareHost::~BareHost() {
    caller_([&](GnomonError*) {
        gnomon_destroy_context(context);
        for (GnomonClusters* clusters : clusters_) gnomon_free_clusters(clusters);
        return GNOMON_OK;
    });
}

const GnomonClusters* BareHost::build(const GnomonGeometryDesc& desc) {
    GnomonClusters*& clusters = clusters_.emplace_back();
    caller_([&](GnomonError* error) { return gnomon_build_clusters(&desc, &clusters, error); });
    return clusters;
}

GnomonMesh BareHost::add_mesh(const GnomonGeometryDesc& desc, GnomonAlphaMask mask) {
    const GnomonMeshDesc mesh_desc{.size = sizeof mesh_desc, .clusters = build(desc), .alpha_mask = mask};
    GnomonMesh mesh{};
    tell(gnomon_create_mesh, &mesh_desc, &mesh);
    return mesh;
}

GnomonInstance BareHost::add_instance(GnomonMesh mesh, GnomonMobility mobility) {
    const GnomonInstanceDesc desc{.size = sizeof desc, .mesh = mesh, .mobility = mobility};
    GnomonInstance instance{};
    tell(gnomon_create_instance, &desc, &instance);
    return instance;
}

GnomonDepthDesc BareHost::view_of(glm::dvec2 centre, double side) const {
    return {.size = sizeof(GnomonDepthDesc),
            .view_from_world = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, -centre.x, -centre.y, kEyeHeight, 1},
            .clip_from_view = {2 / side, 0, 0, 0, 0, 2 / side, 0, 0, 0, 0, 0.5 / kEyeHeight, 0, 0, 0, 0, 1},
            .viewport = {0, 0, kSide, kSide},
            .view = depth_.view()};
}

void BareHost::set_depths(const Image<float>& depths) {
    fill_image(depth_, std::as_bytes(std::span(depths.pixels)));
}

void BareHost::set_normals(const Image<glm::vec4>& normals) {
    fill_image(
        normals_.emplace(device(), GpuImage::Shape{normals.size, VK_FORMAT_R32G32B32A32_SFLOAT,
                                                   VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}),
        std::as_bytes(std::span(normals.pixels)));
}

GnomonStatistics BareHost::statistics() {
    GnomonStatistics statistics{.size = sizeof statistics};
    tell(gnomon_get_statistics, frame_number, &statistics);
    return statistics;
}

Mask BareHost::render_with(const Mesh& mesh, GnomonMobility mobility) {
    const GnomonMesh added = add_mesh(geometry_of(mesh));
    const GnomonInstance instance = add_instance(added, mobility);
    Mask mask = render();
    tell(gnomon_destroy_instance, instance);
    tell(gnomon_destroy_mesh, added);
    return mask;
}

Mask BareHost::render(const GnomonDepthDesc* other) {
    Mask mask({kSide, kSide});
    const Buffer copy(device(), mask.pixels.size(), Buffer::Place::read_back);
    VkImageView view = mask_.view();
    const GnomonMarkDesc mark{.size = sizeof mark, .camera = camera, .depth = &depth};
    const GnomonResolveDesc resolve{.size = sizeof resolve,
                                    .light_count = 1,
                                    .camera = camera,
                                    .depth = other,
                                    .lights = &light,
                                    .masks = &view,
                                    .normals = normals_ ? normals_->view() : VK_NULL_HANDLE,
                                    .normal_encoding = normal_encoding,
                                    .flags = resolve_flags};
    device().run([&](VkCommandBuffer commands) {
        mask_.transition(commands, kCopying, VK_IMAGE_LAYOUT_UNDEFINED, kCompute, VK_IMAGE_LAYOUT_GENERAL);
        tell(gnomon_begin_frame, &frame, &frame_number);
        tell(gnomon_cmd_mark, commands, &mark);
        tell(gnomon_cmd_draw, commands);
        tell(gnomon_cmd_resolve, commands, &resolve);
        mask_.transition(commands, kCompute, VK_IMAGE_LAYOUT_GENERAL, kCopying, kCopySource);
        mask_.copy_to(commands, {copy.handle()});
        barrier(commands, kCopying, kCpuReading);
    });
    std::memcpy(mask.pixels.data(), copy.bytes().data(), mask.pixels.size());
    return mask;
}

} // namespace gnomon::tests
