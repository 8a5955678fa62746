// How a technique hands a page to the rasteriser.
#ifndef GNOMON_RASTER_DIRTY_PAGES_GLSL
#define GNOMON_RASTER_DIRTY_PAGES_GLSL

#include "raster/work.glsl"

void list_dirty_page(uint storage, uint address) {
    const uint queue = queue_index(storage, kDirtyTileQueue, kOnlyPhase);
    const uint first_tile = atomicAdd(work.queues[queue].count, kPageTiles);
    grow_shared_dispatch(queue, first_tile, first_tile + kPageTiles, busy_tile_groups());
    dirty_lists.pages[first_dirty_page(storage) + first_tile / kPageTiles] = address;
}

void flag_hashed_page(uint view, Rect texels) {
    const uint face = face_of_view(view);
    const uint mip = mip_of_view(view);
    [[unroll]] for (int i = 0; i < 4; ++i) atomicMax(dirty_faces[face].extents[mip][i], dirty_extent(texels)[i]);
    const bool first_of_face = atomicOr(dirty_faces[face].mips, 1u << mip) == 0;
    const uint queue = queue_index(kHashedPages, kDirtyFaceQueue, kOnlyPhase);
    if (first_of_face) dirty_lists.faces[atomicAdd(work.queues[queue].count, 1)] = face;
}

void flag_dense_page(uint view, Rect texels, uint layers) {
    [[unroll]] for (int mip = 0; mip < kPyramidMips; ++mip) {
        const PyramidFlags flags = pyramid_flags_over(page_of_texel(texels.low), mip);
        atomicOr(dirty_views[view].pyramid[flags.word], layers << flags.first_bit);
    }
    [[unroll]] for (int i = 0; i < 4; ++i) atomicMax(dirty_views[view].extent[i], dirty_extent(texels)[i]);
    atomicOr(work.dirty_members[clipmap_of_view(view)], 1u << member_of_view(view));
}

// Once a frame for each page to draw; `layers` has a bit for each layer that casters are to be drawn in, and
// `cells` one for each that they are to be drawn to.
void mark_dirty(uint storage, uint address, uint layers, uvec2 cells) {
    const Rect texels = shifted(texels_round(cells), page_of_address(address) * kPageTexels);
    list_dirty_page(storage, address);
    if (storage == kHashedPages) {
        flag_hashed_page(view_of_address(address), texels);
    } else {
        flag_dense_page(view_of_address(address), texels, layers);
    }
}

#endif
