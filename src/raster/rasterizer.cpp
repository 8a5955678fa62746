#include "raster/rasterizer.h"

#include "shaders/clear_pages.h"
#include "shaders/cull_clusters.h"
#include "shaders/cull_instances.h"
#include "shaders/draw_clusters.h"
#include "shaders/draw_overflow.h"
#include "shaders/draw_patches.h"

namespace gnomon {

static_assert(GNOMON_MAX_POOL_PAGES < 1U << kPoolIndexBits, "a page-table entry must reach every pool page");
static_assert(GNOMON_MAX_INSTANCES <= 1U << 24, "a listed draw has 24 bits for its instance");

Rasterizer::Rasterizer(gpu::Device& device, const gpu::Layout& layout, uint32_t work_capacity)
    : params_{.batch_capacity = work_capacity / 2,
              .cluster_capacity = work_capacity,
              .patch_capacity = work_capacity / 4},
      work_(device, sizeof(Work)),
      batches_(device, params_.batch_capacity * sizeof(uvec2)),
      cluster_draws_(device, params_.cluster_capacity * sizeof(uvec2)),
      patches_(device, params_.patch_capacity * sizeof(Patch)),
      clear_pages_(layout, shaders::clear_pages),
      cull_instances_(layout, shaders::cull_instances),
      cull_clusters_(layout, shaders::cull_clusters),
      draw_clusters_(layout, shaders::draw_clusters),
      draw_patches_(layout, shaders::draw_patches),
      draw_overflow_(layout, shaders::draw_overflow) {}

void Rasterizer::bind(gpu::Tables& tables) const {
    tables.buffers[kQueuesBinding] = work_.range();
    tables.buffers[kBatchesBinding] = batches_.range();
    tables.buffers[kClusterDrawsBinding] = cluster_draws_.range();
    tables.buffers[kPatchesBinding] = patches_.range();
}

void Rasterizer::draw_dirty_pages(gpu::Commands& commands, uint32_t instance_count) const {
    RasterParams params = params_;
    params.instance_count = instance_count;
    const auto run = [&](const gpu::Pass& pass, uint32_t queue) {
        commands.barrier(gpu::kShaders | gpu::kIndirect, gpu::kShaders | gpu::kIndirect);
        commands.dispatch(pass, dispatch_of(queue), params);
    };
    run(clear_pages_, kDirtyPageQueue);
    run(cull_instances_, kBusyViewQueue);
    run(cull_clusters_, kBatchQueue);
    run(draw_clusters_, kClusterQueue);
    run(draw_patches_, kPatchQueue);
    run(draw_overflow_, kOverflowQueue);
}

} // namespace gnomon
