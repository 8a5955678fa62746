#include "lookup/resolver.h"

#include "shaders/classify_blocks.h"
#include "shaders/refine_pixels.h"
#include "shaders/resolve_lamp.h"
#include "shaders/resolve_lamps.h"
#include "shaders/resolve_local.h"
#include "shaders/resolve_mask.h"
#include "shaders/smooth_corners.h"
#include "shaders/trace_corners.h"
#include "shaders/upsample_mask.h"

#include <algorithm>

namespace gnomon {
namespace {

using gpu::kCopies, gpu::kIndirect, gpu::kShaders;

constexpr VkDeviceSize kQueueBytes = kBlockLists * sizeof(Queue);

bool is_lamp(LightVariant variant) {
    return variant.soft && variant.kind == kLocalLight;
}

uvec2 corner_count(ivec4 viewport) {
    return {corners_along(viewport.z - viewport.x + 1), corners_along(viewport.w - viewport.y + 1)};
}

VkDeviceSize block_bytes(ivec4 viewport, bool soft) {
    const uvec2 corners = corner_count(viewport);
    return kQueueBytes + sizeof(uint32_t) * corners.x * corners.y * (soft ? kBlockArrays : 1);
}

} // namespace

void Resolver::keep_only_for(CameraSet cameras) {
    VkDeviceSize most = 0;
    for (uint32_t camera = 0; camera < kMaxCameras; ++camera) {
        if (!cameras[camera]) needs_[camera] = {};
        most = std::max(most, needs_[camera].bytes);
    }
    if (blocks_ && (most == 0 || is_excessive(blocks_->range().size, most, kSlackBytes))) frames_.release(blocks_);
}

void Resolver::prepare(LightVariant variant, uint32_t camera, ivec4 viewport) {
    if (is_lamp(variant)) return resolve_lamp_.prepare(layout_, shaders::resolve_lamp);
    MaskPasses& passes = mask_passes_[variant.kind][variant.soft];
    const gpu::Constants constants{variant.kind, variant.soft};
    passes.classify_blocks.prepare(layout_, shaders::classify_blocks, constants);
    passes.resolve_mask.prepare(layout_, shaders::resolve_mask, constants);
    if (variant.soft) {
        passes.refine_pixels.prepare(layout_, shaders::refine_pixels, constants);
        passes.trace_corners.prepare(layout_, shaders::trace_corners, constants);
        passes.smooth_corners.prepare(layout_, shaders::smooth_corners, constants);
        passes.upsample_mask.prepare(layout_, shaders::upsample_mask, constants);
    }
    Need& need = needs_[camera];
    need = {frames_.number(), std::max(need.frame == frames_.number() ? need.bytes : 0, block_bytes(viewport, true))};
    const VkDeviceSize bytes = block_bytes(viewport, variant.soft);
    if (!blocks_ || blocks_->range().size < bytes) frames_.replace(blocks_, device_, bytes);
}

void Resolver::prepare_local(LocalSizes sizes) {
    if (sizes == LocalSizes::hard) return resolve_local_[0].prepare(layout_, shaders::resolve_local);
    resolve_local_[static_cast<size_t>(sizes)].prepare(layout_, shaders::resolve_lamps, {sizes == LocalSizes::soft});
}

void Resolver::resolve(gpu::Commands& commands, LightVariant variant, ResolveMaskParams params) const {
    if (is_lamp(variant))
        return commands.dispatch(resolve_lamp_, groups_over(params.depths.viewport, uvec2(kGridTilePixels)), params);
    const MaskPasses& passes = mask_passes_[variant.kind][variant.soft];
    const auto list = [&](uint32_t number) { return blocks_->range().part(number * sizeof(Queue), sizeof(Queue)); };
    params.blocks = blocks_->range().address;
    commands.barrier(kShaders | kIndirect, kCopies);
    commands.clear(blocks_->range().part(0, kQueueBytes));
    commands.barrier(kCopies, kShaders | kIndirect);

    commands.dispatch(passes.classify_blocks, groups_over(params.depths.viewport, kResolveThreads, kMaskBlock), params);
    commands.barrier(kShaders, kShaders | kIndirect);
    if (variant.soft) {
        const uvec2 count = corner_count(params.depths.viewport);
        const gpu::Groups corners{divide_up(count.x, kResolveThreads.x), divide_up(count.y, kResolveThreads.y)};
        commands.dispatch(passes.trace_corners, corners, params);
        commands.barrier(kShaders, kShaders);
        commands.dispatch(passes.smooth_corners, corners, params);
        commands.barrier(kShaders, kShaders);
        commands.dispatch(passes.upsample_mask, list(kUpsampledList), params);
        commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    }
    commands.dispatch(passes.resolve_mask, list(kResolvedList), params);
    if (!variant.soft) return;
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    commands.dispatch(passes.refine_pixels, list(kRefinedList), params);
}

void Resolver::resolve_local(gpu::Commands& commands, LocalSizes sizes, const ResolveLocalParams& params) const {
    const uvec2 pixels = sizes == LocalSizes::hard ? kResolveThreads : uvec2(kGridTilePixels);
    commands.dispatch(resolve_local_[static_cast<size_t>(sizes)], groups_over(params.depths.viewport, pixels), params);
}

} // namespace gnomon
