#include "views/light_grid.h"

#include "shaders/bin_frustum.h"
#include "shaders/bin_lights.h"
#include "shaders/place_zooms.h"

namespace gnomon {
namespace {

VkDeviceSize grid_bytes(ivec4 viewport, uint32_t light_slots) {
    const gpu::Groups tiles = groups_over_tiles(viewport);
    return sizeof(uint32_t) * VkDeviceSize{tiles.x} * tiles.y * grid_tile_words(divide_up(light_slots, 32));
}

} // namespace

void LightGrid::need_passes(gpu::PassNeeds& needs) {
    needs.need({shaders::bin_frustum});
    needs.need({shaders::bin_lights});
    needs.need({shaders::place_zooms});
}

void LightGrid::prepare(gpu::Tables& tables, CameraSet cameras) {
    VkDeviceSize bytes = 0;
    for (uint32_t camera = 0; camera < kMaxCameras; ++camera) {
        if (!cameras[camera]) last_bytes_[camera] = 0;
        bytes += last_bytes_[camera];
    }
    if (grids_ && (bytes == 0 || is_excessive(grids_->range().size, bytes, kSlackBytes))) frames_.release(grids_);
    if (grids_) tables.light_grids = grids_->range();
}

void LightGrid::begin_frame() noexcept {
    filled_ = {};
}

void LightGrid::reserve(ivec4 viewport, uint32_t light_slots, uint32_t count) {
    const VkDeviceSize bytes = filled_.size + count * grid_bytes(viewport, light_slots);
    if (grids_ && grids_->range().size >= bytes) return;
    const VkDeviceSize most = device_.limits().maxStorageBufferRange;
    gpu::check_piece(bytes, "the light grids (cameras' pixels times local lights)", most, "maxStorageBufferRange");
    frames_.replace(grids_, device_, std::min(round_up(bytes + bytes / 4, sizeof(uint32_t)), most));
    frames_.current().include.write_light_grids(grids_->range());
}

void LightGrid::place(gpu::Commands& commands, uint32_t camera, uint32_t light_slots, CameraRecord& record) noexcept {
    const gpu::Range& grids = grids_->range();
    // The passes of earlier cameras keep the old buffer's address, but a host's shaders can see only one buffer.
    if (filled_.size != 0 && filled_.buffer != grids.buffer) {
        commands.barrier(gpu::kShaders | gpu::kCopies, gpu::kCopies);
        commands.copy(filled_, grids);
    }
    last_bytes_[camera] = grid_bytes(record.viewport, light_slots);
    const VkDeviceAddress address = grids.address + filled_.size;
    record.light_grid = {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)};
    record.first_grid_word = static_cast<uint32_t>(filled_.size / sizeof(uint32_t));
    record.tiles_across = groups_over_tiles(record.viewport).x;
    record.light_words = divide_up(light_slots, 32);
    filled_ = grids.part(0, filled_.size + last_bytes_[camera]);
}

void LightGrid::fill(gpu::Commands& commands, const GridPassParams& params) {
    commands.dispatch({shaders::bin_lights}, groups_over_grid(params), params);
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

void LightGrid::fill(gpu::Commands& commands, const FrustumParams& params) {
    commands.dispatch({shaders::bin_frustum}, groups_over(params.frustum.viewport, kFrustumThreads, kGridTilePixels),
                      params);
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

void LightGrid::place_zooms(gpu::Commands& commands, const CameraModel& camera, const Bounds& casters,
                            PlaceZoomsParams params) {
    const glm::dvec4 near = camera.corner(0, camera.near_depth) + camera.corner(3, camera.near_depth);
    const glm::dvec3 middle = glm::dvec3(near) / near.w;
    const double distance = glm::dot(middle, camera.axis());
    const glm::dvec3 ray = camera.perspective ? middle / distance : camera.axis();
    const Bounds around = casters.around(camera.eye, glm::dmat3(1));
    params.origin = middle - ray * distance;
    params.ray = ray;
    params.caster_reach = static_cast<float>(glm::length(glm::max(-around.low, around.high)));
    commands.dispatch({shaders::place_zooms}, gpu::Groups{}, params);
    commands.barrier(gpu::kShaders, gpu::kShaders | gpu::kCopies);
}

} // namespace gnomon
