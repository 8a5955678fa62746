#include "api/passes.h"

#include "lookup/debug_views.h"
#include "views/caster_box.h"
#include "views/caster_heights.h"
#include "views/multisampling.h"

namespace gnomon {
namespace {

struct PassList final : gpu::PassNeeds {
    void need(const gpu::Pass& pass) override { passes.push_back(pass); }

    std::vector<gpu::Pass> passes;
};

// Lights of one type of view are drawn together, as the softest of them would be alone.
FrameRequirements requirements_of_lone(const LightModel& light) {
    FrameRequirements required;
    VirtualMaps::Requirements& paged = required.virtual_maps;
    if (light.has_cascades()) {
        required.cascades.add(light);
    } else if (light.is_sun()) {
        paged.clipmap_slots = paged.clipmaps = 1;
        (light.size > 0 ? paged.any_soft_sun : paged.any_hard_sun) = true;
    } else {
        paged.local_slots = 1;
        paged.any_soft_local = light.size > 0;
        required.local_lights = {.count = 1, .lamps = light.size > 0};
    }
    return required;
}

void need_passes_of_light(gpu::PassNeeds& needs, const GnomonWorkloadDesc& workload, const LightModel& light,
                          const GnomonFrameDesc& frame) {
    const auto uses = [&](uint32_t bit) { return (workload.omissions & bit) == 0; };
    const FrameRequirements required = requirements_of_lone(light);
    for (const bool posed : {false, uses(GNOMON_OMIT_POSES)}) {
        for (const bool vertex_alpha : {false, uses(GNOMON_OMIT_VERTEX_ALPHA)})
            need_frame_passes(needs, required,
                              {.posed = posed, .foliage = true, .vertex_alpha = vertex_alpha, .linked = true}, frame);
    }
    if (workload.samples != 1) VirtualMaps::need_sample_passes(needs, required.virtual_maps);
    if (uses(GNOMON_OMIT_POINTS)) Resolver::need_point_passes(needs);
    if (uses(GNOMON_OMIT_DEBUG_VIEWS)) need_debug_passes(needs, variant_of(light));
    for (const bool decodes : {false, uses(GNOMON_OMIT_NORMAL_DECODING)}) {
        if (!light.is_sun()) Resolver::need_passes(needs, required.local_lights, decodes);
        if (!has_own_mask(workload, light)) continue;
        Resolver::need_passes(needs, variant_of(light), decodes);
        if (workload.samples != 1) Resolver::need_sample_passes(needs, variant_of(light), decodes);
    }
}

} // namespace

void need_frame_passes(gpu::PassNeeds& needs, const FrameRequirements& required, CasterKinds any,
                       const GnomonFrameDesc& desc) {
    Instances::need_passes(needs, any);
    need_caster_box_passes(needs, any);
    if (required.virtual_maps.local_slots != 0) LightGrid::need_passes(needs);
    if (required.any_soft_sun()) need_caster_height_passes(needs, any);
    VirtualMaps::need_passes(needs, required.virtual_maps, any, desc);
    CascadeMaps::need_passes(needs, required.cascades, any, desc);
}

std::vector<gpu::Pass> passes_of(const GnomonWorkloadDesc& workload, std::span<const LightModel> lights,
                                 const GnomonFrameDesc& frame) {
    PassList list;
    Instances::need_passes(list, {.posed = (workload.omissions & GNOMON_OMIT_POSES) == 0, .linked = true});
    need_caster_box_passes(list, {.linked = true});
    if (workload.samples != 1) Multisampling::need_passes(list);
    bool seen[kLightKinds][2] = {}; // the last index: whether it is soft
    for (const LightModel& light : lights) {
        const auto [kind, soft] = variant_of(light);
        if (!std::exchange(seen[kind][soft], true)) need_passes_of_light(list, workload, light, frame);
    }
    for (const bool decodes : {false, (workload.omissions & GNOMON_OMIT_NORMAL_DECODING) == 0}) {
        if (seen[kLocalLight][0] && seen[kLocalLight][1])
            Resolver::need_passes(list, LocalLights{.count = 2, .lamps = 1}, decodes);
    }
    return std::move(list.passes);
}

} // namespace gnomon
