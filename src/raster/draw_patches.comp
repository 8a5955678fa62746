#version 460
// A workgroup for each dirty page of each large triangle.
#include "raster/fill.glsl"
#include "raster/lists.glsl"

const int kTeams = 2;

layout(local_size_x = kTeams * kTeamThreads) in;
layout(set = kWorkSet, binding = kPatchesBinding, std430) readonly buffer Patches {
    Patch patches[];
};

// The offsets in row `y` outside which no texel is covered. A texel's margin allows for the floats.
ivec2 span_of_row(Shape shape, vec3 inverse_step, int y) {
    const vec3 crossing = -vec3(shape.edges + shape.step_y * y) * inverse_step;
    const float first = largest(mix(vec3(-kPageTexels), crossing, greaterThan(shape.step_x, ivec3(0))));
    const float last = -largest(mix(vec3(-kPageTexels), -crossing, lessThan(shape.step_x, ivec3(0))));
    return ivec2(clamp(vec2(first - 1, last + 1), -kPageTexels, kPageTexels));
}

void main() {
    if (group_index() >= list_length(kPatchQueue, params.patch_capacity)) return;
    const Patch listed = patches[group_index()];
    const Shape shape = Shape(listed.step_x.xyz, listed.step_y.xyz, listed.edges.xyz, listed.depth.xyz,
                              vec2(listed.u.w, listed.v.w), listed.u.xyz, listed.v.xyz);
    const uint64_t mesh_address = packUint2x32(uvec2(listed.step_x.w, listed.step_y.w));
    AlphaTest test = AlphaTest(0, 0);
    if (mesh_address != 0) test = alpha_test_of(mesh_address);
    const ivec4 sides = (ivec4(listed.edges.w) >> ivec4(0, 8, 16, 24) & 0xff) - kShapeReach;
    const uint target = uint(listed.depth.w);
    const vec3 inverse_step = 1 / mix(vec3(shape.step_x), vec3(1), equal(shape.step_x, ivec3(0)));

    const ivec2 place = ivec2(gl_LocalInvocationIndex % kTeamBlock.x, gl_LocalInvocationIndex / kTeamBlock.x);

    for (int y = (sides.y & -kTeamBlock.y) + place.y; y <= sides.w; y += kTeams * kTeamBlock.y) {
        if (y < sides.y) continue;
        const ivec2 span = span_of_row(shape, inverse_step, y);
        const int first = max(span.x, sides.x);
        const int last = min(span.y, sides.z);
        for (int x = (first & -kTeamBlock.x) + place.x; x <= last; x += kTeamBlock.x) {
            if (x < first || !covers(shape, ivec2(x, y))) continue;
            write_texel(shape, test, ivec2(x, y), target, ivec2(x, y) + kShapeReach);
        }
    }
}
