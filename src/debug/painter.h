// The debug views.
#pragma once

#include "filter/resolver.h"

namespace gnomon {

class Painter {
public:
    explicit Painter(const gpu::Layout& layout) : layout_(layout) {}

    // Creates the pipeline for a kind of light, if this is its first use.
    void prepare(uint32_t light_kind);

    // The depth and the picture must be bound.
    void paint(gpu::Commands& commands, uint32_t light_kind, GnomonDebugView view, CameraParams params) const;

private:
    const gpu::Layout& layout_;
    std::array<gpu::Pass, kLightKinds> paint_debug_;
};

} // namespace gnomon
