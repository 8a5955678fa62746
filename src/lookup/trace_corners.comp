#version 460
// Sends rays from the corners of the blocks that need them. A workgroup finds which of its corners those are, and then
// shares them out.
#include "lookup/corners.glsl"

shared uint wanted[kGroupThreads];
shared uint wanted_count;

bool needs_rays(ivec2 corner) {
    uint any_block = 0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        any_block |=
            blocks().words[word_of(kBlocksArray, clamp(corner - place_in_quad(i), ivec2(0), corner_count() - 2))];
    }
    return any_block != 0;
}

Openness trace(ivec2 corner) {
    const ivec2 pixel = pixel_of_corner(corner);
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return kNotTraced;
    const Surface surface = find_receiver(params.depths, pixel, depth).surface;
    if (surface.is_sliver) return kNotTraced;
    LevelSelection selected = select_level(kLightKind, params.camera, params.light, surface);
    if (selected.level >= level_count(selected.query.group)) return kNotTraced;
    const float steepest = kSteepestCorner / lights[params.light].size;
    selected.query.plane.slope *= min(1, steepest / max(length(selected.query.plane.slope), 1e-6));
    March march = start_march(selected.query, selected.level, params.light);
    march.bias = min(march.bias, kContactHeight / march.spread);
    const Band first = band_at(march, 0, 0);
    if (!has_point(march, first)) return kNotTraced;
    FarBands bands = far_bands(march, first);
    bands.busy |= 1;
    Openness open = trace_rays(march, bands, kBatches, noise_at(corner));
    open.lowest = min(open.lowest, 1e9) / march.coord.scale;
    return open;
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) wanted_count = 0;
    barrier();
    if (all(lessThan(own_place(), corner_count()))) {
        if (needs_rays(own_place())) {
            wanted[atomicAdd(wanted_count, 1)] = thread;
        } else {
            store_corner(kTracedArray, own_place(), kNotTraced);
        }
    }
    barrier();
    if (thread < wanted_count) store_corner(kTracedArray, place_of(wanted[thread]), trace(place_of(wanted[thread])));
}
