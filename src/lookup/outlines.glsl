// Draws the marked camera's frustum and a sun's views as lines, by how near each pixel's ray passes to them.
#ifndef GNOMON_LOOKUP_OUTLINES_GLSL
#define GNOMON_LOOKUP_OUTLINES_GLSL

#include "maps/records.h"
#include "views/depth_buffer.glsl"
#include "views/levels.glsl"

// Neighbours differ clearly.
vec3 hue(uint index) {
    return 0.62 + 0.38 * cos(6.2831853 * (0.381966 * (index % 89) + vec3(0, 0.67, 0.33)));
}

struct PixelRay {
    vec3 origin;
    vec3 direction;
    float pixel_size; // at the origin
    float pixel_growth;
};

PixelRay ray_through(DepthBuffer depths, ivec2 pixel) {
    const float nearward = depths.far_depth < 0.5 ? 1 : -1;
    const PixelPoint near = unproject(depths, pixel, 0.9 * nearward);
    const PixelPoint far = unproject(depths, pixel, 0.01 * nearward);
    const float length = distance(near.position, far.position);
    return PixelRay(near.position, (far.position - near.position) / length, near.pixel_size,
                    (far.pixel_size - near.pixel_size) / length);
}

void draw_segment(PixelRay ray, vec3 a, vec3 b, vec3 ink, inout vec3 color) {
    const vec3 start = cross(a - ray.origin, ray.direction);
    const vec3 along = cross(b - a, ray.direction);
    const vec3 nearest = mix(a, b, clamp(-dot(start, along) / max(dot(along, along), 1e-30), 0, 1)) - ray.origin;
    const float size = ray.pixel_size + ray.pixel_growth * dot(nearest, ray.direction);
    // Every ray passes through the eye, so the frustum's apex would cover the picture.
    if (dot(nearest, ray.direction) > 0)
        color = mix(color, ink, clamp(1.5 - length(cross(nearest, ray.direction)) / size, 0, 1));
}

// Corners whose numbers differ in one bit share an edge.
void draw_box(PixelRay ray, vec3 corners[8], vec3 ink, inout vec3 color) {
    for (uint i = 0; i < 8 * 3; ++i) {
        const uint corner = i / 3;
        const uint axis = i % 3;
        if (!has_bit(corner, axis)) draw_segment(ray, corners[corner], corners[corner | (1u << axis)], ink, color);
    }
}

void draw_frustum(PixelRay ray, uint camera, float near, float far, inout vec3 color) {
    const vec4 rows[3] = cameras[camera].rows;
    const vec4 viewport = vec4(cameras[camera].viewport) + vec4(-0.5, -0.5, 0.5, 0.5);
    vec3 corners[8];
    for (int i = 0; i < 8; ++i) {
        // A corner is where three planes meet.
        const vec4 x = rows[0] - rows[2] * (has_bit(i, 0) ? viewport.z : viewport.x);
        const vec4 y = rows[1] - rows[2] * (has_bit(i, 1) ? viewport.w : viewport.y);
        corners[i] = vec3(-x.w, -y.w, i < 4 ? near : far) * inverse(mat3(x.xyz, y.xyz, cameras[camera].axis.xyz));
    }
    draw_box(ray, corners, vec3(1), color);
}

// The depths are in the view's texels.
void draw_window(PixelRay ray, View view, float low, float high, vec3 ink, inout vec3 color) {
    const mat3 world_from_texels =
        mat3(view.rows[0].xyz, view.rows[1].xyz, view.rows[2].xyz) / (view.texels_per_unit * view.texels_per_unit);
    vec3 corners[8];
    for (int i = 0; i < 8; ++i)
        corners[i] = world_from_texels * (vec3(place_in_quad(i) * view.side, i < 4 ? low : high) - view.eye.xyz);
    draw_box(ray, corners, ink, color);
}

void draw_cascades(PixelRay ray, uint camera, uint light, inout vec3 color) {
    const CascadeSet set = frame.cascade_sets[sun_map_of(camera, light)];
    for (uint i = 0; i < set.count; ++i) {
        const CascadeSlice slice = set.slices[i];
        const float half_depth = (0.5 / kSliceDepthReach) * slice.depth_reach;
        draw_window(ray, views[set.first_view + i], slice.middle_depth - half_depth, slice.middle_depth + half_depth,
                    hue(i), color);
        draw_frustum(ray, camera, i == 0 ? 0 : set.slices[i - 1].end, slice.end, color);
    }
}

void draw_clipmap(PixelRay ray, uint camera, uint light, inout vec3 color) {
    const uint clipmap = sun_map_of(camera, light);
    for (uint level = 0; level < kClipmapLevels; ++level) {
        const uint exponent = frame.clipmaps[clipmap].finest_exponent + level;
        const View view = views[view_of_exponent(clipmap, exponent)];
        draw_window(ray, view, view.eye.z, view.eye.z, hue(exponent), color);
    }
    const float outer_page = kPageTexels / views[view_of_member(clipmap, kClipmapViews - 1)].texels_per_unit;
    draw_frustum(ray, camera, 0, outer_page, color);
}

void draw_outlines(PixelRay ray, uint light_kind, uint camera, uint light, inout vec3 color) {
    if (light_kind == kLocalLight) {
        draw_frustum(ray, camera, 0, 2 * length(offset_of_light(camera, light)), color);
    } else if (light_kind == kVirtualSun) {
        draw_clipmap(ray, camera, light, color);
    } else {
        draw_cascades(ray, camera, light, color);
    }
}

#endif
