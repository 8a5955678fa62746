// Which casters a view needs: those over pages to draw, at the right level of detail.
#ifndef GNOMON_RASTER_CULL_GLSL
#define GNOMON_RASTER_CULL_GLSL

#include "raster/project.glsl"
#include "raster/round.glsl"

// Whether any of the texels, which are in the view's dirty rectangle, may need drawing in `layer`. Where they span at
// most two pages each way the pages say; otherwise a clipmap's pyramid does, at the level where they span two nodes.
bool needs_drawing(uint view, uint layer, Rect texels) {
    if (is_empty(texels)) return false;
    const Rect pages = pages_of(texels);
    const ivec2 span = pages.high - pages.low;
    const int mip = findMSB(max(max(span.x, span.y) - 1, 0)) + 1;
    if (kKind == kCascadeKind || (kKind == kLocalKind && mip > 0)) return true;
    bool needed = false;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 node = corner_of(pages, corner) >> mip;
        if (mip == 0) {
            const Destination destination = destination_of(view, node, layer);
            needed = needed || (destination.target != 0 && (destination.cells & cells_under(texels, node)) != uvec2(0));
        } else {
            const uint index = pyramid_index(node, mip);
            needed = needed || (summaries[view].pyramid[index / 16] >> index % 16 * 2 + layer & 1) != 0;
        }
    }
    return needed;
}

// The error allowed in object space. For a local light that is at the sphere's nearest point, or with `side` 1 at its
// furthest; toward a face's corners texels are about this much smaller than in its middle.
float allowed_error(View view, Instance instance, vec4 sphere, float side) {
    const float corner_share = 0.7;
    const float stretch = instance.translation_low.w;
    precise float error = params.lod_texels / (view.camera.w * stretch);
    if (kKind != kLocalKind) return min(error, 0.5 * kNoCoarser);
    precise float distance = length(project(kKind, view, instance, sphere.xyz).xyz) + side * sphere.w * stretch;
    return min(error * corner_share * max(distance, 0), 0.5 * kNoCoarser);
}

bool has_right_detail(View view, Instance instance, uint tier, uint node, Box box) {
    LodSpheres spheres = LodSpheres(vec4(0), vec4(0));
    if (kKind == kLocalKind && instance.positions == 0) spheres = load_spheres(instance, tier, node);
    // Higher nodes must not lose a cluster to rounding.
    const float slack = tier == 0 ? 1 : 1.01;
    return box.centre.w <= allowed_error(view, instance, spheres.own, tier == 0 ? -1 : 1) * slack &&
           box.half_size.w * slack > allowed_error(view, instance, spheres.coarser, -1);
}

// The texels within `bounds` that a node could draw to; none if it is not needed.
Rect cull_node(uint view_index, View view, Instance instance, uint tier, uint node, Rect bounds) {
    if (node >= node_count(instance, tier)) return kNoTexels;
    if (tier > 0 && instance.positions != 0) return bounds;
    const Box box = load_box(instance, tier, node);
    if (!has_right_detail(view, instance, tier, node, box)) return kNoTexels;
    const Rect texels = intersect(footprint(kKind, view, instance, box), bounds);
    return needs_drawing(view_index, layer_of(view, instance), texels) ? texels : kNoTexels;
}

#endif
