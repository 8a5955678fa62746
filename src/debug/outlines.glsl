// Draws the marked camera's frustum and a sun's views as lines, by how near each pixel's ray passes to them.
#ifndef GNOMON_DEBUG_OUTLINES_GLSL
#define GNOMON_DEBUG_OUTLINES_GLSL

#include "frame/depth_buffer.glsl"
#include "virtual/levels.glsl"

// Neighbours differ clearly.
vec3 hue(uint index) {
    return 0.62 + 0.38 * cos(6.2831853 * (0.381966 * (index % 89) + vec3(0, 0.67, 0.33)));
}

struct Sight {
    vec3 origin;
    vec3 direction;
    vec2 pixel; // its size at the origin, and its growth with distance
};

Sight sight_through(ivec2 pixel) {
    const float nearward = camera.far_depth < 0.5 ? 1 : -1;
    const vec4 near = unproject(pixel, 0.9 * nearward);
    const vec4 far = unproject(pixel, 0.01 * nearward);
    const float length = distance(near.xyz, far.xyz);
    return Sight(near.xyz, (far.xyz - near.xyz) / length, vec2(near.w, (far.w - near.w) / length));
}

void draw_segment(Sight sight, vec3 a, vec3 b, vec3 ink, inout vec3 color) {
    const vec3 start = cross(a - sight.origin, sight.direction);
    const vec3 along = cross(b - a, sight.direction);
    const vec3 nearest = mix(a, b, clamp(-dot(start, along) / max(dot(along, along), 1e-30), 0, 1)) - sight.origin;
    const float size = sight.pixel.x + sight.pixel.y * dot(nearest, sight.direction);
    // Every ray passes through the eye, so the frustum's apex would cover the picture.
    if (dot(nearest, sight.direction) > 0)
        color = mix(color, ink, clamp(1.5 - length(cross(nearest, sight.direction)) / size, 0, 1));
}

// Corners whose numbers differ in one bit share an edge.
void draw_box(Sight sight, vec3 corners[8], vec3 ink, inout vec3 color) {
    for (int i = 0; i < 24; ++i) {
        if ((i / 3 >> i % 3 & 1) == 0) draw_segment(sight, corners[i / 3], corners[i / 3 | 1 << i % 3], ink, color);
    }
}

void draw_frustum(Sight sight, float near, float far, vec3 ink, inout vec3 color) {
    const vec4 rows[3] = cameras[camera.index].rows;
    const vec4 viewport = vec4(cameras[camera.index].viewport) + vec4(-0.5, -0.5, 0.5, 0.5);
    vec3 corners[8];
    for (int i = 0; i < 8; ++i) {
        const vec4 x = rows[0] - rows[2] * ((i & 1) != 0 ? viewport.z : viewport.x);
        const vec4 y = rows[1] - rows[2] * ((i & 2) != 0 ? viewport.w : viewport.y);
        corners[i] = vec3(-x.w, -y.w, i < 4 ? near : far) * inverse(mat3(x.xyz, y.xyz, cameras[camera.index].axis.xyz));
    }
    draw_box(sight, corners, ink, color);
}

// The depths are in the view's texels.
void draw_window(Sight sight, View view, float low, float high, vec3 ink, inout vec3 color) {
    const mat3 world_from_texels =
        mat3(view.rows[0].xyz, view.rows[1].xyz, view.rows[2].xyz) / (view.camera.w * view.camera.w);
    vec3 corners[8];
    for (int i = 0; i < 8; ++i) {
        corners[i] =
            world_from_texels * (vec3(ivec2(i & 1, i >> 1 & 1) * view.side, i < 4 ? low : high) - view.camera.xyz);
    }
    draw_box(sight, corners, ink, color);
}

void draw_outlines(uint kind, ivec2 pixel, inout vec3 color) {
    const Sight sight = sight_through(pixel);
    if (kind == kCascadeKind) {
        const CascadeSet set = frame.cascade_sets[camera.map];
        for (uint i = 0; i < set.count; ++i) {
            const Slice slice = set.slices[i];
            const float reach = 0.8 * slice.reach;
            draw_window(sight, views[kFirstCascadeView + set.first_layer + i], slice.middle - reach,
                        slice.middle + reach, hue(i), color);
            draw_frustum(sight, i == 0 ? 0 : set.slices[i - 1].end, slice.end, vec3(1), color);
        }
        return;
    }
    float reach = kind == kLocalKind ? 2 * length(offset_of_light(camera.index, camera.light)) : 0;
    for (uint rung = 0; kind == kClipmapKind && rung < kLevels; ++rung) {
        const uint level = frame.clipmaps[camera.map].finest_level + rung;
        const View view = views[view_of_level(camera.map, level)];
        draw_window(sight, view, view.camera.z, view.camera.z, hue(level), color);
        reach = kPageTexels / views[camera.map * kClipmapViews + kClipmapViews - 1].camera.w;
    }
    draw_frustum(sight, 0, reach, vec3(1), color);
}

#endif
