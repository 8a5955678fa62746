#include "raster/rasterizer.h"

#include "shaders/clear_pages.h"
#include "shaders/cull_clusters.h"
#include "shaders/cull_instances.h"
#include "shaders/cull_nodes.h"
#include "shaders/draw_clusters.h"
#include "shaders/draw_overflow.h"
#include "shaders/draw_patches.h"
#include "shaders/pick_layer.h"
#include "shaders/place_in_layers.h"
#include "shaders/place_triangles.h"
#include "shaders/summarise_pages.h"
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
constexpr float kLodTexels = 0.35F;

// In a mixed frame, clusters whose bounds have this many texels for each triangle go to the hardware.
constexpr float kHardwareTexels = 64;

constexpr uint32_t kFullGpuGroups = 4096;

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

Rasterizer::Passes::Passes(const gpu::Layout& layout, uint32_t kind)
    : clear_pages(layout, shaders::clear_pages, kind),
      cull_instances(layout, shaders::cull_instances, kind),
      cull_nodes(layout, shaders::cull_nodes, kind),
      cull_clusters(layout, shaders::cull_clusters, kind),
      draw_clusters(layout, shaders::draw_clusters, kind),
      draw_patches(layout, shaders::draw_patches, kind),
      draw_overflow(layout, shaders::draw_overflow, kind) {
    if (kind != kCascadeKind) summarise_pages = {layout, shaders::summarise_pages, kind};
}

Rasterizer::Rasterizer(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, uint32_t work_capacity)
    : device_(device),
      layout_(layout),
      frames_(frames),
      work_capacity_(work_capacity),
      params_{.node_capacity = work_capacity / 2, .patch_capacity = work_capacity / 4},
      work_(device, sizeof(Work)),
      nodes_(device, params_.node_capacity * sizeof(uvec2) * 2),
      cluster_draws_(device, work_capacity * sizeof(uvec2)),
      patches_(device, params_.patch_capacity * sizeof(Patch)) {}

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
        if (!passes_[kind]) passes_[kind] = std::make_unique<Passes>(layout_, kind);
        gpu::Pass& hardware = passes_[kind]->hardware[layering_of(desc, kind)];
        if (desc.raster != GNOMON_RASTER_COMPUTE && !hardware)
            hardware = {layout_, hardware_shaders(kind, desc.layering), kind};
    }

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
    tables.buffers[kPatchesBinding] = patches_.range();
}

void Rasterizer::begin_frame(const GnomonFrameDesc& desc, uint32_t instance_count) noexcept {
    frame_ = desc;
    const bool mixed = desc.raster == GNOMON_RASTER_MIXED;
    params_.instance_count = instance_count;
    params_.cluster_capacity = mixed ? work_capacity_ / 2 : work_capacity_;
    params_.first_hardware_draw = mixed ? work_capacity_ / 2 : 0;
    params_.lod_texels = desc.flags & GNOMON_FRAME_NO_LOD ? 0 : kLodTexels;
    params_.hardware_texels = mixed ? kHardwareTexels : desc.raster == GNOMON_RASTER_HARDWARE ? 0 : 1e30F;
    params_.counts_texels = overdraw_ != nullptr;
}

void Rasterizer::start(gpu::Commands& commands) {
    commands.clear(work().part(0, offsetof(Work, frame)));
    commands.clear(work().part(offsetof(Work, frame), 4), static_cast<uint32_t>(frames_.number()));
    if (overdraw_)
        commands.clear(overdraw_->range().part(
            0, std::exchange(overdraw_cleared_, true) ? sizeof(uvec2) : overdraw_->range().size));
}

void Rasterizer::draw(gpu::Commands& commands, const Round& round) const {
    const Passes& passes = *passes_[round.kind];
    const bool cascades = round.kind == kCascadeKind;
    const bool computes = frame_.raster != GNOMON_RASTER_HARDWARE;
    RasterParams params = params_;
    params.first_family = round.first_family;
    params.family_count = round.family_count;
    params.side = static_cast<int>(round.side);

    const auto list = [&](uint32_t index) { return queue(round.kind * kRoundQueues + index); };
    const auto run = [&](const gpu::Pass& pass, const auto& size) {
        commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
        commands.dispatch(pass, size, params);
    };
    if (round.first_family != 0) {
        commands.barrier(kShaders | kIndirect, kCopies);
        commands.clear(list(0).part(0, kRoundQueues * sizeof(Queue)));
        commands.barrier(kCopies, kShaders | kIndirect);
    }

    const uint32_t across = divide_up<uint32_t>(round.side, kPageTexels);
    if (!cascades) run(passes.clear_pages, list(kDirtyPageQueue));
    if (cascades && computes) run(passes.clear_pages, gpu::in_rows(round.family_count * across * across));

    gpu::Groups instances = groups_for_instances(params.instance_count, round.family_count);
    instances.z = std::clamp(kFullGpuGroups / (instances.x * instances.y), 1U,
                             cascades                   ? 1
                             : round.kind == kLocalKind ? kFaceViews
                                                        : kClipmapViews);
    run(passes.cull_instances, instances);
    run(passes.cull_nodes, list(kNodeQueue));
    run(passes.cull_clusters, list(kBatchQueue));
    if (computes) {
        run(passes.draw_clusters, list(kClusterQueue));
        run(passes.draw_patches, list(kPatchQueue));
    }
    if (frame_.raster != GNOMON_RASTER_COMPUTE) {
        const gpu::Canvas canvas{round.side, round.attachment, round.first_family, cascades ? round.family_count : 1};
        commands.barrier(kShaders | kIndirect, kDrawing);
        commands.draw(passes.hardware[layering_of(frame_, round.kind)], canvas, list(kHardwareDraw), params);
        commands.barrier(kDrawing, kShaders | kIndirect | kCopies);
    }
    if (cascades && !computes) run(passes.clear_pages, list(kOverflowQueue));
    run(passes.draw_overflow, list(kOverflowQueue));
    if (!cascades) run(passes.summarise_pages, list(kDirtyPageQueue));
}

} // namespace gnomon
