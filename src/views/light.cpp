#include "views/light.h"

#include "base/bounds.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include <limits>

namespace gnomon {
namespace {

using glm::dmat3, glm::dvec3;

// A pixel gets texels from half this many pixels wide up to this many.
constexpr double kWidestTexel = 1.0;

// Far enough from the ends of a float's exponent for positions in texels not to overflow.
constexpr int kLeastExponent = kExponentBias - 64;
constexpr int kGreatestExponent = kExponentBias + 64;

constexpr float kNoRange = 1e18F; // its square is a float

// A hard spot's one face reaches past its cone, for its filter. A lamp's rays can meet casters on any side of it.
constexpr double kSpotMargin = 0.25;
constexpr double kWidestOneFaceCone = 0.9; // radians
constexpr double kLampFocal = 1 - 2.0 * kFaceMargin / (kViewTexels >> kLastMip);

// A rectangle is seen from this share of its size in front of it, so that what it lies flush with is behind.
constexpr double kRectangleLift = 1.0 / 1024;

uint32_t light_kind(const GnomonLightDesc& desc) {
    if (desc.type != GNOMON_LIGHT_SUN) return kLocalLight;
    if (desc.technique == GNOMON_TECHNIQUE_VIRTUAL) return kVirtualSun;
    return desc.technique == GNOMON_TECHNIQUE_CASCADES ? kCascadeSun : kVarianceSun;
}

void shape_rectangle(const GnomonLightDesc& desc, LightModel& light) {
    const dvec3 u = glm::make_vec3(desc.edge_u) / 2.0;
    const dvec3 v = glm::make_vec3(desc.edge_v) / 2.0;
    const double size = std::max(glm::length(u + v), glm::length(u - v));
    light.size = static_cast<float>(size);
    light.half_edges = glm::dmat2x3(u, v) / size;
    light.narrowness =
        static_cast<float>(glm::length(glm::cross(u, v)) / (std::max(glm::length(u), glm::length(v)) * size));
    light.shape.lamp = kRectangle;
    light.shape.axis = glm::normalize(glm::cross(u, v));
    light.shape.position += light.shape.axis * (kRectangleLift * size);
    light.shape.half_angle = glm::half_pi<float>();
}

void shape_tube(const GnomonLightDesc& desc, LightModel& light) {
    const dvec3 u = glm::make_vec3(desc.edge_u) / 2.0;
    const double size = std::hypot(glm::length(u), double{desc.radius});
    light.size = static_cast<float>(size);
    light.half_edges[0] = u / size;
    light.narrowness = static_cast<float>(desc.radius / size);
    light.shape.lamp = kTube;
}

} // namespace

// The shortest turn from a fixed frame, so the grid of texels follows a moving sun without spinning. The frame is
// askew to every axis: an edge that ran along a row of texels would jump all at once instead of creeping.
dmat3 LightModel::light_from_world() const {
    const dvec3 rest_x(0.8, -0.576, 0.168);
    const dvec3 rest_z(0.48, 0.7824, 0.3968);
    const dvec3 z = shape.axis;
    const dvec3 halfway = glm::normalize(rest_z) + z;
    const double length = glm::dot(halfway, halfway);
    const dvec3 turned = length > 1e-12 ? rest_x - halfway * (2 * glm::dot(rest_x, halfway) / length) : rest_x;
    const dvec3 y = glm::normalize(glm::cross(z, turned));
    return glm::transpose(dmat3(glm::cross(y, z), y, z));
}

double LightModel::texel_scale() const {
    return kWidestTexel * std::exp2(resolution_bias);
}

LightRecord LightModel::record() const {
    const dmat3 rows = glm::transpose(light_from_world());
    const SplitPosition position = split(shape.position);
    const bool one_face = size == 0 && shape.half_angle < kWidestOneFaceCone;
    const double focal = one_face ? 1 / (std::tan(shape.half_angle) + kSpotMargin) : size > 0 ? kLampFocal : 1;
    return {.axes = {vec4(rows[0], 0), vec4(rows[1], 0), vec4(rows[2], 0)},
            .half_edges = {vec4(half_edges[0], 0), vec4(half_edges[1], 0)},
            .position_high = vec4(position.high, 0),
            .position_low = vec4(position.low, 0),
            .kind = shape.kind,
            .faces = one_face ? 1 : kLightFaces,
            .focal = static_cast<float>(focal),
            .range = shape.range != 0 ? shape.range : kNoRange,
            .least_cosine = shape.half_angle < glm::pi<float>() ? std::cos(shape.half_angle) : -2,
            .size = size,
            .texel_scale = static_cast<float>(texel_scale()),
            .epoch = epoch,
            .caster_groups = shape.caster_groups,
            .widest_pixel = std::numeric_limits<float>::max(),
            .shape = shape.lamp,
            .narrowness = narrowness};
}

LightModel model_light(const GnomonLightDesc& desc, const GnomonCascadeDesc& cascades) {
    assert(desc.caster_groups != 0 && desc.half_angle != 0 && cascades.count != 0);
    LightModel light{.shape = {.kind = light_kind(desc),
                               .position = glm::make_vec3(desc.position),
                               .caster_groups = desc.caster_groups},
                     .resolution_bias = desc.resolution_bias,
                     .cascades = cascades};
    if (desc.type == GNOMON_LIGHT_SUN) {
        light.shape.axis = -glm::normalize(glm::make_vec3(desc.direction));
        light.size = light.shape.kind == kVarianceSun ? 0 : std::tan(desc.angular_diameter / 2);
        light.shape.size_class = light.size > 0 ? std::ilogb(light.size) : 0;
    } else {
        const bool spot = desc.type == GNOMON_LIGHT_SPOT;
        light.shape.axis = spot ? glm::normalize(glm::make_vec3(desc.direction)) : dvec3(0, 0, 1);
        light.shape.range = desc.range;
        light.shape.half_angle = spot ? desc.half_angle : glm::pi<float>();
        light.size = desc.radius;
        if (desc.type == GNOMON_LIGHT_RECT) shape_rectangle(desc, light);
        if (desc.type == GNOMON_LIGHT_TUBE) shape_tube(desc, light);
        light.shape.size_class = light.size > 0;
    }
    return light;
}

int exponent_of(double texel_size) {
    return static_cast<int>(
        std::clamp<double>(std::logb(texel_size) + kExponentBias, kLeastExponent, kGreatestExponent));
}

Anchor nearest_anchor(const dmat3& light_from_world, const dvec3& eye, const dvec3& pivot, int exponent) {
    const double spacing = std::ldexp(kAnchorTexels, exponent - kExponentBias);
    const dvec3 place = light_from_world * (eye - pivot) / spacing;
    const dvec3 cell = glm::floor(place + 0.5);
    const SplitPosition world = split(pivot + cell * spacing * light_from_world);
    const glm::uvec3 wrapped = glm::mod(cell, 0x1p32);
    return {vec4(world.high, 0), vec4(world.low, 0), vec4((place - cell) * double{kAnchorTexels}, 0), wrapped,
            exponent};
}

} // namespace gnomon
