#version 460
// Requests the pages that the camera's pixels will look up, of all the local lights that reach their tile. A block of
// pixels that lie close together is marked as one ball, and any other pixel by itself.
#include "virtual/merge.glsl"
#include "virtual/tiles.glsl"

const float kWidestBall = 16; // its radius, in pixels

struct Ball {
    vec3 centre;
    float radius;
    vec2 pixels; // the least and the greatest size of one
};

shared vec4 lone_points[kGroupTiles][kTileSide * kTileSide];
shared uint lone_counts[kGroupTiles];

// This thread's block. Returns false if it is sky, or if it has listed its pixels instead.
bool bound_block(out Ball ball) {
    vec4 points[kBlockPixels];
    vec4 low = vec4(3e38);
    vec4 high = vec4(-3e38);
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        points[i] = block_point(i);
        if (points[i].w == 0) continue;
        low = min(low, points[i]);
        high = max(high, points[i]);
    }
    if (low.w > high.w) return false;
    ball = Ball(0.5 * (low.xyz + high.xyz), 0.5 * distance(low.xyz, high.xyz), vec2(low.w, high.w));
    if (ball.radius <= kWidestBall * low.w) return true;
    const uint tile = gl_LocalInvocationID.y;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        if (points[i].w != 0) lone_points[tile][atomicAdd(lone_counts[tile], 1)] = points[i];
    }
    return false;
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

void mark_ball(uint light, Ball ball) {
    const vec3 centre = in_light_axes(light, ball.centre - offset_of_light(camera.index, light));
    const float distance = length(centre);
    if (distance - ball.radius > lights[light].position_low.w * 1.001 ||
        centre.z + 2 * ball.radius < (lights[light].least_cosine - 0.001) * distance)
        return;
    const bvec3 touched = greaterThanEqual(abs(centre).zxy + 2 * ball.radius, vec3(largest(abs(centre))));
    const uvec3 sides = uvec3(touched) << uvec3(0, 2, 4) + uvec3(lessThan(centre.zxy, vec3(0)));
    for (uint bits = lights[light].faces == 1 ? 1 : sides.x | sides.y | sides.z; bits != 0; bits &= bits - 1) {
        const uint side = findLSB(bits);
        mark_in_face(light, light * kLightFaces + side, Ball(to_face(centre, side), ball.radius, ball.pixels));
    }
}

void mark_lights(TileAt tile, Ball ball) {
    uint word = ~0u;
    uint bits = 0;
    for (uint left = tile.count; left != 0; --left, bits &= bits - 1) {
        while (bits == 0) bits = tile.bits[++word];
        mark_ball(word * 32 + findLSB(bits), ball);
    }
}

void main() {
    const uint team = gl_LocalInvocationID.y;
    if (gl_LocalInvocationID.x == 0) lone_counts[team] = 0;
    start_merging();
    if (gl_GlobalInvocationID.xy == uvec2(0)) atomicMax(tally.crowding, crowding(camera.index));
    Ball ball;
    const bool has_ball = tile_corner().x <= camera.viewport.z && bound_block(ball);
    barrier();

    // Threads that have no ball of their own take the first lone pixels.
    for (bool busy = has_ball;; busy = false) {
        if (!busy) {
            const int index = int(atomicAdd(lone_counts[team], ~0u)) - 1;
            if (index < 0) break;
            ball = Ball(lone_points[team][index].xyz, 0, lone_points[team][index].ww);
        }
        mark_lights(tile_at(camera.index, tile_corner()), ball);
    }
    finish_merging(kLocalKind);
}
