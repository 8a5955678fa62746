// Culls the casters against the dirty pages of any set of views, and draws them with compute shaders or the hardware.
#pragma once

#include "gpu/commands.h"
#include "raster/views.h"

namespace gnomon {

// Rows for a pass with a thread for each instance whose rows share out `tasks`: enough to fill a GPU, and to keep each
// thread's loop short.
gpu::Groups groups_for_instances(uint32_t instance_count, uint32_t tasks);

class Rasterizer {
public:
    // Views of one kind, drawn together.
    struct Round {
        uint32_t kind;
        uint32_t first_family = 0;
        uint32_t family_count = 0; // of local lights' faces, an upper bound
        uint32_t side = kViewTexels;
        const gpu::Image* attachment = nullptr; // for cascades, if the hardware is in use
    };

    // What a frame will ask of it.
    struct Needs {
        std::array<bool, kViewKinds> kinds{};
        uint32_t pool_pages = 0;
        uint32_t faces = 0;
        uint32_t cascade_pages = 0;
        std::array<bool, kViewKinds> redrawn{}; // a light of that kind will draw all its pages
    };

    Rasterizer(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, uint32_t work_capacity);

    // Never GNOMON_RASTER_AUTO. Fails if the device lacks what the frame asks for.
    GnomonRaster choose(const GnomonFrameDesc& desc) const;

    // Does the part of begin_frame() that can fail. desc.raster is what choose() returned.
    void prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Needs& needs);
    void begin_frame(const GnomonFrameDesc& desc, const Needs& needs, uint32_t instance_count) noexcept;
    void discard_frame() noexcept { overdraw_cleared_ = false; }

    // Records copies, for the caller's barriers to go round.
    void start(gpu::Commands& commands);
    void draw(gpu::Commands& commands, const Round& round) const;

    const gpu::Range& work() const { return work_.range(); } // holds a Work
    gpu::Range queue(uint32_t index) const { return work().part(index * sizeof(Queue), sizeof(Queue)); }

    // Null unless the frame counts texels; it starts with their 64-bit total.
    const gpu::Buffer* overdraw() const { return overdraw_.get(); }

private:
    struct Passes {
        Passes(const gpu::Layout& layout, uint32_t variant);

        gpu::Pass clear_pages;
        gpu::Pass cull_instances;
        gpu::Pass cull_nodes;
        gpu::Pass cull_clusters;
        gpu::Pass draw_clusters;
        gpu::Pass split_triangles;
        gpu::Pass draw_overflow;
        gpu::Pass draw_tiles;
        // By GnomonLayering; only cascades have more than the first.
        std::array<gpu::Pass, GNOMON_LAYERING_GEOMETRY_SHADER + 1> hardware;
    };

    // Lists, culls and draws the clusters of the batches, for params.phase.
    void draw_phase(gpu::Commands& commands, const Round& round, const RasterParams& params) const;
    const Passes& passes_for(uint32_t kind) const { return *passes_[kind + (overdraw_ ? kCountingVariant : 0)]; }

    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    uint32_t work_capacity_;
    RasterParams params_;
    GnomonFrameDesc frame_{};
    std::array<bool, kViewKinds> culls_occluded_{};

    gpu::Buffer work_;
    gpu::Buffer nodes_;
    gpu::Buffer cluster_draws_;
    gpu::Buffer patches_;
    gpu::Buffer history_;
    std::shared_ptr<gpu::Buffer> bins_;
    std::shared_ptr<gpu::Buffer> overdraw_;
    bool overdraw_cleared_ = false;
    std::array<std::unique_ptr<Passes>, kCountingVariant + kViewKinds> passes_;
};

} // namespace gnomon
