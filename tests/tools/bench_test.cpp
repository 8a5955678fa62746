#include "bench/benchmarks.h"
#include "bench/percentiles.h"
#include "bench/subdivision.h"
#include "near.h"
#include "reference/tracer.h"
#include "scene/shapes.h"

#include <algorithm>
#include <array>
#include <map>

namespace gnomon::tools {
namespace {

size_t triangles_in(const Scene& scene) {
    size_t triangles = 0;
    for (const Instance& instance : scene.instances) triangles += scene.meshes.at(instance.mesh).indices.size() / 3;
    return triangles;
}

std::string what_moves(const Pose& from, const Pose& to) {
    const auto same_instance = [](const InstancePose& a, const InstancePose& b) {
        return a.world_from_object == b.world_from_object && a.deformation == b.deformation;
    };
    const auto moved = [](const Light& a, const Light& b) { return a.toward != b.toward || a.position != b.position; };
    std::string names;
    if (from.cameras.at(0).world_from_view != to.cameras.at(0).world_from_view) names += "camera ";
    if (std::equal(from.lights.begin(), from.lights.end(), to.lights.begin(), moved)) names += "lights ";
    if (!std::equal(from.instances.begin(), from.instances.end(), to.instances.begin(), same_instance))
        names += "instances ";
    return names;
}

TEST(Benchmarks, EachMovesWhatItsNameSaysInEveryFrame) {
    const std::map<std::string, std::string> moving{{"sponza-walk", "camera "},
                                                    {"sponza-day", "camera lights "},
                                                    {"statues-day", "lights "},
                                                    {"forest-day", "lights "},
                                                    {"forest-wind", "lights instances "},
                                                    {"crowd", "instances "},
                                                    {"sponza-soft", "camera "},
                                                    {"lights-still", "camera "},
                                                    {"lights-moving", "camera lights "},
                                                    {"night", ""},
                                                    {"instances-still", ""}};
    EXPECT_EQ(benchmark_names().size(), 9u);
    EXPECT_EQ(all_benchmark_names().size(), moving.size());
    for (const std::string& name : all_benchmark_names()) {
        SCOPED_TRACE(name);
        const Benchmark benchmark = make_benchmark(name, {}, {.population = 0.01});
        const Pose pose = benchmark.pose(1);
        ASSERT_EQ(pose.instances.size(), benchmark.scene.instances.size());
        EXPECT_EQ(what_moves(pose, benchmark.pose(1 + 1.0 / 30)), moving.at(name));
        EXPECT_EQ(benchmark.size.y, name.starts_with("lights") ? 1080u : 2160u);
        EXPECT_EQ(pose.lights.at(0).size, name == "sponza-soft" ? glm::radians(3.0) : name == "night" ? 0.015 : 0);
        EXPECT_EQ(benchmark.stand_in, !name.starts_with("forest") && name != "night" && name != "instances-still");
    }
}

TEST(Benchmarks, HaveTheirStatedSizes) {
    EXPECT_EQ(make_benchmark("crowd", {}).scene.instances.size(), 1 + 2500 + 1000u);
    EXPECT_EQ(make_benchmark("instances-still", {}).scene.instances.size(), 1 + 100'000u);
    const Benchmark forest = make_benchmark("forest-day", {});
    EXPECT_EQ(triangles_in(forest.scene) - forest.scene.meshes[0].indices.size() / 3, 20'000 * 5000u);
    const Bounds ground = bounds_of(forest.scene.meshes[0].positions);
    EXPECT_EQ(ground.high.x - ground.low.x, 2000);
}

TEST(Benchmarks, PopulationAddsStatuesOnlyRoundTheEdge) {
    const Pose usual = make_benchmark("statues-day", {}).pose(0);
    const Pose more = make_benchmark("statues-day", {}, {.population = 10}).pose(0);
    ASSERT_EQ(more.instances.size(), 1 + 25'000u);
    EXPECT_EQ(more.cameras[0].world_from_view, usual.cameras[0].world_from_view);
    EXPECT_TRUE(std::any_of(more.instances.begin(), more.instances.end(), [&](const InstancePose& statue) {
        return statue.world_from_object == usual.instances[1234].world_from_object;
    }));
}

TEST(Benchmarks, DensityMultipliesTriangles) {
    EXPECT_EQ(triangles_in(make_benchmark("forest-day", {}, {.population = 0.001, .density = 10}).scene),
              9 * triangles_in(make_benchmark("forest-day", {}, {.population = 0.001}).scene));
    EXPECT_THROW(make_benchmark("crowd", {}, {.density = 0}), std::invalid_argument);
    EXPECT_THROW(make_benchmark("crowd", {}, {.population = 0}), std::invalid_argument);
    EXPECT_THROW(make_benchmark("throng", {}), std::invalid_argument);
}

TEST(Benchmarks, AboutEightOf256LightsReachAPixel) {
    const Benchmark benchmark = make_benchmark("lights-still", {});
    const Pose pose = benchmark.pose(2);
    EXPECT_EQ(pose.lights.size(), 256u);
    double seen = 0, reaching = 0;
    for (const auto& point : Tracer(benchmark.scene, pose).seen_points(pose.cameras[0], {32, 18}).pixels) {
        if (!point) continue;
        ++seen;
        for (const Light& light : pose.lights) reaching += glm::distance(*point, light.position) <= light.range;
    }
    EXPECT_NEAR(reaching / seen, 8, 1);
}

TEST(Percentiles, AreTheValuesAtTheNearestRank) {
    const std::tuple<int, double, double> answers[] = {{1, 1, 1},     {2, 1, 2},      {3, 2, 3},       {99, 50, 99},
                                                       {100, 50, 99}, {120, 60, 119}, {1000, 500, 990}};
    for (const auto& [count, median, p99] : answers) {
        // From 1 to `count`, shuffled.
        std::vector<double> values(count);
        for (int i = 0; i < count; ++i) values[i] = count - i * 37 % count;
        EXPECT_EQ(percentiles_of(values).median, median) << count;
        EXPECT_EQ(percentiles_of(values).p99, p99) << count;
    }
    EXPECT_THROW(percentiles_of({}), std::invalid_argument);
}

TEST(Subdivision, RoundsASphereWithoutCracks) {
    const Mesh mesh = subdivided(sphere_mesh(1, 24), 3);
    for (const glm::vec3& position : mesh.positions) ASSERT_NEAR(glm::length(position), 1, 0.002);
    std::map<std::array<float, 6>, int> unmatched_edges;
    for (size_t i = 0; i < mesh.indices.size(); ++i) {
        const glm::vec3 a = mesh.positions[mesh.indices[i]], b = mesh.positions[mesh.indices[i / 3 * 3 + (i + 1) % 3]];
        ++unmatched_edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --unmatched_edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
    for (const auto& [edge, count] : unmatched_edges) ASSERT_EQ(count, 0);
}

TEST(Subdivision, KeepsABoxFlatAndSharesVertices) {
    const Mesh mesh = subdivided(box_mesh({2, 2, 2}), 4);
    EXPECT_EQ(mesh.positions.size(), 6 * 5 * 5u);
    EXPECT_EQ(mesh.uvs.size(), mesh.positions.size());
    for (size_t i = 0; i < mesh.positions.size(); ++i) EXPECT_EQ(glm::dot(mesh.positions[i], mesh.normals.at(i)), 1);
}

} // namespace
} // namespace gnomon::tools
