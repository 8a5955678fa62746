#version 460
// Requests the pages that the camera's pixels will look up, of all the local lights that reach their tile.
#include "virtual/merge.glsl"
#include "virtual/tiles.glsl"

shared vec4 points[kBlockPixels][kTileThreads * kGroupTiles];

// One run for the whole block, if that lands in a small part of one mip of one face; otherwise `low` exceeds `high`.
Run whole_block(uint light, vec3 offset) {
    const Run broken = Run(0, 0, vec2(1), vec2(0));
    const uint face = face_toward(light, in_light_axes(light, points[0][gl_LocalInvocationIndex].xyz - offset));
    const View view = local_view(face * kFaceViews);
    const mat3 axes = mat3(view.rows[0].xyz, view.rows[1].xyz, view.rows[2].xyz);
    vec3 low = vec3(3e38); // the tangents, and a pixel's size over z
    vec3 high = vec3(-3e38);
    float nearest = 3e38;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const vec4 point = points[i][gl_LocalInvocationIndex];
        const vec3 turned = (point.xyz - offset) * axes;
        const vec3 projected = vec3(turned.xy, point.w) / turned.z;
        low = min(low, projected);
        high = max(high, projected);
        nearest = min(nearest, dot(turned, turned));
    }
    if (low.z > 0 && nearest > view.range * view.range * 1.001) return kNoRun;
    if (low.z <= 0 || largest(max(-low.xy, high.xy)) * lights[light].focal > 0.999) return broken;

    // With a little to spare, since looking up rounds in its own way.
    const uint least = local_size(camera.index, light, 1.0001, low.z);
    const uint greatest = local_size(camera.index, light, 0.9999, high.z);
    const uint mip = least >> kLevelShift;
    if (mip >= kBaseMip) return kNoRun;
    Run run = run_at(face * kFaceViews + mip, least, texel_of_tangent(light, mip, low.xy));
    if (!join(run,
              run_at(face * kFaceViews + (greatest >> kLevelShift), greatest, texel_of_tangent(light, mip, high.xy))))
        return broken;
    return with_wishes_between(run);
}

void mark_light(uint light) {
    const vec3 offset = offset_of_light(camera.index, light);
    const Marking marking = marking_of(kLocalKind, light, 0);
    Run run = whole_block(light, offset);
    const bool broken = run.low.x > run.high.x;
    if (broken) run = kNoRun;
    for (int i = 0; broken && i < kBlockPixels; ++i) {
        const vec4 point = points[i][gl_LocalInvocationIndex];
        if (point.w == 0) continue;
        const Run next = in_local_light(camera.index, light, point.xyz - offset, point.w);
        if (join(run, next)) continue;
        merge(marking, run);
        run = next;
    }
    merge(marking, run);
}

void main() {
    start_merging();
    if (gl_GlobalInvocationID.xy == uvec2(0)) atomicMax(tally.crowding, crowding(camera.index));
    TileAt tile = tile_at(camera.index, min(tile_corner(), camera.viewport.zw));
    uint left = tile_corner().x <= camera.viewport.z ? tile.count : 0;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) points[i][gl_LocalInvocationIndex] = block_point(i);
    for (uint word = 0; left != 0; ++word) {
        for (uint bits = tile.bits[word]; bits != 0; bits &= bits - 1, --left) mark_light(word * 32 + findLSB(bits));
    }
    finish_merging(kLocalKind);
}
