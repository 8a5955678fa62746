#include "cascades/cascade_maps.h"

#include "maps/moment_layout.h"
#include "shaders/fit_cascades.h"
#include "shaders/halve_moments.h"
#include "shaders/make_moments.h"
#include "shaders/measure_depths.h"
#include "shaders/widen_cascades.h"
#include "views/frame_tables.h"

#include <algorithm>

namespace gnomon {
namespace {

using gpu::Groups, gpu::kCopies, gpu::kIndirect, gpu::kShaders;

} // namespace

void CascadeMaps::Requirements::add(const LightModel& sun) {
    ++sets;
    any_soft = any_soft || sun.size > 0;
    layers += sun.cascades.count;
    side = std::max(side, sun.cascades.resolution);
    if (sun.shape.kind != kVarianceSun) return;
    variance_layers += sun.cascades.count;
    side = std::max(side, least_side_for_moments(static_cast<int>(sun.cascades.resolution)));
}

CascadeMaps::CascadeMaps(gpu::Device& device, gpu::Frames& frames, Rasterizer& rasterizer)
    : device_(device), frames_(frames), rasterizer_(rasterizer), maps_(device, frames) {}

void CascadeMaps::need_passes(gpu::PassNeeds& needs, const Requirements& required, CasterKinds any,
                              const GnomonFrameDesc& desc) {
    if (required.sets == 0) return;
    if (any.linked) needs.need({shaders::widen_cascades});
    needs.need({shaders::measure_depths});
    needs.need({shaders::fit_cascades});
    Rasterizer::need_passes(needs, kCascadeView, required.any_soft, any, desc);
    if (required.variance_layers == 0) return;
    needs.need({shaders::make_moments});
    needs.need({shaders::halve_moments});
}

void CascadeMaps::prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Requirements& required) {
    maps_.prepare(tables, {.layers = required.layers,
                           .side = required.side,
                           .moment_layers = moment_layers(required.variance_layers),
                           .attachments = desc.raster != GNOMON_RASTER_COMPUTE});
    if (required.sets == 0) {
        frames_.release(kept_splits_);
    } else if (!kept_splits_) {
        frames_.replace(kept_splits_, device_, sizeof(KeptSplits) * kMaxSunMaps);
        kept_splits_are_valid_ = false;
    }
}

void CascadeMaps::begin_frame(const GnomonFrameDesc& desc, const Requirements& required) noexcept {
    required_ = required;
    layering_ = desc.layering;
    layers_used_ = 0;
    variance_layers_used_ = 0;
    variance_count_ = 0;
}

void CascadeMaps::discard_frame() noexcept {
    kept_splits_are_valid_ = false;
    maps_.discard_frame();
}

void CascadeMaps::start(gpu::Commands& commands) {
    if (kept_splits_ && !std::exchange(kept_splits_are_valid_, true)) commands.clear(kept_splits_->range());
    maps_.start(commands);
}

CascadePlan CascadeMaps::plan(uint32_t set, uint32_t camera_index, const CameraModel& camera, const LightModel& sun,
                              const Bounds& casters) {
    CascadePlan plan = plan_cascades(camera, sun, casters);
    plan.camera = camera_index;
    plan.kept = kept_splits_->range().address + sizeof(KeptSplits) * set;
    plan.first_view = kFirstCascadeView + std::exchange(layers_used_, layers_used_ + plan.count);
    assert(layers_used_ <= required_.layers);
    if (sun.shape.kind == kVarianceSun) {
        plan.first_moment_strip = kLayerStrips * required_.layers + kMomentStrips * variance_layers_used_;
        variance_layers_used_ += plan.count;
        variance_sets_[variance_count_++] = {set, sun.cascades};
    }
    return plan;
}

void CascadeMaps::widen(gpu::Commands& commands, NarrowPlan plan, const CameraModel& camera, const LightModel& sun) {
    commands.dispatch({shaders::widen_cascades}, Groups{}, cascade_rules(plan, camera, sun.cascades));
    commands.barrier(kShaders, kShaders);
}

void CascadeMaps::fit(gpu::Commands& commands, const FitCascadesParams& params, const GnomonCascadeDesc& desc,
                      uint32_t camera) {
    const DepthBuffer& depths = params.depths;
    if (desc.splits == GNOMON_SPLITS_DEPTH && (depths.flags & kDepthsAbsent) == 0) {
        commands.dispatch(
            {shaders::measure_depths}, groups_over(depths.viewport, kMeasureThreads, kMeasureBlock),
            MeasureDepthsParams{depths, camera, params.light, params.set, desc.fit == GNOMON_FIT_CENTRED});
        commands.barrier(kShaders, kShaders);
    }
    commands.dispatch({shaders::fit_cascades}, Groups{}, params);
    commands.barrier(kShaders, kShaders | kCopies);
}

void CascadeMaps::draw(gpu::Commands& commands) const {
    const uint32_t together = layering_ == GNOMON_LAYERING_PASS_EACH ? 1 : layers_used_;
    for (uint32_t first = 0; first < layers_used_; first += together) {
        rasterizer_.draw(commands, {.type = kCascadeView,
                                    .view_groups = together,
                                    .redraws_all = true,
                                    .any_soft = required_.any_soft,
                                    .first_layer = first,
                                    .side = required_.side,
                                    .attachments = maps_.attachments()});
    }
}

void CascadeMaps::summarise(gpu::Commands& commands) const {
    if (required_.any_soft && layers_used_ != 0) {
        rasterizer_.summarise(
            commands, {.type = kCascadeView, .view_groups = layers_used_, .any_soft = true, .side = required_.side});
    }
    for (const VarianceSet& variance : std::span(variance_sets_).first(variance_count_))
        make_moments(commands, variance);
}

void CascadeMaps::make_moments(gpu::Commands& commands, const VarianceSet& variance) const {
    const auto depths = static_cast<int>(variance.desc.resolution);
    const auto run = [&](const gpu::Pass& pass, int mip) {
        const auto side = static_cast<uint32_t>(moment_side(depths) >> mip);
        commands.barrier(kShaders | kIndirect, kShaders);
        commands.dispatch(
            pass, Groups{divide_up(side, kMomentThreads.x), divide_up(side, kMomentThreads.y), variance.desc.count},
            MomentParams{variance.set, mip});
    };
    run({shaders::make_moments}, 0);
    for (int mip = 1; mip < moment_mips(depths); ++mip) run({shaders::halve_moments}, mip);
}

} // namespace gnomon
