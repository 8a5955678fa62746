// Virtual shadow maps for suns and local lights: decides which pages a frame has, and which of those it draws.
#pragma once

#include "maps/paged_maps.h"
#include "raster/rasterizer.h"
#include "views/light_grid.h"
#include "virtual/page_cache.h"
#include "virtual/plan.h"

namespace gnomon {

class VirtualMaps {
public:
    // What a frame will ask of it.
    struct Requirements {
        uint32_t clipmap_slots = 0; // clipmaps are numbered below this
        uint32_t clipmaps = 0;
        uint32_t local_slots = 0;    // and local lights below this,
        uint32_t zoom_slots_end = 0; // but for their zooms
        uint64_t reassigned = 0;     // a bit for each clipmap whose pages are a former owner's
        bool any_hard_sun = false;
        bool any_soft_sun = false;
        bool any_soft_local = false;
        // Whether any light of that kind will draw all its pages again.
        bool redraws_suns = false;
        bool redraws_local_lights = false;

        bool any() const { return clipmap_slots != 0 || local_slots != 0; }
        uint32_t faces() const { return zoom_slots_end * kLightFaces; }
    };

    VirtualMaps(gpu::Device& device, gpu::Frames& frames, Rasterizer& rasterizer, uint32_t pool_pages);

    // Fails unless the pool and the device can hold this many clipmaps.
    void check_room(size_t clipmaps) const;

    static void need_passes(gpu::PassNeeds& needs, const Requirements& required, CasterKinds any,
                            const GnomonFrameDesc& desc);

    static void need_sample_passes(gpu::PassNeeds& needs, const Requirements& required);

    // From the next frame. Fails, and changes nothing, if it is too small for so many clipmaps.
    void resize_pool(uint32_t pool_pages, size_t clipmaps);
    uint32_t pool_pages() const { return pool_pages_; }
    size_t most_clipmaps() const;

    // Does the part of begin_frame() that can fail.
    void prepare(gpu::Tables& tables, const Requirements& required);
    void begin_frame(const GnomonFrameDesc& desc, const Requirements& required, uint32_t instances) noexcept;
    void discard_frame() noexcept;

    // Records copies, for the caller's barriers to go round.
    void start(gpu::Commands& commands);

    ClipmapPlan plan(const CameraModel& camera, const LightModel& sun, const Bounds& casters) const;

    // Makes a plan hold the casters that the GPU places, once their box is measured.
    void widen(gpu::Commands& commands, NarrowPlan plan, const CameraModel& camera, const LightModel& sun,
               bool has_frustum) const;

    // These need the camera's depth to be bound, and those for local lights its light grid to be filled.
    static void place_clipmap(gpu::Commands& commands, const PlaceClipmapParams& params);
    static void mark_sun(gpu::Commands& commands, const MarkPagesParams& params, bool soft);
    static void mark_sun(gpu::Commands& commands, const MarkFrustumParams& params, gpu::Groups cells);
    static void mark_local_lights(gpu::Commands& commands, const GridPassParams& params);
    static void mark_local_lights(gpu::Commands& commands, const FrustumParams& params, gpu::Groups cells);
    void mark_samples(gpu::Commands& commands, const SamplesParams& params) const;
    void mark_points(gpu::Commands& commands, const MarkPointsParams& params, uint32_t light_count) const;

    // These come before and after the changed instances are replaced.
    void invalidate_old_casters(gpu::Commands& commands, const CasterFrame& casters) const;
    void invalidate_new_casters(gpu::Commands& commands, const CasterFrame& casters) const;

    // Its parts of the frame's stages.
    void allocate(gpu::Commands& commands) const;
    void draw(gpu::Commands& commands) const;
    void summarise(gpu::Commands& commands) const;

    // Holds the CacheCounters; empty in a frame with no virtual maps.
    gpu::Range counters() const { return required_.any() ? tables_->part(kCountersBinding) : gpu::Range{}; }

private:
    void release_unused(const Requirements& required);
    void prepare_tables(PagedViews views, bool any_lamp);
    void prepare_receiver_depths(uint32_t dense_views);
    gpu::Range requests() const { return counters().part(offsetof(CacheCounters, requests), sizeof(Queue)); }
    std::array<Rasterizer::Round, 2> rounds() const; // either may have no group

    gpu::Device& device_;
    gpu::Frames& frames_;
    Rasterizer& rasterizer_;
    uint32_t pool_pages_; // of the next frame
    CacheParams params_{};
    Requirements required_;

    PagedMaps maps_;
    PageCache cache_;
    std::shared_ptr<gpu::PackedBuffers> tables_; // of requests and invalidation
    PagedViews capacity_;                        // of those
    bool has_room_for_lamps_ = false;
    std::shared_ptr<gpu::Buffer> base_map_states_;
    std::shared_ptr<gpu::Buffer> receiver_depths_; // for soft suns
    bool receiver_depths_are_empty_ = false;
};

} // namespace gnomon
