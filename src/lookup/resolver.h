// Turns shadow maps into a camera's masks.
#pragma once

#include "lookup/records.h"
#include "views/frame_tables.h"
#include "views/light.h"

namespace gnomon {

// What a look-up's pipeline is specialised for.
struct LightVariant {
    uint32_t kind = kNoLight;
    bool soft = false;
};

inline LightVariant variant_of(const LightModel& light) {
    return {light.shape.kind, light.size > 0};
}

// Passes are specialised for this too.
inline bool decodes_normals(const DepthBuffer& depths) {
    return (depths.flags & (kDepthsOctahedralNormals | kDepthsTurnedNormals)) != 0;
}

// A frame's.
struct LocalLights {
    uint32_t count = 0;
    uint32_t lamps = 0; // those that have a size

    bool are_all_lamps() const { return lamps == count; }
};

class Resolver {
public:
    Resolver(gpu::Device& device, gpu::Frames& frames) : device_(device), frames_(frames) {}

    // As a frame begins. Gives back memory that these cameras have no use for.
    void keep_only_for(CameraSet cameras);

    // For a light's own mask, and for the local mask.
    static void need_passes(gpu::PassNeeds& needs, LightVariant variant, bool decodes);
    static void need_passes(gpu::PassNeeds& needs, LocalLights lights, bool decodes);

    static void need_sample_passes(gpu::PassNeeds& needs, LightVariant variant, bool decodes);
    static void need_point_passes(gpu::PassNeeds& needs);

    // Each makes room for its lists.
    void prepare(LightVariant variant, uint32_t camera, ivec4 viewport);
    void prepare_local(LocalLights lights, uint32_t camera, ivec4 viewport);

    // For both, the camera's images and the mask must be bound. They fill in the address in `params`.
    void resolve(gpu::Commands& commands, LightVariant variant, ResolveMaskParams params) const;
    void resolve_local(gpu::Commands& commands, LocalLights lights, const DepthBuffer& depths, uint32_t camera) const;

    // These follow those two for a multisampled depth, which must be bound in place of its centres.
    static void resolve_samples(gpu::Commands& commands, LightVariant variant, const SamplesParams& params);
    static void unresolve_edges(gpu::Commands& commands, const SamplesParams& params);

    static void resolve_points(gpu::Commands& commands, const ResolvePointsParams& params);

private:
    // The most that a camera could have needed in the last frame that resolved it.
    struct Need {
        uint64_t frame = 0;
        VkDeviceSize bytes = 0;
    };

    void reserve(uint32_t camera, VkDeviceSize bytes, VkDeviceSize likely_bytes);
    void shade_lamps(gpu::Commands& commands, const gpu::Pass& upsample, const gpu::Shader& resolve,
                     ResolveMaskParams params) const;

    gpu::Device& device_;
    gpu::Frames& frames_;
    std::shared_ptr<gpu::Buffer> blocks_;
    std::array<Need, kMaxCameras> needs_{};
};

} // namespace gnomon
