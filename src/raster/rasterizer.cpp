#include "raster/rasterizer.h"

#include "shaders/clear_pages.h"
#include "shaders/cull_clusters.h"
#include "shaders/cull_instances.h"
#include "shaders/cull_nodes.h"
#include "shaders/draw_clusters.h"
#include "shaders/draw_overflow.h"
#include "shaders/draw_tiles.h"
#include "shaders/pick_layer.h"
#include "shaders/place_in_layers.h"
#include "shaders/place_triangles.h"
#include "shaders/split_triangles.h"
#include "shaders/test_alpha.h"
#include "shaders/write_texels.h"

#include <algorithm>

namespace gnomon {
namespace {

using gpu::divide_up, gpu::kCopies, gpu::kDrawing, gpu::kIndirect, gpu::kShaders;

static_assert(GNOMON_MAX_POOL_PAGES < 1U << kPoolIndexBits, "a page-table entry must reach every pool page");
static_assert(GNOMON_MAX_INSTANCES <= 1U << 22, "a listed draw has 22 bits for its instance");
static_assert(GNOMON_MAX_LIGHTS * kLightFaces * kFaceViews < 1U << 18,
              "a listed draw and an address have 18 bits for the view");

// How far a simplified caster may stray from the true one.
constexpr float kLodTexels = 0.5F;

// In a mixed frame, clusters whose bounds have this many texels for each triangle go to the hardware.
constexpr float kHardwareTexels = 64;

constexpr uint32_t kFullGpuGroups = 4096;

constexpr uint32_t kFamilyViews[kViewKinds] = {kClipmapViews, kFaceViews, 1};

// Dispatches a round's passes, each after the one before.
struct Launcher {
    gpu::Commands& commands;
    const RasterParams& params;
    gpu::Range queues; // starts at the round's first

    gpu::Range list(uint32_t queue) const {
        const uint32_t later = queue >= kClusterQueue && params.phase == kSecondPhase ? kPhaseQueues : 0;
        return queues.part((queue + later) * sizeof(Queue), sizeof(Queue));
    }

    void operator()(const gpu::Pass& pass, const auto& size) const {
        commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
        commands.dispatch(pass, size, params);
    }

    void over_tiles(const gpu::Pass& pass, const Rasterizer::Round& round) const {
        const auto across = divide_up<uint32_t>(round.side, kPageTexels);
        if (round.kind == kCascadeKind) {
            (*this)(pass, gpu::in_rows(round.family_count * across * across * kPageTiles));
        } else {
            (*this)(pass, list(kDirtyPageQueue));
        }
    }
};

uint32_t layering_of(const GnomonFrameDesc& desc, uint32_t kind) {
    return kind == kCascadeKind ? desc.layering : GNOMON_LAYERING_ONE_PASS;
}

gpu::DrawShaders hardware_shaders(uint32_t kind, GnomonLayering layering) {
    if (kind != kCascadeKind) return {shaders::place_triangles, {}, shaders::write_texels, false};
    if (layering == GNOMON_LAYERING_ONE_PASS) return {shaders::place_in_layers, {}, shaders::test_alpha, true};
    const gpu::Shader geometry = layering == GNOMON_LAYERING_GEOMETRY_SHADER ? shaders::pick_layer : gpu::Shader{};
    return {shaders::place_triangles, geometry, shaders::test_alpha, true};
}

} // namespace

gpu::Groups groups_for_instances(uint32_t instance_count, uint32_t tasks) {
    constexpr uint32_t kLongestLoop = 128;
    const uint32_t columns = std::max(divide_up(instance_count, kCullThreads), 1U);
    return {columns, std::max({std::min(tasks, kFullGpuGroups / columns), divide_up(tasks, kLongestLoop), 1U})};
}

Rasterizer::Passes::Passes(const gpu::Layout& layout, uint32_t variant)
    : clear_pages(layout, shaders::clear_pages, variant),
      cull_instances(layout, shaders::cull_instances, variant % kCountingVariant),
      cull_nodes(layout, shaders::cull_nodes, variant % kCountingVariant),
      cull_clusters(layout, shaders::cull_clusters, variant % kCountingVariant),
      draw_clusters(layout, shaders::draw_clusters, variant),
      split_triangles(layout, shaders::split_triangles, variant % kCountingVariant),
      draw_overflow(layout, shaders::draw_overflow, variant),
      draw_tiles(layout, shaders::draw_tiles, variant) {}

Rasterizer::Rasterizer(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, uint32_t work_capacity)
    : device_(device),
      layout_(layout),
      frames_(frames),
      work_capacity_(work_capacity),
      params_{.node_capacity = work_capacity / 2, .patch_capacity = work_capacity * 2},
      work_(device, sizeof(Work)),
      nodes_(device, params_.node_capacity * sizeof(uvec2) * 2),
      cluster_draws_(device, work_capacity * sizeof(uvec2)),
      patches_(device, params_.patch_capacity * sizeof(uvec4)),
      history_(device, sizeof(uint32_t) * 2 * kHistoryWords) {}

GnomonRaster Rasterizer::choose(const GnomonFrameDesc& desc) const {
    const char* const missing = device_.missing_raster_feature();
    GnomonRaster raster = desc.raster;
    if (raster == GNOMON_RASTER_AUTO)
        raster = missing || device_.has_weak_raster_hardware() ? GNOMON_RASTER_COMPUTE : GNOMON_RASTER_MIXED;
    if (raster == GNOMON_RASTER_COMPUTE) return raster;
    if (missing) fail(GNOMON_MISSING_FEATURE, "raster asks for the hardware, but enabled_features lacks %s", missing);
    if (desc.layering == GNOMON_LAYERING_GEOMETRY_SHADER && !device_.has_geometry_shaders()) {
        fail(GNOMON_MISSING_FEATURE, "layering asks for a geometry shader, but enabled_features lacks geometryShader");
    }
    return raster;
}

void Rasterizer::prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Needs& needs) {
    for (uint32_t kind = 0; kind < kViewKinds; ++kind) {
        if (!needs.kinds[kind]) continue;
        const uint32_t variant = kind + (desc.flags & GNOMON_FRAME_COUNT_TEXELS ? kCountingVariant : 0);
        if (!passes_[variant]) passes_[variant] = std::make_unique<Passes>(layout_, variant);
        gpu::Pass& hardware = passes_[variant]->hardware[layering_of(desc, kind)];
        if (desc.raster != GNOMON_RASTER_COMPUTE && !hardware)
            hardware = {layout_, hardware_shaders(kind, desc.layering), variant};
    }

    const VkDeviceSize targets = std::max({needs.pool_pages + needs.faces, needs.cascade_pages, 1U});
    const VkDeviceSize bin_bytes = targets * 2 * kBinWords * sizeof(uint32_t);
    if (!bins_ || bins_->range().size < bin_bytes) frames_.replace(bins_, device_, bin_bytes + bin_bytes / 4);

    const VkDeviceSize overdraw_bytes =
        sizeof(uvec2) + ((1U << kPoolIndexBits) + VkDeviceSize{needs.cascade_pages}) * 64 * 4;
    if (!(desc.flags & GNOMON_FRAME_COUNT_TEXELS)) {
        frames_.release(overdraw_);
    } else if (!overdraw_ || overdraw_->range().size != overdraw_bytes) {
        frames_.replace(overdraw_, device_, overdraw_bytes);
        overdraw_cleared_ = false;
    }
    if (overdraw_) tables.buffers[kOverdrawBinding] = overdraw_->range();
    tables.buffers[kQueuesBinding] = work_.range();
    tables.buffers[kNodesBinding] = nodes_.range();
    tables.buffers[kClusterDrawsBinding] = cluster_draws_.range();
    tables.buffers[kHistoryBinding] = history_.range();
    tables.buffers[kBinsBinding] = bins_->range();
    tables.buffers[kPatchesBinding] = patches_.range();
}

void Rasterizer::begin_frame(const GnomonFrameDesc& desc, const Needs& needs, uint32_t instance_count) noexcept {
    frame_ = desc;
    const bool mixed = desc.raster == GNOMON_RASTER_MIXED;
    params_.instance_count = instance_count;
    params_.cluster_capacity = mixed ? work_capacity_ / 2 : work_capacity_;
    params_.first_hardware_draw = mixed ? work_capacity_ / 2 : 0;
    params_.lod_texels = desc.flags & GNOMON_FRAME_NO_LOD ? 0 : kLodTexels;
    params_.hardware_texels = mixed ? kHardwareTexels : desc.raster == GNOMON_RASTER_HARDWARE ? 0 : 1e30F;
    params_.first_base_target = needs.pool_pages + 1;
    params_.history_half = frames_.number() % 2;
    // The history is of the last frame's dirty pages, so it says nothing unless the same ones are drawn again.
    for (const uint32_t kind : {kClipmapKind, kLocalKind}) {
        const bool redrawn = needs.redrawn[kind] || (desc.flags & GNOMON_FRAME_NO_CACHE);
        culls_occluded_[kind] = redrawn && !(desc.flags & GNOMON_FRAME_NO_OCCLUSION);
    }
}

void Rasterizer::start(gpu::Commands& commands) {
    const Work fresh{.frame = static_cast<uint32_t>(frames_.number())};
    commands.write(work(), &fresh);
    if (culls_occluded_[kClipmapKind] || culls_occluded_[kLocalKind]) {
        const VkDeviceSize half = history_.range().size / 2;
        commands.clear(history_.range().part(params_.history_half * half, half));
    }
    if (overdraw_)
        commands.clear(overdraw_->range().part(
            0, std::exchange(overdraw_cleared_, true) ? sizeof(uvec2) : overdraw_->range().size));
}

void Rasterizer::draw(gpu::Commands& commands, const Round& round) const {
    const Passes& passes = passes_for(round.kind);
    RasterParams params = params_;
    params.first_family = round.first_family;
    params.family_count = round.family_count;
    params.side = static_cast<int>(round.side);
    const Launcher run{commands, params, queue(round.kind * kRoundQueues)};

    if (round.first_family != 0) {
        commands.barrier(kShaders | kIndirect, kCopies);
        commands.clear(run.queues.part(0, kRoundQueues * sizeof(Queue)));
        commands.barrier(kCopies, kShaders | kIndirect);
    }
    if (round.kind != kCascadeKind || frame_.raster != GNOMON_RASTER_HARDWARE)
        run.over_tiles(passes.clear_pages, round);

    gpu::Groups instances = groups_for_instances(params.instance_count, round.family_count);
    instances.z = std::clamp(kFullGpuGroups / (instances.x * instances.y), 1U, kFamilyViews[round.kind]);
    run(passes.cull_instances, instances);
    run(passes.cull_nodes, run.list(kNodeQueue));
    if (culls_occluded_[round.kind]) {
        params.phase = kFirstPhase;
        draw_phase(commands, round, params);
        params.phase = kSecondPhase;
    }
    draw_phase(commands, round, params);
}

void Rasterizer::draw_phase(gpu::Commands& commands, const Round& round, const RasterParams& params) const {
    const Passes& passes = passes_for(round.kind);
    const Launcher run{commands, params, queue(round.kind * kRoundQueues)};
    const bool cascades = round.kind == kCascadeKind;
    const bool computes = frame_.raster != GNOMON_RASTER_HARDWARE;

    run(passes.cull_clusters, run.list(kBatchQueue));
    if (computes) {
        run(passes.draw_clusters, run.list(kClusterQueue));
        run(passes.split_triangles, run.list(kSplitQueue));
    }
    if (frame_.raster != GNOMON_RASTER_COMPUTE) {
        const gpu::Canvas canvas{round.side, round.attachment, round.first_family, cascades ? round.family_count : 1};
        commands.barrier(kShaders | kIndirect, kDrawing);
        commands.draw(passes.hardware[layering_of(frame_, round.kind)], canvas, run.list(kHardwareDraw), params);
        commands.barrier(kDrawing, kShaders | kIndirect | kCopies);
    }
    if (cascades && !computes) run(passes.clear_pages, run.list(kOverflowQueue));
    if (params.phase != kFirstPhase) run(passes.draw_overflow, run.list(kOverflowQueue));
    if (!cascades || computes) run.over_tiles(passes.draw_tiles, round);
}

} // namespace gnomon
