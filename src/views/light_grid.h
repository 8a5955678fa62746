// Each camera's light grid: which local lights reach each tile of its pixels, and the zooms of those that are far.
#pragma once

#include "base/bounds.h"
#include "views/camera.h"
#include "views/frame_tables.h"

namespace gnomon {

// Workgroups for a shader that includes tile_pass.glsl.
inline gpu::Groups groups_over_grid(const GridPassParams& params) {
    return groups_over(params.depths.viewport, {kGridTilesPerGroup, 1}, kGridTilePixels);
}

class LightGrid {
public:
    LightGrid(gpu::Device& device, gpu::Frames& frames) : device_(device), frames_(frames) {}

    static void need_passes(gpu::PassNeeds& needs);

    // Does the part of beginning a frame that can fail. Only `cameras` keep room for grids: none, if no light is local.
    void prepare(gpu::Tables& tables, CameraSet cameras);
    void begin_frame() noexcept;

    // Makes room for `count` more grids, of the lights numbered below `light_slots`. Grids that are already filled stay
    // where they are until place().
    void reserve(ivec4 viewport, uint32_t light_slots, uint32_t count = 1);

    // Takes that room, and says in the camera's record where it is. May record a copy, for the caller's barrier.
    void place(gpu::Commands& commands, uint32_t camera, uint32_t light_slots, CameraRecord& record) noexcept;

    // The camera's depth must be bound.
    static void fill(gpu::Commands& commands, const GridPassParams& params);
    static void fill(gpu::Commands& commands, const FrustumParams& params);

    // After fill(). `casters` is a box round them all.
    static void place_zooms(gpu::Commands& commands, const CameraModel& camera, const Bounds& casters,
                            PlaceZoomsParams params);

private:
    gpu::Device& device_;
    gpu::Frames& frames_;
    std::shared_ptr<gpu::Buffer> grids_;
    gpu::Range filled_;                                  // by the cameras that this frame has marked
    std::array<VkDeviceSize, kMaxCameras> last_bytes_{}; // of each camera's grid, when it was last marked
};

} // namespace gnomon
