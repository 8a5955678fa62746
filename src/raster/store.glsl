// Writes to targets.
#ifndef GNOMON_RASTER_STORE_GLSL
#define GNOMON_RASTER_STORE_GLSL

#include "raster/overdraw.glsl"
#include "raster/round.glsl"

layout(set = kWorkSet, binding = kPoolStoreBinding, r32ui) uniform uimage2DArray pool_store;
layout(set = kWorkSet, binding = kBaseMapsStoreBinding, r32ui) uniform uimage2DArray base_maps_store;
layout(set = kWorkSet, binding = kCascadesStoreBinding, r32ui) uniform uimage2DArray cascades_store;

// In all of these, `texel` counts from the destination's corner.
uint overdraw_index(Destination destination, ivec2 texel) {
    if (kKind != kCascadeKind) return range_index(destination.target, texel / kCellTexels);
    return overdraw_of_cascade(destination.corner.z, destination.corner.xy + texel, params.side);
}

// For each texel that a triangle is tested at and covers, whether it is kept or not.
void count_texel(Destination destination, ivec2 texel) {
    if (!kCountsTexels) return;
    if (atomicAdd(texels_drawn.x, 1) == ~0u) atomicAdd(texels_drawn.y, 1);
    if (!is_base(destination)) atomicAdd(cell_texels[overdraw_index(destination, texel)], 1);
}

void keep_nearest(Destination destination, ivec2 texel, float depth) {
    const ivec3 place = destination.corner + ivec3(texel, 0);
    if (kKind == kCascadeKind) {
        imageAtomicMax(cascades_store, place, to_ordered(depth));
    } else if (is_base(destination)) {
        imageAtomicMax(base_maps_store, place, to_ordered(depth));
    } else {
        imageAtomicMax(pool_store, place, to_ordered(depth));
    }
}

float load_depth(Destination destination, ivec2 texel) {
    const ivec3 place = destination.corner + ivec3(texel, 0);
    if (kKind == kCascadeKind)
        return from_ordered(imageLoad(cascades_store, ivec3(min(place.xy, params.side - 1), place.z)).r);
    return from_ordered(is_base(destination) ? imageLoad(base_maps_store, place).r : imageLoad(pool_store, place).r);
}

void store_depth(Destination destination, ivec2 texel, float depth) {
    const ivec3 place = destination.corner + ivec3(texel, 0);
    if (kKind == kCascadeKind) {
        if (all(lessThan(place.xy, ivec2(params.side)))) imageStore(cascades_store, place, uvec4(to_ordered(depth)));
    } else if (is_base(destination)) {
        imageStore(base_maps_store, place, uvec4(to_ordered(depth)));
    } else {
        imageStore(pool_store, place, uvec4(to_ordered(depth)));
    }
}

#endif
