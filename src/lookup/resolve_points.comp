#version 460
// One light's visibility at the host's own points.
#include "lookup/anywhere.glsl"
#include "lookup/records.h"
#include "views/points.glsl"

layout(push_constant) uniform Push {
    ResolvePointsParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer VisibilitiesAt {
    float at[];
};

void main() {
    vec3 offset;
    if (!take_point(params.points, offset)) return;
    offset -= cameras[params.points.camera].apex.xyz;
    VisibilitiesAt(params.visibilities).at[gl_GlobalInvocationID.x] =
        visibility_at(params.points.camera, params.light, offset, vec3(0), length(params.points.origin));
}
