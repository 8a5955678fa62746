#include "lookup/resolver.h"

#include "shaders/march_rays.h"
#include "shaders/resolve_local.h"
#include "shaders/resolve_mask.h"
#include "shaders/smooth_far_blockers.h"
#include "shaders/trace_far_blockers.h"
#include "views/frame_tables.h"

namespace gnomon {
namespace {

bool has_far_blockers(LightVariant variant) {
    return variant.kind == kVirtualSun && variant.soft;
}

uvec2 lattice_size(ivec4 viewport) {
    return {lattice_samples(viewport.z - viewport.x + 1), lattice_samples(viewport.w - viewport.y + 1)};
}

VkDeviceSize sample_bytes(ivec4 viewport) {
    return sizeof(BlockerSample) * lattice_size(viewport).x * lattice_size(viewport).y;
}

} // namespace

void Resolver::prepare(LightVariant variant, ivec4 viewport) {
    resolve_mask_[variant.kind][variant.soft].prepare(layout_, shaders::resolve_mask, {variant.kind, variant.soft});
    if (!has_far_blockers(variant)) return;
    trace_far_blockers_.prepare(layout_, shaders::trace_far_blockers);
    smooth_far_blockers_.prepare(layout_, shaders::smooth_far_blockers);
    march_rays_.prepare(layout_, shaders::march_rays);
    const gpu::Groups blocks = groups_over(viewport, kResolveThreads, kMaskBlock);
    const VkDeviceSize bytes = sample_bytes(viewport) + marching_bytes(blocks.x * blocks.y);
    if (!far_blockers_ || far_blockers_->range().size < bytes) frames_.replace(far_blockers_, device_, bytes);
}

void Resolver::prepare_local(bool any_soft) {
    resolve_local_[any_soft].prepare(layout_, shaders::resolve_local, {any_soft});
}

void Resolver::resolve(gpu::Commands& commands, LightVariant variant, ResolveMaskParams params) const {
    const ivec4 viewport = params.depths.viewport;
    const gpu::Groups blocks = groups_over(viewport, kResolveThreads, kMaskBlock);
    const gpu::Pass& resolve_mask = resolve_mask_[variant.kind][variant.soft];
    if (!has_far_blockers(variant)) return commands.dispatch(resolve_mask, blocks, params);

    params.samples = far_blockers_->range().address;
    params.marching_bits = params.samples + sample_bytes(viewport);
    const uvec2 samples = lattice_size(viewport);
    const gpu::Groups lattice{divide_up(samples.x, kResolveThreads.x), divide_up(samples.y, kResolveThreads.y)};
    const auto run = [&](const gpu::Pass& pass, gpu::Groups groups) {
        commands.barrier(gpu::kShaders, gpu::kShaders);
        commands.dispatch(pass, groups, params);
    };
    run(trace_far_blockers_, lattice);
    run(smooth_far_blockers_, lattice);
    run(resolve_mask, blocks);
    run(march_rays_, {blocks.x, blocks.y, kMaskBlock * kMaskBlock});
}

void Resolver::resolve_local(gpu::Commands& commands, bool any_soft, const ResolveLocalParams& params) const {
    commands.dispatch(resolve_local_[any_soft], groups_over(params.depths.viewport, kResolveThreads), params);
}

} // namespace gnomon
