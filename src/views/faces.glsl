// A local light's cube faces and their mips. A hard spot light with a narrow cone has only the first.
#ifndef GNOMON_VIEWS_FACES_GLSL
#define GNOMON_VIEWS_FACES_GLSL

#include "views/frame.glsl"

// A cube's sides are numbered +z, -z, +x, -x, +y, -y, in the light's axes.
const uint kFrontSide = 0;
const uint kBackSide = 1;

uint side_of_cube(vec3 v) {
    const vec3 size = abs(v);
    if (size.z >= max(size.x, size.y)) return uint(v.z < 0);
    return size.x >= size.y ? 2 + uint(v.x < 0) : 4 + uint(v.y < 0);
}

// A face is numbered among those of all lights.
uint face_of_side(uint light, uint side) {
    return light * kLightFaces + side;
}

uint side_of_face(uint face) {
    return face % kLightFaces;
}

uint light_of_face(uint face) {
    return face / kLightFaces;
}

bool sees_casters(uint face) {
    return has_bit(lights[light_of_face(face)].busy_sides, side_of_face(face));
}

uint side_toward(uint light, vec3 v) {
    return lights[light].faces == 1 ? kFrontSide : side_of_cube(v);
}

vec3 to_face_axes(vec3 v, uint side) {
    const vec3 turned = side < 2 ? v : side < 4 ? v.yzx : v.zxy;
    return vec3(turned.xy, side % 2 == 0 ? turned.z : -turned.z);
}

vec3 from_face_axes(vec3 v, uint side) {
    const vec3 turned = vec3(v.xy, side % 2 == 0 ? v.z : -v.z);
    return side < 2 ? turned : side < 4 ? turned.zxy : turned.yzx;
}

// The face that shows a point, which is given in world axes and comes back in the face's.
uint face_of_point(uint light, vec3 from_light, out vec3 in_face) {
    const vec3 turned = in_light_axes(light, from_light);
    const uint side = side_toward(light, turned);
    in_face = to_face_axes(turned, side);
    return face_of_side(light, side);
}

uint view_of_mip(uint face, uint mip) {
    return face * kFaceViews + mip;
}

uint face_of_view(uint view) {
    return view / kFaceViews;
}

uint mip_of_view(uint view) {
    return view % kFaceViews;
}

int mip_texels(uint mip) {
    return mip == kBaseMip ? kBaseTexels : kViewTexels >> mip;
}

// Texels for each unit of a direction's tangent.
float mip_focal(uint light, uint mip) {
    return lights[light].focal * (mip_texels(mip) / 2);
}

vec2 texel_of_tangent(uint light, uint mip, vec2 tangent) {
    return exact_multiply_add(tangent, mip_focal(light, mip), vec2(mip_texels(mip) / 2));
}

View face_view(uint index) {
    const uint light = light_of_face(face_of_view(index));
    const uint side = side_of_face(face_of_view(index));
    const mat3 axes = transpose(mat3(light_axis(light, 0), light_axis(light, 1), light_axis(light, 2)));
    const mat3 rows =
        transpose(mat3(to_face_axes(axes[0], side), to_face_axes(axes[1], side), to_face_axes(axes[2], side)));

    View view;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) view.rows[axis] = vec4(rows[axis], 0);
    view.anchor_high = lights[light].position_high;
    view.anchor_low = lights[light].position_low;
    view.side = mip_texels(mip_of_view(index));
    view.range = max(lights[light].range, lights[light].size);
    view.eye = vec4(0);
    view.texels_per_unit = mip_focal(light, mip_of_view(index));
    view.window = view.first_page = ivec2(0);
    view.depth_origin = 0;
    view.epoch = side < lights[light].faces ? lights[light].epoch : 0;
    view.flags = lights[light].flags | (is_soft(light) && mip_of_view(index) < kLastMip ? kViewSoft : 0);
    view.caster_groups = lights[light].caster_groups;
    return view;
}

#endif
