#ifndef GNOMON_BASE_VECTORS_GLSL
#define GNOMON_BASE_VECTORS_GLSL

#include "base/prelude.h"

// Starts a search for the least of some floats, and negated for the greatest.
const float kHuge = 3e38;

float largest(vec2 v) {
    return max(v.x, v.y);
}

float largest(vec3 v) {
    return max(max(v.x, v.y), v.z);
}

float largest(vec4 v) {
    return largest(max(v.xy, v.zw));
}

float smallest(vec4 v) {
    return -largest(-v);
}

// Spelt out and `precise`, so that every shader gets the same bits.
float exact_dot(vec3 a, vec3 b, float start) {
    precise float sum = fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, start)));
    return sum;
}

#endif
