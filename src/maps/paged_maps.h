// The memory of paged views: the pool with its ranges and slices, the page table, the dirty flags and the base maps.
#pragma once

#include "gpu/packed_buffers.h"
#include "maps/records.h"

namespace gnomon {

// How many views there are tables for.
struct PagedViews {
    uint32_t dense_views = 0;
    uint32_t faces = 0;

    bool operator==(const PagedViews&) const = default;
};

uint32_t default_pool_pages(const gpu::Device& device);
uint32_t most_pool_pages(const gpu::Device& device);

class PagedMaps {
public:
    PagedMaps(gpu::Device& device, gpu::Frames& frames) : device_(device), frames_(frames) {}

    // The most that the device's buffers can hold a page table for.
    size_t most_dense_views() const;

    // For a frame with no local light.
    void release_base_maps() { frames_.release(base_maps_); }

    // For a frame with no paged view.
    void release();

    // Makes room for at least these views, and returns for how many it has.
    PagedViews prepare(gpu::Tables& tables, uint32_t pool_pages, PagedViews wanted);
    void discard_frame() noexcept { pool_initialised_ = base_maps_initialised_ = false; }

    // Empties the page table, which every frame builds afresh. Records copies, for the caller's barriers to go round.
    void start(gpu::Commands& commands);

    // Until start(): whether they have lost what earlier frames drew.
    bool base_maps_are_new() const { return base_maps_ && !base_maps_initialised_; }

private:
    struct Pool : gpu::Lifetime {
        Pool(gpu::Device& device, uint32_t pages);

        uint32_t page_count;
        gpu::Image depths;
        gpu::Buffer depth_ranges;
        gpu::Buffer slices;
    };

    uint32_t base_map_count() const;

    gpu::Device& device_;
    gpu::Frames& frames_;

    std::shared_ptr<Pool> pool_;
    std::weak_ptr<Pool> last_pool_; // frames in flight may still hold it, and then it serves again
    std::shared_ptr<gpu::Image> base_maps_;
    std::shared_ptr<gpu::PackedBuffers> tables_;
    PagedViews capacity_; // of those tables
    bool pool_initialised_ = false;
    bool base_maps_initialised_ = false;
};

} // namespace gnomon
