// Cascades and variance maps. They keep nothing from frame to frame, and share one array image.
#pragma once

#include "cascades/plan.h"
#include "frame/tables.h"
#include "raster/rasterizer.h"

namespace gnomon {

class CascadeMaps {
public:
    // What a frame will ask of it.
    struct Needs {
        uint32_t sets = 0;
        uint32_t layers = 0;
        uint32_t side = 0; // the greatest
        VkDeviceSize moment_bytes = 0;
        VkDeviceSize scratch_bytes = 0;

        void add(const LightModel& sun);
        uint32_t pages() const;
    };

    CascadeMaps(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, const Rasterizer& rasterizer);

    // Does the part of begin_frame() that can fail.
    void prepare(gpu::Tables& tables, const GnomonFrameDesc& desc, const Needs& needs);
    void begin_frame(const GnomonFrameDesc& desc, const Needs& needs) noexcept;
    void discard_frame() noexcept { initialised_ = false; }
    void start(gpu::Commands& commands);

    // Gives a set its layers in this frame.
    CascadePlan plan(uint32_t set, const CameraModel& camera, const LightModel& sun, const Bounds& casters);

    // The camera's depth must be bound, and `params` have its flags, its indices and the plan.
    void fit(gpu::Commands& commands, CameraParams params, const GnomonCascadeDesc& desc) const;

    // Draws what has been fitted in this frame.
    void draw(gpu::Commands& commands) const;

private:
    struct VarianceSet {
        uint32_t set;
        GnomonCascadeDesc desc;
    };

    void prepare_image(std::shared_ptr<gpu::Image>& image, bool needed, gpu::Image::Shape shape, gpu::Image::Use use);
    void filter(gpu::Commands& commands, const VarianceSet& variance) const;

    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    const Rasterizer& rasterizer_;

    std::shared_ptr<gpu::Image> maps_;
    std::shared_ptr<gpu::Image> attachments_;
    std::shared_ptr<gpu::Buffer> moments_; // after the blur's scratch map
    bool initialised_ = false;

    GnomonLayering layering_ = GNOMON_LAYERING_ONE_PASS;
    uint32_t layers_used_ = 0;
    VkDeviceSize moments_used_ = 0;
    std::array<VarianceSet, kMaxSunMaps> variance_sets_{};
    size_t variance_count_ = 0;

    gpu::Pass measure_depths_;
    gpu::Pass fit_cascades_;
    gpu::Pass make_moments_;
    gpu::Pass blur_moments_;
    gpu::Pass halve_moments_;
};

} // namespace gnomon
