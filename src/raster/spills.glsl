// Work that a list has no room for is not lost. Its instance is flagged, and draw_spilled draws that with no list.
#ifndef GNOMON_RASTER_SPILLS_GLSL
#define GNOMON_RASTER_SPILLS_GLSL

#include "raster/lists.glsl"
#include "scene/instances.glsl"
#include "views/project.glsl"

// A word for each instance. Its low bits say which views spilled, by their numbers modulo kSpillViewBits. The highest
// of the rest is the number of workgroups that are to share it. Both only grow, so one atomicOr() sets them.
layout(set = kWorkSet, binding = kSpillsBinding, std430) buffer Spills {
    uint spills[];
};

const uint kSpillViewBits = 20;

GNOMON_STATIC_ASSERT(kMostTeamGroups == (1u << (31 - kSpillViewBits)));

bool is_spilled_in(uint word, uint view) {
    return has_bit(word, view % kSpillViewBits);
}

uint sharers_of(uint word) {
    return word != 0 ? 1u << (findMSB(word) - kSpillViewBits) : 0;
}

// `pages` is about how many the whole instance covers in that view.
void spill(Draw draw, uint pages) {
    // An earlier round may have set the bit, and this one still needs its dispatch.
    if (is_spilled_in(spills[draw.instance], draw.view) && has_at_least(kSpillQueue, 1)) return;
    // A few workgroups for each page, or one for so many clusters.
    const uint groups_a_page = 4;
    const uint clusters_each = 256;
    const int sharers = int(
        min(max(groups_a_page * min(pages, dirty_page_count()), instances[draw.instance].cluster_count / clusters_each),
            params.team_groups));
    atomicOr(spills[draw.instance],
             (1u << (draw.view % kSpillViewBits)) | (1u << (kSpillViewBits + ceil_log2(sharers))));

    const uint queue = own_queue(kSpillQueue);
    if (atomicAdd(work.queues[queue].count, 1) != 0) return;
    // Where the hardware draws image layers, the same dispatch first clears the compute rasteriser's.
    const uint groups = params.spill_teams * params.team_groups;
    grow_dispatch(queue, 0, max(groups, kStorage == kImageLayer ? dirty_page_count() * kPageTiles : 0), 1);
}

void spill(Draw draw) {
    const Rect texels = instance_footprint(kProjection, load_view(kProjection, draw.view), instances[draw.instance]);
    spill(draw, area_of(pages_of(intersect(texels, dirty_texels(kStorage, draw.view)))));
}

#endif
