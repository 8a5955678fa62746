#include "bench/benchmarks.h"

#include "bench/stages.h"
#include "bench/subdivision.h"
#include "scene/demo.h"

#include <stdexcept>

namespace gnomon::tools {
namespace bench {
namespace {

constexpr double kSunSpeed = 0.02; // radians a second

template <typename Change>
Benchmark with_sun_changed(Benchmark benchmark, Change change) {
    benchmark.pose = [usual = std::move(benchmark.pose), change](double seconds) {
        Pose pose = usual(seconds);
        change(pose.lights[0], seconds);
        return pose;
    };
    return benchmark;
}

void turn(Light& sun, double seconds) {
    sun.toward = yaw(kSunSpeed * seconds) * sun.toward;
}

void widen(Light& sun, double /*seconds*/) {
    sun.size = glm::radians(3.0);
}

Benchmark night(const Recipe& /*recipe*/) {
    Scene scene = demo_scene(DemoTime::night);
    Pose still = pose_at(scene, 0);
    return {std::move(scene), [still = std::move(still)](double /*seconds*/) { return still; }};
}

struct Entry {
    const char* name;
    Benchmark (*make)(const Recipe& recipe);
    bool by_default = true;
};

constexpr Entry kBenchmarks[] = {
    {"sponza-walk", atrium},
    {"sponza-day", [](const Recipe& recipe) { return with_sun_changed(atrium(recipe), turn); }},
    {"statues-day", [](const Recipe& recipe) { return with_sun_changed(statues(recipe), turn); }},
    {"forest-day", [](const Recipe& recipe) { return with_sun_changed(forest(recipe), turn); }},
    {"forest-wind", [](const Recipe& recipe) { return with_sun_changed(windy_forest(recipe), turn); }},
    {"crowd", crowd},
    {"sponza-soft", [](const Recipe& recipe) { return with_sun_changed(atrium(recipe), widen); }},
    {"lights-still", [](const Recipe& recipe) { return lit_atrium(recipe, 0); }},
    {"lights-moving", [](const Recipe& recipe) { return lit_atrium(recipe, 1.5); }},
    {"night", night, false},
    {"instances-still", props, false}};

void make_denser(Scene& scene, double density) {
    const auto cuts = static_cast<uint32_t>(std::lround(std::sqrt(density)));
    if (cuts == 1) return;
    for (Mesh& mesh : scene.meshes)
        if (mesh.joints.empty() && mesh.morph_targets.empty()) mesh = subdivided(mesh, cuts);
}

} // namespace
} // namespace bench

std::vector<std::string> benchmark_names() {
    std::vector<std::string> names;
    for (const bench::Entry& entry : bench::kBenchmarks)
        if (entry.by_default) names.emplace_back(entry.name);
    return names;
}

std::vector<std::string> all_benchmark_names() {
    std::vector<std::string> names;
    for (const bench::Entry& entry : bench::kBenchmarks) names.emplace_back(entry.name);
    return names;
}

Benchmark make_benchmark(const std::string& name, const std::filesystem::path& models,
                         const BenchmarkParameters& parameters) {
    if (!(parameters.population > 0 && parameters.population <= 100))
        throw std::invalid_argument("the population must be above 0 and at most 100");
    if (!(parameters.density >= 1 && parameters.density <= 100))
        throw std::invalid_argument("the density must be from 1 to 100");
    for (const bench::Entry& entry : bench::kBenchmarks) {
        if (name != entry.name) continue;
        Benchmark benchmark = entry.make({models, parameters.population});
        bench::make_denser(benchmark.scene, parameters.density);
        return benchmark;
    }
    throw std::invalid_argument("there is no benchmark " + name);
}

} // namespace gnomon::tools
