#include "filter/resolver.h"

#include "shaders/resolve_mask.h"

namespace gnomon {

Resolver::Resolver(const gpu::Layout& layout) : resolve_mask_(layout, shaders::resolve_mask) {}

void Resolver::resolve(gpu::Commands& commands, uint32_t clipmap, const CameraModel& camera, const Sun& sun,
                       uint32_t flags) const {
    CameraParams params = camera_params(camera, sun);
    params.clipmap = clipmap;
    params.flags |= flags;
    const uvec2 pixels = ivec2(camera.viewport.z, camera.viewport.w) - ivec2(camera.viewport) + 1;
    const uvec2 groups = (pixels + kResolveThreads - 1U) / kResolveThreads;
    commands.dispatch(resolve_mask_, gpu::Groups{groups.x, groups.y}, params);
}

} // namespace gnomon
