// Virtual shadow maps: which pages are wanted, which are still good, and where in the pool the rest go.
#pragma once

#include "geometry/instances.h"
#include "raster/rasterizer.h"
#include "virtual/plan.h"

namespace gnomon {

class VirtualMaps {
public:
    // What draw() leaves in the frame's read-back buffer.
    struct Counts {
        Tally tally;
        Work work;
    };

    VirtualMaps(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, const Rasterizer& rasterizer,
                uint32_t pool_pages);

    // Fails unless the pool and the device can hold this many clipmaps.
    void check_room(size_t clipmaps) const;

    // Does the part of begin_frame() that can fail, for clipmaps numbered below `slots`. Returns how many bytes of
    // arguments marking them may take.
    VkDeviceSize prepare(gpu::Tables& tables, uint32_t slots);
    void begin_frame(const GnomonFrameDesc& desc, uint32_t slots, uint32_t clipmaps) noexcept;
    void discard_frame() noexcept { initialised_ = false; }

    // Before anything else in the frame.
    void start(gpu::Commands& commands);

    // The camera's depth must be bound.
    void mark(gpu::Commands& commands, uint32_t clipmap, const CameraModel& camera, const Sun& sun,
              const Bounds& casters, bool every_pixel);

    void draw(gpu::Commands& commands, const Instances& instances) const;

    // Fills the counts of pages and of work, for a frame that has been drawn.
    void read(const gpu::Frame& frame, GnomonStatistics& statistics) const;

private:
    // Tables with entries for each view, in one buffer.
    struct ViewTables {
        std::shared_ptr<gpu::Buffer> buffer;
        uint32_t slots = 0;
        gpu::Tables ranges;
        gpu::Range cleared; // the part that starts each frame as zeros
    };

    ViewTables make_view_tables(uint32_t slots);
    void invalidate(gpu::Commands& commands, const Instances& instances, const CacheParams& params) const;
    void allocate(gpu::Commands& commands, const CacheParams& params) const;

    gpu::Device& device_;
    gpu::Frames& frames_;
    const Rasterizer& rasterizer_;
    CacheParams params_;
    uint32_t coarse_side_ = 0;
    bool initialised_ = false;

    gpu::Image pool_;
    gpu::Buffer views_;
    gpu::Buffer cache_;
    ViewTables tables_;

    gpu::Pass place_views_;
    gpu::Pass mark_pages_;
    gpu::Pass stamp_old_casters_;
    gpu::Pass stamp_new_casters_;
    gpu::Pass keep_pages_;
    gpu::Pass count_pages_;
    gpu::Pass choose_step_;
    gpu::Pass age_pages_;
    gpu::Pass release_pages_;
    gpu::Pass allocate_pages_;
};

} // namespace gnomon
