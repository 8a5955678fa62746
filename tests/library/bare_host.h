// A host that calls gnomon.h by hand. Its cameras look straight down on a floor at y = 0 that exists only in the depth
// buffer, and its sun stands overhead, so a mask is a plan of the casters: +X is right and +Z is down.
#pragma once

#include "rig.h"

namespace gnomon::tests {

// Makes a call of gnomon.h, handing it the place for its error. The default throws if it fails.
using Call = std::function<GnomonResult(GnomonError*)>;
using Caller = std::function<void(const Call&)>;

GnomonContextDesc small_context_desc();

// It points into `mesh`.
GnomonGeometryDesc geometry_of(const Mesh& mesh, uint32_t flags = 0);

// A level square 5 m above the floor.
Mesh roof_mesh(glm::vec2 centre, float side, uint32_t cells = 1);

class BareHost {
public:
    static constexpr uint32_t kSide = 96;

    explicit BareHost(const GnomonContextDesc& desc = small_context_desc(), Caller caller = {});
    BareHost(const BareHost&) = delete;
    BareHost& operator=(const BareHost&) = delete;
    ~BareHost();

    // Calls function(context, arguments..., error).
    template <typename Function, typename... Arguments>
    void tell(Function function, Arguments... arguments) {
        caller_([&](GnomonError* error) { return function(context, arguments..., error); });
    }

    const GnomonClusters* build(const GnomonGeometryDesc& desc);
    GnomonMesh add_mesh(const GnomonGeometryDesc& desc, GnomonAlphaMask mask = {});
    GnomonInstance add_instance(GnomonMesh mesh, GnomonMobility mobility = GNOMON_MOBILITY_AUTO);

    // A square of the floor, from 100 m above it.
    GnomonDepthDesc view_of(glm::dvec2 centre, double side) const;

    // In place of the floor's, which are 0.5. Like the next, they are kSide square.
    void set_depths(const Image<float>& depths);

    // Shading normals, for the frames that follow.
    void set_normals(const Image<glm::vec4>& normals);

    // Of the last frame.
    GnomonStatistics statistics();

    VkImageView mask_view() const { return mask_.view(); }

    // A whole frame, which marks `depth` and resolves `other` if there is one.
    Mask render(const GnomonDepthDesc* other = nullptr);

    // The same, with an instance of a mesh that is there for this frame alone.
    Mask render_with(const Mesh& mesh, GnomonMobility mobility);

    GnomonContext* context = nullptr;
    GnomonLight light{};
    GnomonCamera camera{};
    GnomonLightDesc sun{.size = sizeof(GnomonLightDesc), .direction = {0, -1, 0}};
    GnomonFrameDesc frame{.size = sizeof(GnomonFrameDesc), .raster = GNOMON_RASTER_COMPUTE};
    GnomonDepthDesc depth{};
    GnomonNormalEncoding normal_encoding = GNOMON_NORMALS_SIGNED;
    uint32_t resolve_flags = 0;
    uint64_t frame_number = 0;

private:
    explicit BareHost(Caller caller);

    Caller caller_;
    std::vector<GnomonClusters*> clusters_;
    GpuImage depth_;
    GpuImage mask_;
    std::optional<GpuImage> normals_;
};

} // namespace gnomon::tests
