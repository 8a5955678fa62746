#version 460
// Gives each pixel the visibility of the sample that is on the same surface as its centre.
#include "renderer/records.h"

layout(local_size_x = kShadeSide, local_size_y = kShadeSide) in;
layout(binding = 0) uniform sampler2D centre_depths;
layout(binding = 1) uniform sampler2DMS sample_depths;
layout(binding = 2, r8) uniform readonly image2DArray sample_masks;
layout(binding = 3, r8) uniform writeonly image2D mask;

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(mask)))) return;
    const float centre = texelFetch(centre_depths, pixel, 0).r;
    int best = 0;
    for (int i = 1; i < textureSamples(sample_depths); ++i) {
        if (abs(texelFetch(sample_depths, pixel, i).r - centre) <
            abs(texelFetch(sample_depths, pixel, best).r - centre))
            best = i;
    }
    imageStore(mask, pixel, imageLoad(sample_masks, ivec3(pixel, best)));
}
