// The samples of a multisampled depth buffer. A shader that includes it first defines GNOMON_MULTISAMPLED.
#ifndef GNOMON_VIEWS_SAMPLES_GLSL
#define GNOMON_VIEWS_SAMPLES_GLSL

#include "views/depth_buffer.glsl"

int sample_count() {
    return textureSamples(depth_image);
}

// From the pixel's centre. These are Vulkan's standard locations in sixteenths, with the first sample's digit last.
vec2 shift_of_sample(int number) {
    const uvec2 digits = sample_count() == 2   ? uvec2(0x4c, 0x4c)
                         : sample_count() == 4 ? uvec2(0xa2e6, 0xea62)
                                               : uvec2(0xfb135d79, 0x1f7d39b5);
    return vec2(bitfieldExtract(digits, 4 * number, 4)) / 16 - 0.5;
}

// From here on, this thread reads that sample of every pixel.
DepthBuffer take_sample(DepthBuffer depths, int number) {
    own_sample = number;
    sample_shift = shift_of_sample(number);
    depths.point_from_pixel[3] +=
        depths.point_from_pixel[0] * sample_shift.x + depths.point_from_pixel[1] * sample_shift.y;
    return depths;
}

#endif
