// A walk through Sponza, for which the demo's lane stands in.
#include "bench/stages.h"
#include "scene/demo.h"
#include "scene/gltf.h"

#include <array>

namespace gnomon::tools::bench {
namespace {

constexpr int kLights = 256;
constexpr double kOrbitRadius = 0.3;

// Boxes to hang lights in, and the range at which eight of them reach the average pixel of the walk.
struct Rigging {
    std::array<Bounds, 6> spaces;
    double range;
};

// The court, low and high, then the aisles and the galleries above them; all keep clear of walls and columns.
constexpr Rigging kSponzaRigging{{{{{-7, 0.4, -1}, {6.2, 4, 0.4}},
                                   {{-7, 4, -1}, {6.2, 9, 0.4}},
                                   {{-10, 0.4, -4.4}, {9.2, 2.2, -3}},
                                   {{-10, 0.4, 2.4}, {9.2, 2.2, 3.8}},
                                   {{-10, 4.6, -4.4}, {9.2, 6.4, -3}},
                                   {{-10, 4.6, 2.4}, {9.2, 6.4, 3.8}}}},
                                 2.36};

constexpr Rigging kDemoRigging{{{{{-9, 0.5, -6}, {0, 2.5, 3}},
                                 {{0, 0.5, -6}, {7, 2.5, 3}},
                                 {{-10, 0.5, -15}, {-1, 2.5, -6}},
                                 {{-1, 0.5, -15}, {6, 2.5, -6}},
                                 {{-12, 0.5, -25}, {-3, 2.5, -15}},
                                 {{-3, 0.5, -25}, {5, 2.5, -15}}}},
                               3.2};

// There and back again.
double pace(double seconds, double length) {
    return length - std::abs(glm::mod(seconds * kWalkingSpeed, 2 * length) - length);
}

// Looking a little to each side.
Camera walked(const Camera& start, double seconds) {
    const glm::dvec3 ahead = -start.world_from_view[2];
    const glm::dvec3 eye =
        glm::dvec3(start.world_from_view[3]) + pace(seconds, 12) * glm::normalize(ahead * glm::dvec3(1, 0, 1));
    return look_at(eye, eye + yaw(0.35 * glm::sin(0.8 * seconds)) * ahead, start.lens);
}

// Any number of them is spread evenly. Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences".
std::vector<Light> hung_lights(const Rigging& rigging, int count) {
    constexpr glm::dvec3 kStep(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);
    std::vector<Light> lights;
    for (int i = 0; i < count; ++i) {
        const auto [turn, place] = std::div(i, static_cast<int>(rigging.spaces.size()));
        const Bounds& space = rigging.spaces[place];
        const glm::dvec3 hue = glm::cos(2.4 * i + glm::dvec3(0, 2.1, 4.2));
        lights.push_back({.color = 0.65 + 0.35 * hue,
                          .type = Light::Type::point,
                          .position = glm::mix(space.low, space.high, glm::fract(kStep * (turn + 100.0 * place))),
                          .range = rigging.range,
                          .intensity = 0.5f});
    }
    return lights;
}

} // namespace

Benchmark atrium(const Recipe& recipe) {
    const bool stand_in = recipe.models.empty();
    Scene scene = stand_in ? demo_scene() : load_gltf(recipe.models / "sponza.glb");
    Pose still = pose_at(scene, 0);
    if (!stand_in) {
        still.cameras = {look_at({-9, 1.8, 0.3}, {4, 3.5, -0.6})};
        still.lights = {{glm::normalize(glm::dvec3(0.3, 1, 0.17))}};
    }
    const auto pose_of = [still = std::move(still)](double seconds) {
        Pose pose = still;
        pose.cameras[0] = walked(pose.cameras[0], seconds);
        return pose;
    };
    return {std::move(scene), pose_of, stand_in};
}

Benchmark lit_atrium(const Recipe& recipe, double light_speed) {
    Benchmark benchmark = atrium(recipe);
    benchmark.size = {1920, 1080};
    benchmark.scene.sky_brightness = 0.05f;
    const std::vector<Light> hung =
        hung_lights(benchmark.stand_in ? kDemoRigging : kSponzaRigging, recipe.count(kLights));
    benchmark.pose = [walk = std::move(benchmark.pose), hung, light_speed](double seconds) {
        Pose pose = walk(seconds);
        pose.lights = hung;
        double phase = light_speed * seconds;
        for (Light& light : pose.lights) light.position += yaw(phase++) * glm::dvec3(kOrbitRadius, 0, 0);
        return pose;
    };
    return benchmark;
}

} // namespace gnomon::tools::bench
