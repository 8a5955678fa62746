// The lights and cameras that a host has created, and which maps each pair of a sun and a camera has.
#pragma once

#include "api/handles.h"
#include "cascades/cascade_maps.h"
#include "lookup/resolver.h"
#include "views/sun_pivot.h"
#include "virtual/virtual_maps.h"

namespace gnomon {

// One sun for one camera, as they were when the frame began.
struct SunMap {
    GnomonCamera camera{};
    uint32_t light = 0; // its slot
    LightModel sun;
    uint32_t sun_number = 0;
    uint32_t index = 0; // of its clipmap or its set of cascades
    uint32_t pivot = 0;
};

// A light as it was when the frame began.
struct FrameLight {
    LightVariant variant;
    uint32_t slot = 0;
};

struct CameraState {
    bool in_frame = false; // it existed when the frame began
    bool marked = false;
    bool every_pixel = false;
    uint32_t leader = 0; // the index of the camera whose pages it shares, or its own
    GnomonDepthDesc depth{};
    CameraModel model{}; // with the leader's eye
};

// What a frame's lights and cameras need.
struct FrameRequirements {
    uint32_t light_slots = 0; // lights' slots are below this
    LocalLights local_lights;
    CameraSet cameras;
    VirtualMaps::Requirements virtual_maps;
    CascadeMaps::Requirements cascades;

    // Each camera has room for as many zooms, after the lights.
    uint32_t zooms_each() const {
        const auto count = static_cast<uint32_t>(cameras.count());
        return virtual_maps.local_slots == 0 || count == 0 ? 0 : std::min(kMostCameraZooms, kMaxZooms / count);
    }
    uint32_t first_zoom(uint32_t camera) const {
        const auto cameras_before = static_cast<uint32_t>((cameras << (kMaxCameras - camera)).count());
        return light_slots + cameras_before * zooms_each();
    }
    uint32_t record_count() const { return first_zoom(kMaxCameras); }

    bool any_soft_sun() const { return virtual_maps.any_soft_sun || cascades.any_soft; }
};

class Lighting {
public:
    explicit Lighting(const VirtualMaps& maps) : maps_(maps) {}

    GnomonLight create(const LightModel& model);
    void update(GnomonLight light, const LightModel& model);
    void destroy(GnomonLight light);

    GnomonCamera create_camera();
    void destroy(GnomonCamera camera);

    // Lights and clipmaps keep their numbers, and so their cached pages, until most of those below them have gone.
    // The frame last begun sees nothing of this, so it can be repeated.
    FrameRequirements assign_maps(bool forgets_cache) noexcept;
    void begin_frame(const FrameTables::Lights& lights) noexcept;

    // The map's sun, with this camera's pivot as its position.
    LightModel pinned_sun(const SunMap& map, const CameraModel& camera, const BoundsTree& casters) noexcept;

    std::span<const SunMap> sun_maps() const { return std::span(sun_maps_).first(sun_map_count_); }
    CameraState& camera(GnomonCamera handle) { return cameras_.get(handle, "camera"); }

    // A camera that has been marked, has pages of its own, and can share them with this one.
    std::optional<GnomonCamera> leader_for(const CameraModel& camera, const Bounds& casters);
    size_t clipmap_count() const { return sun_counts_.clipmaps * cameras_.count(); }

    // `name` is the caller's field.
    FrameLight in_frame(GnomonLight light, const char* name);

private:
    struct Entry {
        LightModel model;
        LightRecord record;
        bool changed = false; // since the last frame began
        bool changed_before = false;
        bool has_slot = false;
        uint32_t slot = 0; // of its record on the GPU
        FrameLight in_frame;

        // A light that changes in two frames running will most likely change in the next.
        bool is_moving() const { return changed && changed_before; }
    };

    // What each camera needs of the suns.
    struct SunCounts {
        size_t suns = 0;
        size_t clipmaps = 0;
        size_t cascades = 0;

        SunCounts with(const LightModel& light, int times) const;
    };

    struct Owner {
        uint64_t camera = 0; // 0: the number is free
        uint64_t light = 0;

        bool operator==(const Owner&) const = default;
    };
    using Owners = std::array<Owner, kMaxSunMaps>;

    void check_room(const SunCounts& counts, size_t cameras) const;
    void assign_slots() noexcept;
    void release_maps() noexcept;
    void release_clipmap(size_t number) noexcept;
    static uint32_t claim(Owners& owners, Owner owner) noexcept;
    uint32_t next_epoch() noexcept;

    const VirtualMaps& maps_;
    Handles<GnomonLight, Entry> lights_;
    Handles<GnomonCamera, CameraState> cameras_;
    SunCounts sun_counts_;
    Owners clipmap_owners_{};
    uint64_t reassigned_clipmaps_ = 0; // a bit for each, since the last frame began
    Owners pivot_owners_{};
    std::array<SunPivot, kMaxSunMaps> pivots_{};
    std::array<SunMap, kMaxSunMaps> sun_maps_{};
    size_t sun_map_count_ = 0;
    uint32_t epoch_ = 0;
};

} // namespace gnomon
