#version 460
// Requests the pages that the camera's pixels will look up, of all the local lights that reach their tile. A tile's
// threads share out the pairs of a group of its points and a light.
#include "virtual/point_groups.glsl"

// Round a group of points, from the light.
struct ReceiverSphere {
    vec3 centre;
    float radius;
    float least_pixel_size;
    float greatest_pixel_size;
};

shared uint any_point_left;

// The sphere is in the face's axes.
void mark_in_face(uint light, uint face, ReceiverSphere sphere) {
    const float least_z = 1e-6 * sphere.least_pixel_size;
    const float near = max(sphere.centre.z - sphere.radius, least_z);
    const float far = max(sphere.centre.z + sphere.radius, least_z);
    const vec2 low = sphere.centre.xy - sphere.radius;
    const vec2 high = sphere.centre.xy + sphere.radius;
    const float edge = 1 / lights[light].focal;
    const vec2 least_tangent = clamp(min(low / near, low / far), -edge, edge);
    const vec2 greatest_tangent = clamp(max(high / near, high / far), -edge, edge);

    // In quarters of a mip. With a little to spare, since looking up rounds in its own way.
    const uint finest = quarter_levels(face_log_size(params.camera, light, 1.0001 * far, sphere.least_pixel_size));
    const uint coarsest =
        quarter_levels(face_log_size(params.camera, light, 0.9999 * near, sphere.greatest_pixel_size));
    for (uint mip = finest / kBiasesPerLevel; mip <= min(coarsest / kBiasesPerLevel, kLastMip); ++mip) {
        const uint start = mip * kBiasesPerLevel;
        const uint request =
            request_of_quarters(max(finest, start) - start, min(coarsest - start, kBiasesPerLevel - 1));
        merge_mark(Marker(kFaceView, is_soft(light), 0),
                   Mark(view_of_mip(face, mip), request, texel_of_tangent(light, mip, least_tangent),
                        texel_of_tangent(light, mip, greatest_tangent), 1 / vec2(far, near)));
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

void mark_sphere(uint light, ReceiverSphere sphere) {
    for (uint sides = lights[light].faces == 1 ? 1 : sides_touched(sphere); sides != 0;
         sides = without_lowest_bit(sides)) {
        const uint side = findLSB(sides);
        ReceiverSphere turned = sphere;
        turned.centre = to_face_axes(sphere.centre, side);
        mark_in_face(light, face_of_side(light, side), turned);
    }
}

// A thread's place among its tile's pairs, which run through all the groups for one light and then for the next. The
// camera's zooms come after the tile's lights.
struct PairCursor {
    uint pair;
    uint light_end; // the first pair past those of `light`
    uint light;
    LightCursor lights;
};

// Passes over pairs that are too far apart, so that the threads come to the costly part together.
bool next_pair(uint tile, inout PairCursor cursor, out ReceiverSphere sphere) {
    const uint groups = group_counts[tile];
    GridTileAt listed = own_tile();
    bool found = false;
    const uint listed_pairs = groups * listed.count;
    const uint pairs = listed_pairs + groups * cameras[params.camera].zoom_count;
    for (; !found && cursor.pair < pairs; cursor.pair += kGridTileThreads) {
        for (; cursor.light_end <= cursor.pair; cursor.light_end += groups) {
            cursor.light = cursor.light_end < listed_pairs    ? next_light(listed, cursor.lights)
                           : cursor.light_end == listed_pairs ? cameras[params.camera].first_zoom
                                                              : cursor.light + 1;
        }
        const uint light_start = cursor.light_end - groups;
        const PointBounds bounds = bounds_of_group(tile, cursor.pair - light_start);
        const vec3 from_light = centre_of(bounds) - offset_of_light(params.camera, cursor.light);
        sphere = ReceiverSphere(in_light_axes(cursor.light, from_light), radius_of(bounds), bounds.low.pixel_size,
                                bounds.high.pixel_size);
        found = may_reach(cursor.light, sphere);
    }
    return found;
}

void mark_groups(uint tile) {
    PairCursor cursor = PairCursor(gl_LocalInvocationID.x, 0, 0, kBeforeFirstLight);
    ReceiverSphere sphere;
    while (next_pair(tile, cursor, sphere)) mark_sphere(cursor.light, sphere);
}

void main() {
    const uint tile = gl_LocalInvocationID.y;
    start_merging();
    if (gl_GlobalInvocationID.xy == uvec2(0)) atomicMax(counters.light_load_bias, light_load_bias(params.camera));

    // A tile with more groups than there is room for takes them in several turns.
    uint pixels_left = tile_is_on_screen() ? low_bits(kBlockPixels) : 0;
    for (bool more = true; more;) {
        clear_groups(tile);
        if (gl_LocalInvocationIndex == 0) any_point_left = 0;
        barrier();
        if (pixels_left != 0) pixels_left = group_own_pixels(tile, pixels_left);
        if (pixels_left != 0) atomicOr(any_point_left, 1);
        barrier();
        if (group_counts[tile] != 0) mark_groups(tile);
        more = any_point_left != 0;
        barrier();
    }
    finish_merging(kFaceView);
}
