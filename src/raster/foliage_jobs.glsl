// The jobs of draw_foliage: for each page under a cluster, one for its splats, or for each kFoliageThreads of its
// leaves. They are done before any patch is cut, and so have the patches' memory.
#ifndef GNOMON_RASTER_FOLIAGE_JOBS_GLSL
#define GNOMON_RASTER_FOLIAGE_JOBS_GLSL

#include "raster/lists.glsl"

layout(set = kWorkSet, binding = kPatchesBinding, std430) buffer FoliageJobs {
    uvec4 foliage_jobs[];
};

struct FoliageJob {
    Draw draw;
    uint first_leaf;
    Rect texels; // all in one page
};

void store_foliage_job(uint place, FoliageJob job) {
    const uint corner = job.texels.low.x | (job.texels.low.y << 16);
    foliage_jobs[place] =
        uvec4(pack_draw(job.draw), corner, pack_bytes(uvec4(job.texels.high - job.texels.low, job.first_leaf, 0)));
}

FoliageJob load_foliage_job(uint place) {
    const uvec4 words = foliage_jobs[place];
    const ivec2 corner = ivec2(words.z & 0xffff, words.z >> 16);
    const uvec4 bytes = unpack_bytes(words.w);
    return FoliageJob(unpack_draw(words.xy), bytes.z, Rect(corner, corner + ivec2(bytes.xy)));
}

uint leaf_count(Cluster cluster) {
    return kind_of(cluster) == kSplatCluster ? 1 : triangle_count(cluster) / (kind_of(cluster) == kCardCluster ? 2 : 1);
}

uint foliage_job_count(Rect texels, uint leaves) {
    return area_of(pages_of(texels)) * divide_up(leaves, kFoliageThreads);
}

void list_foliage_jobs(uint place, Draw draw, Rect texels, uint leaves) {
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        for (uint first = 0; first < leaves && place < params.patch_capacity; first += kFoliageThreads)
            store_foliage_job(place++, FoliageJob(draw, first, part_in_page(texels, page)));
    }
}

#endif
