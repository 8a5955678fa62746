// Embree 3 and 4 behind one set of names.
#pragma once

#if GNOMON_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <memory>

namespace gnomon::tools::embree {

struct Release {
    void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
    void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
    void operator()(RTCGeometry geometry) const { rtcReleaseGeometry(geometry); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

#if GNOMON_EMBREE_VERSION >= 4

using Context = RTCRayQueryContext;

inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray_hit) {
    rtcInitRayQueryContext(&context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    rtcIntersect1(scene, &ray_hit, &arguments);
}

inline void occluded(RTCScene scene, Context& context, RTCRay& ray) {
    rtcInitRayQueryContext(&context);
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    rtcOccluded1(scene, &ray, &arguments);
}

#else

using Context = RTCIntersectContext;

inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray_hit) {
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &ray_hit);
}

inline void occluded(RTCScene scene, Context& context, RTCRay& ray) {
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
}

#endif

} // namespace gnomon::tools::embree
