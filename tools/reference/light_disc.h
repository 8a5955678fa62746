// A light as one point sees it: a disc that faces the point, and rays spread over it.
#pragma once

#include "scene/pose.h"

namespace gnomon::tools {

struct LightRay {
    glm::dvec3 direction; // unit length
    double distance;      // infinite for a sun
};

class LightDisc {
public:
    // `point` is relative to `origin`. None beyond the light's range or outside its cone, which its centre decides.
    static std::optional<LightDisc> seen_from(glm::dvec3 point, const Light& light, glm::dvec3 origin);

    const LightRay& centre() const { return centre_; }

    // The share of the rays that pass `test`, with their pattern rotated by `turns`.
    template <typename Test>
    double share_where(const Test& test, double turns) const {
        if (slope_ == 0) return test(centre_) ? 1 : 0;
        const glm::dmat2x3 plane = axes(turns);
        int passed = 0;
        for (int i = 0; i < kRays; ++i) passed += test(ray(plane, i));
        return static_cast<double>(passed) / kRays;
    }

private:
    static constexpr int kRays = 64;

    LightDisc(LightRay centre, double slope) : centre_(centre), slope_(slope) {}

    glm::dmat2x3 axes(double turns) const;
    LightRay ray(const glm::dmat2x3& plane, int index) const;

    LightRay centre_;
    double slope_; // the radius over the distance
};

} // namespace gnomon::tools
