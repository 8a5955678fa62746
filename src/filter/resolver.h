// Turns shadow maps into a camera's masks.
#pragma once

#include "filter/records.h"
#include "frame/tables.h"

namespace gnomon {

class Resolver {
public:
    Resolver(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames)
        : device_(device), layout_(layout), frames_(frames) {}

    // Each creates what it needs, if this is its first use.
    void prepare(uint32_t variant, const CameraParams& params);
    void prepare_local(bool soft);

    // For both, the camera's images and the mask must be bound.
    void resolve(gpu::Commands& commands, uint32_t variant, CameraParams params) const;
    void resolve_local(gpu::Commands& commands, bool soft, const CameraParams& params) const;

private:
    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    std::shared_ptr<gpu::Buffer> canopy_;
    gpu::Pass trace_canopy_;
    gpu::Pass smooth_canopy_;
    gpu::Pass march_rays_;
    std::array<gpu::Pass, size_t{2} * kSoftVariant> resolve_mask_;
    std::array<gpu::Pass, 2> resolve_local_;
};

} // namespace gnomon
