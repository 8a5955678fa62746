// Draws a cluster of splats. Each is a square of the area that the light sees of it, and covers the texels whose
// centres are in that. So foliage keeps its coverage from every side, and costs what its solid texels do.
#ifndef GNOMON_RASTER_SPLATS_GLSL
#define GNOMON_RASTER_SPLATS_GLSL

#include "raster/splat_count.glsl"
#include "raster/store.glsl"

// In texels. A splat's depth is that of a point beside the texel's centre, and its own leaf must not be shadowed by it.
const float kSplatBias = 0.5;

vec3 unpack_splat_normal(uint word) {
    const vec2 along = (vec2(uvec2(word >> 24, word >> 28) & 0xf) - kSplatNormalSteps) / kSplatNormalSteps;
    return normalize(vec3(0.5 * (along.x + along.y), 0.5 * (along.x - along.y), 1 - largest(abs(along))));
}

// What a matrix does to areas, which are vectors along their normals.
mat3 cofactors(mat3 m) {
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// The threads of a workgroup share them out. `bounds` are in the target's page.
void draw_splats(View view, Instance instance, Cluster cluster, Target target, Rect bounds) {
    const uint count = drawn_splat_count(view, instance, cluster);
    const float area_each = splat_area(instance, cluster, count) / count;
    const mat3 turn = view_from_object(view, instance);
    const mat3 turn_areas = cofactors(turn) * area_each;
    const vec3 origin = project(kProjection, view, instance, vec3(cluster.grid_corner)).position;
    const float sway = cached_sway(view, instance);
    const vec2 page_centres = page_corner(bounds.low) - view.window + 0.5; // the first, as project() counts
    const vec4 limits = vec4(texel_in_page(bounds.low), texel_in_page(bounds.high));
    Bindings bindings;
    if (is_skinned(instance)) bindings = load_bindings(instance, cluster);

    // Each is read a turn early, so that no turn waits for its own.
    WordsAt words = words_at(instance, cluster.triangles + kSplatAreaWords);
    uint next = words.at[min(gl_LocalInvocationIndex, count)];
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < count; i += gl_WorkGroupSize.x) {
        const uint word = next;
        next = words.at[min(i + gl_WorkGroupSize.x, count)];
        vec3 offset = bytes_as_floats(word).xyz * cluster.grid_step;
        vec3 normal = unpack_splat_normal(word);
        if (is_skinned(instance)) {
            const mat3x4 blend = blend_joints(instance, bindings, i);
            offset = vec4(offset + cluster.grid_corner, 1) * blend - cluster.grid_corner;
            normal = normal * cofactors(mat3(blend));
        }
        vec3 point = origin + turn * offset;
        float texels = abs((turn_areas * normal).z);
        float depth = tagged(point.z - kSplatBias - sway, true);
        if (kProjection == kPerspective) {
            const float scale = view.texels_per_unit / point.z;
            if (point.z <= 0 || point.z > view.range) continue;
            texels = abs(dot(turn_areas * normal, point)) * scale * scale / point.z;
            depth = 1 / (point.z + kSplatBias / scale);
            point.xy = point.xy * scale + view.side / 2;
        }
        const float reach = min(0.5 * sqrt(texels), kSplatReach);
        const vec2 centre = point.xy - page_centres;
        const Rect covered = Rect(ivec2(ceil(clamp(centre - reach, limits.xy, vec2(kPageTexels)))),
                                  ivec2(floor(clamp(centre + reach, vec2(-1), limits.zw))));
        if (!is_finite(point) || is_empty(covered)) continue;
        [[dont_unroll]] for (ivec2 texel = covered.low; texel.y <= covered.high.y; texel = next_in(covered, texel)) {
            count_texel(target, texel);
            keep_nearest(target, texel, depth);
        }
    }
}

#endif
