// Cascades and variance maps. They keep no depths from frame to frame, and share one array image.
#pragma once

#include "cascades/plan.h"
#include "maps/layer_maps.h"
#include "raster/rasterizer.h"

namespace gnomon {

class CascadeMaps {
public:
    // What a frame will ask of it.
    struct Requirements {
        uint32_t sets = 0;
        uint32_t layers = 0;
        uint32_t side = 0;            // the greatest
        uint32_t variance_layers = 0; // those of the layers that have moments too
        bool any_soft = false;

        void add(const LightModel& sun);
        uint32_t pages() const { return layers * pages_per_layer(side); }
    };

    CascadeMaps(gpu::Device& device, gpu::Frames& frames, Rasterizer& rasterizer);

    static void need_passes(gpu::PassNeeds& needs, const Requirements& required, CasterKinds any,
                            const GnomonFrameDesc& desc);

    // Does the part of begin_frame() that can fail.
    void prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Requirements& required);
    void begin_frame(const GnomonFrameDesc& desc, const Requirements& required) noexcept;
    void discard_frame() noexcept;
    void start(gpu::Commands& commands);

    // Gives a set its layers in this frame.
    CascadePlan plan(uint32_t set, uint32_t camera_index, const CameraModel& camera, const LightModel& sun,
                     const Bounds& casters);

    // Makes a plan hold the casters that the GPU places, once their box is measured.
    static void widen(gpu::Commands& commands, NarrowPlan plan, const CameraModel& camera, const LightModel& sun);

    // The camera's depth must be bound.
    static void fit(gpu::Commands& commands, const FitCascadesParams& params, const GnomonCascadeDesc& desc,
                    uint32_t camera);

    // Its parts of the frame's stages, for what has been fitted. A soft sun's summary is its depth ranges, and a
    // variance map's its moments.
    void draw(gpu::Commands& commands) const;
    void summarise(gpu::Commands& commands) const;

private:
    struct VarianceSet {
        uint32_t set;
        GnomonCascadeDesc desc;
    };

    void make_moments(gpu::Commands& commands, const VarianceSet& variance) const;

    gpu::Device& device_;
    gpu::Frames& frames_;
    Rasterizer& rasterizer_;
    LayerMaps maps_;
    std::shared_ptr<gpu::Buffer> kept_splits_; // one for each set
    bool kept_splits_are_valid_ = false;

    Requirements required_;
    GnomonLayering layering_ = GNOMON_LAYERING_ONE_PASS;
    uint32_t layers_used_ = 0;
    uint32_t variance_layers_used_ = 0;
    std::array<VarianceSet, kMaxSunMaps> variance_sets_{};
    size_t variance_count_ = 0;
};

} // namespace gnomon
