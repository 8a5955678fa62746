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

// Of a frame's local lights.
enum class LocalSizes { hard, soft, both };

class Resolver {
public:
    Resolver(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames)
        : device_(device), layout_(layout), frames_(frames) {}

    // As a frame begins. Gives back memory that these cameras have no use for.
    void keep_only_for(CameraSet cameras);

    // Each creates what it needs, if this is its first use.
    void prepare(LightVariant variant, uint32_t camera, ivec4 viewport);
    void prepare_local(LocalSizes sizes);

    // For both, the camera's images and the mask must be bound. The first fills in the address in `params`.
    void resolve(gpu::Commands& commands, LightVariant variant, ResolveMaskParams params) const;
    void resolve_local(gpu::Commands& commands, LocalSizes sizes, const ResolveLocalParams& params) const;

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

    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    std::shared_ptr<gpu::Buffer> blocks_;
    std::array<Need, kMaxCameras> needs_{};
    MaskPasses mask_passes_[kLightKinds][2]; // the last index: whether it is soft
    gpu::Pass resolve_lamp_;
    gpu::Pass resolve_local_[3]; // by LocalSizes
};

} // namespace gnomon
