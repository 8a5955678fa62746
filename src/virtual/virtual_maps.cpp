#include "virtual/virtual_maps.h"

#include "shaders/bin_lights.h"
#include "shaders/mark_local_pages.h"
#include "shaders/mark_pages.h"
#include "shaders/mark_points.h"
#include "shaders/place_views.h"
#include "shaders/refresh_faces.h"
#include "shaders/widen_requests.h"

#include <algorithm>
#include <bit>

namespace gnomon {
namespace {

using gpu::divide_up, gpu::Groups, gpu::kCopies, gpu::kIndirect, gpu::kShaders;

constexpr uint32_t kLeastClipmapPages = 4;         // its outer coarse view, two pages wide
constexpr uint32_t kComfortableClipmapPages = 256; // of which 32 coarse ones are a small part

// What a marking pass must come before: the next one, the next camera's record, or the passes over requests.
constexpr gpu::Access kAfterMarking = kShaders | kIndirect | kCopies;

} // namespace

VirtualMaps::BaseMaps::BaseMaps(gpu::Device& device, uint32_t light_count)
    : lights(light_count),
      image(device, {kBaseRowLights * kLightFaces * kBaseTexels, light_count / kBaseRowLights * kBaseTexels}),
      epochs(device, sizeof(uint32_t) * kLightFaces * light_count) {}

VirtualMaps::VirtualMaps(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames,
                         const Rasterizer& rasterizer, uint32_t pool_pages)
    : device_(device), layout_(layout), frames_(frames), rasterizer_(rasterizer), params_{.pool_pages = pool_pages} {}

void VirtualMaps::check_room(size_t clipmaps) const {
    const size_t slots = device_.limits().maxStorageBufferRange / sizeof(uvec2) - kLocalSlots;
    const size_t most = slots / (size_t{kClipmapViews} * kViewEntries);
    if (clipmaps > most)
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu; this device's limit is %zu", clipmaps, most);
    if (clipmaps * kLeastClipmapPages > params_.pool_pages) {
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu, for which pool_pages must be at least %zu",
             clipmaps, clipmaps * kLeastClipmapPages);
    }
}

void VirtualMaps::prepare_passes(const Needs& needs) {
    const auto make = [&](gpu::Pass& pass, const gpu::Shader& shader, bool needed) {
        if (needed && !pass) pass = {layout_, shader};
    };
    make(place_views_, shaders::place_views, needs.clipmaps != 0);
    make(mark_pages_, shaders::mark_pages, needs.clipmaps != 0);
    make(bin_lights_, shaders::bin_lights, needs.local_slots != 0);
    make(mark_local_pages_, shaders::mark_local_pages, needs.local_slots != 0);
    make(refresh_faces_, shaders::refresh_faces, needs.local_slots != 0);
    make(widen_requests_, shaders::widen_requests, needs.any_soft);
    make(mark_points_, shaders::mark_points, true);
}

VirtualMaps::ViewTables VirtualMaps::make_view_tables(uint32_t clipmaps, uint32_t lights) {
    const VkDeviceSize views = VkDeviceSize{clipmaps} * kClipmapViews;
    const VkDeviceSize faces = VkDeviceSize{lights} * kLightFaces;
    const VkDeviceSize slots = kLocalSlots + views * kViewEntries;
    const std::pair<uint32_t, VkDeviceSize> sizes[] = {{kTallyBinding, sizeof(Tally)},
                                                       {kViewSummariesBinding, views * sizeof(ViewSummary)},
                                                       {kStampsBinding, views * kStampWords * 4},
                                                       {kFacesBinding, faces * sizeof(Face)},
                                                       {kPageKeysBinding, lights != 0 ? kLocalSlots * 4 : 0},
                                                       {kPageTableBinding, slots * 4},
                                                       {kWishesBinding, slots * 4},
                                                       {kReceiversBinding, slots * 8},
                                                       {kRequestsBinding, slots * 4}, // the first of the lists
                                                       {kBusyFacesBinding, faces * 4},
                                                       {kDirtyPagesBinding, ((2U << kPoolIndexBits) + faces) * 4}};
    constexpr VkDeviceSize kAlignment = 256; // the most that Vulkan lets a device ask for
    VkDeviceSize total = 0;
    for (const auto& [binding, size] : sizes) total += gpu::round_up(size, kAlignment);

    ViewTables tables{std::make_shared<gpu::Buffer>(device_, total), clipmaps, lights};
    VkDeviceSize start = 0;
    for (const auto& [binding, size] : sizes) {
        tables.ranges.buffers[binding] = tables.buffer->range().part(start, size);
        start += gpu::round_up(size, kAlignment);
    }
    tables.cleared = tables.buffer->range().part(0, tables.ranges.buffers[kRequestsBinding].offset);
    return tables;
}

void VirtualMaps::prepare(gpu::Tables& tables, const Needs& needs) {
    if (needs.local_slots == 0) frames_.release(base_maps_);
    if (!needs.any()) return;
    if (!cache_) cache_ = std::make_unique<PageCache>(device_, layout_, rasterizer_, params_.pool_pages);
    prepare_passes(needs);
    if (needs.local_slots > (base_maps_ ? base_maps_->lights : 0)) {
        frames_.replace(base_maps_, device_, std::max(std::bit_ceil(needs.local_slots), kBaseRowLights));
        base_maps_initialised_ = false;
    }
    const uint32_t lights = base_maps_ ? base_maps_->lights : 0;
    if (needs.clipmap_slots != tables_.clipmaps || lights != tables_.lights) {
        ViewTables made = make_view_tables(needs.clipmap_slots, lights);
        frames_.keep(tables_.buffer);
        tables_ = std::move(made);
    }

    cache_->bind(tables);
    for (uint32_t binding = 0; binding < kBindingCount; ++binding) {
        if (tables_.ranges.buffers[binding].size != 0) tables.buffers[binding] = tables_.ranges.buffers[binding];
    }
    if (base_maps_) {
        tables.images[kBaseMapsBinding] = &base_maps_->image;
        tables.buffers[kBaseEpochsBinding] = base_maps_->epochs.range();
    }
}

void VirtualMaps::begin_frame(const GnomonFrameDesc& desc, const Needs& needs) noexcept {
    needs_ = needs;
    params_.frame = static_cast<uint32_t>(frames_.number());
    params_.view_count = needs.clipmap_slots * kClipmapViews;
    params_.face_count = needs.local_slots * kLightFaces;
    params_.page_budget = desc.page_budget;
    params_.forget_all = desc.flags & GNOMON_FRAME_NO_CACHE;
    // No pass will tell the cache what changes in this frame.
    if (!needs.any()) cache_initialised_ = false;
}

void VirtualMaps::start(gpu::Commands& commands) {
    if (!needs_.any()) return;
    if (!std::exchange(cache_initialised_, true)) cache_->initialise(commands);
    if (base_maps_ && !std::exchange(base_maps_initialised_, true)) {
        commands.initialise(base_maps_->image);
        commands.clear(base_maps_->epochs.range());
    }
    commands.clear(tables_.cleared);
}

void VirtualMaps::reserve_tiles(uint32_t camera_index, CameraRecord& camera) {
    if (needs_.local_slots == 0) return;
    const Groups tiles = groups_over({.viewport = camera.viewport}, uvec2(kTileSide));
    camera.tiles_across = tiles.x;
    camera.tile_words = divide_up(needs_.local_slots, 32U);
    const VkDeviceSize bytes = VkDeviceSize{tiles.x} * tiles.y * (1 + camera.tile_words) * 4;
    std::shared_ptr<gpu::Buffer>& buffer = tiles_[camera_index];
    if (!buffer || buffer->range().size < bytes) frames_.replace(buffer, device_, bytes + bytes / 4);
    camera.tiles = buffer->range().address;
}

ClipmapPlan VirtualMaps::plan(const CameraModel& camera, const LightModel& sun, const Bounds& casters) const {
    return plan_clipmap(camera, sun, casters, params_.pool_pages >= needs_.clipmaps * kComfortableClipmapPages ? 4 : 2);
}

void VirtualMaps::mark_sun(gpu::Commands& commands, const CameraParams& params) const {
    commands.dispatch(place_views_, Groups{}, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(
        mark_pages_, groups_over(params, kMarkThreads, kMarkBlock * (params.flags & kCameraMarkedAll ? 1 : 2)), params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_local_lights(gpu::Commands& commands, const CameraParams& params) const {
    if (needs_.local_slots == 0) return;
    const Groups groups = groups_over(params, {kGroupTiles, 1}, kTileSide);
    commands.dispatch(bin_lights_, groups, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(mark_local_pages_, groups, params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_points(gpu::Commands& commands, const PointParams& params, uint32_t light_count) const {
    if (!needs_.any() || params.count == 0) return;
    commands.dispatch(mark_points_,
                      Groups{divide_up(params.count, kPointThreads), divide_up(light_count, kPointLights)}, params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::draw(gpu::Commands& commands, const Instances& instances) const {
    if (!needs_.any()) {
        instances.record_changes(commands);
        return;
    }
    CacheParams params = params_;
    params.instance_count = instances.frame().slots;
    params.changes = instances.frame().changes.address;
    params.change_count = instances.frame().changes.count;

    if (needs_.any_soft) {
        // Widening adds to the list that it reads, so it goes by a copy of its length.
        commands.copy(rasterizer_.queue(kRequestQueue), rasterizer_.queue(kMarkedQueue));
        commands.barrier(kCopies, kShaders | kIndirect);
        commands.dispatch(widen_requests_, rasterizer_.queue(kMarkedQueue), params);
        commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    }
    cache_->invalidate(commands, instances, params);
    cache_->allocate(commands, params);
    if (params.view_count != 0)
        rasterizer_.draw(commands, {.kind = kClipmapKind, .family_count = needs_.clipmap_slots});
    if (params.face_count == 0) return;
    commands.barrier(kShaders | kIndirect, kShaders);
    commands.dispatch(refresh_faces_, Groups{divide_up(params.face_count, kPageThreads)}, params);
    rasterizer_.draw(commands, {.kind = kLocalKind, .family_count = params.face_count});
}

} // namespace gnomon
