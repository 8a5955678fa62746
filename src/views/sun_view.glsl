// Makes a sun's view. Its technique chooses where.
#ifndef GNOMON_VIEWS_SUN_VIEW_GLSL
#define GNOMON_VIEWS_SUN_VIEW_GLSL

#include "views/frame.glsl"

struct SunWindow {
    float texels_per_unit;
    vec3 eye;     // from the anchor, in the view's texels
    vec3 shift;   // is added to texels from the anchor, to keep them small
    ivec2 offset; // and then this, to bring them into the window
    int side;
};

// Leaves the fields that only cached pages need at zero.
View sun_view(uint light, Anchor anchor, SunWindow window) {
    View view;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        view.rows[axis] = vec4(light_axis(light, axis) * window.texels_per_unit, window.shift[axis]);
    }
    view.anchor_high = anchor.world_high;
    view.anchor_low = anchor.world_low;
    view.side = window.side;
    view.range = 0;
    view.slice_step = 0;
    view.eye = vec4(window.eye + (window.shift + vec3(window.offset, 0)), 0);
    view.texels_per_unit = window.texels_per_unit;
    view.window = window.offset;
    view.first_page = ivec2(0);
    view.depth_origin = 0;
    view.epoch = lights[light].epoch;
    view.flags = is_soft(light) ? kViewSoft : 0;
    view.caster_groups = lights[light].caster_groups;
    return view;
}

#endif
