#include "views/caster_box.h"

#include "shaders/bound_casters.h"
#include "views/caster_records.h"

namespace gnomon {

void need_caster_box_passes(gpu::PassNeeds& needs, CasterKinds any) {
    if (any.linked) needs.need({shaders::bound_casters});
}

void measure_caster_box(gpu::Commands& commands, const CasterFrame& casters, uint32_t camera, const glm::dvec3& eye) {
    const Bounds placed = casters.placed.empty() ? Bounds{} : casters.placed.around(eye, glm::dmat3(1));
    commands.dispatch(
        {shaders::bound_casters}, gpu::Groups{divide_up(casters.links.count, kInstanceThreads)},
        BoundCastersParams{.low = placed.low, .camera = camera, .high = placed.high, .links = casters.links});
    commands.barrier(gpu::kShaders, gpu::kShaders | gpu::kCopies);
}

} // namespace gnomon
