#include "virtual/virtual_maps.h"

#include "shaders/age_pages.h"
#include "shaders/allocate_pages.h"
#include "shaders/choose_step.h"
#include "shaders/count_pages.h"
#include "shaders/keep_pages.h"
#include "shaders/mark_pages.h"
#include "shaders/place_views.h"
#include "shaders/release_pages.h"
#include "shaders/stamp_new_casters.h"
#include "shaders/stamp_old_casters.h"

#include <algorithm>
#include <cstring>

namespace gnomon {
namespace {

using gpu::divide_up, gpu::Groups, gpu::kCopies, gpu::kIndirect, gpu::kShaders;

static_assert(kMaxClipmaps == GNOMON_MAX_SUN_MAPS);

constexpr uint32_t kLeastClipmapPages = 4;         // its outer coarse view, two pages wide
constexpr uint32_t kComfortableClipmapPages = 256; // of which 32 coarse ones are a small part

VkExtent2D pool_extent(const gpu::Device& device, uint32_t pages) {
    const VkExtent2D extent{std::min(pages, kPoolRowPages) * kPageTexels,
                            divide_up(pages, kPoolRowPages) * kPageTexels};
    if (extent.width > device.limits().maxImageDimension2D) {
        fail(GNOMON_MISSING_FEATURE, "the device lacks images %u texels wide", extent.width);
    }
    return extent;
}

} // namespace

VirtualMaps::VirtualMaps(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames,
                         const Rasterizer& rasterizer, uint32_t pool_pages)
    : device_(device),
      frames_(frames),
      rasterizer_(rasterizer),
      params_{.pool_pages = pool_pages},
      pool_(device, pool_extent(device, pool_pages)),
      views_(device, sizeof(View) * kMaxClipmaps * kClipmapViews),
      cache_(device, sizeof(CacheHeader) + sizeof(PoolPage) * pool_pages),
      tables_(make_view_tables(1)),
      place_views_(layout, shaders::place_views),
      mark_pages_(layout, shaders::mark_pages),
      stamp_old_casters_(layout, shaders::stamp_old_casters),
      stamp_new_casters_(layout, shaders::stamp_new_casters),
      keep_pages_(layout, shaders::keep_pages),
      count_pages_(layout, shaders::count_pages),
      choose_step_(layout, shaders::choose_step),
      age_pages_(layout, shaders::age_pages),
      release_pages_(layout, shaders::release_pages),
      allocate_pages_(layout, shaders::allocate_pages) {}

void VirtualMaps::check_room(size_t clipmaps) const {
    const size_t addressable = device_.limits().maxStorageBufferRange / (sizeof(uvec2) * kClipmapViews * kViewEntries);
    const size_t most = std::min<size_t>(kMaxClipmaps, addressable);
    if (clipmaps > most)
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu; the limit is %zu", clipmaps, most);
    if (clipmaps * kLeastClipmapPages > params_.pool_pages) {
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu, for which pool_pages must be at least %zu",
             clipmaps, clipmaps * kLeastClipmapPages);
    }
}

VirtualMaps::ViewTables VirtualMaps::make_view_tables(uint32_t slots) {
    const VkDeviceSize views = VkDeviceSize{slots} * kClipmapViews;
    const VkDeviceSize entries = views * kViewEntries;
    const VkDeviceSize pages = params_.pool_pages;
    const std::pair<uint32_t, VkDeviceSize> sizes[] = {{kTallyBinding, sizeof(Tally)},
                                                       {kViewSummariesBinding, views * sizeof(ViewSummary)},
                                                       {kStampsBinding, views * kStampWords * 4},
                                                       {kPageTableBinding, entries * 4},
                                                       {kWishesBinding, entries * 4},
                                                       {kReceiversBinding, entries * 8},
                                                       {kRequestsBinding, entries * 4}, // the first of the lists
                                                       {kBusyViewsBinding, views * 4},
                                                       {kDirtyPagesBinding, pages * 4},
                                                       {kAvailableBinding, pages * 4}};
    constexpr VkDeviceSize kAlignment = 256; // the most that Vulkan lets a device ask for
    VkDeviceSize total = 0;
    for (const auto& [binding, size] : sizes) total += gpu::round_up(size, kAlignment);

    ViewTables tables{std::make_shared<gpu::Buffer>(device_, total), slots};
    VkDeviceSize start = 0;
    for (const auto& [binding, size] : sizes) {
        tables.ranges.buffers[binding] = tables.buffer->range().part(start, size);
        start += gpu::round_up(size, kAlignment);
    }
    tables.cleared = tables.buffer->range().part(0, tables.ranges.buffers[kRequestsBinding].offset);
    return tables;
}

VkDeviceSize VirtualMaps::prepare(gpu::Tables& tables, uint32_t slots) {
    if (std::max(slots, 1U) != tables_.slots) {
        frames_.keep(tables_.buffer);
        tables_ = make_view_tables(std::max(slots, 1U));
    }
    for (uint32_t binding = 0; binding < kBindingCount; ++binding) {
        if (tables_.ranges.buffers[binding].buffer) tables.buffers[binding] = tables_.ranges.buffers[binding];
    }
    tables.pool = pool_.view();
    tables.buffers[kViewsBinding] = views_.range();
    tables.buffers[kCacheBinding] = cache_.range();
    return slots * sizeof(ClipmapPlan);
}

void VirtualMaps::begin_frame(const GnomonFrameDesc& desc, uint32_t slots, uint32_t clipmaps) noexcept {
    params_.frame = static_cast<uint32_t>(frames_.number());
    params_.view_count = slots * kClipmapViews;
    params_.page_budget = desc.page_budget;
    params_.forget_all = desc.flags & GNOMON_FRAME_NO_CACHE;
    coarse_side_ = params_.pool_pages >= clipmaps * kComfortableClipmapPages ? 4 : 2;
}

void VirtualMaps::start(gpu::Commands& commands) {
    commands.barrier(kShaders | kIndirect | kCopies, kShaders | kCopies);
    if (!std::exchange(initialised_, true)) {
        commands.initialise(pool_);
        commands.clear(views_.range());
        commands.clear(cache_.range());
    }
    commands.clear(tables_.cleared);
    commands.clear(rasterizer_.work());
    commands.barrier(kCopies, kShaders | kIndirect | kCopies);
    commands.stamp("clear_tables");
}

void VirtualMaps::mark(gpu::Commands& commands, uint32_t clipmap, const CameraModel& camera, const Sun& sun,
                       const Bounds& casters, bool every_pixel) {
    const ClipmapPlan plan = plan_clipmap(camera, sun, casters, coarse_side_);
    const gpu::Range arguments = frames_.take_arguments(sizeof plan);
    std::memcpy(arguments.mapped, &plan, sizeof plan);

    CameraParams params = camera_params(camera, sun);
    params.plan = arguments.address;
    params.clipmap = clipmap;
    params.flags |= every_pixel ? kCameraMarkedAll : 0;
    const uvec2 pixels = ivec2(camera.viewport.z, camera.viewport.w) - ivec2(camera.viewport) + 1;
    const uvec2 tile = kMarkThreads * uint{kMarkBlock} * (every_pixel ? 1U : 2U);

    commands.dispatch(place_views_, Groups{}, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(mark_pages_, Groups{divide_up(pixels.x, tile.x), divide_up(pixels.y, tile.y)}, params);
    commands.barrier(kShaders, kShaders | kIndirect);
}

void VirtualMaps::draw(gpu::Commands& commands, const Instances& instances) const {
    CacheParams params = params_;
    params.instance_count = instances.frame().slots;
    params.changes = instances.frame().changes.address;
    params.change_count = instances.frame().changes.count;

    invalidate(commands, instances, params);
    allocate(commands, params);
    rasterizer_.draw_dirty_pages(commands, params.instance_count);

    const gpu::Range& readback = frames_.current().readback.range();
    commands.barrier(kShaders, kShaders | kCopies);
    commands.copy(tables_.ranges.buffers[kTallyBinding], readback.part(offsetof(Counts, tally), sizeof(Tally)));
    commands.copy(rasterizer_.work(), readback.part(offsetof(Counts, work), sizeof(Work)));
    commands.barrier(kCopies, gpu::kCpuReads);
    commands.stamp("copy_statistics");
}

void VirtualMaps::invalidate(gpu::Commands& commands, const Instances& instances, const CacheParams& params) const {
    const auto stamp = [&](const gpu::Pass& pass, uint32_t casters) {
        commands.dispatch(pass, Groups{divide_up(casters, kCullThreads), params.view_count}, params);
        commands.barrier(kShaders, kShaders);
    };
    const bool stale = params.change_count != 0 && params.forget_all == 0;
    if (stale) stamp(stamp_old_casters_, params.change_count);
    instances.record_changes(commands);
    if (stale || instances.frame().any_dynamic) stamp(stamp_new_casters_, params.instance_count);
}

void VirtualMaps::allocate(gpu::Commands& commands, const CacheParams& params) const {
    const Groups pool{divide_up(params.pool_pages, kPageThreads)};
    const gpu::Range requests = rasterizer_.dispatch_of(kRequestQueue);
    commands.dispatch(keep_pages_, pool, params);
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    commands.dispatch(count_pages_, requests, params);
    commands.barrier(kShaders | kIndirect, kShaders);
    commands.dispatch(choose_step_, Groups{}, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(age_pages_, pool, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(release_pages_, pool, params);
    commands.barrier(kShaders, kShaders | kIndirect);
    commands.dispatch(allocate_pages_, requests, params);
}

void VirtualMaps::read(const gpu::Frame& frame, GnomonStatistics& statistics) const {
    Counts counts;
    std::memcpy(&counts, frame.readback.range().mapped, sizeof counts);
    const auto& [tally, work] = counts;
    if (tally.frame != static_cast<uint32_t>(frame.number)) {
        fail(GNOMON_NOT_READY, "frame_number names a frame that the GPU has not finished");
    }
    statistics.pages_requested = tally.needed[0];
    statistics.pages_drawn = work.queues[kDirtyPageQueue].count;
    statistics.pages_cached = tally.pages_cached;
    statistics.pages_degraded = tally.pages_degraded;
    statistics.static_pages_drawn = tally.static_pages_drawn;
    statistics.pool_pages_free = tally.available - tally.taken;
    statistics.pool_pages_used = params_.pool_pages - statistics.pool_pages_free;
    statistics.resolution_bias = static_cast<float>(tally.step) / 4;
    statistics.work_overflows = work.queues[kOverflowQueue].count;
    statistics.clusters_drawn = work.queues[kClusterQueue].count;
    statistics.triangles_drawn = work.triangles;
}

} // namespace gnomon
