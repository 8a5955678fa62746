#version 460
// One light's visibility at each sample of a multisampled depth buffer. Those at edges are looked up, and the others
// take their pixel's centre's.
#define GNOMON_MULTISAMPLED
#include "lookup/lone_pixel.glsl"
#include "views/edges.glsl"

layout(local_size_x = kSampleThreads) in;
layout(set = kHostSet, binding = kCentreMaskBinding) uniform sampler2D centre_mask;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2DArray mask;

// In pixels. Samples that are further apart are on different things, and their one shading normal is not all of theirs.
const float kWidestCrease = 4;

bool is_outline(DepthBuffer depths, ivec2 pixel, float depth) {
    float gap = 0;
    for (int other = 0; other < sample_count(); ++other)
        gap = max(gap, abs(texelFetch(depth_image, pixel, other).r - depths.far_depth - depth));
    return gap * length(point_derivative(depths, unproject(depths, pixel, depth).position, 2)) > kWidestCrease;
}

float visibility_of_sample(DepthBuffer depths, ivec2 pixel) {
    const float depth = depth_at(depths, pixel);
    if (depth == kSkyDepth) return 1;
    if (is_outline(depths, pixel, depth)) depths.flags &= ~kDepthsHaveNormals;
    return visibility_on(params.camera, params.light, depths, find_receiver(depths, pixel, depth));
}

void main() {
    for (uint number = gl_LocalInvocationIndex; number < kTilePixels; number += kSampleThreads) {
        const ivec2 pixel = pixel_of_number(number);
        if (is_past_viewport(params.depths, pixel) || is_edge(number)) continue;
        const vec4 visible = texelFetch(centre_mask, pixel, 0).rrrr;
        for (int layer = 0; layer < sample_count(); ++layer) imageStore(mask, ivec3(pixel, layer), visible);
    }
    const uint count = edge_sample_count();
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < count; i += kSampleThreads) {
        ivec2 pixel;
        const DepthBuffer depths = take_edge_sample(i, pixel);
        const float visible = visibility_of_sample(depths, pixel);
        imageStore(mask, ivec3(pixel, own_sample), vec4(visible));
    }
}
