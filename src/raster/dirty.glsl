// How a technique hands a page to the rasteriser.
#ifndef GNOMON_RASTER_DIRTY_GLSL
#define GNOMON_RASTER_DIRTY_GLSL

#include "raster/queues.glsl"
#include "raster/tables.glsl"

// Once a frame for each page to draw; `layers` has a bit for each layer that casters are to be drawn in.
void mark_dirty(uint slot, uint layers, uint instance_count) {
    dirty_pages[enqueue(kDirtyPageQueue, 1, 1, ~0u)] = slot;

    const uint view = view_of(slot);
    const ivec2 page = page_of(slot);
    [[unroll]] for (int mip = 0; mip <= findMSB(kViewPages); ++mip) {
        const uint index = pyramid_index(page >> mip, mip);
        atomicOr(summaries[view].pyramid[index / 16], layers << index % 16 * 2);
    }
    atomicMax(summaries[view].extent.x, kViewPages - page.x);
    atomicMax(summaries[view].extent.y, kViewPages - page.y);
    atomicMax(summaries[view].extent.z, page.x + 1);
    const bool first_in_view = atomicMax(summaries[view].extent.w, page.y + 1) == 0;
    if (first_in_view) {
        const uint index = atomicAdd(work.queues[kBusyViewQueue].count, 1);
        busy_views[index] = view;
        launch(kBusyViewQueue, (instance_count + kCullThreads - 1) / kCullThreads, index + 1);
    }
}

#endif
