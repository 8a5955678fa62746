#include "views/light_grid.h"

#include "shaders/bin_lights.h"
#include "shaders/place_zooms.h"

namespace gnomon {

static_assert(uint64_t{GNOMON_MAX_IMAGE_SIDE / kGridTilePixels} * (GNOMON_MAX_IMAGE_SIDE / kGridTilePixels) *
                      grid_tile_bytes(kMaxLights / 32) <=
                  UINT32_MAX,
              "shaders find a tile by a 32-bit offset");

void LightGrid::prepare(CameraSet cameras) {
    for (uint32_t camera = 0; camera < kMaxCameras; ++camera) {
        if (!cameras[camera]) frames_.release(grids_[camera]);
    }
    if (cameras.none()) return;
    bin_lights_.prepare(layout_, shaders::bin_lights);
    place_zooms_.prepare(layout_, shaders::place_zooms);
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

void LightGrid::place_zooms(gpu::Commands& commands, const CameraModel& camera, const Bounds& casters,
                            PlaceZoomsParams params) const {
    const glm::dvec4 near = camera.corner(0, camera.near_depth) + camera.corner(3, camera.near_depth);
    const glm::dvec3 middle = glm::dvec3(near) / near.w;
    const double distance = glm::dot(middle, camera.axis());
    const glm::dvec3 ray = camera.perspective ? middle / distance : camera.axis();
    const Bounds around = casters.around(camera.eye, glm::dmat3(1));
    params.origin = middle - ray * distance;
    params.ray = ray;
    params.caster_reach = static_cast<float>(glm::length(glm::max(-around.low, around.high)));
    commands.dispatch(place_zooms_, gpu::Groups{}, params);
    commands.barrier(gpu::kShaders, gpu::kShaders | gpu::kCopies);
}

} // namespace gnomon
