// The lights and cameras that a host has created, and which clipmap each pair of them has.
#pragma once

#include "api/handles.h"
#include "virtual/virtual_maps.h"

namespace gnomon {

// One sun for one camera, as they were when the frame began. Its place in the list is its number.
struct Clipmap {
    GnomonCamera camera{}; // zero: the place is free
    GnomonLight light{};
    Sun sun;
};

struct CameraState {
    bool in_frame = false; // it existed when the frame began
    bool marked = false;
    bool every_pixel = false;
    GnomonDepthDesc depth{};
    CameraModel model{};
};

class Lighting {
public:
    explicit Lighting(const VirtualMaps& maps) : maps_(maps) {}

    GnomonLight create(const GnomonLightDesc& desc);
    void update(GnomonLight light, const GnomonLightDesc& desc);
    void destroy(GnomonLight light);

    GnomonCamera create_camera();
    void destroy(GnomonCamera camera);

    // A clipmap keeps its number, and so its cached pages, for as long as its camera and its light exist.
    void assign_clipmaps() noexcept;
    void begin_frame() noexcept;

    std::span<const Clipmap> clipmaps() const { return std::span(clipmaps_).first(slots_); }
    uint32_t clipmap_count() const { return static_cast<uint32_t>(cameras_.count() * lights_.count()); }
    uint32_t clipmap_of(GnomonCamera camera, GnomonLight light);
    CameraState& camera(GnomonCamera handle) { return cameras_.get(handle, "camera"); }

private:
    struct Light {
        Sun sun;
        bool changed = false; // since the last frame began
        bool changed_before = false;
    };

    Clipmap* find(GnomonCamera camera, GnomonLight light);
    uint32_t next_epoch() noexcept;

    const VirtualMaps& maps_;
    Handles<GnomonLight, Light> lights_;
    Handles<GnomonCamera, CameraState> cameras_;
    std::array<Clipmap, kMaxClipmaps> clipmaps_{};
    size_t slots_ = 0;
    uint32_t epoch_ = 0;
};

} // namespace gnomon
