#include "cascades/cascade_maps.h"

#include "cascades/layout.h"
#include "shaders/blur_moments.h"
#include "shaders/fit_cascades.h"
#include "shaders/halve_moments.h"
#include "shaders/make_moments.h"
#include "shaders/measure_depths.h"

#include <algorithm>

namespace gnomon {
namespace {

using gpu::divide_up, gpu::Groups, gpu::kCopies, gpu::kIndirect, gpu::kShaders;

VkDeviceSize bytes_of_mips(const GnomonCascadeDesc& desc, int mips) {
    return first_moment(moment_side(static_cast<int>(desc.resolution)), mips) * sizeof(vec2);
}

VkDeviceSize bytes_of_moments(const LightModel& sun) {
    if (sun.shape.kind != kVarianceSun) return 0;
    return sun.cascades.count * bytes_of_mips(sun.cascades, moment_mips(static_cast<int>(sun.cascades.resolution)));
}

} // namespace

void CascadeMaps::Needs::add(const LightModel& sun) {
    ++sets;
    layers += sun.cascades.count;
    side = std::max(side, sun.cascades.resolution);
    moment_bytes += bytes_of_moments(sun);
    if (sun.shape.kind == kVarianceSun && sun.cascades.blur > 0)
        scratch_bytes = std::max(scratch_bytes, bytes_of_mips(sun.cascades, 1));
}

uint32_t CascadeMaps::Needs::pages() const {
    const auto across = divide_up<uint32_t>(side, kPageTexels);
    return layers * across * across;
}

CascadeMaps::CascadeMaps(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames,
                         const Rasterizer& rasterizer)
    : device_(device), layout_(layout), frames_(frames), rasterizer_(rasterizer) {}

void CascadeMaps::prepare_image(std::shared_ptr<gpu::Image>& image, bool needed, gpu::Image::Shape shape,
                                gpu::Image::Use use) {
    if (!needed) {
        frames_.release(image);
    } else if (!image || image->shape() != shape) {
        frames_.replace(image, device_, shape, use);
        initialised_ = false;
    }
}

void CascadeMaps::prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Needs& needs) {
    const gpu::Image::Shape shape{needs.side, needs.side, needs.layers};
    prepare_image(maps_, needs.sets != 0, shape, gpu::Image::Use::storage);
    prepare_image(attachments_, needs.sets != 0 && desc.raster != GNOMON_RASTER_COMPUTE, shape,
                  gpu::Image::Use::depths);
    const VkDeviceSize bytes = needs.scratch_bytes + needs.moment_bytes;
    if (bytes == 0) {
        frames_.release(moments_);
    } else if (!moments_ || moments_->range().size != bytes) {
        frames_.replace(moments_, device_, bytes);
    }

    const auto make = [&](gpu::Pass& pass, const gpu::Shader& shader, bool needed) {
        if (needed && !pass) pass = {layout_, shader};
    };
    make(measure_depths_, shaders::measure_depths, needs.sets != 0);
    make(fit_cascades_, shaders::fit_cascades, needs.sets != 0);
    make(make_moments_, shaders::make_moments, bytes != 0);
    make(blur_moments_, shaders::blur_moments, bytes != 0);
    make(halve_moments_, shaders::halve_moments, bytes != 0);

    if (maps_) tables.images[kCascadesBinding] = maps_.get();
    if (attachments_) tables.images[kAttachmentsBinding] = attachments_.get();
}

void CascadeMaps::begin_frame(const GnomonFrameDesc& desc, const Needs& needs) noexcept {
    layering_ = desc.layering;
    layers_used_ = 0;
    moments_used_ = needs.scratch_bytes;
    variance_count_ = 0;
}

void CascadeMaps::start(gpu::Commands& commands) {
    if (std::exchange(initialised_, true)) return;
    if (maps_) commands.initialise(*maps_);
    if (attachments_) commands.initialise(*attachments_);
}

CascadePlan CascadeMaps::plan(uint32_t set, const CameraModel& camera, const LightModel& sun, const Bounds& casters) {
    CascadePlan plan = plan_cascades(camera, sun, casters);
    plan.first_layer = std::exchange(layers_used_, layers_used_ + plan.count);
    if (sun.shape.kind == kVarianceSun) {
        plan.moments = moments_->range().address + std::exchange(moments_used_, moments_used_ + bytes_of_moments(sun));
        variance_sets_[variance_count_++] = {set, sun.cascades};
    }
    return plan;
}

void CascadeMaps::fit(gpu::Commands& commands, CameraParams params, const GnomonCascadeDesc& desc) const {
    params.choice = desc.fit;
    if (desc.splits == GNOMON_SPLITS_DEPTH) {
        commands.dispatch(measure_depths_, groups_over(params, kMeasureThreads, kMeasureBlock), params);
        commands.barrier(kShaders, kShaders);
    }
    commands.dispatch(fit_cascades_, Groups{}, params);
    commands.barrier(kShaders, kShaders | kCopies);
}

void CascadeMaps::draw(gpu::Commands& commands) const {
    const uint32_t together = layering_ == GNOMON_LAYERING_PASS_EACH ? 1 : layers_used_;
    for (uint32_t first = 0; first < layers_used_; first += together) {
        rasterizer_.draw(commands, {kCascadeKind, first, together, maps_->shape().width, attachments_.get()});
    }
    for (const VarianceSet& variance : std::span(variance_sets_).first(variance_count_)) filter(commands, variance);
}

void CascadeMaps::filter(gpu::Commands& commands, const VarianceSet& variance) const {
    const auto depths = static_cast<int>(variance.desc.resolution);
    const auto run = [&](const gpu::Pass& pass, MomentParams params, uint32_t cascades) {
        params.scratch = moments_->range().address;
        params.set = variance.set;
        params.blur = variance.desc.blur;
        const auto side = static_cast<uint32_t>(moment_side(depths) >> params.mip);
        commands.barrier(kShaders | kIndirect, kShaders);
        commands.dispatch(pass, Groups{divide_up(side, kMomentThreads.x), divide_up(side, kMomentThreads.y), cascades},
                          params);
    };
    run(make_moments_, {}, variance.desc.count);
    for (uint32_t cascade = 0; variance.desc.blur > 0 && cascade < variance.desc.count; ++cascade) {
        for (const int axis : {0, 1}) run(blur_moments_, {.first_cascade = cascade, .axis = axis}, 1);
    }
    for (int mip = 1; mip < moment_mips(depths); ++mip) run(halve_moments_, {.mip = mip}, variance.desc.count);
}

} // namespace gnomon
