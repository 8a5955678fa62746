#include "views/sun_pivot.h"

#include <algorithm>
#include <limits>

namespace gnomon {
namespace {

using glm::dvec3, glm::dvec4;

// In radians. A greater turn is a cut, across which no edge keeps its place, so the pivot forgets its past.
constexpr double kGreatestSteadyTurn = 1.0 / 16;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// So that a vast scene takes no longer than a small one.
constexpr int kSearchSteps = 256;

// The box round the view's cross-section at one depth, in homogeneous offsets. Each part is linear in the depth.
struct Section {
    Bounds box;
    double w = 0;
};

Section section_at(const CameraModel& camera, float depth) {
    Section section;
    for (int i = 0; i < 4; ++i) {
        const dvec4 corner = camera.corner(i, depth);
        section.box.add(dvec3(corner));
        section.w += corner.w / 4;
    }
    return section;
}

// Shares of the way from the far plane to the near one, between which the view may meet a box.
struct Crossing {
    double first = 0;
    double last = 1;

    // Keeps the part in which a linear function is positive.
    void clip(double at_far, double at_near) {
        if (at_far < 0 && at_near < 0) {
            first = kInfinity;
        } else if (at_far < 0) {
            first = std::max(first, at_far / (at_far - at_near));
        } else if (at_near < 0) {
            last = std::min(last, at_far / (at_far - at_near));
        }
    }
};

// If they do not meet, it is from infinity to minus infinity.
Crossing crossing_of(const Section& far, const Section& near, const Bounds& box) {
    Crossing crossing;
    for (int axis = 0; axis < 3; ++axis) {
        crossing.clip(box.high[axis] * far.w - far.box.low[axis], box.high[axis] * near.w - near.box.low[axis]);
        crossing.clip(far.box.high[axis] - box.low[axis] * far.w, near.box.high[axis] - box.low[axis] * near.w);
    }
    return box.empty() || crossing.first > crossing.last ? Crossing{kInfinity, -kInfinity} : crossing;
}

// The offset of the point between the nearest and the furthest caster in view that is halfway in the depth buffer's
// values, so that the grid slides by as many pixels at both. Loose boxes only bring it toward a perspective eye.
dvec3 focus_of(const CameraModel& camera, const BoundsTree& casters) {
    const Section far = section_at(camera, camera.far_depth);
    const Section near = section_at(camera, camera.near_depth);
    const auto crossing = [&](const Bounds& box) {
        return crossing_of(far, near, {box.low - camera.eye, box.high - camera.eye});
    };
    const double first = casters.least([&](const Bounds& box) { return crossing(box).first; }, kSearchSteps);
    const double last = -casters.least([&](const Bounds& box) { return -crossing(box).last; }, kSearchSteps);
    if (first > last) return dvec3(0);
    const double share = (first + last) / 2;
    const double w = glm::mix(far.w, near.w, share);
    return w > 0 ? glm::mix(far.box.low + far.box.high, near.box.low + near.box.high, share) / (2 * w) : dvec3(0);
}

} // namespace

dvec3 SunPivot::follow(const LightModel& sun, const CameraModel& camera, const BoundsTree& casters) {
    if (sun.shape.axis != axis_) {
        const glm::dmat3 light_from_world = sun.light_from_world();
        if (glm::distance(sun.shape.axis, axis_) > kGreatestSteadyTurn) {
            from_position_ = dvec3(0);
        } else {
            const dvec3 focus = (camera.eye - sun.shape.position) + focus_of(camera, casters);
            const dvec3 focus_on_grid = light_from_world_ * (focus - from_position_);
            from_position_ = focus - glm::transpose(light_from_world) * focus_on_grid;
        }
        axis_ = sun.shape.axis;
        light_from_world_ = light_from_world;
    }
    return sun.shape.position + from_position_;
}

} // namespace gnomon
