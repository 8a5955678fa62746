#include "views/light_grid.h"

#include "shaders/bin_lights.h"

namespace gnomon {

static_assert(uint64_t{GNOMON_MAX_IMAGE_SIDE / kGridTilePixels} * (GNOMON_MAX_IMAGE_SIDE / kGridTilePixels) *
                      grid_tile_bytes(kMaxLights / 32) <=
                  UINT32_MAX,
              "shaders find a tile by a 32-bit offset");

void LightGrid::prepare(CameraSet cameras) {
    for (uint32_t camera = 0; camera < kMaxCameras; ++camera) {
        if (!cameras[camera]) frames_.release(grids_[camera]);
    }
    if (cameras.any()) bin_lights_.prepare(layout_, shaders::bin_lights);
}

void LightGrid::reserve(uint32_t camera, uint32_t light_slots, CameraRecord& record) {
    const gpu::Groups tiles = groups_over(record.viewport, uvec2(kGridTilePixels));
    record.tiles_across = tiles.x;
    record.light_words = divide_up(light_slots, 32);
    const VkDeviceSize bytes = VkDeviceSize{tiles.x} * tiles.y * grid_tile_bytes(record.light_words);
    std::shared_ptr<gpu::Buffer>& grid = grids_[camera];
    if (!grid || !grid->suits(bytes)) frames_.replace(grid, device_, bytes + bytes / 4);
    record.light_grid = grid->range().address;
}

void LightGrid::fill(gpu::Commands& commands, const GridPassParams& params) const {
    commands.dispatch(bin_lights_, groups_over_grid(params), params);
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

} // namespace gnomon
