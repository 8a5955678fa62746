// Writes to targets.
#ifndef GNOMON_RASTER_STORE_GLSL
#define GNOMON_RASTER_STORE_GLSL

#include "raster/overdraw.glsl"
#include "raster/round.glsl"

layout(set = kWorkSet, binding = kPoolStoreBinding, r32ui) uniform uimage2DArray pool_store;
layout(set = kWorkSet, binding = kBaseMapsStoreBinding, r32ui) uniform uimage2DArray base_maps_store;
layout(set = kWorkSet, binding = kCascadesStoreBinding, r32ui) uniform uimage2DArray cascades_store;

bool is_base_target(uint target) {
    return kKind == kLocalKind && target >= kFirstBaseTarget;
}

ivec3 corner_of(uint target) {
    if (kKind == kCascadeKind) return ivec3(page_of(target - 1) * kPageTexels, view_of(target - 1));
    return ivec3(is_base_target(target) ? base_map_corner(target - kFirstBaseTarget) : pool_corner(target), 0);
}

// Not for a base map.
uint overdraw_index(uint target, ivec2 texel) {
    const ivec3 corner = corner_of(target);
    return kKind == kCascadeKind ? overdraw_of_cascade(corner.z, corner.xy + texel, params.side)
                                 : range_index(target, texel / kCellTexels);
}

// For each texel that a triangle covers, whether its alpha test keeps it or not.
void count_texel(uint target, ivec2 texel) {
    if (params.counts_texels == 0) return;
    if (atomicAdd(texels_drawn.x, 1) == ~0u) atomicAdd(texels_drawn.y, 1);
    if (!is_base_target(target)) atomicAdd(cell_texels[overdraw_index(target, texel)], 1);
}

// `texel` counts from the target's corner.
void keep_nearest(uint target, ivec2 texel, float depth) {
    const ivec3 place = corner_of(target) + ivec3(texel, 0);
    if (kKind == kCascadeKind) {
        imageAtomicMax(cascades_store, place, to_ordered(depth));
    } else if (is_base_target(target)) {
        imageAtomicMax(base_maps_store, place, to_ordered(depth));
    } else {
        imageAtomicMax(pool_store, place, to_ordered(depth));
    }
}

void erase(uint target, ivec2 texel) {
    const ivec3 place = corner_of(target) + ivec3(texel, 0);
    if (params.counts_texels != 0 && !is_base_target(target)) cell_texels[overdraw_index(target, texel)] = 0;
    const uvec4 nothing = uvec4(to_ordered(kNoCaster));
    if (kKind == kCascadeKind) {
        if (all(lessThan(place.xy, ivec2(params.side)))) imageStore(cascades_store, place, nothing);
    } else if (is_base_target(target)) {
        imageStore(base_maps_store, place, nothing);
    } else {
        imageStore(pool_store, place, nothing);
    }
}

#endif
