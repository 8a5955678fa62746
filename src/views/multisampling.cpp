#include "views/multisampling.h"

#include "shaders/find_centres.h"

namespace gnomon {

void Multisampling::need_passes(gpu::PassNeeds& needs) {
    needs.need({shaders::find_centres});
}

void Multisampling::keep_only_for(CameraSet cameras) {
    constexpr uint64_t kIdleFrames = 64;
    for (uint32_t number = 0; number < slots_.size(); ++number) {
        Slot& slot = slots_[number];
        const bool has_owner = number < kMaxCameras ? cameras[number] : cameras.any();
        if (has_owner && frames_.number() < slot.last_use + kIdleFrames) continue;
        frames_.release(slot.image);
        frames_.release(slot.edges);
    }
}

void Multisampling::reserve(uint32_t slot, ivec4 viewport) {
    if (!device_.limits().standardSampleLocations)
        fail(GNOMON_MISSING_FEATURE, "depth.samples is over 1, but the device lacks standardSampleLocations");
    auto& [image, edges, last_use] = slots_[slot];
    last_use = frames_.number();
    const gpu::Image::Shape wanted{static_cast<uint32_t>(viewport.z + 1), static_cast<uint32_t>(viewport.w + 1)};
    const gpu::Image::Shape held = image ? image->shape() : gpu::Image::Shape{0, 0};
    if (held.width < wanted.width || held.height < wanted.height) {
        frames_.replace(image, device_,
                        gpu::Image::Shape{std::max(held.width, wanted.width), std::max(held.height, wanted.height)},
                        gpu::Image::Use::stand_in, "the centres of a multisampled depth buffer");
    }
    const gpu::Groups tiles = groups_over_tiles(viewport);
    const VkDeviceSize bytes = sizeof(uint32_t) * kTileWords * tiles.x * tiles.y;
    if (slot != kMaskSlot && (!edges || edges->range().size < bytes)) frames_.replace(edges, device_, bytes);
}

void Multisampling::find_centres(gpu::Commands& commands, uint32_t slot, gpu::HostImages images,
                                 const DepthBuffer& depths) const {
    commands.barrier(gpu::kShaders, gpu::kShaders);
    commands.initialise(image(slot));
    images.mask = image(slot).view();
    commands.bind(images);
    commands.dispatch({shaders::find_centres}, groups_over_tiles(depths.viewport), SamplesParams{depths, edges(slot)});
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

} // namespace gnomon
