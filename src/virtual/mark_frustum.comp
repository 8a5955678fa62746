#version 460
// Requests one sun's pages for every point that a camera with no depth buffer may see.
#include "virtual/merge_marks.glsl"

#include "views/frustum.glsl"
#include "virtual/plan.glsl"

layout(push_constant) uniform Push {
    MarkFrustumParams params;
};

GNOMON_STATIC_ASSERT(kMergeThreads == kFrustumThreads.x * kFrustumThreads.y);

// Elsewhere the coarse pages will do, since they say that all is lit.
bool may_be_shadowed(PointBounds cell) {
    PlanAt plan = PlanAt(params.plan);
    const float below = plan.it.casters_high.z - cell.low.position.z;
    const vec4 aside =
        vec4(plan.it.casters_low.xy - cell.high.position.xy, cell.low.position.xy - plan.it.casters_high.xy);
    return plan.it.any_posed != 0 ||
           (below > 0 && largest(aside) < plan.it.shadow_reach + below * lights[params.light].size);
}

uint quarter_for(PointBounds cell, float pixel_size) {
    vec2 unused;
    return quarter_levels(
        clipmap_log_size(params.clipmap, centre_of(cell), pixel_size * lights[params.light].texel_scale, unused));
}

void mark_cell(PointBounds cell) {
    // With a little to spare, since looking up rounds in its own way.
    const uint finest = quarter_for(cell, 0.999 * cell.low.pixel_size);
    const uint coarsest = quarter_for(cell, 1.001 * cell.high.pixel_size);
    const uint end = min(coarsest / kBiasesPerLevel + 1, end_exponent(params.clipmap));
    for (uint exponent = finest / kBiasesPerLevel; exponent < end; ++exponent) {
        const uint view = view_of_exponent(params.clipmap, exponent);
        merge_mark(Marker(kClipmapView, is_soft(params.light), 0),
                   Mark(view, request_in_level(exponent, finest, coarsest), in_view(view, cell.low.position).xy,
                        in_view(view, cell.high.position).xy, vec2(cell.low.position.z, cell.high.position.z)));
    }
}

void main() {
    start_merging();
    const PointBounds cell = own_cell(params.frustum);
    if (!is_empty(cell) && may_be_shadowed(cell)) mark_cell(cell);
    finish_merging(kClipmapView);
}
