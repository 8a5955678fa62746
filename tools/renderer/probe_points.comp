#version 460
#include "renderer/with_gnomon.glsl"

#include "renderer/records.h"

layout(local_size_x = kProbeThreads) in;
layout(push_constant) uniform Push {
    ProbeParams params;
};

void main() {
    const uint probe = gl_GlobalInvocationID.x;
    if (probe >= params.count) return;
    const vec3 normal = params.normals != 0 ? load_vec3(params.normals, probe) : vec3(0);
    ResultsAt(params.visibilities).at[probe] =
        gnomon_visibility_from_eye(params.camera, params.light, load_vec3(params.offsets, probe), normal);
}
