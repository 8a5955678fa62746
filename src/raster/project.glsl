// From an instance's object space into a view.
#ifndef GNOMON_RASTER_PROJECT_GLSL
#define GNOMON_RASTER_PROJECT_GLSL

#include "geometry/meshes.glsl"
#include "raster/tables.glsl"

layout(binding = kInstancesBinding, std430) readonly buffer Instances {
    Instance instances[];
};

// A few roundings of a float, as a share of the largest number involved.
const float kRounding = 1.0 / (1 << 22);

// Spelt out and `precise`, so that a vertex lands on the same bits in every cluster and every shader that holds it.
float exact_dot(vec3 a, vec3 b, float start) {
    precise float sum = fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, start)));
    return sum;
}

// xyz: in the view's texels, not yet shifted into the window. w: how far rounding may have moved it, in texels.
vec4 project(View view, Instance instance, vec3 position) {
    const vec3 high = vec3(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
    precise vec3 offset = (high - view.anchor_high.xyz) + (instance.translation_low.xyz - view.anchor_low.xyz);
    vec3 world;
    vec3 magnitude;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        world[axis] = exact_dot(instance.rows[axis].xyz, position, offset[axis]);
        magnitude[axis] = exact_dot(abs(instance.rows[axis].xyz), abs(position), abs(offset[axis]));
    }
    return vec4(exact_dot(view.rows[0].xyz, world, view.rows[0].w), exact_dot(view.rows[1].xyz, world, view.rows[1].w),
                exact_dot(view.rows[2].xyz, world, view.rows[2].w), largest(magnitude) * view.camera.w * kRounding);
}

// The window's texels whose centres lie between two points that project() returned.
Rect texels_between(View view, vec2 low, vec2 high) {
    const float limit = 2 * kViewTexels;
    const Rect texels = Rect(ivec2(ceil(clamp(low, -limit, limit) - 0.5)) + view.window,
                             ivec2(floor(clamp(high, -limit, limit) - 0.5)) + view.window);
    return intersect(texels, kWindow);
}

vec2 projected_half_size(View view, Instance instance, Box box) {
    const mat3 turned = mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz);
    return vec2(dot(abs(turned * view.rows[0].xyz), box.half_size.xyz),
                dot(abs(turned * view.rows[1].xyz), box.half_size.xyz));
}

// The texels that anything inside the box could cover.
Rect footprint(View view, Instance instance, Box box) {
    if (box.half_size.x < 0) return Rect(ivec2(1), ivec2(0));
    const vec4 centre = project(view, instance, box.centre.xyz);
    const vec2 half_size = projected_half_size(view, instance, box);
    const float margin = 1.0 / 64 + 4 * (centre.w + largest(half_size) * kRounding);
    return texels_between(view, centre.xy - half_size - margin, centre.xy + half_size + margin);
}

// As footprint(), but empty if the view does not show the instance at all.
Rect instance_footprint(View view, Instance instance) {
    const float least_coarse_texels = 2;
    const Box box = instance_box(instance);
    const bool casts = (instance.flags & kInstanceCasts) != 0 && (instance.caster_groups & view.caster_groups) != 0;
    const bool is_detail =
        (view.flags & kViewCoarse) != 0 && 2 * largest(projected_half_size(view, instance, box)) < least_coarse_texels;
    return casts && !is_detail ? footprint(view, instance, box) : Rect(ivec2(1), ivec2(0));
}

uint layer_of(View view, Instance instance) {
    return (view.flags & kViewUncached) != 0 || (instance.flags & kInstanceDynamic) != 0 ? kDynamicLayer : kStaticLayer;
}

#endif
