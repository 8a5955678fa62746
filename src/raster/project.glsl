// From an instance's object space into a view.
#ifndef GNOMON_RASTER_PROJECT_GLSL
#define GNOMON_RASTER_PROJECT_GLSL

#include "geometry/meshes.glsl"
#include "raster/tables.glsl"

layout(set = kWorkSet, binding = kInstancesBinding, std430) readonly buffer Instances {
    Instance instances[];
};

// A few roundings of a float, as a share of the largest number involved.
const float kRounding = 1.5 / (1 << 22);

const Rect kNoTexels = Rect(ivec2(1), ivec2(0));

// A view's units for each of the world's.
float view_scale(uint kind, View view) {
    return kind == kLocalKind ? 1 : view.camera.w;
}

// xyz: in the view's units, not yet shifted into the window. w: how far rounding may have moved it. A vertex lands on
// the same bits in every cluster and every shader that holds it.
vec4 project(uint kind, View view, Instance instance, vec3 position) {
    const vec3 high = vec3(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
    precise vec3 offset = (high - view.anchor_high.xyz) + (instance.translation_low.xyz - view.anchor_low.xyz);
    vec3 world;
    vec3 magnitude;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        world[axis] = exact_dot(instance.rows[axis].xyz, position, offset[axis]);
        magnitude[axis] = exact_dot(abs(instance.rows[axis].xyz), abs(position), abs(offset[axis]));
    }
    return vec4(exact_dot(view.rows[0].xyz, world, view.rows[0].w), exact_dot(view.rows[1].xyz, world, view.rows[1].w),
                exact_dot(view.rows[2].xyz, world, view.rows[2].w),
                largest(magnitude) * view_scale(kind, view) * kRounding);
}

// The window's texels whose centres lie between two points that are not yet shifted into it.
Rect texels_between(View view, vec2 low, vec2 high) {
    const float limit = 2 * kViewTexels;
    const Rect texels = Rect(ivec2(ceil(clamp(low, -limit, limit) - 0.5)) + view.window,
                             ivec2(floor(clamp(high, -limit, limit) - 0.5)) + view.window);
    return intersect(texels, Rect(ivec2(0), ivec2(view.side - 1)));
}

// A box round a box, in a view's units.
struct Extent {
    vec3 low;
    vec3 high;
};

Extent extent_in(uint kind, View view, Instance instance, Box box) {
    const mat3 turned = mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz);
    const vec4 centre = project(kind, view, instance, box.centre.xyz);
    vec3 half_size;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) half_size[axis] =
        dot(abs(turned * view.rows[axis].xyz), box.half_size.xyz);
    half_size += 4 * (centre.w + largest(half_size) * kRounding);
    return Extent(centre.xyz - half_size, centre.xyz + half_size);
}

// The least and the greatest texel coordinates of anything inside; the first exceeds the second if none has any.
vec4 outline_of(uint kind, View view, Extent extent) {
    const float snapping = 1.0 / 64;
    if (kind != kLocalKind) return vec4(extent.low.xy - snapping, extent.high.xy + snapping);
    const vec3 nearest = clamp(vec3(0), extent.low, extent.high);
    if (extent.high.z <= 0 || dot(nearest, nearest) > view.range * view.range) return vec4(2, 2, -2, -2) * kViewTexels;
    const vec2 near = vec2(max(extent.low.z, extent.high.z * 1e-9));
    const vec2 far = vec2(extent.high.z);
    const vec4 tangents = vec4(extent.low.xy / mix(far, near, lessThan(extent.low.xy, vec2(0))),
                               extent.high.xy / mix(near, far, lessThan(extent.high.xy, vec2(0))));
    return tangents * view.camera.w + view.side / 2 + vec4(-snapping, -snapping, snapping, snapping);
}

// The texels that anything inside the box could cover.
Rect footprint(uint kind, View view, Instance instance, Box box) {
    if (box.half_size.x < 0) return kNoTexels;
    const vec4 outline = outline_of(kind, view, extent_in(kind, view, instance, box));
    return texels_between(view, outline.xy, outline.zw);
}

bool casts_in(View view, Instance instance) {
    return view.epoch != 0 && (instance.flags & kInstanceCasts) != 0 &&
           (instance.caster_groups & view.caster_groups) != 0 && instance_box(instance).half_size.x >= 0;
}

// As footprint(), but empty if the view does not show the instance at all.
Rect instance_footprint(uint kind, View view, Instance instance) {
    const float least_coarse_texels = 2;
    if (!casts_in(view, instance)) return kNoTexels;
    const vec4 outline = outline_of(kind, view, extent_in(kind, view, instance, instance_box(instance)));
    const bool is_detail = (view.flags & kViewCoarse) != 0 && largest(outline.zw - outline.xy) < least_coarse_texels;
    return is_detail ? kNoTexels : texels_between(view, outline.xy, outline.zw);
}

// Whether any of the instance is inside the window, even between the centres of its texels.
bool touches_window(uint kind, View view, Instance instance) {
    if (!casts_in(view, instance)) return false;
    const vec4 outline =
        outline_of(kind, view, extent_in(kind, view, instance, instance_box(instance))) + view.window.xyxy;
    return largest(outline.xy) <= view.side && largest(-outline.zw) <= 0;
}

uint layer_of(View view, Instance instance) {
    return (view.flags & kViewUncached) != 0 || (instance.flags & kInstanceDynamic) != 0 ? kDynamicLayer : kStaticLayer;
}

#endif
