// From a pixel of the depth buffer to its place in a clipmap. Marking and resolving share this, and so agree.
#ifndef GNOMON_VIRTUAL_CLIPMAP_GLSL
#define GNOMON_VIRTUAL_CLIPMAP_GLSL

#include "raster/tables.glsl"
#include "virtual/records.h"

layout(push_constant) uniform Push {
    CameraParams camera;
};
layout(set = 1, binding = kDepthBinding) uniform sampler2D depth_buffer;

// How far from a receiver the filter reads, in texels, with a little to spare.
const float kFilterReach = 1.75;

// Relative to the far end, so 0 is sky. Taking that off first keeps what precision a depth near 1 has.
float depth_at(ivec2 pixel) {
    return texelFetch(depth_buffer, pixel, 0).r - camera.far_depth;
}

// xyz: light space. w: the clip-space w, to which a pixel's size is proportional.
vec4 unproject(ivec2 pixel, float depth) {
    const mat4 m = camera.light_from_pixel;
    precise vec4 point = fma(m[2], vec4(depth), fma(m[0], vec4(pixel.x), fma(m[1], vec4(pixel.y), m[3])));
    precise float w = 1 / point.w;
    precise vec3 position = point.xyz * w;
    return vec4(position, w);
}

// A texel size is handled as the bits of its float, which are its logarithm near enough: the level, then a fraction
// that says how many of that level's texels the size is, from 1 to 2. A step of degrading adds a quarter of a level.
const uint kLevelShift = 23;
const uint kStepShift = 21;

uint wanted_size(float w) {
    precise float size = w * camera.texel_scale;
    return floatBitsToUint(size);
}

uint view_of_level(uint level) {
    return camera.clipmap * kClipmapViews + level % kLevels;
}

vec3 in_view(uint view, vec3 position) {
    const vec4 origin = views[view].camera;
    return fma(position, vec3(origin.w), origin.xyz);
}

bool fits_window(vec2 texel) {
    return largest(abs(texel - kViewTexels / 2)) < kViewTexels / 2 - 2 * kFilterReach;
}

// The size that a point gets, which is the one that it wants unless that level's window does not reach it.
// A level past the clipmap's last means that none does.
uint granted_size(vec4 point, uint finest, out vec2 texel) {
    uint size = clamp(wanted_size(point.w), finest << kLevelShift, (finest + kLevels << kLevelShift) - 1);
    for (; size >> kLevelShift < finest + kLevels; size = (size >> kLevelShift) + 1 << kLevelShift) {
        texel = in_view(view_of_level(size >> kLevelShift), point.xyz).xy;
        if (fits_window(texel)) break;
    }
    return size;
}

#endif
