// A cluster's vertices and triangles in a view.
#ifndef GNOMON_RASTER_CORNERS_GLSL
#define GNOMON_RASTER_CORNERS_GLSL

#include "geometry/alpha_mask.glsl"
#include "raster/project.glsl"
#include "raster/round.glsl"

const float kSubtexels = 256;

// A corner is xy in whole subtexels, its depth, and how far it may be from the true surface in the view's units. One
// that is far to the side of a local light or behind it stays homogeneous instead: (x * z, y * z, z, minus that error).
struct Triangle {
    vec4 corners[3];
    vec2 uvs[3];
};

const float kWidestTangent = 4;
const float kBrokenCorner = 1e38; // as its error

bool is_homogeneous(vec4 corner) {
    return kKind == kLocalKind && corner.w < 0;
}

bool is_clipped(Triangle triangle) {
    return is_homogeneous(triangle.corners[0]) || is_homogeneous(triangle.corners[1]) ||
           is_homogeneous(triangle.corners[2]);
}

vec3 homogeneous(vec4 corner) {
    return is_homogeneous(corner) ? corner.xyz : vec3(corner.xy, 1) / corner.z;
}

float error_of(Triangle triangle) {
    return max(abs(triangle.corners[0].w), max(abs(triangle.corners[1].w), abs(triangle.corners[2].w)));
}

AlphaTest alpha_test_of(uint64_t mesh) {
    return alpha_test(MeshAt(mesh).header.alpha_mask, MeshAt(mesh).header.alpha_cutoff);
}

// How far simplifying and storing a cluster moved it, in the view's units. Few of its points are as far out as the
// worst, and the receiver's own bias covers those.
float cluster_error(View view, Instance instance, uint cluster) {
    const float error = 0.5 * load_box(instance, 0, cluster).centre.w + MeshAt(instance.mesh).header.position_error;
    return error * instance.translation_low.w * view_scale(kKind, view);
}

vec4 place_corner(View view, Instance instance, vec3 position, float error) {
    const vec4 point = project(kKind, view, instance, position);
    error = max(error + point.w, 1e-30);
    vec4 corner = vec4(roundEven(point.xy * kSubtexels), point.z, error);
    if (kKind == kLocalKind) {
        precise vec2 scaled = (point.xy * view.camera.w + point.z * (view.side / 2)) * kSubtexels;
        precise float depth = 1 / point.z;
        const bool projects = largest(abs(point.xy)) < kWidestTangent * point.z;
        corner = projects ? vec4(roundEven(scaled * depth), depth, error) : vec4(scaled, point.z, -error);
    }
    return is_finite(corner.xyz) ? corner : vec4(kBrokenCorner);
}

// Of a triangle with a homogeneous corner: its projected corners, and the rays from them toward the others.
vec4 clipped_outline(View view, Triangle triangle) {
    const float endless = 4 * kViewTexels * kSubtexels;
    vec4 outline = vec4(endless, endless, -endless, -endless);
    vec4 most_inside = vec4(-1);
    float most_ahead = 0;
    bool projects = false;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        const vec4 corner = triangle.corners[i];
        const vec3 point = homogeneous(corner);
        most_inside = max(most_inside, vec4(point.xy, view.side * kSubtexels * point.z - point.xy));
        most_ahead = max(most_ahead, point.z);
        if (is_homogeneous(corner)) continue;
        projects = true;
        outline = vec4(min(outline.xy, corner.xy), max(outline.zw, corner.xy));
        [[unroll]] for (int other = 0; other < 3; ++other) {
            if (!is_homogeneous(triangle.corners[other])) continue;
            const vec2 ray = triangle.corners[other].xy - corner.xy * triangle.corners[other].z;
            outline = mix(outline, vec4(-endless, -endless, endless, endless), lessThan(vec4(ray, -ray), vec4(0)));
        }
    }
    if (most_ahead <= 0 || any(lessThan(most_inside, vec4(0)))) return vec4(endless, endless, -endless, -endless);
    return projects ? outline : -outline;
}

Rect texels_under(View view, Triangle triangle) {
    if (error_of(triangle) >= kBrokenCorner) return kNoTexels;
    vec4 outline = vec4(min(triangle.corners[0].xy, min(triangle.corners[1].xy, triangle.corners[2].xy)),
                        max(triangle.corners[0].xy, max(triangle.corners[1].xy, triangle.corners[2].xy)));
    if (is_clipped(triangle)) outline = clipped_outline(view, triangle);
    return texels_between(view, outline.xy / kSubtexels, outline.zw / kSubtexels);
}

#endif
