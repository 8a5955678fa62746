// Paints what a light's maps look like from a camera.
#pragma once

#include "gpu/commands.h"
#include "lookup/records.h"

namespace gnomon {

class DebugViews {
public:
    explicit DebugViews(const gpu::Layout& layout) : layout_(layout) {}

    // Creates the pipeline for a kind of light, if this is its first use.
    void prepare(uint32_t light_kind);

    // The depth and the picture must be bound.
    void paint(gpu::Commands& commands, uint32_t light_kind, const DebugParams& params) const;

private:
    const gpu::Layout& layout_;
    std::array<gpu::Pass, kLightKinds> paint_debug_;
};

} // namespace gnomon
