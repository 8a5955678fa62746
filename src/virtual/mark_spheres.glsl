// Marks a local light's pages for all the receivers in a sphere.
#ifndef GNOMON_VIRTUAL_MARK_SPHERES_GLSL
#define GNOMON_VIRTUAL_MARK_SPHERES_GLSL

#include "virtual/merge_marks.glsl"

#include "views/depth_buffer.glsl"

// Round a group of points, from the light.
struct ReceiverSphere {
    vec3 centre;
    float radius;
    float least_pixel_size;
    float greatest_pixel_size;
};

// It comes back in the light's axes.
ReceiverSphere sphere_round(uint camera, uint light, PointBounds bounds) {
    return ReceiverSphere(in_light_axes(light, centre_of(bounds) - offset_of_light(camera, light)), radius_of(bounds),
                          bounds.low.pixel_size, bounds.high.pixel_size);
}

// The sphere is in the face's axes.
void mark_in_face(uint camera, uint light, uint face, ReceiverSphere sphere) {
    const float least_z = 1e-6 * sphere.least_pixel_size;
    const float near = max(sphere.centre.z - sphere.radius, least_z);
    const float far = max(sphere.centre.z + sphere.radius, least_z);
    const vec2 low = sphere.centre.xy - sphere.radius;
    const vec2 high = sphere.centre.xy + sphere.radius;
    const float edge = 1 / lights[light].focal;
    const vec2 least_tangent = clamp(min(low / near, low / far), -edge, edge);
    const vec2 greatest_tangent = clamp(max(high / near, high / far), -edge, edge);

    // In quarters of a mip. With a little to spare, since looking up rounds in its own way.
    const uint finest = quarter_levels(face_log_size(camera, light, 1.0001 * far, sphere.least_pixel_size));
    const uint coarsest = quarter_levels(face_log_size(camera, light, 0.9999 * near, sphere.greatest_pixel_size));
    for (uint mip = finest / kBiasesPerLevel; mip <= min(coarsest / kBiasesPerLevel, kLastMip); ++mip) {
        merge_mark(Marker(kFaceView, is_soft(light), 0),
                   Mark(view_of_mip(face, mip), request_in_level(mip, finest, coarsest),
                        texel_of_tangent(light, mip, least_tangent), texel_of_tangent(light, mip, greatest_tangent),
                        1 / vec2(far, near)));
    }
}

// In the next three it is in the light's axes.
bool may_reach(uint light, ReceiverSphere sphere) {
    const float distance = length(sphere.centre);
    const float slack = 0.001;
    const bool in_range = distance - sphere.radius <= lights[light].range * (1 + slack);
    // A point of the sphere may be a radius further along the axis, and its distance a radius off.
    return in_range && sphere.least_pixel_size < lights[light].widest_pixel &&
           sphere.centre.z + 2 * sphere.radius >= (lights[light].least_cosine - slack) * distance;
}

// A bit for each side of the cube that it may touch: on each axis that could be a point's longest, the nearer side.
uint sides_touched(ReceiverSphere sphere) {
    const vec3 centre = sphere.centre.zxy; // in the order of the sides
    const bvec3 may_be_longest = greaterThanEqual(abs(centre) + 2 * sphere.radius, vec3(largest(abs(centre))));
    const uvec3 nearer_sides = uvec3(0, 2, 4) + uvec3(lessThan(centre, vec3(0)));
    const uvec3 bits = uvec3(may_be_longest) << nearer_sides;
    return bits.x | bits.y | bits.z;
}

void mark_sphere(uint camera, uint light, ReceiverSphere sphere) {
    for (uint sides = lights[light].faces == 1 ? 1 : sides_touched(sphere); sides != 0;
         sides = without_lowest_bit(sides)) {
        const uint side = findLSB(sides);
        ReceiverSphere turned = sphere;
        turned.centre = to_face_axes(sphere.centre, side);
        mark_in_face(camera, light, face_of_side(light, side), turned);
    }
}

#endif
