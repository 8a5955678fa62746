#version 460
// A workgroup for each job: one page's part of a cluster of splats, or of some of a cluster's leaves. So it has one
// target, and needs few registers.
#include "raster/foliage_jobs.glsl"

layout(local_size_x = kFoliageThreads) in;

#include "raster/spans.glsl"
#include "raster/splats.glsl"
#include "scene/instances.glsl"

// Workgroups that share a job take some of its columns each, which leaves them all as many spans.
Rect share_of(Rect texels, uint sharer, uint sharers) {
    const int columns = kPageTexels >> findMSB(sharers);
    const int first = texels.low.x + int(sharer) * columns;
    return Rect(ivec2(first, texels.low.y), ivec2(min(first + columns - 1, texels.high.x), texels.high.y));
}

void main() {
    const uint count = list_length(kFoliageQueue, params.patch_capacity);
    const uint sharers = sharers_among(count, busy_foliage_groups());
    if (group_index() >= count * sharers) return;
    FoliageJob job = load_foliage_job(group_index() >> findMSB(sharers));
    job.texels = share_of(job.texels, group_index() & (sharers - 1), sharers);
    if (is_empty(job.texels)) return;
    const Instance instance = instances[job.draw.instance];
    const View view = load_view(kProjection, job.draw.view);
    const Cluster cluster = load_cluster(instance, job.draw.node);
    const ivec2 page = page_of_texel(job.texels.low);
    const Target target = target_of(job.draw.view, view.flags, page, cache_layer_of(view, instance));
    if (!wants_any(target, job.texels, page)) return;

    const Rect wanted = texels_round(target.cells & cells_under(job.texels, page));
    const Rect texels = intersect(job.texels, shifted(wanted, page * kPageTexels));
    if (kProjection == kPerspective || kind_of(cluster) == kSplatCluster) {
        draw_splats(view, instance, cluster, target, texels);
    } else {
        draw_leaves(job.draw, job.first_leaf, view, instance, cluster, target, texels);
    }
}
