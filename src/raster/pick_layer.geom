#version 460
// The old way to draw all cascades in one pass, kept so that its cost can be measured.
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
layout(location = 0) in vec3 in_surface[];
layout(location = 1) flat in uvec4 in_draw[];
layout(location = 0) out vec3 out_surface;
layout(location = 1) flat out uvec4 out_draw;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        for (int side = 0; side < 4; ++side) gl_ClipDistance[side] = gl_in[i].gl_ClipDistance[side];
        gl_Layer = int(in_draw[i].x);
        out_surface = in_surface[i];
        out_draw = in_draw[i];
        EmitVertex();
    }
}
