// Culls the casters against the dirty pages of any set of views, and draws them with compute shaders or the hardware.
#pragma once

#include "raster/occlusion_policy.h"
#include "raster/work_lists.h"
#include "scene/instances.h"

#include <optional>

namespace gnomon {

class Rasterizer {
public:
    // Views of one type, drawn together: all of them, unless they are image layers.
    struct Round {
        ViewType type;
        uint32_t view_groups = 0; // clipmaps or image layers; of faces, an upper bound
        bool redraws_all = false; // the same pages as in the last frame, so occlusion culling has a history to go by
        bool any_soft = false;    // any of its lights has a size
        // The rest are for image layers.
        uint32_t first_layer = 0;
        uint32_t side = kViewTexels;
        const gpu::Image* attachments = nullptr; // if the hardware is in use
    };

    // What a frame will ask of it.
    struct Requirements {
        uint32_t pool_pages = 0;
        uint32_t faces = 0;
        uint32_t layer_pages = 0;
        uint32_t instances = 0;   // slots of them
        uint64_t load = 0;        // as in WorkLists::prepare()
        bool redraws_all = false; // in any round
        std::optional<PastWork> past;
    };

    Rasterizer(gpu::Device& device, gpu::Frames& frames, const Instances& instances, uint32_t work_capacity);

    // Never GNOMON_RASTER_AUTO. Fails if the device lacks what the frame asks for.
    GnomonRaster choose(const GnomonFrameDesc& desc) const;

    // For one type of view. In both of these, desc.raster is what choose() returned.
    static void need_passes(gpu::PassNeeds& needs, ViewType type, bool any_soft, CasterKinds any,
                            const GnomonFrameDesc& desc);
    // Does the part of begin_frame() that can fail.
    void prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Requirements& required);
    void begin_frame(const GnomonFrameDesc& desc, const Requirements& required) noexcept;
    void discard_frame() noexcept { overdraw_cleared_ = false; }

    // Records copies, for the caller's barriers to go round.
    void start(gpu::Commands& commands);
    void draw(gpu::Commands& commands, const Round& round) const;

    // Finds the depth ranges of the pages that a round has drawn.
    void summarise(gpu::Commands& commands, const Round& round) const;

    const gpu::Range& work() const { return work_.range(); } // holds a Work
    ListLengths capacity() const { return lists_.capacity(); }

    bool counts_texels() const { return (frame_.flags & GNOMON_FRAME_COUNT_TEXELS) != 0; }

    // Null unless the frame counts texels; it starts with their 64-bit total.
    const gpu::Buffer* overdraw() const { return overdraw_.get(); }

private:
    struct Launcher;

    bool culls_occluded(const Round& round) const {
        return round.redraws_all && writes_history_ && occlusion_[round.type.storage].culls();
    }
    // The hardware never gets splats, or the clusters that pass close by a local light.
    bool computes(const Round& round) const {
        return frame_.raster != GNOMON_RASTER_HARDWARE || round.type.projection == kPerspective ||
               instances_.frame().any.foliage;
    }
    Launcher launcher(gpu::Commands& commands, const Round& round, uint32_t phase) const;

    // Lists, culls and draws the clusters of the batches.
    void draw_phase(const Launcher& run) const;

    gpu::Device& device_;
    gpu::Frames& frames_;
    const Instances& instances_;
    RasterParams params_{};
    GnomonFrameDesc frame_{};
    std::array<OcclusionPolicy, kStorages> occlusion_;
    bool writes_history_ = false;

    gpu::Buffer work_;
    gpu::Buffer dirty_lists_;
    WorkLists lists_;
    gpu::Buffer history_;
    std::shared_ptr<gpu::Buffer> bins_;
    std::shared_ptr<gpu::Buffer> overdraw_;
    bool overdraw_cleared_ = false;
};

} // namespace gnomon
