#include "api/casters.h"

#include "api/arguments.h"

namespace gnomon {
namespace {

constexpr uint8_t kSolid = 255;
constexpr GnomonAlphaMaskDesc kSolidMask{
    .width = 1, .height = 1, .texel_stride = 1, .alpha = &kSolid, .row_stride = 1, .cutoff = 1};

Placement placement_of(const GnomonInstanceDesc& desc) {
    return {.world_from_object = checked_placement(desc.world_from_object),
            .mobility = desc.mobility,
            .caster_groups = desc.caster_groups,
            .first_joint = desc.first_joint,
            .transform = (desc.flags & GNOMON_INSTANCE_GPU_TRANSFORM) ? std::optional(desc.transform) : std::nullopt,
            .hidden = (desc.flags & GNOMON_INSTANCE_HIDDEN) != 0};
}

} // namespace

GnomonAlphaMask Casters::create(const GnomonAlphaMaskDesc& desc) {
    masks_.reserve();
    return masks_.add(desc.cutout ? upload(*desc.cutout) : upload(GnomonCutout(desc)));
}

Casters::MaskEntry Casters::upload(const GnomonCutout& cutout) {
    return {upload_alpha_mask(mask_heap_, uploader_, cutout.words), cutout.shape.fingerprint()};
}

GnomonMesh Casters::create(const GnomonMeshDesc& desc) {
    MaskEntry* const mask = desc.alpha_mask.id != 0 ? &masks_.get(desc.alpha_mask, "alpha_mask") : nullptr;
    GNOMON_REQUIRE(!mask || desc.clusters->mesh.has_uvs, "alpha_mask is set, but the clusters were built without uvs");
    const auto& cut = desc.clusters->mesh.cut;
    GNOMON_REQUIRE(!cut || (mask && mask->fingerprint == cut->fingerprint),
                   "alpha_mask is not that of the cutout that the clusters were built with");
    meshes_.reserve();
    gpu::Span solid_mask;
    if (!mask && desc.clusters->mesh.has_alphas) solid_mask = upload(GnomonCutout(kSolidMask)).memory;
    const gpu::Span& tested = mask ? mask->memory : solid_mask;
    Mesh mesh = upload_mesh(heap_, uploader_, desc.clusters->mesh, tested ? tested->address : 0, desc.alpha_cutoff);
    if (mask) ++mask->users;
    return meshes_.add({std::move(mesh), desc.alpha_mask, std::move(solid_mask)});
}

GnomonInstance Casters::create(const GnomonInstanceDesc& desc) {
    MeshEntry& mesh = meshes_.get(desc.mesh, "mesh");
    if (instance_meshes_.count() == GNOMON_MAX_INSTANCES) {
        fail(GNOMON_LIMIT_EXCEEDED, "there are already %d instances, which is the limit", GNOMON_MAX_INSTANCES);
    }
    instances_.add(instance_meshes_.reserve(), mesh.mesh, placement_of(desc));
    ++mesh.users;
    return instance_meshes_.add(desc.mesh);
}

void Casters::update(GnomonInstance instance, const GnomonInstanceDesc& desc) {
    GnomonMesh& current = instance_meshes_.get(instance, "instance");
    MeshEntry& mesh = meshes_.get(desc.mesh, "mesh");
    instances_.update(index_of(instance), mesh.mesh, placement_of(desc));
    ++mesh.users;
    --meshes_.get(std::exchange(current, desc.mesh), "mesh").users;
}

void Casters::move(GnomonInstance instance, const double* world_from_object) {
    instances_.move(index_of(instance), checked_placement(world_from_object));
}

void Casters::deform(GnomonInstance instance, VkDeviceAddress positions, uint32_t stride) {
    GNOMON_REQUIRE(positions % 4 == 0, "positions is not a multiple of 4");
    GNOMON_REQUIRE(stride == 0 || (stride >= 12 && stride % 4 == 0), "stride is %u; it must be a multiple of 4 from 12",
                   stride);
    instances_.deform(index_of(instance), positions, stride != 0 ? stride : 12);
}

void Casters::destroy(GnomonAlphaMask mask) {
    const MaskEntry& entry = masks_.get(mask, "mask");
    if (entry.users != 0) fail(GNOMON_WRONG_ORDER, "mask is used by %u meshes; destroy them first", entry.users);
    frames_.keep(entry.memory);
    masks_.remove(mask);
}

void Casters::destroy(GnomonMesh mesh) {
    const MeshEntry& entry = meshes_.get(mesh, "mesh");
    if (entry.users != 0) fail(GNOMON_WRONG_ORDER, "mesh is used by %u instances; destroy them first", entry.users);
    frames_.keep(entry.mesh.memory);
    frames_.keep(entry.solid_mask);
    if (entry.mask.id != 0) --masks_.get(entry.mask, "alpha_mask").users;
    meshes_.remove(mesh);
}

void Casters::destroy(GnomonInstance instance) {
    instances_.remove(index_of(instance));
    --meshes_.get(instance_meshes_.get(instance, "instance"), "mesh").users;
    instance_meshes_.remove(instance);
}

void Casters::give_back_room() {
    masks_.give_back_room();
    meshes_.give_back_room();
    instance_meshes_.give_back_room();
}

uint32_t Casters::index_of(GnomonInstance instance) {
    instance_meshes_.get(instance, "instance");
    return instance_meshes_.index_of(instance);
}

} // namespace gnomon
