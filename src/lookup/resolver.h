// Turns shadow maps into a camera's masks.
#pragma once

#include "lookup/records.h"
#include "views/frame_tables.h"

namespace gnomon {

// What a look-up's pipeline is specialised for.
struct LightVariant {
    uint32_t kind = kNoLight;
    bool soft = false;
};

// A frame's.
struct LocalLights {
    uint32_t count = 0;
    uint32_t lamps = 0; // those that have a size

    bool are_all_lamps() const { return lamps == count; }
};

class Resolver {
public:
    Resolver(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames)
        : device_(device), layout_(layout), frames_(frames) {}

    // As a frame begins. Gives back memory that these cameras have no use for.
    void keep_only_for(CameraSet cameras);

    // Each creates what it needs, if this is its first use.
    void prepare(LightVariant variant, uint32_t camera, ivec4 viewport);
    void prepare_local(LocalLights lights, uint32_t camera, ivec4 viewport);

    // For both, the camera's images and the mask must be bound. They fill in the address in `params`.
    void resolve(gpu::Commands& commands, LightVariant variant, ResolveMaskParams params) const;
    void resolve_local(gpu::Commands& commands, LocalLights lights, const DepthBuffer& depths, uint32_t camera) const;

private:
    struct MaskPasses {
        gpu::Pass classify_blocks;
        gpu::Pass resolve_mask;
        // The rest are for soft suns.
        gpu::Pass refine_pixels;
        gpu::Pass trace_corners;
        gpu::Pass smooth_corners;
        gpu::Pass upsample_mask;
    };

    // The most that a camera could have needed in the last frame that resolved it.
    struct Need {
        uint64_t frame = 0;
        VkDeviceSize bytes = 0;
    };

    void reserve(uint32_t camera, VkDeviceSize bytes, VkDeviceSize likely_bytes);
    void shade_lamps(gpu::Commands& commands, const gpu::Pass& upsample, const gpu::Pass& resolve,
                     ResolveMaskParams params) const;

    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    std::shared_ptr<gpu::Buffer> blocks_;
    std::array<Need, kMaxCameras> needs_{};
    MaskPasses mask_passes_[kLightKinds][2]; // the last index: whether it is soft
    gpu::Pass resolve_local_;
    gpu::Pass trace_lamp_corners_;
    gpu::Pass upsample_lamp_;
    gpu::Pass upsample_lamps_[2]; // by whether all local lights are lamps
    gpu::Pass resolve_lamp_;
    gpu::Pass resolve_lamps_;
};

} // namespace gnomon
