// Things in rows on level ground, seen from among them.
#include "bench/models.h"
#include "bench/stages.h"
#include "scene/gltf.h"
#include "scene/shapes.h"

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tools::bench {
namespace {

constexpr int kStatues = 2500;
constexpr int kWalkers = 1000;
constexpr int kProps = 100'000;
constexpr double kSpacing = 4;

glm::dmat4 standing_at(double x, double z, double heading) {
    return glm::rotate(glm::translate(glm::dmat4(1), {x, 0, z}), heading, {0, 1, 0});
}

int side_of_square(double count) {
    return static_cast<int>(std::ceil(std::sqrt(count)));
}

// A larger square only adds copies round the edge, so what is near the camera stays the same.
Benchmark plaza(const Scene& file, double height, int count) {
    const int side = side_of_square(count);
    const auto edge = static_cast<float>(side * kSpacing / 2 + 50);
    Scene scene;
    add_instance(scene, add_mesh(scene, grid_mesh({-edge, 0, edge}, {2 * edge, 0, 0}, {0, 0, -2 * edge}),
                                 {.base_color = {0.4f, 0.38f, 0.33f}}));
    Pose still = pose_at(scene, 0);
    const glm::dvec3 eye(1.2, 3.2, std::min(50.0, (side / 4.0) * kSpacing + 2));
    still.cameras = {look_at(eye, eye + glm::dvec3(-9.2, -3.2, -22))};
    still.lights = {{glm::normalize(glm::dvec3(0.6, 0.65, 0.3))}};

    const Model model(scene, file, height);
    for (int i = 0; i < count; ++i) {
        const glm::dvec2 cell = glm::ivec2(i % side, i / side) - side / 2;
        const glm::dvec2 place = (cell + 0.5) * kSpacing;
        model.add_copy(scene);
        model.pose_copy(still, standing_at(place.x, place.y, 2.4 * glm::dot(cell + 25.0, {1, 50})), 0);
    }
    return {std::move(scene), [still = std::move(still)](double) { return still; }};
}

// Walkers fill the middle aisles, in two files each, and start again when they reach the end.
glm::dmat4 walker_place(int walker, int count, double seconds) {
    constexpr double kGap = 2.5;
    const int aisle_walkers = side_of_square(count * kSpacing / kGap);
    const auto [aisle, rank] = std::div(walker, aisle_walkers);
    const int middle_aisle = (count - 1) / aisle_walkers / 2;
    const double length = kGap * aisle_walkers;
    return standing_at((aisle - middle_aisle) * kSpacing + (rank % 2 == 0 ? 0.4 : -0.4),
                       glm::mod(kGap * rank + 0.7 * aisle + kWalkingSpeed * seconds, length) - length / 2, 0);
}

} // namespace

Benchmark statues(const Recipe& recipe) {
    const bool stand_in = recipe.models.empty();
    Benchmark benchmark =
        plaza(stand_in ? generated_statue() : load_gltf(recipe.models / "graces.glb"), 2.4, recipe.count(kStatues));
    benchmark.stand_in = stand_in;
    return benchmark;
}

Benchmark crowd(const Recipe& recipe) {
    Benchmark benchmark = statues(recipe);
    const int count = recipe.count(kWalkers);
    const Model walker(benchmark.scene,
                       benchmark.stand_in ? generated_walker() : load_gltf(recipe.models / "cesium-man.glb"), 1.75);
    for (int i = 0; i < count; ++i) walker.add_copy(benchmark.scene);
    benchmark.pose = [still = std::move(benchmark.pose), walker, count](double seconds) {
        Pose pose = still(seconds);
        for (int i = 0; i < count; ++i) walker.pose_copy(pose, walker_place(i, count, seconds), seconds + 0.37 * i);
        return pose;
    };
    return benchmark;
}

Benchmark props(const Recipe& recipe) {
    Scene bollard;
    add_instance(bollard, add_mesh(bollard, cone_mesh(0.3f, 0.2f, 1, 12), {.base_color = glm::vec3(0.6f)}));
    return plaza(bollard, 1.5, recipe.count(kProps));
}

} // namespace gnomon::tools::bench
