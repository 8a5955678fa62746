#include "views/frame_tables.h"

#include <cstring>

namespace gnomon {
namespace {

static_assert(kMaxCameras == GNOMON_MAX_CAMERAS && kMaxSunMaps == GNOMON_MAX_SUN_MAPS &&
              kMaxCascades == GNOMON_MAX_CASCADES && kMaxLights == GNOMON_MAX_LIGHTS &&
              kViewTexels == GNOMON_MAX_IMAGE_SIDE);

constexpr VkDeviceSize kStateStart = kMaxCameras * sizeof(CameraRecord);

VkDeviceSize state_bytes(uint32_t light_count) {
    return sizeof(FrameState) + light_count * sizeof(LightRecord);
}

} // namespace

FrameTables::FrameTables(gpu::Device& device, gpu::Frames& frames)
    : frames_(frames),
      frame_(device, kStateStart + state_bytes(kMaxLights + kMaxZooms)),
      views_(device, sizeof(View) * kListedViews),
      plans_(device, kPlanBytes * kMaxSunMaps),
      no_buffer_(device, 16),
      no_image_(device, {}),
      no_depths_(device, {}, gpu::Image::Use::depths),
      no_host_image_(device, {}, gpu::Image::Use::stand_in) {}

VkDeviceSize FrameTables::prepare(gpu::Tables& tables, uint32_t record_count) const {
    tables.images.fill(&no_image_);
    tables.images[kAttachmentsBinding] = &no_depths_;
    tables.buffers.fill(no_buffer_.range());
    tables.light_grids = no_buffer_.range();
    tables.stand_in = &no_host_image_;
    tables.buffers[kFrameBinding] = frame_.range();
    tables.buffers[kViewsBinding] = views_.range();
    return state_bytes(record_count);
}

FrameTables::Lights FrameTables::begin_frame(const FrameState& state, uint32_t record_count) noexcept {
    plan_count_ = 0;
    staged_ = frames_.take_arguments(state_bytes(record_count));
    std::memcpy(staged_.mapped, &state, sizeof state);
    return {{reinterpret_cast<LightRecord*>(staged_.mapped + sizeof state), record_count},
            reinterpret_cast<FrameState*>(staged_.mapped)->light_slots};
}

void FrameTables::start(gpu::Commands& commands) {
    if (!std::exchange(initialised_, true)) {
        commands.initialise(no_image_);
        commands.initialise(no_depths_);
        commands.initialise(no_host_image_);
        commands.clear(views_.range());
        commands.clear(frame_.range().part(0, kStateStart));
        commands.barrier(gpu::kCopies, gpu::kCopies);
    }
    commands.copy(staged_, frame_.range().part(kStateStart, staged_.size));
}

void FrameTables::write_camera(gpu::Commands& commands, uint32_t index, const CameraRecord& camera) const {
    commands.write(frame_.range().part(index * sizeof camera, sizeof camera), &camera);
}

} // namespace gnomon
