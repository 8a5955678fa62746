// What the passes take that measure the casters' box and use it. It has addresses, so no look-up includes it.
#ifndef GNOMON_VIEWS_CASTER_RECORDS_H
#define GNOMON_VIEWS_CASTER_RECORDS_H

#include "scene/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

struct BoundCastersParams {
    vec3 low; // round the casters that the CPU places, from the camera's eye
    uint camera;
    vec3 high;
    uint unused;
    Links links;
};

// A sun map's plan, which the CPU made without the casters that the GPU places.
struct NarrowPlan {
    uint64_t address;
    uint camera;
    uint light;
};

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
