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
    LightGrid(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames)
        : device_(device), layout_(layout), frames_(frames) {}

    // Does the part of beginning a frame that can fail. Only `cameras` keep their grids: none, if no light is local.
    void prepare(CameraSet cameras);

    // Makes room for the lights numbered below `light_slots`, and says in the camera's record where that is.
    void reserve(uint32_t camera, uint32_t light_slots, CameraRecord& record);

    // The camera's depth must be bound.
    void fill(gpu::Commands& commands, const GridPassParams& params) const;

    // After fill(). `casters` is a box round them all.
    void place_zooms(gpu::Commands& commands, const CameraModel& camera, const Bounds& casters,
                     PlaceZoomsParams params) const;

private:
    gpu::Device& device_;
    const gpu::Layout& layout_;
    gpu::Frames& frames_;
    std::array<std::shared_ptr<gpu::Buffer>, kMaxCameras> grids_;
    gpu::Pass bin_lights_;
    gpu::Pass place_zooms_;
};

} // namespace gnomon
