// Writes to targets. In all of these, `texel` counts from the target's corner.
#ifndef GNOMON_RASTER_STORE_GLSL
#define GNOMON_RASTER_STORE_GLSL

#include "raster/overdraw.glsl"
#include "raster/targets.glsl"

layout(set = kWorkSet, binding = kPoolStoreBinding, r32ui) uniform uimage2DArray pool_store;
layout(set = kWorkSet, binding = kBaseMapsStoreBinding, r32ui) uniform uimage2DArray base_maps_store;
layout(set = kWorkSet, binding = kLayersStoreBinding, r32ui) uniform uimage2DArray layers_store;

uint overdraw_index(Target target, ivec2 texel) {
    return kStorage == kImageLayer ? overdraw_in_layers(target.number - 1, texel)
                                   : overdraw_in_pool(target.number, texel);
}

// For each texel that a triangle is tested at and covers, whether it is kept or not.
void count_texel(Target target, ivec2 texel) {
    if (!kCountsTexels) return;
    const bool carries = atomicAdd(texels_drawn.x, 1) == ~0u;
    if (carries) atomicAdd(texels_drawn.y, 1);
    if (!is_base_map(target)) atomicAdd(cell_texels[overdraw_index(target, texel)], 1);
}

bool keeps(Target target, float depth) {
    return !may_be_sliced() || depth <= target.slice.ceiling;
}

// The depth test.
void keep_nearest(Target target, ivec2 texel, float depth) {
    if (!keeps(target, depth)) return;
    const ivec3 place = target.corner + ivec3(texel, 0);
    if (kStorage == kImageLayer) {
        imageAtomicMax(layers_store, place, to_ordered(depth));
    } else if (is_base_map(target)) {
        imageAtomicMax(base_maps_store, place, to_ordered(depth));
    } else {
        imageAtomicMax(pool_store, place, to_ordered(depth));
    }
}

// An image layer's last pages may reach past its edge.
float load_depth(Target target, ivec2 texel) {
    const ivec3 place = target.corner + ivec3(texel, 0);
    if (kStorage == kImageLayer)
        return from_ordered(imageLoad(layers_store, ivec3(min(place.xy, params.side - 1), place.z)).r);
    return from_ordered(is_base_map(target) ? imageLoad(base_maps_store, place).r : imageLoad(pool_store, place).r);
}

void store_depth(Target target, ivec2 texel, float depth) {
    const ivec3 place = target.corner + ivec3(texel, 0);
    if (kStorage == kImageLayer) {
        if (all(lessThan(place.xy, ivec2(params.side)))) imageStore(layers_store, place, uvec4(to_ordered(depth)));
    } else if (is_base_map(target)) {
        imageStore(base_maps_store, place, uvec4(to_ordered(depth)));
    } else {
        imageStore(pool_store, place, uvec4(to_ordered(depth)));
    }
}

#endif
