// A light as one point sees it, and rays spread evenly over it. A sun, a point light or a spot is a disc that faces the
// point. A rectangle is itself, and a tube is a ribbon along its axis that is turned to face the point.
#pragma once

#include "scene/pose.h"

namespace gnomon::tools {

struct LightRay {
    glm::dvec3 direction; // unit length
    double distance;      // infinite for a sun
};

class LightRays {
public:
    // `point` is relative to `origin`. None beyond the light's range or outside its cone, which its centre decides,
    // and none behind a rectangle.
    static std::optional<LightRays> seen_from(glm::dvec3 point, const Light& light, glm::dvec3 origin);

    const LightRay& centre() const { return centre_; }
    bool is_disc() const { return !patch_; }

    // The share of the rays that pass `test`. `shift`, from 0 to 1, moves their pattern; a disc's turns by its x.
    template <typename Test>
    double share_where(const Test& test, glm::dvec2 shift) const {
        int passed = 0;
        if (patch_) {
            for (int i = 0; i < kPatchRays; ++i) passed += test(patch_ray(*patch_, shift, i));
            return static_cast<double>(passed) / kPatchRays;
        }
        if (slope_ == 0) return test(centre_) ? 1 : 0;
        const glm::dmat2x3 plane = disc_axes(shift.x);
        for (int i = 0; i < kDiscRays; ++i) passed += test(disc_ray(plane, i));
        return static_cast<double>(passed) / kDiscRays;
    }

private:
    static constexpr int kDiscRays = 64;
    static constexpr int kPatchRays = 256;

    // A rectangle or a ribbon.
    struct Patch {
        glm::dmat2x3 edges;
        double reach = 1; // the share of the way to it that a ray goes
    };

    LightRays(LightRay centre, double slope) : centre_(centre), slope_(slope) {}
    LightRays(LightRay centre, const Patch& patch) : centre_(centre), patch_(patch) {}

    glm::dmat2x3 disc_axes(double turns) const;
    LightRay disc_ray(const glm::dmat2x3& plane, int index) const;
    LightRay patch_ray(const Patch& patch, glm::dvec2 shift, int index) const;

    LightRay centre_;
    double slope_ = 0; // a disc's radius over its distance
    std::optional<Patch> patch_;
};

} // namespace gnomon::tools
