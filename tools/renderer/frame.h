// What the renderer is asked for, and what it gives back.
#pragma once

#include "scene/image.h"
#include "scene/pose.h"

#include <gnomon/gnomon.h>

namespace gnomon::tools {

// One camera in one frame, in any convention.
struct Shot {
    uint32_t camera = 0; // pages are cached under this number
    glm::uvec2 size{0};
    glm::dmat4 view_from_world{1};
    glm::dmat4 clip_from_view{1};
    glm::vec2 jitter{0};
    bool reversed = true; // near is 1
    VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
    std::optional<VkViewport> viewport; // none: all of `size`

    VkViewport area() const;
};

// Reversed depth with no far plane; an orthographic camera sees from its eye to the far side of `scene`.
Shot shot_of(const Camera& camera, glm::uvec2 size, const Bounds& scene);

struct CasterOptions {
    enum class Presence { shown, hidden, absent };

    Presence presence = Presence::shown;
    GnomonMobility mobility = GNOMON_MOBILITY_AUTO;
    uint32_t groups = 0;

    bool operator==(const CasterOptions&) const = default;
};

struct LightOptions {
    uint32_t groups = 0;
    float resolution_bias = 0;
};

struct FrameRequest {
    Pose pose;
    std::vector<Shot> shots;
    std::vector<CasterOptions> casters; // for the first instances; the rest have the defaults
    std::vector<LightOptions> lights;   // likewise
    bool no_cache = false;
    uint32_t page_budget = 0;
    uint32_t mark_stride = 1;
    bool smooth_terminators = true; // hands the shading normals to Gnomon
    bool masks = true;
    bool pictures = false;
    std::vector<Mask> given_masks; // one for each sun, to shade the first shot with in place of Gnomon's

    CasterOptions caster(size_t index) const { return index < casters.size() ? casters[index] : CasterOptions{}; }
};

struct ShotResult {
    std::vector<Mask> masks; // one for each sun
    Picture picture;
};

struct FrameResult {
    std::vector<ShotResult> shots;
    GnomonStatistics statistics{};
    double record_milliseconds = 0; // CPU time in Gnomon, from gnomon_begin_frame to the last resolve
};

} // namespace gnomon::tools
