// The box round all casters that bound_casters leaves in a camera's record.
#ifndef GNOMON_VIEWS_CASTER_BOX_GLSL
#define GNOMON_VIEWS_CASTER_BOX_GLSL

#include "views/frame.glsl"

struct OffsetBox {
    vec3 low;
    vec3 high;
};

// There is none if the CPU places every caster, or if nothing casts.
bool has_caster_box(uint camera) {
    return cameras[camera].casters.high.x != 0;
}

OffsetBox caster_box(uint camera) {
    return OffsetBox(-from_ordered(cameras[camera].casters.negated_low.xyz),
                     from_ordered(cameras[camera].casters.high.xyz));
}

// From the eye.
float reach_of(OffsetBox box) {
    return length(max(-box.low, box.high));
}

// The least and the greatest.
vec2 extent_along(OffsetBox box, vec3 direction) {
    const vec3 first = box.low * direction;
    const vec3 last = box.high * direction;
    return vec2(dot(min(first, last), vec3(1)), dot(max(first, last), vec3(1)));
}

OffsetBox in_light_axes(uint light, OffsetBox box) {
    OffsetBox turned;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        const vec2 extent = extent_along(box, light_axis(light, axis));
        turned.low[axis] = extent.x;
        turned.high[axis] = extent.y;
    }
    return turned;
}

vec3 in_world_axes(uint light, vec3 v) {
    return mat3(light_axis(light, 0), light_axis(light, 1), light_axis(light, 2)) * v;
}

#endif
