// From an instance's object space into a view.
#ifndef GNOMON_VIEWS_PROJECT_GLSL
#define GNOMON_VIEWS_PROJECT_GLSL

#include "scene/meshes.glsl"
#include "views/levels.glsl"

// A few roundings of a float, as a share of the largest number involved.
const float kRounding = 1.5 / (1 << 22);

// Toward a face's corners, texels are about this much smaller than in its middle.
const float kCornerTexelShare = 0.7;

// In the view's units, and not yet shifted into its window.
struct ViewPoint {
    vec3 position;
    float rounding; // how far that may have moved it
};

// A box round a box, in the same.
struct ViewBox {
    vec3 low;
    vec3 high;
};

// The least and the greatest texel coordinates of something, not yet shifted into the window either. The first exceeds
// the second if it has none.
struct Outline {
    vec2 low;
    vec2 high;
};

// A view's units for each of the world's.
float view_scale(uint projection, View view) {
    return projection == kPerspective ? 1 : view.texels_per_unit;
}

// A vertex lands on the same bits in every cluster and every shader that holds it.
ViewPoint project(uint projection, View view, Instance instance, vec3 position) {
    const vec3 translation = vec3(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
    precise vec3 offset = (translation - view.anchor_high.xyz) + (instance.translation_low.xyz - view.anchor_low.xyz);
    vec3 world;
    vec3 magnitude;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        world[axis] = exact_dot(instance.rows[axis].xyz, position, offset[axis]);
        magnitude[axis] = exact_dot(abs(instance.rows[axis].xyz), abs(position), abs(offset[axis]));
    }
    vec3 projected;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        projected[axis] = exact_dot(view.rows[axis].xyz, world, view.rows[axis].w);
    }
    return ViewPoint(projected, largest(magnitude) * view_scale(projection, view) * kRounding);
}

// Of steps.
mat3 view_from_object(View view, Instance instance) {
    return transpose(mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz) *
                     mat3(view.rows[0].xyz, view.rows[1].xyz, view.rows[2].xyz));
}

ViewBox project(uint projection, View view, Instance instance, Box box) {
    const mat3 transposed = mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz);
    const ViewPoint centre = project(projection, view, instance, box.centre);
    vec3 half_size;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        half_size[axis] = dot(abs(transposed * view.rows[axis].xyz), box.half_size);
    }
    half_size += 4 * (centre.rounding + largest(half_size) * kRounding);
    return ViewBox(centre.position - half_size, centre.position + half_size);
}

Outline outline_of(uint projection, View view, ViewBox box) {
    const float snapping = 1.0 / 64;
    if (projection == kOrthographic) return Outline(box.low.xy - snapping, box.high.xy + snapping);
    const vec3 nearest = clamp(vec3(0), box.low, box.high);
    if (box.high.z <= 0 || dot(nearest, nearest) > view.range * view.range)
        return Outline(vec2(2 * kViewTexels), vec2(-2 * kViewTexels));
    const vec2 near = vec2(max(box.low.z, box.high.z * 1e-9));
    const vec2 far = vec2(box.high.z);
    const vec2 least_tangent = box.low.xy / mix(far, near, lessThan(box.low.xy, vec2(0)));
    const vec2 greatest_tangent = box.high.xy / mix(near, far, lessThan(box.high.xy, vec2(0)));
    return Outline(least_tangent * view.texels_per_unit + view.side / 2 - snapping,
                   greatest_tangent * view.texels_per_unit + view.side / 2 + snapping);
}

// In texels: how far past its boxes it may draw.
float spread_of(Instance instance) {
    return (instance.flags & kInstanceHasSplats) != 0 ? kSplatReach : 0;
}

// Round all that is drawn for what is in a box.
Outline outline_of(uint projection, View view, Instance instance, Box box) {
    const Outline outline = outline_of(projection, view, project(projection, view, instance, box));
    return Outline(outline.low - spread_of(instance), outline.high + spread_of(instance));
}

Outline instance_outline(uint projection, View view, Instance instance) {
    return outline_of(projection, view, instance, instance_box(instance));
}

// The window's texels whose centres are inside.
Rect texels_in(View view, Outline outline) {
    const float limit = 2 * kViewTexels;
    const Rect texels = Rect(ivec2(ceil(clamp(outline.low, -limit, limit) - 0.5)),
                             ivec2(floor(clamp(outline.high, -limit, limit) - 0.5)));
    return intersect(shifted(texels, view.window), square_rect(view.side));
}

// The texels that anything inside the box could cover.
Rect footprint(uint projection, View view, Instance instance, Box box) {
    if (is_empty(box)) return kEmptyRect;
    return texels_in(view, outline_of(projection, view, instance, box));
}

// A skinned caster may stay in a sun's cached pages while it sways by so little. It steps back from the light by that.
bool can_be_cached(uint projection, View view, Instance instance, float sway) {
    return (instance.flags & kInstanceDynamic) == 0 &&
           sway * view.texels_per_unit <= (projection == kPerspective ? 0 : kLodTexels);
}

bool casts_in(View view, Instance instance) {
    return view.epoch != 0 && (instance.flags & kInstanceCasts) != 0 &&
           (instance.caster_groups & view.caster_groups) != 0 && !is_empty(instance_box(instance));
}

// As footprint(), but empty if the view does not show the instance at all. No instance is too small, since many may
// make a roof; most of the small ones fall between the texels' centres, and so cost nothing.
Rect instance_footprint(uint projection, View view, Instance instance) {
    if (!casts_in(view, instance)) return kEmptyRect;
    return texels_in(view, instance_outline(projection, view, instance));
}

// Of a local light, from any of its views.
bool is_in_range(View view, Instance instance) {
    const ViewBox box = project(kPerspective, view, instance, instance_box(instance));
    const vec3 nearest = clamp(vec3(0), box.low, box.high);
    return dot(nearest, nearest) <= 1.001 * view.range * view.range;
}

// Whether any of the instance is inside the window, even between the centres of its texels.
bool touches_window(uint projection, View view, Instance instance) {
    if (!casts_in(view, instance)) return false;
    const Outline outline = instance_outline(projection, view, instance);
    return largest(outline.low + view.window) <= view.side && largest(-(outline.high + view.window)) <= 0;
}

#endif
