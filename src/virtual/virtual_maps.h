// Virtual shadow maps: the page tables of suns and local lights, and the passes that request their pages.
#pragma once

#include "frame/tables.h"
#include "virtual/page_cache.h"
#include "virtual/plan.h"

namespace gnomon {

class VirtualMaps {
public:
    // What a frame will ask of it.
    struct Needs {
        uint32_t clipmap_slots = 0; // clipmaps are numbered below this
        uint32_t clipmaps = 0;
        uint32_t local_slots = 0; // and local lights below this
        bool any_soft = false;

        bool any() const { return clipmap_slots != 0 || local_slots != 0; }
    };

    VirtualMaps(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, const Rasterizer& rasterizer,
                uint32_t pool_pages);

    // Fails unless the pool and the device can hold this many clipmaps.
    void check_room(size_t clipmaps) const;

    // Does the part of begin_frame() that can fail.
    void prepare(gpu::Tables& tables, const Needs& needs);
    void begin_frame(const GnomonFrameDesc& desc, const Needs& needs) noexcept;
    void discard_frame() noexcept { cache_initialised_ = base_maps_initialised_ = false; }

    // Records copies, for the caller's barriers to go round.
    void start(gpu::Commands& commands);

    // Makes room for a camera's lists of local lights, and says in its record where they are.
    void reserve_tiles(uint32_t camera_index, CameraRecord& camera);

    ClipmapPlan plan(const CameraModel& camera, const LightModel& sun, const Bounds& casters) const;

    // For these two the camera's depth must be bound, and `params` have its flags, its indices and the sun's plan.
    void mark_sun(gpu::Commands& commands, const CameraParams& params) const;
    void mark_local_lights(gpu::Commands& commands, const CameraParams& params) const;
    void mark_points(gpu::Commands& commands, const PointParams& params, uint32_t light_count) const;

    // Also replaces the instances that changed.
    void draw(gpu::Commands& commands, const Instances& instances) const;

    // Holds a Tally; empty in a frame with no virtual maps.
    gpu::Range tally() const { return needs_.any() ? tables_.ranges.buffers[kTallyBinding] : gpu::Range{}; }

private:
    // Tables with entries for each view, in one buffer.
    struct ViewTables {
        std::shared_ptr<gpu::Buffer> buffer;
        uint32_t clipmaps = 0;
        uint32_t lights = 0;
        gpu::Tables ranges;
        gpu::Range cleared; // the part that starts each frame as zeros
    };

    struct BaseMaps {
        BaseMaps(gpu::Device& device, uint32_t light_count);

        uint32_t lights;
        gpu::Image image;
        gpu::Buffer epochs;
    };

    void prepare_passes(const Needs& needs);
    ViewTables make_view_tables(uint32_t clipmaps, uint32_t lights);

    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    const Rasterizer& rasterizer_;
    CacheParams params_;
    Needs needs_;

    std::unique_ptr<PageCache> cache_;
    std::shared_ptr<BaseMaps> base_maps_;
    bool cache_initialised_ = false;
    bool base_maps_initialised_ = false;
    ViewTables tables_;
    std::array<std::shared_ptr<gpu::Buffer>, kMaxCameras> tiles_;

    gpu::Pass place_views_;
    gpu::Pass mark_pages_;
    gpu::Pass bin_lights_;
    gpu::Pass mark_local_pages_;
    gpu::Pass mark_points_;
    gpu::Pass widen_requests_;
    gpu::Pass refresh_faces_;
};

} // namespace gnomon
