// A local light's cube faces and their mips. A spot light with a narrow cone has only the first.
#ifndef GNOMON_RASTER_FACES_GLSL
#define GNOMON_RASTER_FACES_GLSL

#include "raster/tables.glsl"

// Of a vector in the light's axes.
uint side_of_cube(vec3 v) {
    const vec3 size = abs(v);
    if (size.z >= max(size.x, size.y)) return uint(v.z < 0);
    return size.x >= size.y ? 2 + uint(v.x < 0) : 4 + uint(v.y < 0);
}

vec3 to_face(vec3 v, uint side) {
    const vec3 turned = side < 2 ? v : side < 4 ? v.yzx : v.zxy;
    return vec3(turned.xy, side % 2 == 0 ? turned.z : -turned.z);
}

vec3 from_face(vec3 v, uint side) {
    const vec3 turned = vec3(v.xy, side % 2 == 0 ? v.z : -v.z);
    return side < 2 ? turned : side < 4 ? turned.zxy : turned.yzx;
}

// A face is numbered among those of all lights.
uint face_toward(uint light, vec3 v) {
    return light * kLightFaces + (lights[light].faces == 1 ? 0 : side_of_cube(v));
}

int mip_texels(uint mip) {
    return mip == kBaseMip ? kBaseTexels : kViewTexels >> mip;
}

// Texels for each unit of a direction's tangent.
float mip_focal(uint light, uint mip) {
    return lights[light].focal * (mip_texels(mip) / 2);
}

vec2 texel_of_tangent(uint light, uint mip, vec2 tangent) {
    return fma(tangent, vec2(mip_focal(light, mip)), vec2(mip_texels(mip) / 2));
}

bool is_base_map(uint kind, uint view) {
    return kind == kLocalKind && view % kFaceViews == kBaseMip;
}

View local_view(uint index) {
    const uint face = index / kFaceViews;
    const uint light = face / kLightFaces;
    const mat3 axes = transpose(mat3(lights[light].rows[0].xyz, lights[light].rows[1].xyz, lights[light].rows[2].xyz));
    const uint side = face % kLightFaces;
    const mat3 rows = transpose(mat3(to_face(axes[0], side), to_face(axes[1], side), to_face(axes[2], side)));

    View view;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) view.rows[axis] = vec4(rows[axis], 0);
    view.anchor_high = vec4(position_high(light), 0);
    view.anchor_low = lights[light].position_low;
    view.camera = vec4(0, 0, 0, mip_focal(light, index % kFaceViews));
    view.window = view.first_page = ivec2(0);
    view.depth_origin = 0;
    view.epoch = side < lights[light].faces ? lights[light].epoch : 0;
    view.flags = lights[light].flags;
    view.caster_groups = lights[light].caster_groups;
    view.side = mip_texels(index % kFaceViews);
    view.range = lights[light].position_low.w;
    return view;
}

View load_view(uint kind, uint index) {
    if (kind == kLocalKind) return local_view(index);
    return views[kind == kCascadeKind ? kFirstCascadeView + index : index];
}

#endif
