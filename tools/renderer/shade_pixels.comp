#version 460
// For when every light has a mask of its own.
#include "renderer/with_gnomon.glsl"

#include "renderer/shade.glsl"

vec3 unmasked_lights(ivec2 pixel, vec3 offset, vec3 normal) {
    return vec3(0);
}
