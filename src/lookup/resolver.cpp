#include "lookup/resolver.h"

#include "shaders/classify_blocks.h"
#include "shaders/refine_pixels.h"
#include "shaders/resolve_lamp.h"
#include "shaders/resolve_lamps.h"
#include "shaders/resolve_local.h"
#include "shaders/resolve_mask.h"
#include "shaders/resolve_points.h"
#include "shaders/resolve_samples.h"
#include "shaders/resolve_soft_mask.h"
#include "shaders/resolve_variance_mask.h"
#include "shaders/smooth_corners.h"
#include "shaders/trace_corners.h"
#include "shaders/trace_lamp_corners.h"
#include "shaders/unresolve_edges.h"
#include "shaders/upsample_lamp.h"
#include "shaders/upsample_lamps.h"
#include "shaders/upsample_mask.h"

#include <algorithm>

namespace gnomon {
namespace {

using gpu::kCopies, gpu::kIndirect, gpu::kShaders;

constexpr VkDeviceSize kQueueBytes = kBlockLists * sizeof(Queue);

bool is_lamp(LightVariant variant) {
    return variant.soft && variant.kind == kLocalLight;
}

gpu::Constants constants_of(LightVariant variant, bool decodes) {
    return {variant.kind, variant.soft, decodes};
}

gpu::Shader resolve_shader(LightVariant variant) {
    if (variant.kind == kVarianceSun) return shaders::resolve_variance_mask;
    if (variant.soft) return shaders::resolve_soft_mask;
    return shaders::resolve_mask;
}

// For the passes that take only local lights.
gpu::Constants local_constants(bool decodes, bool only_lamps = false) {
    return {only_lamps, 0, decodes};
}

uvec2 corner_count(ivec4 viewport) {
    return {corners_along(viewport.z - viewport.x + 1), corners_along(viewport.w - viewport.y + 1)};
}

VkDeviceSize block_bytes(ivec4 viewport, bool soft) {
    const uvec2 corners = corner_count(viewport);
    return kQueueBytes + sizeof(uint32_t) * corners.x * corners.y * (soft ? kBlockArrays : 1);
}

VkDeviceSize lamp_tile_bytes(ivec4 viewport, uint32_t lights) {
    const gpu::Groups tiles = groups_over_tiles(viewport);
    return sizeof(LampTile) * tiles.x * tiles.y * std::min(lights, kPackedLights);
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

// `likely_bytes` are what it is worth keeping.
void Resolver::reserve(uint32_t camera, VkDeviceSize bytes, VkDeviceSize likely_bytes) {
    Need& need = needs_[camera];
    need = {frames_.number(), std::max(need.frame == frames_.number() ? need.bytes : 0, likely_bytes)};
    if (!blocks_ || blocks_->range().size < bytes) frames_.replace(blocks_, device_, bytes);
}

void Resolver::need_passes(gpu::PassNeeds& needs, LightVariant variant, bool decodes) {
    const gpu::Constants constants = constants_of(variant, decodes);
    if (is_lamp(variant)) {
        needs.need({shaders::trace_lamp_corners, local_constants(decodes)});
        needs.need({shaders::upsample_lamp, local_constants(decodes)});
        needs.need({shaders::resolve_lamp, local_constants(decodes)});
        return;
    }
    needs.need({shaders::classify_blocks, constants});
    needs.need({resolve_shader(variant), constants});
    if (!variant.soft) return;
    needs.need({shaders::refine_pixels, constants});
    needs.need({shaders::trace_corners, constants});
    needs.need({shaders::smooth_corners, constants});
    needs.need({shaders::upsample_mask, constants});
}

void Resolver::need_passes(gpu::PassNeeds& needs, LocalLights lights, bool decodes) {
    needs.need({shaders::unresolve_edges});
    if (lights.lamps == 0) return needs.need({shaders::resolve_local, local_constants(decodes)});
    needs.need({shaders::trace_lamp_corners, local_constants(decodes)});
    needs.need({shaders::upsample_lamps, local_constants(decodes, lights.are_all_lamps())});
    needs.need({shaders::resolve_lamps, local_constants(decodes)});
}

void Resolver::need_sample_passes(gpu::PassNeeds& needs, LightVariant variant, bool decodes) {
    needs.need({shaders::resolve_samples, constants_of(variant, decodes)});
}

void Resolver::need_point_passes(gpu::PassNeeds& needs) {
    needs.need({shaders::resolve_points});
}

void Resolver::prepare(LightVariant variant, uint32_t camera, ivec4 viewport) {
    reserve(camera, is_lamp(variant) ? lamp_tile_bytes(viewport, 1) : block_bytes(viewport, variant.soft),
            block_bytes(viewport, true));
}

void Resolver::prepare_local(LocalLights lights, uint32_t camera, ivec4 viewport) {
    if (lights.lamps == 0) return;
    const uint32_t room_to_grow = 4;
    const VkDeviceSize bytes = lamp_tile_bytes(viewport, divide_up(lights.count, room_to_grow) * room_to_grow);
    reserve(camera, bytes, bytes);
}

void Resolver::resolve(gpu::Commands& commands, LightVariant variant, ResolveMaskParams params) const {
    const bool decodes = decodes_normals(params.depths);
    if (is_lamp(variant))
        return shade_lamps(commands, {shaders::upsample_lamp, local_constants(decodes)}, shaders::resolve_lamp, params);
    const gpu::Constants constants = constants_of(variant, decodes);
    const auto list = [&](uint32_t number) { return blocks_->range().part(number * sizeof(Queue), sizeof(Queue)); };
    params.blocks = blocks_->range().address;
    commands.barrier(kShaders | kIndirect, kCopies);
    commands.clear(blocks_->range().part(0, kQueueBytes));
    commands.barrier(kCopies, kShaders | kIndirect);

    commands.dispatch({shaders::classify_blocks, constants},
                      groups_over(params.depths.viewport, kResolveThreads, kMaskBlock), params);
    commands.barrier(kShaders, kShaders | kIndirect);
    if (variant.soft) {
        const uvec2 count = corner_count(params.depths.viewport);
        const gpu::Groups corners{divide_up(count.x, kResolveThreads.x), divide_up(count.y, kResolveThreads.y)};
        commands.dispatch({shaders::trace_corners, constants}, corners, params);
        commands.barrier(kShaders, kShaders);
        commands.dispatch({shaders::smooth_corners, constants}, corners, params);
        commands.barrier(kShaders, kShaders);
        commands.dispatch({shaders::upsample_mask, constants}, list(kUpsampledList), params);
        commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    }
    commands.dispatch({resolve_shader(variant), constants}, list(kResolvedList), params);
    if (!variant.soft) return;
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    commands.dispatch({shaders::refine_pixels, constants}, list(kRefinedList), params);
}

void Resolver::resolve_local(gpu::Commands& commands, LocalLights lights, const DepthBuffer& depths,
                             uint32_t camera) const {
    const ResolveMaskParams params{.depths = depths, .camera = camera, .light = kAllLocalLights};
    const bool decodes = decodes_normals(depths);
    if (lights.lamps != 0)
        return shade_lamps(commands, {shaders::upsample_lamps, local_constants(decodes, lights.are_all_lamps())},
                           shaders::resolve_lamps, params);
    commands.dispatch({shaders::resolve_local, local_constants(decodes)}, groups_over(depths.viewport, kResolveThreads),
                      params);
}

void Resolver::resolve_samples(gpu::Commands& commands, LightVariant variant, const SamplesParams& params) {
    commands.barrier(kShaders, kShaders);
    commands.dispatch({shaders::resolve_samples, constants_of(variant, decodes_normals(params.depths))},
                      groups_over_tiles(params.depths.viewport), params);
}

void Resolver::unresolve_edges(gpu::Commands& commands, const SamplesParams& params) {
    commands.barrier(kShaders, kShaders);
    commands.dispatch({shaders::unresolve_edges}, groups_over_tiles(params.depths.viewport), params);
}

void Resolver::resolve_points(gpu::Commands& commands, const ResolvePointsParams& params) {
    commands.dispatch({shaders::resolve_points}, gpu::Groups{divide_up(params.points.count, kPointThreads)}, params);
}

void Resolver::shade_lamps(gpu::Commands& commands, const gpu::Pass& upsample, const gpu::Shader& resolve,
                           ResolveMaskParams params) const {
    params.blocks = blocks_->range().address;
    const gpu::Groups tiles = groups_over_tiles(params.depths.viewport);
    const gpu::Constants constants = local_constants(decodes_normals(params.depths));
    commands.barrier(kShaders | kIndirect, kShaders);
    commands.dispatch({shaders::trace_lamp_corners, constants}, tiles, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(upsample, tiles, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch({resolve, constants}, tiles, params);
}

} // namespace gnomon
