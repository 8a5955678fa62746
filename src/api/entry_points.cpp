// The functions of gnomon.h. No exception gets past them.
#include "api/arguments.h"
#include "api/context.h"
#include "lod/saved.h"

#include <new>

using namespace gnomon;

namespace {

template <typename Body>
GnomonResult guarded(GnomonError* error, Body body) noexcept {
    try {
        body();
        return GNOMON_OK;
    } catch (const Failure& failure) {
        if (error) *error = failure.error;
        return failure.code;
    } catch (const std::bad_alloc&) {
        if (error) *error = {"out of CPU memory"};
        return GNOMON_OUT_OF_MEMORY;
    }
}

template <typename Body>
GnomonResult in_context(GnomonContext* context, GnomonError* error, Body body) noexcept {
    return guarded(error, [&] { body(required(context, "context")); });
}

// The place for the result is checked first, so that nothing is created and then lost.
template <typename Handle, typename Make>
GnomonResult create(GnomonContext* context, Handle* result, const char* name, GnomonError* error, Make make) noexcept {
    return in_context(context, error, [&](GnomonContext& self) {
        Handle& place = required(result, name);
        place = make(self);
    });
}

} // namespace

GnomonResult gnomon_query_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                   VkPhysicalDevice physical_device, GnomonFeatures* features, GnomonError* error) {
    return guarded(error, [&] {
        GNOMON_REQUIRE(get_instance_proc_addr, "get_instance_proc_addr is NULL");
        GNOMON_REQUIRE(instance, "instance is NULL");
        GNOMON_REQUIRE(physical_device, "physical_device is NULL");
        gpu::query_features(get_instance_proc_addr, instance, physical_device, sized(features, "features"));
    });
}

GnomonResult gnomon_create_context(const GnomonContextDesc* desc, GnomonContext** context, GnomonError* error) {
    return guarded(error, [&] {
        GnomonContext*& place = required(context, "context");
        place = std::make_unique<GnomonContext>(checked(desc)).release();
    });
}

void gnomon_destroy_context(GnomonContext* context) {
    delete context;
}

GnomonResult gnomon_resize_pool(GnomonContext* context, uint32_t pool_pages, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.resize_pool(pool_pages); });
}

GnomonResult gnomon_get_limits(GnomonContext* context, GnomonLimits* limits, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { sized(limits, "limits") = self.limits(); });
}

GnomonResult gnomon_create_pipelines(GnomonContext* context, const GnomonWorkloadDesc* workload, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.create_pipelines(checked(workload)); });
}

GnomonResult gnomon_estimate_memory(const GnomonContextDesc* desc, const GnomonWorkloadDesc* workload, uint64_t* bytes,
                                    GnomonError* error) {
    return guarded(error, [&] {
        uint64_t& place = required(bytes, "bytes");
        place = std::make_unique<GnomonContext>(checked(desc), gpu::Purpose::counting)->rehearse(checked(workload));
    });
}

GnomonResult gnomon_build_cutout(const GnomonAlphaMaskDesc* desc, GnomonCutout** cutout, GnomonError* error) {
    return guarded(error, [&] {
        GnomonCutout*& place = required(cutout, "cutout");
        GNOMON_REQUIRE(!sized(desc, "desc").cutout, "desc.cutout is set; it is only for gnomon_create_alpha_mask");
        place = std::make_unique<GnomonCutout>(checked(desc)).release();
    });
}

void gnomon_free_cutout(GnomonCutout* cutout) {
    delete cutout;
}

GnomonResult gnomon_build_clusters(const GnomonGeometryDesc* desc, GnomonClusters** clusters, GnomonError* error) {
    return guarded(error, [&] {
        GnomonClusters*& place = required(clusters, "clusters");
        const GnomonGeometryDesc geometry = checked(desc);
        const lod::Cutout* const cutout = geometry.cutout ? &geometry.cutout->shape : nullptr;
        place = std::make_unique<GnomonClusters>(GnomonClusters{build_clusters(geometry, cutout)}).release();
    });
}

GnomonResult gnomon_save_clusters(const GnomonClusters* clusters, void* bytes, size_t* byte_count, GnomonError* error) {
    return guarded(error, [&] {
        const ClusteredMesh& mesh = required(clusters, "clusters").mesh;
        size_t& room = required(byte_count, "byte_count");
        const size_t size = saved_size(mesh);
        GNOMON_REQUIRE(!bytes || room >= size, "byte_count is %zu, but the clusters take %zu", room, size);
        if (bytes) save_clusters(mesh, {static_cast<std::byte*>(bytes), size});
        room = size;
    });
}

GnomonResult gnomon_load_clusters(const void* bytes, size_t byte_count, GnomonClusters** clusters, GnomonError* error) {
    return guarded(error, [&] {
        GnomonClusters*& place = required(clusters, "clusters");
        GNOMON_REQUIRE(bytes || byte_count == 0, "bytes is NULL");
        const std::span saved(static_cast<const std::byte*>(bytes), byte_count);
        place = std::make_unique<GnomonClusters>(GnomonClusters{load_clusters(saved)}).release();
    });
}

void gnomon_free_clusters(GnomonClusters* clusters) {
    delete clusters;
}

GnomonResult gnomon_create_alpha_mask(GnomonContext* context, const GnomonAlphaMaskDesc* desc, GnomonAlphaMask* mask,
                                      GnomonError* error) {
    return create(context, mask, "mask", error,
                  [&](GnomonContext& self) { return self.casters().create(checked(desc)); });
}

GnomonResult gnomon_destroy_alpha_mask(GnomonContext* context, GnomonAlphaMask mask, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.casters().destroy(mask); });
}

GnomonResult gnomon_create_mesh(GnomonContext* context, const GnomonMeshDesc* desc, GnomonMesh* mesh,
                                GnomonError* error) {
    return create(context, mesh, "mesh", error,
                  [&](GnomonContext& self) { return self.casters().create(checked(desc)); });
}

GnomonResult gnomon_destroy_mesh(GnomonContext* context, GnomonMesh mesh, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.casters().destroy(mesh); });
}

GnomonResult gnomon_create_instance(GnomonContext* context, const GnomonInstanceDesc* desc, GnomonInstance* instance,
                                    GnomonError* error) {
    return create(context, instance, "instance", error,
                  [&](GnomonContext& self) { return self.casters().create(checked(desc)); });
}

GnomonResult gnomon_update_instance(GnomonContext* context, GnomonInstance instance, const GnomonInstanceDesc* desc,
                                    GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.casters().update(instance, checked(desc)); });
}

GnomonResult gnomon_move_instance(GnomonContext* context, GnomonInstance instance, const double world_from_object[16],
                                  GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.casters().move(instance, world_from_object); });
}

GnomonResult gnomon_deform_instance(GnomonContext* context, GnomonInstance instance, VkDeviceAddress positions,
                                    uint32_t stride, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.casters().deform(instance, positions, stride); });
}

GnomonResult gnomon_destroy_instance(GnomonContext* context, GnomonInstance instance, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.casters().destroy(instance); });
}

GnomonResult gnomon_create_light(GnomonContext* context, const GnomonLightDesc* desc, GnomonLight* light,
                                 GnomonError* error) {
    return create(context, light, "light", error,
                  [&](GnomonContext& self) { return self.lighting().create(checked_light(desc)); });
}

GnomonResult gnomon_update_light(GnomonContext* context, GnomonLight light, const GnomonLightDesc* desc,
                                 GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.lighting().update(light, checked_light(desc)); });
}

GnomonResult gnomon_destroy_light(GnomonContext* context, GnomonLight light, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.lighting().destroy(light); });
}

GnomonResult gnomon_create_camera(GnomonContext* context, GnomonCamera* camera, GnomonError* error) {
    return create(context, camera, "camera", error,
                  [](GnomonContext& self) { return self.lighting().create_camera(); });
}

GnomonResult gnomon_destroy_camera(GnomonContext* context, GnomonCamera camera, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.lighting().destroy(camera); });
}

uint32_t gnomon_light_index(GnomonLight light) {
    return static_cast<uint32_t>(light.id);
}

uint32_t gnomon_camera_index(GnomonCamera camera) {
    return static_cast<uint32_t>(camera.id);
}

GnomonResult gnomon_begin_frame(GnomonContext* context, const GnomonFrameDesc* desc, uint64_t* frame_number,
                                GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) {
        const uint64_t number = self.begin_frame(checked(desc));
        if (frame_number) *frame_number = number;
    });
}

GnomonResult gnomon_discard_frame(GnomonContext* context, GnomonError* error) {
    return in_context(context, error, [](GnomonContext& self) { self.discard_frame(); });
}

GnomonResult gnomon_cmd_mark(GnomonContext* context, VkCommandBuffer commands, const GnomonMarkDesc* desc,
                             GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.mark(commands, checked(desc)); });
}

GnomonResult gnomon_cmd_mark_points(GnomonContext* context, VkCommandBuffer commands, const GnomonPointsDesc* desc,
                                    GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.mark_points(commands, checked(desc)); });
}

GnomonResult gnomon_cmd_draw(GnomonContext* context, VkCommandBuffer commands, GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.draw(commands); });
}

GnomonResult gnomon_cmd_resolve(GnomonContext* context, VkCommandBuffer commands, const GnomonResolveDesc* desc,
                                GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.resolve(commands, checked(desc)); });
}

GnomonResult gnomon_cmd_resolve_points(GnomonContext* context, VkCommandBuffer commands, const GnomonPointsDesc* desc,
                                       GnomonLight light, VkDeviceAddress visibilities, GnomonError* error) {
    return in_context(context, error,
                      [&](GnomonContext& self) { self.resolve_points(commands, checked(desc), light, visibilities); });
}

GnomonResult gnomon_get_set_layout(GnomonContext* context, VkDescriptorSetLayout* layout, GnomonError* error) {
    return create(context, layout, "layout", error, [](GnomonContext& self) { return self.set_layout(); });
}

GnomonResult gnomon_get_set(GnomonContext* context, VkDescriptorSet* set, GnomonError* error) {
    return create(context, set, "set", error, [](GnomonContext& self) { return self.set(); });
}

GnomonResult gnomon_cmd_debug(GnomonContext* context, VkCommandBuffer commands, const GnomonDebugDesc* desc,
                              GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) { self.debug(commands, checked(desc)); });
}

GnomonResult gnomon_get_statistics(GnomonContext* context, uint64_t frame_number, GnomonStatistics* statistics,
                                   GnomonError* error) {
    return in_context(context, error, [&](GnomonContext& self) {
        self.read_statistics(frame_number, sized(statistics, "statistics"));
    });
}
