// What the library's tests share: one validated device, a renderer round a scene, and ways to judge a mask.
#pragma once

#include "reference/error.h"
#include "renderer/renderer.h"
#include "scenes.h"

namespace gnomon::tests {

// Any message from the validation layer or its synchronisation checks fails the test that is running.
const Device& device();

constexpr RendererSettings kRoomyPool{.pool_pages = 256};

constexpr LightOptions cascades(const GnomonCascadeDesc& desc) {
    return {.technique = GNOMON_TECHNIQUE_CASCADES, .cascades = desc};
}

constexpr LightOptions variance(const GnomonCascadeDesc& desc) {
    return {.technique = GNOMON_TECHNIQUE_VARIANCE, .cascades = desc};
}

// Tests change `frame` and render it again.
class Rig {
public:
    explicit Rig(Setting setting, const RendererSettings& settings = kRoomyPool);

    void look(const Camera& camera, size_t shot = 0, glm::uvec2 size = kSize);
    void shine(glm::dvec3 toward, size_t light = 0);
    void place(size_t instance, glm::dvec3 position);

    // Returns the first mask of the first shot.
    Mask render();

    // What gnomon.glsl says of the first light, at points on level ground.
    std::vector<float> probe_ground(const std::vector<glm::dvec3>& points);

    // Renders from an empty cache with every caster static, so that neither the cache nor its layers have a say.
    FrameResult render_afresh(FrameRequest request);

    const FrameResult& result() const { return result_; }
    const GnomonStatistics& statistics() const { return result_.statistics; }

    // The greatest share of pixels, in percent, by which a mask that render() made differs from one made afresh.
    // It empties the cache and the history.
    double worst_staleness();

    Truth truth(size_t shot = 0, size_t light = 0) const;

    const Scene scene;
    FrameRequest frame;
    Renderer renderer;

private:
    std::vector<Camera> cameras_;
    FrameResult result_;
    std::vector<FrameRequest> history_;
    std::vector<FrameResult> results_;
};

// Of the pixels that differ by more than `tolerance`.
double percent_differing(const Mask& a, const Mask& b, int tolerance = 0);

// The greatest over all shots and lights.
double percent_differing(const FrameResult& a, const FrameResult& b);

// Of the judged pixels.
double percent_shadowed(const Truth& truth);

// Judged pixels that are wrong although the truth is the same for `reach` pixels all round: blur cannot explain them.
size_t count_beyond_blur(const Mask& ours, const Truth& truth, uint32_t reach);

// In the yard, casters hide parts of shadows, and a few pixels may show the blur of an edge that is out of sight.
constexpr size_t kStrayPixels = 4;

// How far a mask may be from the truth. The first three are ShadowError's measures, in percent.
struct Tolerance {
    double wrong = 0;
    double blemished = 0;
    double lost = 0;   // or gained
    uint32_t blur = 1; // in pixels: only this near to a shadow's edge may one be wrong,
    size_t strays = 0; // but for this many
};

// Set each percentage about a quarter above what lavapipe measures: room for another device's rounding, and not for a
// fault.
void expect_accurate(const Mask& mask, const Truth& truth, const Tolerance& most);

// Evenly spaced.
std::vector<glm::dvec3> points_between(glm::dvec3 first, glm::dvec3 last, int count);

// Of the even ramp that has as much grey as these samples of a line across one edge.
double edge_width(std::span<const float> visibilities, double length);

} // namespace gnomon::tests
