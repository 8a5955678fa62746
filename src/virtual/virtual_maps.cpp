#include "virtual/virtual_maps.h"

#include "shaders/find_busy_levels.h"
#include "shaders/mark_frustum.h"
#include "shaders/mark_local_frustum.h"
#include "shaders/mark_local_pages.h"
#include "shaders/mark_pages.h"
#include "shaders/mark_points.h"
#include "shaders/mark_samples.h"
#include "shaders/place_clipmap.h"
#include "shaders/propagate_requests.h"
#include "shaders/refresh_base_maps.h"
#include "shaders/widen_clipmap.h"

namespace gnomon {
namespace {

using gpu::Groups, gpu::kCopies, gpu::kIndirect, gpu::kShaders;

// What a marking pass must come before: the next one, the next camera's record, or the passes over requests.
constexpr gpu::Access kAfterMarking = kShaders | kIndirect | kCopies;

void check_coarse_room(uint32_t pool_pages, size_t clipmaps) {
    if (const size_t least = clipmaps * kFewestCoarsePages.count(); least > pool_pages) {
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu, for which pool_pages must be at least %zu",
             clipmaps, least);
    }
}

} // namespace

VirtualMaps::VirtualMaps(gpu::Device& device, gpu::Frames& frames, Rasterizer& rasterizer, uint32_t pool_pages)
    : device_(device),
      frames_(frames),
      rasterizer_(rasterizer),
      pool_pages_(pool_pages),
      maps_(device, frames),
      cache_(device, frames) {}

void VirtualMaps::check_room(size_t clipmaps) const {
    if (const size_t most = maps_.most_dense_views() / kClipmapViews; clipmaps > most)
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu; this device's limit is %zu", clipmaps, most);
    check_coarse_room(pool_pages_, clipmaps);
}

size_t VirtualMaps::most_clipmaps() const {
    return std::min<size_t>(
        {kMaxSunMaps, maps_.most_dense_views() / kClipmapViews, pool_pages_ / kFewestCoarsePages.count()});
}

void VirtualMaps::resize_pool(uint32_t pool_pages, size_t clipmaps) {
    check_coarse_room(pool_pages, clipmaps);
    pool_pages_ = pool_pages;
}

void VirtualMaps::need_sample_passes(gpu::PassNeeds& needs, const Requirements& required) {
    if (required.any()) needs.need({shaders::mark_samples});
}

void VirtualMaps::need_passes(gpu::PassNeeds& needs, const Requirements& required, CasterKinds any,
                              const GnomonFrameDesc& desc) {
    if (!required.any()) return;
    PageCache::need_passes(needs, any);
    needs.need({shaders::mark_points});
    needs.need({shaders::propagate_requests});
    if (required.any_hard_sun) needs.need({shaders::mark_pages, {0}});
    if (required.any_soft_sun) {
        needs.need({shaders::mark_pages, {1}});
        needs.need({shaders::find_busy_levels});
    }
    if (required.clipmaps != 0) {
        if (any.linked) needs.need({shaders::widen_clipmap});
        needs.need({shaders::place_clipmap});
        needs.need({shaders::mark_frustum});
        Rasterizer::need_passes(needs, kClipmapView, required.any_soft_sun, any, desc);
    }
    if (required.local_slots != 0) {
        needs.need({shaders::mark_local_frustum});
        needs.need({shaders::mark_local_pages});
        needs.need({shaders::refresh_base_maps});
        Rasterizer::need_passes(needs, kFaceView, required.any_soft_local, any, desc);
    }
}

void VirtualMaps::prepare_tables(PagedViews views, bool any_lamp) {
    const VkDeviceSize state_bytes = sizeof(BaseMapState) * views.faces;
    if (state_bytes != 0 && (!base_map_states_ || base_map_states_->range().size != state_bytes))
        frames_.replace(base_map_states_, device_, state_bytes);
    if (tables_ && views == capacity_ && any_lamp == has_room_for_lamps_) return;

    const VkDeviceSize slot_bytes = sizeof(uint32_t) * slot_count(views.dense_views);
    const std::initializer_list<gpu::PackedBuffers::Part> cleared{
        {kCountersBinding, sizeof(CacheCounters)},
        {kViewInvalidationBinding, sizeof(ViewInvalidation) * views.dense_views},
        {kFaceInvalidationBinding, sizeof(FaceInvalidation) * views.faces},
        {kFaceReceiversBinding,
         views.faces != 0 ? sizeof(uint32_t) * kHashedSlots * (any_lamp ? kFaceReceiverArrays : 1) : 0},
        {kRequestsBinding, slot_bytes}};
    const std::initializer_list<gpu::PackedBuffers::Part> lists{{kRequestedSlotsBinding, slot_bytes}};
    frames_.replace(tables_, device_, cleared, lists);
    capacity_ = views;
    has_room_for_lamps_ = any_lamp;
}

void VirtualMaps::prepare_receiver_depths(uint32_t dense_views) {
    const VkDeviceSize bytes = 2 * sizeof(uvec2) * kPagesPerView * dense_views;
    if (receiver_depths_ && receiver_depths_->range().size == bytes) return;
    frames_.replace(receiver_depths_, device_, bytes);
    receiver_depths_are_empty_ = false;
}

void VirtualMaps::release_unused(const Requirements& required) {
    if (required.local_slots == 0) {
        maps_.release_base_maps();
        frames_.release(base_map_states_);
    }
    if (!required.any_soft_sun) frames_.release(receiver_depths_);
    if (required.any()) return;
    cache_.release();
    maps_.release();
    frames_.release(tables_);
}

void VirtualMaps::prepare(gpu::Tables& tables, const Requirements& required) {
    release_unused(required);
    if (!required.any()) return;
    cache_.prepare(tables, pool_pages_);
    prepare_tables(maps_.prepare(tables, pool_pages_, {required.clipmap_slots * kClipmapViews, required.faces()}),
                   required.any_soft_local);
    if (required.any_soft_sun) prepare_receiver_depths(capacity_.dense_views);

    tables_->bind(tables);
    if (base_map_states_) tables.buffers[kBaseMapStatesBinding] = base_map_states_->range();
    if (!receiver_depths_) return;
    const VkDeviceSize half = receiver_depths_->range().size / 2;
    tables.buffers[kOwnDepthsBinding] = receiver_depths_->range().part(0, half);
    tables.buffers[kAllDepthsBinding] = receiver_depths_->range().part(half, half);
}

void VirtualMaps::begin_frame(const GnomonFrameDesc& desc, const Requirements& required, uint32_t instances) noexcept {
    required_ = required;
    params_.pool_pages = pool_pages_;
    params_.instance_count = instances;
    params_.frame = static_cast<uint32_t>(frames_.number());
    params_.view_count = required.clipmap_slots * kClipmapViews;
    params_.face_count = required.faces();
    params_.page_budget = desc.page_budget;
    params_.forget_all = desc.flags & GNOMON_FRAME_NO_CACHE;
    params_.reassigned_clipmaps = {static_cast<uint32_t>(required.reassigned),
                                   static_cast<uint32_t>(required.reassigned >> 32)};
}

void VirtualMaps::discard_frame() noexcept {
    receiver_depths_are_empty_ = false;
    cache_.forget_all();
    maps_.discard_frame();
}

void VirtualMaps::start(gpu::Commands& commands) {
    if (!required_.any()) return;
    cache_.start(commands);
    if (maps_.base_maps_are_new()) commands.clear(base_map_states_->range());
    if (receiver_depths_ && !std::exchange(receiver_depths_are_empty_, true)) commands.clear(receiver_depths_->range());
    maps_.start(commands);
    tables_->clear(commands);
}

ClipmapPlan VirtualMaps::plan(const CameraModel& camera, const LightModel& sun, const Bounds& casters) const {
    ClipmapPlan plan = plan_clipmap(camera, sun, casters,
                                    choose_coarse_pages(required_.clipmaps, params_.pool_pages, params_.page_budget));
    plan.forgets_all = params_.forget_all;
    return plan;
}

void VirtualMaps::widen(gpu::Commands& commands, NarrowPlan plan, const CameraModel& camera, const LightModel& sun,
                        bool has_frustum) const {
    const CoarsePages coarse = choose_coarse_pages(required_.clipmaps, params_.pool_pages, params_.page_budget);
    WidenClipmapParams params = clipmap_rules(plan, camera, sun, coarse);
    params.has_receivers = has_frustum;
    commands.dispatch({shaders::widen_clipmap}, Groups{}, params);
    commands.barrier(kShaders, kShaders);
}

void VirtualMaps::place_clipmap(gpu::Commands& commands, const PlaceClipmapParams& params) {
    commands.dispatch({shaders::place_clipmap}, Groups{}, params);
    commands.barrier(kShaders, kShaders);
}

void VirtualMaps::mark_sun(gpu::Commands& commands, const MarkPagesParams& params, bool soft) {
    commands.dispatch({shaders::mark_pages, {soft}},
                      groups_over(params.depths.viewport, kMarkThreads, kMarkBlock * params.stride), params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_sun(gpu::Commands& commands, const MarkFrustumParams& params, Groups cells) {
    commands.dispatch({shaders::mark_frustum}, cells, params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_local_lights(gpu::Commands& commands, const GridPassParams& params) {
    commands.dispatch({shaders::mark_local_pages}, groups_over_grid(params), params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_local_lights(gpu::Commands& commands, const FrustumParams& params, Groups cells) {
    commands.dispatch({shaders::mark_local_frustum}, cells, params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_samples(gpu::Commands& commands, const SamplesParams& params) const {
    if (!required_.any()) return;
    commands.dispatch({shaders::mark_samples}, groups_over_tiles(params.depths.viewport), params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::mark_points(gpu::Commands& commands, const MarkPointsParams& params, uint32_t light_count) const {
    if (!required_.any() || params.points.count == 0) return;
    commands.dispatch({shaders::mark_points},
                      Groups{divide_up(params.points.count, kPointThreads), divide_up(light_count, kPointLights)},
                      params);
    commands.barrier(kShaders, kAfterMarking);
}

void VirtualMaps::invalidate_old_casters(gpu::Commands& commands, const CasterFrame& casters) const {
    if (required_.any()) cache_.invalidate_old_casters(commands, params_, casters);
}

void VirtualMaps::invalidate_new_casters(gpu::Commands& commands, const CasterFrame& casters) const {
    if (required_.any()) cache_.invalidate_new_casters(commands, params_, casters);
}

void VirtualMaps::allocate(gpu::Commands& commands) const {
    if (!required_.any()) return;
    if (params_.face_count != 0) {
        commands.barrier(kShaders, kShaders);
        commands.dispatch({shaders::refresh_base_maps}, Groups{params_.face_count / kLightFaces}, params_);
    }
    commands.barrier(kShaders, kShaders | kIndirect);
    commands.dispatch({shaders::propagate_requests}, counters().part(offsetof(CacheCounters, marked), sizeof(Queue)),
                      params_);
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    cache_.allocate(commands, params_, requests(), required_.any_soft_sun);
}

std::array<Rasterizer::Round, 2> VirtualMaps::rounds() const {
    return {{{kClipmapView, required_.clipmap_slots, required_.redraws_suns, required_.any_soft_sun},
             {kFaceView, required_.faces(), required_.redraws_local_lights, required_.any_soft_local}}};
}

void VirtualMaps::draw(gpu::Commands& commands) const {
    for (const Rasterizer::Round& round : rounds()) {
        if (round.view_groups != 0) rasterizer_.draw(commands, round);
    }
}

void VirtualMaps::summarise(gpu::Commands& commands) const {
    for (const Rasterizer::Round& round : rounds()) {
        if (round.view_groups != 0) rasterizer_.summarise(commands, round);
    }
    if (!required_.any_soft_sun) return;
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    commands.dispatch({shaders::find_busy_levels}, requests(), params_);
}

} // namespace gnomon
