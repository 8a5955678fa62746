// A host's light, and the frames of reference that follow from it. No GPU is involved.
#pragma once

#include "views/view.h"

#include <gnomon/gnomon.h>

namespace gnomon {

struct LightModel {
    // What its maps' depths depend on.
    struct Shape {
        uint32_t kind = kNoLight;
        glm::dvec3 axis{0}; // unit length: toward a sun, along a spot, or out of a rectangle
        glm::dvec3 position{0};
        float range = 0;
        float half_angle = 0;
        uint32_t caster_groups = 0;
        uint32_t lamp = kSphere;
        int size_class = 0; // 0 if it is hard. Soft lights' depth ranges are parted, and a sun's slices follow its size

        bool operator==(const Shape&) const = default;
    };

    Shape shape;
    float size = 0; // as in LightRecord, like the next two
    float narrowness = 1;
    glm::dmat2x3 half_edges{0};
    float resolution_bias = 0;
    GnomonCascadeDesc cascades{};
    uint32_t epoch = 0; // never the same for two lights, or for two shapes of one

    bool is_sun() const { return shape.kind != kLocalLight; }
    bool has_cascades() const { return shape.kind == kCascadeSun || shape.kind == kVarianceSun; }
    glm::dmat3 light_from_world() const;
    double texel_scale() const; // as in LightRecord

    // Without its flags and its number among the suns.
    LightRecord record() const;
};

// Of descriptions with their defaults filled in.
LightModel model_light(const GnomonLightDesc& desc, const GnomonCascadeDesc& cascades);

// As in Anchor: that of texels as wide as this or up to half as wide.
int exponent_of(double texel_size);

Anchor nearest_anchor(const glm::dmat3& light_from_world, const glm::dvec3& eye, const glm::dvec3& pivot, int exponent);

} // namespace gnomon
