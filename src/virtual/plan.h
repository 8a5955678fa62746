// The part of placing a clipmap that needs doubles. No GPU is involved.
#pragma once

#include "base/bounds.h"
#include "views/frustum.h"
#include "views/light.h"
#include "virtual/records.h"

namespace gnomon {

// The pages in the middle of the coarse views, which are requested whatever is on screen.
struct CoarsePages {
    uint32_t side;
    uint32_t views; // from the outer one inward

    constexpr uint32_t count() const { return side * side * views; }
};

constexpr CoarsePages kFewestCoarsePages{.side = 2, .views = 1};

// For each of so many clipmaps. No resolution bias makes them fewer, so they must leave most of the pool and of the
// budget, which may be 0 for none, to the pages that pixels read.
CoarsePages choose_coarse_pages(uint32_t clipmaps, uint32_t pool_pages, uint32_t page_budget);

ClipmapPlan plan_clipmap(const CameraModel& camera, const LightModel& sun, const Bounds& casters, CoarsePages coarse);

// For a camera with no depth buffer, and for one whose clipmap others may share.
void plan_for_frustum(ClipmapPlan& plan, const FrustumModel& frustum, const LightModel& sun, bool any_posed);
void plan_for_sharing(ClipmapPlan& plan, const CameraModel& camera, const Bounds& casters);

// What widen_clipmap needs to plan for other casters.
WidenClipmapParams clipmap_rules(NarrowPlan plan, const CameraModel& camera, const LightModel& sun, CoarsePages coarse);

} // namespace gnomon
