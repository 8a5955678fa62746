#include "bench/benchmarks.h"

#include "bench/models.h"
#include "scene/demo.h"
#include "scene/gltf.h"
#include "scene/shapes.h"

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tools {
namespace {

namespace fs = std::filesystem;

constexpr double kWalkingSpeed = 1.4;
constexpr double kSunSpeed = 0.02; // radians a second

glm::dvec3 turned(glm::dvec3 direction, double radians) {
    return glm::angleAxis(radians, glm::dvec3(0, 1, 0)) * direction;
}

// There and back again.
double pace(double seconds, double length) {
    return length - std::abs(glm::mod(seconds * kWalkingSpeed, 2 * length) - length);
}

// Down the atrium, looking a little to each side.
Benchmark sponza(const fs::path& models, double sun_speed) {
    Scene scene = models.empty() ? demo_scene() : load_gltf(models / "sponza.glb");
    Pose still = pose_at(scene, 0);
    if (!models.empty()) {
        still.cameras = {look_at({-9, 1.8, 0.3}, {4, 3.5, -0.6})};
        still.lights = {{glm::normalize(glm::dvec3(0.3, 1, 0.17))}};
    }
    return {std::move(scene), [still, sun_speed](double seconds) {
                Pose pose = still;
                Camera& camera = pose.cameras[0];
                const glm::dvec3 ahead = -camera.world_from_view[2];
                const glm::dvec3 eye = glm::dvec3(camera.world_from_view[3]) +
                                       pace(seconds, 12) * glm::normalize(ahead * glm::dvec3(1, 0, 1));
                camera = look_at(eye, eye + turned(ahead, 0.35 * glm::sin(0.8 * seconds)), camera.lens);
                pose.lights[0].toward = turned(pose.lights[0].toward, sun_speed * seconds);
                return pose;
            }};
}

glm::dmat4 standing_at(double x, double z, double heading) {
    return glm::rotate(glm::translate(glm::dmat4(1), {x, 0, z}), heading, {0, 1, 0});
}

// 50 by 50 statues, with 40 walkers in each of the 25 aisles nearest the camera.
Benchmark crowd(const fs::path& models) {
    constexpr int kRows = 50;
    constexpr int kAisles = 25;
    constexpr int kAisleWalkers = 40;
    constexpr double kSpacing = 4;

    Scene scene;
    add_instance(scene, add_mesh(scene, grid_mesh({-150, 0, 150}, {300, 0, 0}, {0, 0, -300}),
                                 {.base_color = {0.4F, 0.38F, 0.33F}}));
    Pose still = pose_at(scene, 0);
    still.cameras = {look_at({1.2, 3.2, 50}, {-8, 0, 28})};
    still.lights = {{glm::normalize(glm::dvec3(0.6, 0.65, 0.3))}};

    const Model statue(scene, models.empty() ? generated_statue() : load_gltf(models / "graces.glb"), 2.4);
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < kRows; ++column) {
            const double middle = (kRows - 1) / 2.0;
            statue.add_copy(scene);
            statue.pose_copy(
                still,
                standing_at((column - middle) * kSpacing, (row - middle) * kSpacing, 2.4 * (row * kRows + column)), 0);
        }
    }
    const Model walker(scene, models.empty() ? generated_walker() : load_gltf(models / "cesium-man.glb"), 1.75);
    for (int i = 0; i < kAisles * kAisleWalkers; ++i) walker.add_copy(scene);

    return {std::move(scene), [=](double seconds) {
                Pose pose = still;
                for (int aisle = 0; aisle < kAisles; ++aisle) {
                    for (int i = 0; i < kAisleWalkers; ++i) {
                        const double along =
                            glm::mod(2.5 * i + 0.7 * aisle + kWalkingSpeed * seconds, 2.5 * kAisleWalkers) - 50;
                        const double across = (aisle - (kAisles - 1) / 2.0) * kSpacing + (i % 2 == 0 ? 0.4 : -0.4);
                        walker.pose_copy(pose, standing_at(across, along, 0),
                                         seconds + 0.37 * (aisle * kAisleWalkers + i));
                    }
                }
                return pose;
            }};
}

struct Entry {
    const char* name;
    Benchmark (*make)(const fs::path& models);
};

constexpr Entry kBenchmarks[] = {{"sponza-walk", [](const fs::path& models) { return sponza(models, 0); }},
                                 {"sponza-day", [](const fs::path& models) { return sponza(models, kSunSpeed); }},
                                 {"crowd", crowd}};

} // namespace

std::vector<std::string> benchmark_names() {
    std::vector<std::string> names;
    for (const Entry& entry : kBenchmarks) names.emplace_back(entry.name);
    return names;
}

Benchmark make_benchmark(const std::string& name, const fs::path& models) {
    for (const Entry& entry : kBenchmarks) {
        if (name != entry.name) continue;
        Benchmark benchmark = entry.make(models);
        benchmark.stand_in = models.empty();
        return benchmark;
    }
    throw std::invalid_argument("there is no benchmark " + name);
}

} // namespace gnomon::tools
