#version 460
// Draws all layers in one pass by a geometry shader, so that the cost of that can be measured.
#include "maps/records.h"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[4];
}
gl_in[];
out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[4];
};
layout(location = 0) in vec3 in_uvt[];
layout(location = 1) in float in_depth[];
layout(location = 2) flat in uint in_view_index[];
layout(location = 3) flat in uint in_cache_layer[];
layout(location = 4) flat in uvec2 in_alpha_mesh[];
layout(location = 5) flat in uint in_style[];
layout(location = 0) out vec3 out_uvt;
layout(location = 1) out float out_depth;
layout(location = 2) flat out uint out_view_index;
layout(location = 3) flat out uint out_cache_layer;
layout(location = 4) flat out uvec2 out_alpha_mesh;
layout(location = 5) flat out uint out_style;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        for (int side = 0; side < 4; ++side) gl_ClipDistance[side] = gl_in[i].gl_ClipDistance[side];
        gl_Layer = int(image_layer_of(in_view_index[i]));
        out_uvt = in_uvt[i];
        out_depth = in_depth[i];
        out_view_index = in_view_index[i];
        out_cache_layer = in_cache_layer[i];
        out_alpha_mesh = in_alpha_mesh[i];
        out_style = in_style[i];
        EmitVertex();
    }
}
