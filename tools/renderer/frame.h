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
    uint32_t samples = 1; // of the depth buffer that Gnomon gets; the picture and the masks are of pixels' centres
    std::optional<VkViewport> viewport; // none: all of `size`

    VkViewport area() const;
    glm::dvec3 eye() const;
    float far_depth() const { return reversed ? area().minDepth : area().maxDepth; }
    bool sees_the_same(const Shot& other) const;
};

// Reversed depth with no far plane; an orthographic camera sees from its eye to the far side of `scene`.
Shot shot_of(const Camera& camera, glm::uvec2 size, const Bounds& scene);

struct CasterOptions {
    enum class Presence { shown, hidden, absent };

    Presence presence = Presence::shown;
    GnomonMobility mobility = GNOMON_MOBILITY_AUTO;
    uint32_t groups = 0;
    bool only_receives = false; // the camera sees it, and Gnomon is not told of it
    bool gpu_transform = false; // Gnomon reads its matrix from a buffer

    bool operator==(const CasterOptions&) const = default;
};

struct LightOptions {
    uint32_t groups = 0;
    float resolution_bias = 0;
    GnomonTechnique technique = GNOMON_TECHNIQUE_VIRTUAL;
    GnomonCascadeDesc cascades{}; // the renderer fills in its size
};

// Points to ask gnomon.glsl about, through the first shot's camera.
struct Probes {
    uint32_t light = 0;
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec3> normals; // one for each, or none: they are in the air
    std::optional<float> mark_bias; // set: their pages are requested, with this resolution bias
};

struct DebugRequest {
    GnomonDebugView view = GNOMON_DEBUG_MASK;
    uint32_t light = 0;
};

// Lights are numbered as in the pose.
struct FrameRequest {
    Pose pose;
    std::vector<Shot> shots;
    std::vector<CasterOptions> casters; // for the first instances; the rest have the defaults
    std::vector<LightOptions> lights;   // for the first lights
    LightOptions other_lights;
    bool gpu_transforms = false; // for every caster
    bool no_cache = false;
    uint32_t page_budget = 0;
    uint32_t mark_stride = 1;
    GnomonRaster raster = GNOMON_RASTER_AUTO;
    GnomonLayering layering = GNOMON_LAYERING_ONE_PASS;
    bool noisy = false;
    bool count_texels = false;
    bool no_lod = false;
    bool no_occlusion = false;
    bool smooth_terminators = true; // hands the shading normals to Gnomon
    bool two_sided = false;         // surfaces that face away from a light get the shadow on their other side
    bool no_prepass = false;        // cameras are marked by their frusta, out to the next distance
    float frustum_distance = 0;

    bool masks = true;
    std::optional<std::vector<uint32_t>> mask_lights; // whose masks come back, each once; none: all
    bool packed_masks = false;                        // those of local lights come through gnomon_local_lights()
    std::vector<Probes> probes;

    bool pictures = false;
    bool reads_pictures = true;        // otherwise they stay on the GPU
    bool meter_lights = false;         // scales the local lights so that what they light is well exposed
    double fog_distance = 0;           // how far from the eye the air shows shafts of light
    std::optional<DebugRequest> debug; // painted in place of the pictures
    // Sees the shadows that were made for the first shot. Its result comes last, and has the only picture.
    std::optional<Shot> observer;
    std::vector<Mask> given_masks; // one for each light, to shade the first shot with in place of Gnomon's

    CasterOptions caster(size_t index) const;
    bool has_gpu_transforms() const;
    const LightOptions& light(size_t index) const { return index < lights.size() ? lights[index] : other_lights; }
    bool is_local(size_t index) const { return pose.lights.at(index).type != LightType::sun; }
    bool has_local_lights() const;
};

struct ShotResult {
    std::vector<Mask> masks; // in the order of `mask_lights`
    Picture picture;
};

struct FrameResult {
    std::vector<ShotResult> shots;
    std::vector<std::vector<float>> probes; // visibilities
    GnomonStatistics statistics{};
    double record_milliseconds = 0; // CPU time in Gnomon, from gnomon_begin_frame to the last resolve
};

} // namespace gnomon::tools
