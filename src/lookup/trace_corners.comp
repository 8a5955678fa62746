#version 460
// A wide penumbra changes slowly from pixel to pixel, so there rays are sent only from the corners of the blocks. A
// workgroup finds which of its corners need them, and then shares those out.
#include "lookup/blocks.glsl"

shared uint wanted[kGroupThreads];
shared uint wanted_count;

vec2 trace(ivec2 corner) {
    const ivec2 pixel = pixel_of_corner(corner);
    const Surface surface = find_receiver(params.depths, pixel, depth_at(params.depths, pixel)).surface;
    LevelSelection selected = select_level(kLightKind, params.camera, params.light, surface);
    // It stands for the pixels round it, even if it faces away itself, so its plane must hide no ray.
    const float steepest = 0.25 / lights[params.light].size;
    selected.query.plane.slope *= min(1, steepest / max(length(selected.query.plane.slope), 1e-6));
    March march = start_march(selected.query, selected.level, params.light);
    march.bias = min(march.bias, kContactHeight / march.spread);
    FarBands bands = far_bands(march, band_at(march, 0, 0));
    bands.busy |= 1;
    const Openness open = trace_rays(march, bands, kBatches, noise_at(corner));
    return vec2(open.if_clear, open.if_hidden);
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) wanted_count = 0;
    barrier();
    const bool exists = all(lessThan(own_place(), corner_count()));
    if (exists && widths_round(own_place()).any_traced) wanted[atomicAdd(wanted_count, 1)] = thread;
    barrier();
    if (thread < wanted_count) store_openness(kTracedArray, place_of(wanted[thread]), trace(place_of(wanted[thread])));
}
