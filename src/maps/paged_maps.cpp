#include "maps/paged_maps.h"

#include <algorithm>
#include <bit>

namespace gnomon {

static_assert(GNOMON_MAX_POOL_PAGES < kPoolIndices, "a page-table entry must reach every pool page");

constexpr VkDeviceSize kPageBytes = sizeof(uint32_t) * kPageTexels * kPageTexels;

uint32_t most_pool_pages(const gpu::Device& device) {
    const VkDeviceSize side = device.limits().maxImageDimension2D / kPageTexels;
    const VkDeviceSize rows = std::min(side, gpu::largest_piece(device) / (kPageBytes * kPoolRowPages));
    return static_cast<uint32_t>(
        std::min<VkDeviceSize>(side < kPoolRowPages ? side : rows * kPoolRowPages, GNOMON_MAX_POOL_PAGES));
}

uint32_t default_pool_pages(const gpu::Device& device) {
    // Half leaves room for the host, and for everything else.
    return static_cast<uint32_t>(
        std::clamp<VkDeviceSize>(gpu::largest_piece(device) / 2 / kPageBytes, GNOMON_MIN_POOL_PAGES, 4096));
}

PagedMaps::Pool::Pool(gpu::Device& device, uint32_t pages)
    : page_count(pages),
      depths(device, {std::min(pages, kPoolRowPages) * kPageTexels, divide_up(pages, kPoolRowPages) * kPageTexels},
             gpu::Image::Use::storage, "the pool (pool_pages)"),
      depth_ranges(device, sizeof(vec4) * kSummariesPerPage * pages),
      slices(device, sizeof(vec4) * pages) {}

size_t PagedMaps::most_dense_views() const {
    return (device_.limits().maxStorageBufferRange / sizeof(uvec2) - kHashedSlots) / kPagesPerView;
}

uint32_t PagedMaps::base_map_count() const {
    return base_maps_ ? base_maps_->shape().height / kBaseTexels * kBaseRowFaces : 0;
}

void PagedMaps::release() {
    frames_.release(pool_);
    frames_.release(tables_);
}

PagedViews PagedMaps::prepare(gpu::Tables& tables, uint32_t pool_pages, PagedViews wanted) {
    if (!pool_ || pool_->page_count != pool_pages) {
        pool_ = last_pool_.lock();
        if (!pool_ || pool_->page_count != pool_pages) frames_.replace(pool_, device_, pool_pages);
        last_pool_ = pool_;
        pool_initialised_ = false;
    }
    if (wanted.faces > base_map_count() || is_excessive(base_map_count(), wanted.faces, uint64_t{2} * kBaseRowFaces)) {
        // Past the most lights there can only be a few zooms more.
        const uint32_t least_rows = divide_up(wanted.faces, kBaseRowFaces);
        const uint32_t rows = std::min(std::bit_ceil(least_rows), std::max(least_rows, kMaxLights / kBaseRowLights));
        frames_.replace(base_maps_, device_, gpu::Image::Shape{kBaseRowFaces * kBaseTexels, rows * kBaseTexels},
                        gpu::Image::Use::storage, "the local lights' base maps");
        base_maps_initialised_ = false;
    }
    if (const PagedViews views{wanted.dense_views, base_map_count()}; !tables_ || views != capacity_) {
        const size_t slots = slot_count(views.dense_views);
        const std::initializer_list<gpu::PackedBuffers::Part> cleared{
            {kDirtyViewFlagsBinding, sizeof(DirtyViewFlags) * views.dense_views},
            {kDirtyFaceFlagsBinding, sizeof(DirtyFaceFlags) * views.faces},
            {kPageKeysBinding, views.faces != 0 ? sizeof(uint32_t) * kHashedSlots : 0},
            {kPageTableBinding, sizeof(uint32_t) * slots},
            {kReceiverMasksBinding, sizeof(uvec2) * slots}};
        frames_.replace(tables_, device_, cleared);
        capacity_ = views;
    }

    tables.images[kPoolBinding] = &pool_->depths;
    tables.buffers[kDepthRangesBinding] = pool_->depth_ranges.range();
    tables.buffers[kSlicesBinding] = pool_->slices.range();
    if (base_maps_) tables.images[kBaseMapsBinding] = base_maps_.get();
    tables_->bind(tables);
    return capacity_;
}

void PagedMaps::start(gpu::Commands& commands) {
    if (!std::exchange(pool_initialised_, true)) commands.initialise(pool_->depths);
    if (base_maps_ && !std::exchange(base_maps_initialised_, true)) commands.initialise(*base_maps_);
    tables_->clear(commands);
}

} // namespace gnomon
