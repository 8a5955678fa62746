// Culls the casters against the dirty pages of any set of views, and draws them into the pool with compute shaders.
#pragma once

#include "gpu/commands.h"
#include "raster/views.h"

namespace gnomon {

class Rasterizer {
public:
    Rasterizer(gpu::Device& device, const gpu::Layout& layout, uint32_t work_capacity);

    void bind(gpu::Tables& tables) const;

    // Holds a Work, which must be cleared at the start of each frame.
    const gpu::Range& work() const { return work_.range(); }
    gpu::Range dispatch_of(uint32_t queue) const { return work().part(queue * sizeof(Queue), sizeof(Queue)); }

    void draw_dirty_pages(gpu::Commands& commands, uint32_t instance_count) const;

private:
    RasterParams params_;
    gpu::Buffer work_;
    gpu::Buffer batches_;
    gpu::Buffer cluster_draws_;
    gpu::Buffer patches_;
    gpu::Pass clear_pages_;
    gpu::Pass cull_instances_;
    gpu::Pass cull_clusters_;
    gpu::Pass draw_clusters_;
    gpu::Pass draw_patches_;
    gpu::Pass draw_overflow_;
};

} // namespace gnomon
