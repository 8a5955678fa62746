#version 460
// A workgroup takes the first corners of a tile's blocks.
#include "lookup/lamp_tiles.glsl"

const uint kThreads = 8 * kTileCorners;
layout(local_size_x = kThreads) in;

shared Receiver receivers[kTileCorners];
shared uint tile_lights[kPackedLights];
shared uint listed[kPackedLights * kTileCorners]; // a rank, and then a corner
shared uint listed_count;

void find_receivers(ivec2 tile, uint corner) {
    const ivec2 place = tile * kTileBlocks + place_in_block(corner, ivec2(kTileBlocks));
    const ivec2 pixel = params.depths.viewport.xy + place * kMaskBlock;
    const float depth = depth_at(params.depths, clamp_to_viewport(params.depths, pixel));
    if (depth == kSkyDepth || is_past_viewport(params.depths, pixel)) {
        receivers[corner].surface.pixel_size = 0;
        return;
    }
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    compare_normals(params.depths, receiver);
    receiver.surface.noise = noise_at(place);
    receivers[corner] = receiver;
}

// False if there is none, or the light is not a lamp that it faces.
bool take_receiver(uint pair, out Receiver receiver) {
    const uint light = tile_lights[pair / kTileCorners];
    receiver = receivers[pair % kTileCorners];
    receiver.has_compared_normals = true;
    return receiver.surface.pixel_size != 0 && is_soft(light) && may_be_lit_by(light, receiver);
}

void trace(ivec2 tile, uint pair) {
    Receiver receiver;
    take_receiver(pair, receiver);
    const uint light = tile_lights[pair / kTileCorners];
    const float pixels = lights[light].size / receiver.surface.pixel_size;
    const NearLamp near = look_near(params.camera, light, receiver.surface);
    const LampOpenness open = trace_from(near, receiver.surface, kBatches);
    const uint found = pack_lamp_corner(open.share, open.lowest * pixels, near.past_contact < 1);
    atomicOr(lamp_tile(tile, pair / kTileCorners).at.corners[pair % kTileCorners / 2], found << (16 * (pair % 2)));
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const ivec2 tile = own_tile();
    const uint count = min(light_count(tile), kPackedLights);
    if (count == 0) return;
    if (thread < count) tile_lights[thread] = light_in(tile, thread);
    if (thread < kTileCorners) find_receivers(tile, thread);
    if (thread == 0) listed_count = 0;
    for (uint word = thread; word < count * kCornerWords; word += kThreads) {
        LampTileAt stored = lamp_tile(tile, word / kCornerWords);
        stored.at.corners[word % kCornerWords] = stored.at.unsettled[word % kCornerWords] = 0;
    }
    memoryBarrierBuffer();
    barrier();
    [[dont_unroll]] for (uint pair = thread; pair < count * kTileCorners; pair += kThreads) {
        Receiver receiver;
        if (take_receiver(pair, receiver)) listed[atomicAdd(listed_count, 1)] = pair;
    }
    barrier();
    [[dont_unroll]] for (uint i = thread; i < listed_count; i += kThreads) trace(tile, listed[i]);
}

GNOMON_STATIC_ASSERT(kThreads >= kPackedLights && kCornerWords == kTileWords);
