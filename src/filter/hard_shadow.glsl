// Hard shadows: a box filter over the depth tests of the texels round a point.
#ifndef GNOMON_FILTER_HARD_SHADOW_GLSL
#define GNOMON_FILTER_HARD_SHADOW_GLSL

#include "filter/probe.glsl"

// A box this much wider than the texels places an edge best: narrower shows their corners, wider loses thin shadows.
const float kBoxWidth = 1.5;

// The 4 x 4 texels round a point, along each axis: their weights, and the depths that they must not exceed.
struct Kernel {
    ivec2 first;
    vec4 weights_x;
    vec4 weights_y;
    vec4 limits_x;
    vec4 limits_y; // to be added
};

Kernel kernel_at(Footing footing, Spot spot, float width) {
    Kernel kernel;
    kernel.first = ivec2(floor(spot.texel - 1.5));
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec2 offset = vec2(kernel.first + i) + 0.5 - spot.texel;
        const vec2 weights = clamp(0.5 * width + 0.5 - abs(offset), 0, 1);
        const vec2 rise = rise_along_axes(footing, offset) * spot.unit;
        kernel.weights_x[i] = weights.x;
        kernel.weights_y[i] = weights.y;
        kernel.limits_x[i] = spot.depth + kBiasTexels * spot.unit + rise.x;
        kernel.limits_y[i] = rise.y;
    }
    return kernel;
}

float lit_weight(Kernel kernel, int row, vec4 depths) {
    return dot(mix(vec4(0), kernel.weights_x, lessThanEqual(depths, kernel.limits_x + kernel.limits_y[row])),
               vec4(kernel.weights_y[row]));
}

// The box is `width` texels wide, up to 3. Returns -1 if the map lacks the point; texels round it that it lacks are
// left out.
float filter_hard(Probe probe, Spot spot, float width) {
    if (!in_map(probe.kind, spot.view, texel_under(probe, spot))) return -1;
    const Kernel kernel = kernel_at(probe.footing, spot, width);
    const bool inside = in_map(probe.kind, spot.view, kernel.first) && in_map(probe.kind, spot.view, kernel.first + 3);

    // Nearly always all sixteen are in one page, and four gathers fetch them.
    uint entry = 0;
    if (probe.kind != kCascadeKind && !is_base_map(probe.kind, spot.view) && inside &&
        kernel.first >> kPageShift == kernel.first + 3 >> kPageShift) {
        entry = page_table[slot_of(probe.kind, spot.view, kernel.first >> kPageShift)];
        if (entry == 0) return -1;
    }
    if (probe.kind == kCascadeKind ? inside : entry != 0 && (probe.marked || pool_page(entry, kDynamicLayer) == 0)) {
        float lit = 0;
        [[unroll]] for (int row = 0; row < 4; row += 2) {
            vec4 quads[2];
            [[unroll]] for (int i = 0; i < 2; ++i) {
                const ivec2 texel = kernel.first + ivec2(2 * i, row);
                quads[i] = probe.kind == kCascadeKind ? cascade_quad(spot.view, texel) : page_quad(entry, texel);
            }
            lit += lit_weight(kernel, row, vec4(quads[0].xy, quads[1].xy)) +
                   lit_weight(kernel, row + 1, vec4(quads[0].zw, quads[1].zw));
        }
        return min(lit / (width * width), 1);
    }

    float lit = 0;
    float total = 0;
    [[dont_unroll]] for (int row = 0; row < 4; ++row) {
        if (kernel.weights_y[row] == 0) continue;
        vec4 depths;
        [[unroll]] for (int i = 0; i < 4; ++i) depths[i] =
            depth_in(probe.kind, spot.view, kernel.first + ivec2(i, row), probe.marked);
        lit += lit_weight(kernel, row, depths);
        total += dot(mix(kernel.weights_x, vec4(0), equal(depths, vec4(kUnknown))), vec4(kernel.weights_y[row]));
    }
    return total > 0.2 * width * width ? lit / total : -1;
}

#endif
