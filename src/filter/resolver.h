// Turns shadow maps into a camera's masks.
#pragma once

#include "gpu/commands.h"
#include "virtual/plan.h"

namespace gnomon {

class Resolver {
public:
    explicit Resolver(const gpu::Layout& layout);

    // The camera's images and the mask must be bound. `flags` are added to the camera's own.
    void resolve(gpu::Commands& commands, uint32_t clipmap, const CameraModel& camera, const Sun& sun,
                 uint32_t flags) const;

private:
    gpu::Pass resolve_mask_;
};

} // namespace gnomon
