// Stamps the pages under a caster. Stamps cover a view's whole window, so they also reach cached pages that no camera
// requests at the time.
#ifndef GNOMON_VIRTUAL_STAMP_GLSL
#define GNOMON_VIRTUAL_STAMP_GLSL

#include "virtual/cache.glsl"

#include "raster/project.glsl"

layout(local_size_x = kCullThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

// In the view of this row of workgroups.
void stamp_under(Instance instance, uint stamp) {
    const uint view_index = gl_WorkGroupID.y;
    const View view = views[view_index];
    if (view.epoch == 0 || (view.flags & kViewUncached) != 0) return;
    const Rect texels = instance_footprint(view, instance);
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (int word = pages.low.x / 32; word <= pages.high.x / 32; ++word) {
        const uint bits = ~0u << max(pages.low.x - word * 32, 0) & ~0u >> max(word * 32 + 31 - pages.high.x, 0);
        for (int y = pages.low.y; y <= pages.high.y; ++y) {
            atomicOr(stamps[stamp_word(stamp, slot_of(view_index, ivec2(word * 32, y)))], bits);
        }
    }
}

#endif
