// What all passes of a round of drawing share. Each is specialised for one kind of view.
#ifndef GNOMON_RASTER_ROUND_GLSL
#define GNOMON_RASTER_ROUND_GLSL

#include "raster/summaries.glsl"

layout(constant_id = 0) const uint kVariant = kClipmapKind;
const uint kKind = kVariant % kCountingVariant;
const bool kCountsTexels = kVariant >= kCountingVariant;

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

// Where one page of a view is drawn.
struct Destination {
    uint target;  // a pool page, a base map or a square of a cascade, counted from 1; 0 is nowhere
    ivec3 corner; // in its image
    uvec2 cells;  // that anyone will read
};

// Dynamic pages last one frame, so there only the cells that receivers look up count.
Destination destination_of(uint view, ivec2 page, uint layer) {
    if (kKind == kCascadeKind) {
        const uint across = pages_across(params.side);
        return Destination((view * across + page.y) * across + page.x + 1, ivec3(page * kPageTexels, view), uvec2(~0u));
    }
    if (is_base_map(kKind, view)) {
        const uint face = view / kFaceViews;
        return Destination(params.first_base_target + face, ivec3(base_map_corner(face), 0), uvec2(0x0303, 0));
    }
    const uint slot = slot_of(kKind, view, page);
    const uint target = target_page(page_table[slot], layer);
    return Destination(target, ivec3(pool_corner(target), 0), layer == kDynamicLayer ? receivers[slot] : uvec2(~0u));
}

bool is_base(Destination destination) {
    return kKind == kLocalKind && destination.target >= params.first_base_target;
}

// One that both layers of a page share is given only as the dynamic one.
Destination own_destination(uint address, uint layer) {
    Destination destination = destination_of(view_of(address), page_of(address), layer);
    if (layer == kStaticLayer &&
        destination.target == destination_of(view_of(address), page_of(address), kDynamicLayer).target) {
        destination.target = 0;
    }
    return destination;
}

#endif
