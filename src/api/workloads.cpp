// The calls that size a context for its frames, and get it ready for them.
#include "api/arguments.h"
#include "api/context.h"
#include "api/passes.h"

#include <bit>
#include <cmath>

using namespace gnomon;

namespace {

std::vector<LightModel> lights_of(const GnomonWorkloadDesc& workload) {
    std::vector<LightModel> lights;
    for (const GnomonLightDesc& light : std::span(workload.lights, workload.light_count))
        lights.push_back(checked_light(&light));
    return lights;
}

} // namespace

void GnomonContext::resize_pool(uint32_t pool_pages) {
    check_pool_pages(pool_pages);
    if (const uint32_t most = most_pool_pages(device_); pool_pages > most)
        fail(GNOMON_LIMIT_EXCEEDED, "pool_pages is %u; this device's limit is %u", pool_pages, most);
    virtual_maps_.resize_pool(pool_pages != 0 ? pool_pages : default_pool_pages(device_), lighting_.clipmap_count());
}

GnomonLimits GnomonContext::limits() const {
    const VkPhysicalDeviceLimits& offered = device_.limits();
    const VkDeviceSize cascade_texels =
        gpu::largest_piece(device_) / sizeof(uint32_t) / checked(static_cast<const GnomonCascadeDesc*>(nullptr)).count;
    return {.size = sizeof(GnomonLimits),
            .pool_pages = virtual_maps_.pool_pages(),
            .max_pool_pages = most_pool_pages(device_),
            .max_virtual_sun_maps = static_cast<uint32_t>(virtual_maps_.most_clipmaps()),
            .max_instances = std::min<uint32_t>(GNOMON_MAX_INSTANCES, offered.maxStorageBufferRange / sizeof(Instance)),
            // A power of two, to which a driver adds no padding.
            .max_cascade_resolution =
                std::min<uint32_t>({GNOMON_MAX_IMAGE_SIDE, offered.maxImageDimension2D,
                                    std::bit_floor(static_cast<uint32_t>(std::sqrt(cascade_texels)))})};
}

void GnomonContext::create_pipelines(const GnomonWorkloadDesc& workload) {
    GnomonFrameDesc frame = checked(workload.frame);
    frame.raster = rasterizer_.choose(frame);
    pipelines_.need_all(passes_of(workload, lights_of(workload), frame));
}

uint64_t GnomonContext::rehearse(const GnomonWorkloadDesc& workload) {
    GNOMON_REQUIRE(workload.width != 0 && workload.height != 0, "width or height is 0");
    if (const uint32_t most = limits().max_instances; workload.instance_count > most)
        fail(GNOMON_LIMIT_EXCEEDED, "instance_count is %u; this device's limit is %u", workload.instance_count, most);
    GnomonFrameDesc frame = checked(workload.frame);
    frame.raster = rasterizer_.choose(frame);
    const std::vector<LightModel> lights = lights_of(workload);
    for (const LightModel& light : lights) lighting_.create(light);
    for (uint32_t i = 0; i < workload.camera_count; ++i) lighting_.create_camera();
    const FrameRequirements required = lighting_.assign_maps(false);
    prepare_frame(frame, required);

    const ivec4 viewport(0, 0, workload.width - 1, workload.height - 1);
    if (required.virtual_maps.local_slots != 0) {
        light_grid_.reserve(viewport, required.virtual_maps.local_slots, workload.camera_count);
        resolver_.prepare_local(required.local_lights, 0, viewport);
    }
    for (const LightModel& light : lights) {
        if (!has_own_mask(workload, light)) continue;
        resolver_.prepare(variant_of(light), 0, viewport);
        if (workload.samples != 1) multisampling_.reserve(Multisampling::kMaskSlot, viewport);
    }
    for (uint32_t i = 0; workload.samples != 1 && i < workload.camera_count; ++i) multisampling_.reserve(i, viewport);

    // Their list with its room to grow, the first frame's copy of it, and their flags for spills.
    const uint64_t instances = uint64_t{workload.instance_count} * sizeof(Instance);
    return device_.bytes_allocated() + instances + instances / 8 + std::bit_ceil(instances) +
           sizeof(uint32_t) * std::bit_ceil(workload.instance_count);
}
