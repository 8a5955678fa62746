// The cells of a frustum, for a camera with no depth buffer. A thread takes one, and each layer of workgroups a slice.
#ifndef GNOMON_VIEWS_FRUSTUM_GLSL
#define GNOMON_VIEWS_FRUSTUM_GLSL

#include "views/depth_buffer.glsl"

layout(local_size_x = kFrustumThreads.x, local_size_y = kFrustumThreads.y) in;

// The part of a ray that is in it.
struct Segment {
    vec3 front;
    PixelPoint near;
    PixelPoint far;
};

// The ray passes `shift` from the pixel's centre.
Segment segment_through(Frustum frustum, ivec2 pixel, vec2 shift) {
    DepthBuffer depths;
    depths.point_from_pixel = frustum.point_from_pixel;
    depths.point_from_pixel[3] += frustum.point_from_pixel[0] * shift.x + frustum.point_from_pixel[1] * shift.y;
    depths.pixel_scale = frustum.pixel_scale;
    return Segment(unproject(depths, pixel, frustum.front_depth).position, unproject(depths, pixel, frustum.near_depth),
                   unproject(depths, pixel, frustum.far_depth));
}

// Slices grow as pixels do. Those of the front have negative numbers.
PixelPoint start_of_slice(Segment segment, int slice, int front_slices) {
    if (slice < 0)
        return PixelPoint(mix(segment.near.position, segment.front, float(-slice) / front_slices),
                          segment.near.pixel_size);
    const float growth = segment.far.pixel_size / segment.near.pixel_size;
    const float even = float(slice) / (gl_NumWorkGroups.z - front_slices);
    const float share = growth > 1.01 ? (pow(growth, even) - 1) / (growth - 1) : even;
    return PixelPoint(mix(segment.near.position, segment.far.position, share),
                      mix(segment.near.pixel_size, segment.far.pixel_size, share));
}

// Empty if this thread has none.
PointBounds own_cell(Frustum frustum) {
    const ivec2 first = frustum.viewport.xy + ivec2(gl_GlobalInvocationID.xy) * frustum.cell_pixels;
    const Rect pixels = Rect(first, min(first + frustum.cell_pixels - 1, frustum.viewport.zw));
    const int slice = int(gl_WorkGroupID.z) - frustum.front_slices;
    PointBounds cell = kNoPoints;
    for (int corner = 0; corner < 4 && !is_empty(pixels); ++corner) {
        const Segment segment = segment_through(frustum, corner_of(pixels, corner), place_in_quad(corner) - 0.5);
        add_point(cell, start_of_slice(segment, slice, frustum.front_slices));
        add_point(cell, start_of_slice(segment, slice + 1, frustum.front_slices));
    }
    return cell;
}

#endif
