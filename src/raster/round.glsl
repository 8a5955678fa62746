// What all passes of a round share. Each is specialised for the type of its views.
#ifndef GNOMON_RASTER_ROUND_GLSL
#define GNOMON_RASTER_ROUND_GLSL

#include "maps/dirty_flags.glsl"
#include "raster/records.h"
#include "views/project.glsl"

layout(constant_id = 0) const uint kProjection = kOrthographic;
layout(constant_id = 1) const uint kStorage = kDensePages;
layout(constant_id = 2) const bool kCountsTexels = false;
layout(constant_id = 3) const bool kAnySoft = false; // so pages may be sliced, and depth ranges must be parted
layout(constant_id = 4) const bool kAnyVertexAlpha = false;

layout(push_constant) uniform Push {
    RasterParams params;
};

bool may_be_sliced() {
    return kAnySoft && kStorage != kImageLayer;
}

// A node or a cluster of an instance, in a view.
struct Draw {
    uint view;
    uint instance;
    uint node;
};

const uint kLowViewBits = 32 - kDrawInstanceBits;

uvec2 pack_draw(Draw draw) {
    return uvec2(draw.instance | (draw.view << kDrawInstanceBits),
                 draw.node | ((draw.view >> kLowViewBits) << kDrawNodeBits));
}

Draw unpack_draw(uvec2 words) {
    const uint view = (words.x >> kDrawInstanceBits) | ((words.y >> kDrawNodeBits) << kLowViewBits);
    return Draw(view, words.x & low_bits(kDrawInstanceBits), words.y & low_bits(kDrawNodeBits));
}

uint cache_layer_of(View view, Instance instance) {
    return !is_uncached(view) && can_be_cached(kProjection, view, instance, instance.sway) ? kStaticLayer
                                                                                           : kDynamicLayer;
}

// In the view's units: how far from its host's the pose that is drawn may come to be.
float cached_sway(View view, Instance instance) {
    const bool is_cached = kStorage == kDensePages && cache_layer_of(view, instance) == kStaticLayer;
    return is_cached ? instance.sway * view.texels_per_unit : 0;
}

#endif
