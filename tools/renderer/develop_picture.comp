#version 460
#include "renderer/canvas.glsl"

const float kExposure = 0.7;

// Narkowicz, "ACES Filmic Tone Mapping Curve", then the sRGB transfer function.
vec3 to_display(vec3 light) {
    const vec3 x = light * kExposure;
    const vec3 linear = clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0, 1);
    return mix(1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_on_canvas(pixel)) imageStore(picture, pixel, vec4(to_display(imageLoad(radiance, pixel).rgb), 1));
}
