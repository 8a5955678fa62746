#include "filter/resolver.h"

#include "shaders/march_rays.h"
#include "shaders/resolve_local.h"
#include "shaders/resolve_mask.h"

#include "shaders/smooth_canopy.h"
#include "shaders/trace_canopy.h"

namespace gnomon {
namespace {

static_assert(sizeof(CanopySample) == 16, "shaders step over the samples by that size");

constexpr uint32_t kHasCanopy = kVirtualSun + kSoftVariant;

uvec2 lattice_size(const CameraParams& params) {
    return ivec2(params.viewport.z - params.viewport.x, params.viewport.w - params.viewport.y) / kCanopySpacing + 2;
}

} // namespace

void Resolver::prepare(uint32_t variant, const CameraParams& params) {
    if (!resolve_mask_[variant]) resolve_mask_[variant] = {layout_, shaders::resolve_mask, variant};
    if (variant != kHasCanopy) return;
    if (!trace_canopy_) trace_canopy_ = {layout_, shaders::trace_canopy};
    if (!smooth_canopy_) smooth_canopy_ = {layout_, shaders::smooth_canopy};
    if (!march_rays_) march_rays_ = {layout_, shaders::march_rays};
    const gpu::Groups groups = groups_over(params, kResolveThreads, kMaskBlock);
    const VkDeviceSize bytes = sizeof(CanopySample) * lattice_size(params).x * lattice_size(params).y +
                               sizeof(uint32_t) * kMarchingWords * groups.x * groups.y;
    if (!canopy_ || canopy_->range().size < bytes) frames_.replace(canopy_, device_, bytes);
}

void Resolver::prepare_local(bool soft) {
    if (!resolve_local_[soft]) resolve_local_[soft] = {layout_, shaders::resolve_local, soft ? kSoftVariant : 0};
}

void Resolver::resolve(gpu::Commands& commands, uint32_t variant, CameraParams params) const {
    const gpu::Groups blocks = groups_over(params, kResolveThreads, kMaskBlock);
    if (variant != kHasCanopy) {
        commands.dispatch(resolve_mask_[variant], blocks, params);
        return;
    }
    const uvec2 lattice = (lattice_size(params) + kResolveThreads - 1U) / kResolveThreads;
    params.extra = canopy_->range().address;
    const auto run = [&](const gpu::Pass& pass, gpu::Groups groups) {
        commands.barrier(gpu::kShaders, gpu::kShaders);
        commands.dispatch(pass, groups, params);
    };
    run(trace_canopy_, {lattice.x, lattice.y});
    run(smooth_canopy_, {lattice.x, lattice.y});
    run(resolve_mask_[variant], blocks);
    run(march_rays_, {blocks.x, blocks.y, kMaskBlock * kMaskBlock});
}

void Resolver::resolve_local(gpu::Commands& commands, bool soft, const CameraParams& params) const {
    commands.dispatch(resolve_local_[soft], groups_over(params, kResolveThreads), params);
}

} // namespace gnomon
