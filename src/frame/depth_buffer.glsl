// From a pixel of the host's depth buffer to a point. Marking and resolving share this, and so agree.
#ifndef GNOMON_FRAME_DEPTH_BUFFER_GLSL
#define GNOMON_FRAME_DEPTH_BUFFER_GLSL

#include "frame/frame.glsl"

layout(push_constant) uniform Push {
    CameraParams camera;
};
layout(set = kHostSet, binding = kDepthBinding) uniform sampler2D depth_buffer;

// Relative to the far end, so 0 is sky. Taking that off first keeps what precision a depth near 1 has.
float depth_at(ivec2 pixel) {
    return texelFetch(depth_buffer, pixel, 0).r - camera.far_depth;
}

// w: a pixel's size there.
vec4 unproject(ivec2 pixel, float depth) {
    const mat4 m = camera.point_from_pixel;
    precise vec4 point = fma(m[2], vec4(depth), fma(m[0], vec4(pixel.x), fma(m[1], vec4(pixel.y), m[3])));
    precise vec4 result = vec4(point.xyz, camera.pixel_scale) * (1 / point.w);
    return result;
}

#endif
