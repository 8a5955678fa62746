// The alpha masks, meshes and instances that a host has created. Each call either succeeds or changes nothing.
#pragma once

#include "api/built.h"
#include "api/handles.h"
#include "scene/instances.h"

namespace gnomon {

class Casters {
public:
    Casters(gpu::Heap& heap, gpu::Heap& mask_heap, gpu::Uploader& uploader, gpu::Frames& frames, Instances& instances)
        : heap_(heap), mask_heap_(mask_heap), uploader_(uploader), frames_(frames), instances_(instances) {}

    GnomonAlphaMask create(const GnomonAlphaMaskDesc& desc);
    GnomonMesh create(const GnomonMeshDesc& desc);
    GnomonInstance create(const GnomonInstanceDesc& desc);

    void update(GnomonInstance instance, const GnomonInstanceDesc& desc);
    void move(GnomonInstance instance, const double* world_from_object);
    void deform(GnomonInstance instance, VkDeviceAddress positions, uint32_t stride);

    void destroy(GnomonAlphaMask mask);
    void destroy(GnomonMesh mesh);
    void destroy(GnomonInstance instance);

    void give_back_room();

private:
    struct MaskEntry {
        gpu::Span memory;
        uint64_t fingerprint = 0;
        uint32_t users = 0;
    };
    struct MeshEntry {
        Mesh mesh;
        GnomonAlphaMask mask{};
        gpu::Span solid_mask; // stands in for that, if only its vertices have alpha
        uint32_t users = 0;
    };

    MaskEntry upload(const GnomonCutout& cutout);
    uint32_t index_of(GnomonInstance instance);

    gpu::Heap& heap_;
    gpu::Heap& mask_heap_;
    gpu::Uploader& uploader_;
    gpu::Frames& frames_;
    Instances& instances_;
    Handles<GnomonAlphaMask, MaskEntry> masks_;
    Handles<GnomonMesh, MeshEntry> meshes_;
    Handles<GnomonInstance, GnomonMesh> instance_meshes_;
};

} // namespace gnomon
