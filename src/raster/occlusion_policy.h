// Whether occlusion culling is worth its second phase, by what recent frames counted. No GPU is involved.
#pragma once

#include "raster/records.h"

namespace gnomon {

class OcclusionPolicy {
public:
    // For the views of one storage, once a frame. `past` is null if no frame has finished.
    void begin_frame(const Work* past, uint32_t storage) noexcept;

    bool culls() const { return culls_; }

private:
    uint32_t poor_frames_ = 0;
    uint32_t frames_to_rest_ = 0;
    bool culls_ = false;
};

} // namespace gnomon
