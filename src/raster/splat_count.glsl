// How many of a cluster's splats a view needs.
#ifndef GNOMON_RASTER_SPLAT_COUNT_GLSL
#define GNOMON_RASTER_SPLAT_COUNT_GLSL

#include "raster/round.glsl"
#include "scene/poses.glsl"
#include "views/project.glsl"

// To be shared among `count` of them.
float splat_area(Instance instance, Cluster cluster, uint count) {
    FloatsAt areas = FloatsAt(words_at(instance, cluster.triangles));
    return mix(areas.at[0], areas.at[1], log2(float(splat_count(cluster)) / count) / log2(kSplatLevelRatio));
}

// A perspective view judges by the instance's nearest point, which no pose of it changes much.
uint drawn_splat_count(View view, Instance instance, Cluster cluster) {
    float scale = view.texels_per_unit * stretch_of(instance);
    if (kProjection == kPerspective) {
        const Box box = instance_box(instance);
        const float radius = length(box.half_size) * instance.placed_stretch;
        scale /=
            kCornerTexelShare * max(length(project(kProjection, view, instance, box.centre).position) - radius, 1e-20);
    }
    const float wanted = splat_area(instance, cluster, splat_count(cluster)) * scale * scale / kSplatTexels;
    return uint(min(max(wanted, kFewestDrawnSplats), splat_count(cluster)));
}

#endif
