// Turns shadow maps into a camera's masks.
#pragma once

#include "filter/records.h"
#include "frame/tables.h"

namespace gnomon {

class Resolver {
public:
    explicit Resolver(const gpu::Layout& layout) : layout_(layout) {}

    // Each creates a pipeline, if this is its first use.
    void prepare(uint32_t variant);
    void prepare_local(bool soft);

    // For both, the camera's images and the mask must be bound.
    void resolve(gpu::Commands& commands, uint32_t variant, const CameraParams& params) const;
    void resolve_local(gpu::Commands& commands, bool soft, const CameraParams& params) const;

private:
    const gpu::Layout& layout_;
    std::array<gpu::Pass, size_t{2} * kSoftVariant> resolve_mask_;
    std::array<gpu::Pass, 2> resolve_local_;
};

} // namespace gnomon
