// Which pixels of a multisampled depth buffer show more than one plane. A workgroup takes a tile.
#ifndef GNOMON_VIEWS_EDGES_GLSL
#define GNOMON_VIEWS_EDGES_GLSL

#include "views/samples.glsl"

layout(push_constant) uniform Push {
    SamplesParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 4) buffer EdgesAt {
    int words[];
};

EdgesAt own_edges() {
    return EdgesAt(params.edges + 4 * kTileWords * (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x));
}

// A tile's pixels are numbered in rows.
ivec2 pixel_of_number(uint number) {
    return params.depths.viewport.xy + ivec2(gl_WorkGroupID.xy) * kGridTilePixels +
           place_in_rows(number, kGridTilePixels);
}

bool is_edge(uint number) {
    return has_bit(own_edges().words[number / 32], number % 32);
}

uint edge_sample_count() {
    uint pixels = 0;
    [[unroll]] for (uint word = 0; word < kTileWords; ++word) pixels += bitCount(own_edges().words[word]);
    return pixels * sample_count();
}

// Takes one of the tile's edge_sample_count() samples, and returns the depth buffer that it is a pixel of.
DepthBuffer take_edge_sample(uint index, out ivec2 pixel) {
    uint rank = index / sample_count();
    uint word = 0;
    for (; bitCount(own_edges().words[word]) <= rank; ++word) rank -= bitCount(own_edges().words[word]);
    pixel = pixel_of_number(word * 32 + nth_bit(own_edges().words[word], rank));
    return take_sample(params.depths, int(index % sample_count()));
}

#endif
