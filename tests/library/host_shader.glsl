#version 460
const uint gnomon_set = 2;
#include <gnomon/gnomon.glsl>

struct View {
    vec3 eye;
};
struct Surface {
    vec3 offset;
    vec3 normal;
};
const int kPageTexels = 3;

layout(set = 0, binding = 0) uniform usampler2D pool;
layout(set = 0, binding = 1) uniform Frame {
    View views[kPageTexels];
    Surface surface;
    uint camera;
}
frame;
layout(set = 0, binding = 2, std430) buffer Lights {
    float lights[];
};

float largest(vec2 v) {
    return max(v.x, v.y);
}

void main() {
    const Surface surface = frame.surface;
    lights[0] = largest(vec2(gnomon_visibility(frame.camera, 0, frame.views[0].eye + surface.offset, surface.normal),
                             gnomon_visibility_from_eye(frame.camera, 0, surface.offset, vec3(0))));
    GnomonLocalLights local =
        gnomon_local_lights(frame.camera, ivec2(0), texelFetch(pool, ivec2(0), 0), surface.offset, surface.normal);
    while (gnomon_next_light(local)) lights[local.index] = local.visibility;
}
