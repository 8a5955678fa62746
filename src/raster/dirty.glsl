// How a technique hands a page to the rasteriser.
#ifndef GNOMON_RASTER_DIRTY_GLSL
#define GNOMON_RASTER_DIRTY_GLSL

#include "raster/queues.glsl"
#include "raster/summaries.glsl"

// Once a frame for each page to draw; `layers` has a bit for each layer that casters are to be drawn in.
void mark_dirty(uint kind, uint address, uint layers) {
    dirty_pages[first_dirty_page(kind) + enqueue(queue_of(kind, kDirtyPageQueue), kPageTiles, 1) / kPageTiles] =
        address;

    const uint view = view_of(address);
    const ivec2 page = page_of(address);
    const uvec4 extent = uvec4(kViewPages - page, page + 1);
    if (kind == kLocalKind) {
        const uint face = view / kFaceViews;
        [[unroll]] for (int i = 0; i < 4; ++i) atomicMax(faces[face].extents[view % kFaceViews][i], extent[i]);
        if (atomicOr(faces[face].busy, 1u << view % kFaceViews) == 0) {
            busy_faces[atomicAdd(work.queues[queue_of(kind, kBusyFaceQueue)].count, 1)] = face;
        }
        return;
    }
    [[unroll]] for (int mip = 0; mip <= findMSB(kViewPages); ++mip) {
        const uint index = pyramid_index(page >> mip, mip);
        atomicOr(summaries[view].pyramid[index / 16], layers << index % 16 * 2);
    }
    [[unroll]] for (int i = 0; i < 4; ++i) atomicMax(summaries[view].extent[i], extent[i]);
    atomicOr(work.busy_views[view / kClipmapViews], 1u << view % kClipmapViews);
}

#endif
