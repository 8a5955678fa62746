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
    return max(max(v.x, v.z), max(v.y, v.w));
}

float smallest(vec4 v) {
    return -largest(-v);
}

// These give the same bits in every shader. fma() does not: compilers leave it out of what `precise` protects, so a
// driver may fuse it in one place and not in another.
float exact_multiply_add(float a, float b, float c) {
    precise float sum = a * b + c;
    return sum;
}

vec2 exact_multiply_add(vec2 a, float b, vec2 c) {
    precise vec2 sum = a * b + c;
    return sum;
}

vec3 exact_multiply_add(vec3 a, float b, vec3 c) {
    precise vec3 sum = a * b + c;
    return sum;
}

float exact_dot(vec3 a, vec3 b, float start) {
    precise float sum = a.x * b.x + (a.y * b.y + (a.z * b.z + start));
    return sum;
}

#endif
