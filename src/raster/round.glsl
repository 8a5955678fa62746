// What all passes of a round of drawing share. Each is specialised for one kind of view.
#ifndef GNOMON_RASTER_ROUND_GLSL
#define GNOMON_RASTER_ROUND_GLSL

#include "raster/summaries.glsl"

layout(constant_id = 0) const uint kKind = kClipmapKind;
layout(push_constant) uniform Push {
    RasterParams params;
};

// An entry of the lists of nodes and clusters.
struct Draw {
    uint view;
    uint instance;
    uint node;
};

uvec2 pack_draw(Draw draw) {
    return uvec2(draw.instance | draw.view << 22, draw.node | draw.view >> 10 << 24);
}

Draw unpack_draw(uvec2 words) {
    return Draw(words.x >> 22 | words.y >> 24 << 10, words.x & 0x3fffff, words.y & 0xffffff);
}

// A target is where one page of a view is drawn: a pool page, a base map or a square of a cascade. 0 is nowhere.
const uint kFirstBaseTarget = 1 << kPoolIndexBits;

struct Destination {
    uint target;
    uvec2 cells; // that anyone will read
};

// Dynamic pages last one frame, so there only the cells that receivers look up count.
Destination destination_of(uint view, ivec2 page, uint layer) {
    if (kKind == kCascadeKind) return Destination(address_of(view, page) + 1, uvec2(~0u));
    if (is_base_map(kKind, view)) return Destination(kFirstBaseTarget + view / kFaceViews, uvec2(0x0303, 0));
    const uint slot = slot_of(kKind, view, page);
    return Destination(target_page(page_table[slot], layer), layer == kDynamicLayer ? receivers[slot] : uvec2(~0u));
}

#endif
