#include "raster/rasterizer.h"

#include "shaders/clear_pages.h"
#include "shaders/cull_clusters.h"
#include "shaders/cull_instances.h"
#include "shaders/cull_nodes.h"
#include "shaders/draw_clusters.h"
#include "shaders/draw_foliage.h"
#include "shaders/draw_spilled.h"
#include "shaders/draw_tiles.h"
#include "shaders/pick_layer.h"
#include "shaders/place_in_layers.h"
#include "shaders/place_triangles.h"
#include "shaders/reset_queues.h"
#include "shaders/split_triangles.h"
#include "shaders/summarise_pages.h"
#include "shaders/test_alpha.h"
#include "shaders/write_texels.h"

#include <algorithm>

namespace gnomon {
namespace {

using gpu::kCopies, gpu::kDrawing, gpu::kIndirect, gpu::kShaders;

static_assert(GNOMON_MAX_INSTANCES <= (1U << kDrawInstanceBits), "a listed draw must reach every instance");
static_assert(std::max(kMaxFaces * kFaceViews, kListedViews) <= (1U << kDrawViewBits), "and every view");

// In a mixed frame, clusters whose bounds have this many texels for each triangle go to the hardware.
constexpr float kHardwareTexels = 64;

// Each workgroup of a team repeats the search for an instance's clusters, which is free only where they all run at
// once. So a CPU has small teams. It has many, since lavapipe ends a shader whose loops run too long.
constexpr uint32_t kCpuTeamGroups = 256;
constexpr uint32_t kCpuSpillTeams = 128;

// The views that cull_instances takes as one group, by storage.
constexpr uint32_t kGroupViews[kStorages] = {kClipmapViews, kFaceViews, 1};

GnomonLayering layering_of(const GnomonFrameDesc& desc, ViewType type) {
    return type.storage == kImageLayer ? desc.layering : GNOMON_LAYERING_ONE_PASS;
}

gpu::Pass hardware_pass(ViewType type, GnomonLayering layering, const gpu::Constants& constants) {
    if (type.storage != kImageLayer) return {shaders::place_triangles, constants, {}, shaders::write_texels, false};
    if (layering == GNOMON_LAYERING_ONE_PASS)
        return {shaders::place_in_layers, constants, {}, shaders::test_alpha, true};
    const gpu::Shader geometry = layering == GNOMON_LAYERING_GEOMETRY_SHADER ? shaders::pick_layer : gpu::Shader{};
    return {shaders::place_triangles, constants, geometry, shaders::test_alpha, true};
}

} // namespace

// A round's passes, specialised as round.glsl declares it.
struct RoundPasses {
    RoundPasses(ViewType type, bool any_soft, CasterKinds any, const GnomonFrameDesc& desc)
        : drawing{type.projection, type.storage,     (desc.flags & GNOMON_FRAME_COUNT_TEXELS) != 0,
                  any_soft,        any.vertex_alpha, !any.posed},
          culling{type.projection, type.storage, false, any_soft, false, !any.posed},
          hardware(hardware_pass(type, layering_of(desc, type), drawing)) {}

    gpu::Constants drawing;
    gpu::Constants culling; // for those that neither count texels nor test alpha, and so serve several variants
    gpu::Pass hardware;
    gpu::Pass clear_pages{shaders::clear_pages, drawing};
    gpu::Pass cull_instances{shaders::cull_instances, culling};
    gpu::Pass cull_nodes{shaders::cull_nodes, culling};
    gpu::Pass cull_clusters{shaders::cull_clusters, culling};
    gpu::Pass draw_foliage{shaders::draw_foliage, drawing};
    gpu::Pass draw_clusters{shaders::draw_clusters, drawing};
    gpu::Pass split_triangles{shaders::split_triangles, drawing};
    gpu::Pass draw_spilled{shaders::draw_spilled, drawing};
    gpu::Pass draw_tiles{shaders::draw_tiles, drawing};
    gpu::Pass summarise_pages{shaders::summarise_pages, culling};
};

// Dispatches the passes of one phase of a round, each after the one before.
struct Rasterizer::Launcher {
    gpu::Commands& commands;
    const Round& round;
    RoundPasses passes;
    const gpu::Range& work;
    RasterParams params;

    gpu::Range queue(uint32_t number) const {
        return work.part(queue_index(round.type.storage, number, params.phase) * sizeof(Queue), sizeof(Queue));
    }

    void operator()(const gpu::Pass& pass, const auto& size) const {
        commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
        commands.dispatch(pass, size, params);
    }

    void over_queue(const gpu::Pass& pass, uint32_t number) const { (*this)(pass, queue(number)); }

    void over_tiles(const gpu::Pass& pass) const {
        if (round.type.storage == kImageLayer) {
            (*this)(pass, gpu::in_rows(layer_tile_count(round.view_groups, round.side)));
        } else {
            over_queue(pass, kDirtyTileQueue);
        }
    }

    void over_instances(const gpu::Pass& pass) const {
        gpu::Groups groups = groups_for_instances(params.instance_count, round.view_groups);
        groups.z = std::clamp(gpu::kFullGpuGroups / (groups.x * groups.y), 1U, kGroupViews[round.type.storage]);
        (*this)(pass, groups);
    }
};

Rasterizer::Rasterizer(gpu::Device& device, gpu::Frames& frames, const Instances& instances, uint32_t work_capacity)
    : device_(device),
      frames_(frames),
      instances_(instances),
      work_(device, sizeof(Work)),
      dirty_lists_(device, sizeof(DirtyLists)),
      lists_(device, frames, work_capacity),
      history_(device, sizeof(uint32_t) * first_history_word(2)) {}

GnomonRaster Rasterizer::choose(const GnomonFrameDesc& desc) const {
    if (desc.raster == GNOMON_RASTER_AUTO || desc.raster == GNOMON_RASTER_COMPUTE) return GNOMON_RASTER_COMPUTE;
    if (const char* const missing = device_.missing_raster_feature())
        fail(GNOMON_MISSING_FEATURE, "raster asks for the hardware, but enabled_features lacks %s", missing);
    if (desc.layering == GNOMON_LAYERING_GEOMETRY_SHADER && !device_.has_geometry_shaders()) {
        fail(GNOMON_MISSING_FEATURE, "layering asks for a geometry shader, but enabled_features lacks geometryShader");
    }
    return desc.raster;
}

void Rasterizer::need_passes(gpu::PassNeeds& needs, ViewType type, bool any_soft, CasterKinds any,
                             const GnomonFrameDesc& desc) {
    assert(desc.raster != GNOMON_RASTER_AUTO);
    assert((type.projection == kPerspective) == (type.storage == kHashedPages) && "only faces have hashed pages");
    const RoundPasses passes(type, any_soft, any, desc);
    for (const gpu::Pass& pass :
         {passes.clear_pages, passes.cull_instances, passes.cull_nodes, passes.cull_clusters, passes.draw_clusters,
          passes.split_triangles, passes.draw_spilled, passes.draw_tiles, passes.summarise_pages})
        needs.need(pass);
    if (any.foliage) needs.need(passes.draw_foliage);
    if (desc.raster != GNOMON_RASTER_COMPUTE) needs.need(passes.hardware);
    if (layering_of(desc, type) == GNOMON_LAYERING_PASS_EACH) needs.need({shaders::reset_queues});
}

void Rasterizer::prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Requirements& required) {
    const uint32_t targets = std::max({required.pool_pages + required.faces, required.layer_pages, 1U});
    const VkDeviceSize bin_bytes = sizeof(uint32_t) * bin_of(targets + 1, kOnlyPhase);
    if (!bins_ || !bins_->suits(bin_bytes)) frames_.replace(bins_, device_, bin_bytes + bin_bytes / 4);

    const VkDeviceSize overdraw_bytes =
        kOverdrawTotalBytes + sizeof(uint32_t) * first_overdraw_cell(required.layer_pages);
    if (!(desc.flags & GNOMON_FRAME_COUNT_TEXELS)) {
        frames_.release(overdraw_);
    } else if (!overdraw_ || overdraw_->range().size != overdraw_bytes) {
        frames_.replace(overdraw_, device_, overdraw_bytes);
        overdraw_cleared_ = false;
    }
    if (overdraw_) tables.buffers[kOverdrawBinding] = overdraw_->range();
    tables.buffers[kWorkBinding] = work_.range();
    tables.buffers[kDirtyListsBinding] = dirty_lists_.range();
    tables.buffers[kHistoryBinding] = history_.range();
    tables.buffers[kBinsBinding] = bins_->range();
    lists_.prepare(tables, required.past, required.instances, required.load);
}

void Rasterizer::begin_frame(const GnomonFrameDesc& desc, const Requirements& required) noexcept {
    frame_ = desc;
    const bool mixed = desc.raster == GNOMON_RASTER_MIXED;
    const bool two_lists = desc.raster != GNOMON_RASTER_COMPUTE;
    const ListLengths room = capacity();
    params_.instance_count = required.instances;
    params_.node_capacity = room.nodes;
    params_.cluster_capacity = two_lists ? room.clusters / 2 : room.clusters;
    params_.first_hardware_draw = two_lists ? room.clusters / 2 : 0;
    params_.patch_capacity = room.patch_words;
    params_.lod_texels = (desc.flags & GNOMON_FRAME_NO_LOD) ? 0 : kLodTexels;
    params_.hardware_texels = mixed ? kHardwareTexels : desc.raster == GNOMON_RASTER_HARDWARE ? 0 : 1e30F;
    params_.first_base_target = required.pool_pages + 1;
    params_.history_half = frames_.number() % 2;
    params_.spill_teams = device_.is_cpu() ? std::clamp(required.instances, 1U, kCpuSpillTeams) : 1;
    params_.team_groups = device_.is_cpu() ? kCpuTeamGroups : kMostTeamGroups;
    for (uint32_t storage = 0; storage < kStorages; ++storage)
        occlusion_[storage].begin_frame(required.past ? &required.past->work : nullptr, storage);
    writes_history_ = required.redraws_all && !(desc.flags & GNOMON_FRAME_NO_OCCLUSION) &&
                      std::ranges::any_of(occlusion_, &OcclusionPolicy::culls);
}

void Rasterizer::start(gpu::Commands& commands) {
    const Work fresh{.frame = static_cast<uint32_t>(frames_.number())};
    commands.write(work(), &fresh);
    lists_.start(commands);
    if (writes_history_) {
        commands.clear(history_.range().part(sizeof(uint32_t) * first_history_word(params_.history_half),
                                             sizeof(uint32_t) * kHistoryWords));
    }
    if (!overdraw_) return;
    // Cached pages keep their counts.
    const bool cleared_before = std::exchange(overdraw_cleared_, true);
    commands.clear(overdraw_->range().part(0, cleared_before ? kOverdrawTotalBytes : overdraw_->range().size));
}

Rasterizer::Launcher Rasterizer::launcher(gpu::Commands& commands, const Round& round, uint32_t phase) const {
    RasterParams params = params_;
    params.first_view = kFirstCascadeView + round.first_layer;
    params.view_groups = round.view_groups;
    params.side = static_cast<int>(round.side);
    params.phase = phase;
    return {commands, round, {round.type, round.any_soft, instances_.frame().any, frame_}, work(), params};
}

void Rasterizer::draw(gpu::Commands& commands, const Round& round) const {
    const Launcher run = launcher(commands, round, kOnlyPhase);
    if (round.first_layer != 0) {
        assert(round.type.storage == kImageLayer);
        run({shaders::reset_queues}, gpu::Groups{});
    }
    if (round.type.storage != kImageLayer || computes(round)) run.over_tiles(run.passes.clear_pages);
    run.over_instances(run.passes.cull_instances);
    run.over_queue(run.passes.cull_nodes, kNodeQueue);
    if (!culls_occluded(round)) return draw_phase(run);

    const Launcher first = launcher(commands, round, kFirstPhase);
    draw_phase(first);
    first.over_tiles(first.passes.summarise_pages);
    draw_phase(launcher(commands, round, kSecondPhase));
}

void Rasterizer::draw_phase(const Launcher& run) const {
    const RoundPasses& passes = run.passes;
    const Round& round = run.round;
    const bool layers = round.type.storage == kImageLayer;

    run.over_queue(passes.cull_clusters, kBatchQueue);
    if (computes(round)) {
        if (instances_.frame().any.foliage) run.over_queue(passes.draw_foliage, kFoliageQueue);
        run.over_queue(passes.draw_clusters, kClusterQueue);
        run.over_queue(passes.split_triangles, kSplitQueue);
    }
    if (frame_.raster != GNOMON_RASTER_COMPUTE) {
        const gpu::RenderTarget target{round.side, round.attachments, round.first_layer, layers ? round.view_groups : 1,
                                       run.params.phase != kSecondPhase};
        run.commands.barrier(kShaders | kIndirect, kDrawing);
        run.commands.draw(passes.hardware, target, run.queue(kHardwareDraw), run.params);
        run.commands.barrier(kDrawing, kShaders | kIndirect | kCopies);
    }
    if (run.params.phase != kFirstPhase) {
        if (layers && !computes(round)) run.over_queue(passes.clear_pages, kSpillQueue);
        run.over_queue(passes.draw_spilled, kSpillQueue);
    }
    if (computes(round)) run.over_tiles(passes.draw_tiles);
}

void Rasterizer::summarise(gpu::Commands& commands, const Round& round) const {
    // After an idle second phase, pages keep the ranges that the first one left.
    const bool has_phases = round.type.storage != kImageLayer && culls_occluded(round);
    const Launcher run = launcher(commands, round, has_phases ? kSecondPhase : kOnlyPhase);
    run.over_tiles(run.passes.summarise_pages);
}

} // namespace gnomon
