#version 460
// Requests the pages that the camera's pixels will look up, of all the local lights that reach their tile. A tile's
// threads share out the pairs of a group of its points and a light.
#include "virtual/mark_spheres.glsl"
#include "virtual/point_groups.glsl"

shared uint any_point_left;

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
        sphere = sphere_round(params.camera, cursor.light, bounds_of_group(tile, cursor.pair - light_start));
        found = may_reach(cursor.light, sphere);
    }
    return found;
}

void mark_groups(uint tile) {
    PairCursor cursor = PairCursor(gl_LocalInvocationID.x, 0, 0, kBeforeFirstLight);
    ReceiverSphere sphere;
    while (next_pair(tile, cursor, sphere)) mark_sphere(params.camera, cursor.light, sphere);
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
