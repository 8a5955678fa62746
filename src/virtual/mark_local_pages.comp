#version 460
// Requests the pages that the camera's pixels will look up, of all the local lights that reach their tile. A tile's
// points are gathered into a few clumps by a grid in space, and its threads share out the pairs of a clump and a light.
#include "virtual/merge.glsl"
#include "virtual/tiles.glsl"

const float kGridPixels = 20;      // a cell is from half this wide to this wide
const uint kClumps = kTileThreads; // at a time
const uint kClumpWords = 8;

struct Ball {
    vec3 centre;
    float radius;
    vec2 pixels; // the least and the greatest size of one
};

shared uint clump_keys[kGroupTiles][kClumps];
shared uint clump_bounds[kGroupTiles][kClumpWords][kClumps]; // through to_ordered(); the lower corner is negated
shared uint clump_list[kGroupTiles][kClumps];
shared uint clump_counts[kGroupTiles];
shared uint points_left;

// Never 0. Two cells that share one only make a wide clump.
uint grid_key(vec4 point) {
    const uint level = floatBitsToUint(kGridPixels * point.w) >> kLevelShift;
    const uvec3 cell = uvec3(ivec3(floor(point.xyz * uintBitsToFloat(254 - level << kLevelShift))));
    return (cell.x * 0x9e3779b1u + cell.y * 0x85ebca6bu + cell.z * 0xc2b2ae35u + level * 0x27d4eb2fu) | 1;
}

// Returns false if there is no room.
bool add_to_clump(uint team, uint key, vec4 low, vec4 high) {
    uint place = kClumps;
    for (uint probe = 0; probe < kClumps && place == kClumps; ++probe) {
        const uint tried = ((key >> 32 - findMSB(kClumps)) + probe) % kClumps;
        uint owner = clump_keys[team][tried];
        if (owner == 0) owner = atomicCompSwap(clump_keys[team][tried], 0, key);
        if (owner == 0) clump_list[team][atomicAdd(clump_counts[team], 1)] = tried;
        if (owner == 0 || owner == key) place = tried;
    }
    if (place == kClumps) return false;
    [[unroll]] for (int axis = 0; axis < 4; ++axis) {
        atomicMax(clump_bounds[team][axis][place], to_ordered(-low[axis]));
        atomicMax(clump_bounds[team][4 + axis][place], to_ordered(high[axis]));
    }
    return true;
}

// Most blocks go in whole, and most of those on an outline in two parts. `wanted` has a bit for each
// pixel, and so does the result, for those that found no room.
uint gather_block(uint team, uint wanted) {
    vec4 points[kBlockPixels];
    uint left = 0;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        points[i] = block_point(i);
        left |= uint(points[i].w != 0) << i;
    }
    left &= wanted;
    uint refused = 0;
    while (left != 0) {
        const uint before = left;
        vec4 seed;
        [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
            if ((left >> i & 1) != 0) seed = points[i];
        }
        left ^= 1u << findMSB(left);
        vec4 low = seed;
        vec4 high = seed;
        [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
            if ((left >> i & 1) == 0 || distance(points[i].xyz, seed.xyz) > 0.375 * kGridPixels * seed.w) continue;
            left ^= 1u << i;
            low = min(low, points[i]);
            high = max(high, points[i]);
        }
        if (!add_to_clump(team, grid_key(seed), low, high)) refused |= before ^ left;
    }
    return refused;
}

Ball ball_round_clump(uint team, uint place) {
    vec4 low;
    vec4 high;
    [[unroll]] for (int axis = 0; axis < 4; ++axis) {
        low[axis] = -from_ordered(clump_bounds[team][axis][place]);
        high[axis] = from_ordered(clump_bounds[team][4 + axis][place]);
    }
    return Ball(0.5 * (low.xyz + high.xyz), 0.5 * distance(low.xyz, high.xyz), vec2(low.w, high.w));
}

// The ball's centre is in the face's axes.
void mark_in_face(uint light, uint face, Ball ball) {
    const vec2 z = max(ball.centre.z + vec2(-ball.radius, ball.radius), 1e-6 * ball.pixels.x);
    const vec2 low = min((ball.centre.xy - ball.radius) / z.x, (ball.centre.xy - ball.radius) / z.y);
    const vec2 high = max((ball.centre.xy + ball.radius) / z.x, (ball.centre.xy + ball.radius) / z.y);
    const float edge = 1 / lights[light].focal;
    // With a little to spare, since looking up rounds in its own way.
    const uint first_step = local_size(camera.index, light, 1.0001 * z.y, ball.pixels.x) >> kStepShift;
    const uint last_step = local_size(camera.index, light, 0.9999 * z.x, ball.pixels.y) >> kStepShift;
    for (uint mip = first_step / 4; mip <= min(last_step / 4, kBaseMip - 1); ++mip) {
        const uint wishes = 15u >> max(first_step, 4 * mip) % 4 & 15u << 3 - min(last_step, 4 * mip + 3) % 4;
        merge(marking_of(kLocalKind, light, 0),
              Run(face * kFaceViews + mip, wishes, texel_of_tangent(light, mip, clamp(low, -edge, edge)),
                  texel_of_tangent(light, mip, clamp(high, -edge, edge))));
    }
}

// The ball's centre is in the light's axes.
bool may_reach(uint light, Ball ball) {
    const float distance = length(ball.centre);
    return distance - ball.radius <= lights[light].position_low.w * 1.001 &&
           ball.centre.z + 2 * ball.radius >= (lights[light].least_cosine - 0.001) * distance;
}

void mark_ball(uint light, Ball ball) {
    const vec3 centre = ball.centre;
    const bvec3 touched = greaterThanEqual(abs(centre).zxy + 2 * ball.radius, vec3(largest(abs(centre))));
    const uvec3 sides = uvec3(touched) << uvec3(0, 2, 4) + uvec3(lessThan(centre.zxy, vec3(0)));
    for (uint bits = lights[light].faces == 1 ? 1 : sides.x | sides.y | sides.z; bits != 0; bits &= bits - 1) {
        const uint side = findLSB(bits);
        mark_in_face(light, light * kLightFaces + side, Ball(to_face(centre, side), ball.radius, ball.pixels));
    }
}

// A thread's place among its tile's pairs.
struct Walk {
    uint pair;
    uint clump;
    uint word;
    uint bits; // the lights left in that word
};

// Passes over pairs that are too far apart, so that the threads come to the costly part together.
bool find_pair(uint team, inout Walk walk, out uint light, out Ball ball) {
    TileAt tile = tile_at(camera.index, tile_corner());
    const uint clumps = clump_counts[team];
    bool found = false;
    for (; !found && walk.pair < clumps * tile.count; walk.pair += kTileThreads, walk.clump += kTileThreads) {
        while (walk.bits == 0 || walk.clump >= clumps) {
            walk.clump -= walk.bits != 0 ? clumps : 0;
            walk.bits = walk.bits != 0 ? walk.bits & walk.bits - 1 : tile.bits[++walk.word];
        }
        light = walk.word * 32 + findLSB(walk.bits);
        ball = ball_round_clump(team, clump_list[team][walk.clump]);
        ball.centre = in_light_axes(light, ball.centre - offset_of_light(camera.index, light));
        found = may_reach(light, ball);
    }
    return found;
}

void mark_tile(uint team) {
    Walk walk = Walk(gl_LocalInvocationID.x, gl_LocalInvocationID.x, ~0u, 0);
    uint light;
    Ball ball;
    while (find_pair(team, walk, light, ball)) mark_ball(light, ball);
}

void main() {
    const uint team = gl_LocalInvocationID.y;
    const uint thread = gl_LocalInvocationID.x;
    start_merging();
    if (gl_GlobalInvocationID.xy == uvec2(0)) atomicMax(tally.crowding, crowding(camera.index));
    uint left = tile_corner().x <= camera.viewport.z ? ~0u : 0;
    for (bool more = true; more;) {
        clump_keys[team][thread] = 0;
        [[unroll]] for (uint word = 0; word < kClumpWords; ++word) clump_bounds[team][word][thread] = 0;
        if (thread == 0) clump_counts[team] = 0;
        if (gl_LocalInvocationIndex == 0) points_left = 0;
        barrier();
        if (left != 0) left = gather_block(team, left);
        if (left != 0) atomicOr(points_left, 1);
        barrier();
        if (clump_counts[team] != 0) mark_tile(team);
        more = points_left != 0;
        barrier();
    }
    finish_merging(kLocalKind);
}
