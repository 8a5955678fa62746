// Broadleaf trees on rolling ground, seen from a knoll among them.
#include "bench/stages.h"
#include "scene/demo/plants.h"
#include "scene/demo/random.h"
#include "scene/demo/wind.h"

#include <array>
#include <span>

namespace gnomon::tools::bench {
namespace {

constexpr int kTrees = 20'000;
constexpr size_t kTreeTriangles = 5000;
constexpr float kSide = 2000;
constexpr float kCellSide = 5;

// A card is a spray of 17 leaves, each a fifth as long as the card: 9 to 12 cm.
constexpr std::array<demo::TreeShape, 4> kShapes{{{11, 20, 118, 0.5f, {0.2f, 0.33f, 0.055f}},
                                                  {12, 16, 148, 0.45f, {0.13f, 0.27f, 0.05f}},
                                                  {13, 24, 98, 0.6f, {0.26f, 0.35f, 0.06f}},
                                                  {14, 18, 131, 0.55f, {0.5f, 0.36f, 0.05f}}}};

// The ground climbs away from the knoll, so that the camera sees trees at every distance.
glm::vec3 on_ground(glm::vec2 point) {
    const float distance = glm::length(point);
    const float knoll = 22 * (1 - glm::smoothstep(0.0f, 130.0f, distance));
    const float hills = 130 * demo::noise(point / 420.0f + 3.7f) + 14 * demo::noise(point / 90.0f);
    return {point.x, knoll + hills * glm::smoothstep(100.0f, 900.0f, distance), point.y};
}

Mesh ground_mesh(float side) {
    const auto cells = static_cast<uint32_t>(std::ceil(side / kCellSide));
    Mesh mesh = grid_mesh({-side / 2, 0, side / 2}, {side, 0, 0}, {0, 0, -side}, {cells, cells});
    mesh.uvs.clear();
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::vec2 point(mesh.positions[i].x, mesh.positions[i].z), east(1, 0), south(0, 1);
        mesh.positions[i] = on_ground(point);
        mesh.normals[i] = glm::normalize(glm::cross(on_ground(point + south) - on_ground(point - south),
                                                    on_ground(point + east) - on_ground(point - east)));
    }
    return mesh;
}

struct Species {
    uint32_t wood;
    uint32_t leaves;
};

Species add_species(Scene& scene, const demo::TreeShape& shape, bool sways) {
    demo::Tree tree = demo::broadleaf_tree(shape);
    const size_t missing = kTreeTriangles - (tree.wood.indices.size() + tree.leaves.indices.size()) / 3;
    demo::add_foliage(tree.leaves, 6.0f * demo::kUp, glm::vec3(2), static_cast<int>(missing / 2), shape.card_size,
                      shape.color);
    if (sways) demo::bind_to_joints(tree);
    return {add_mesh(scene, std::move(tree.wood)),
            add_mesh(scene, std::move(tree.leaves), {.texture = 0, .alpha_cutoff = 0.5f})};
}

// One to a cell, anywhere in its middle, which leaves the corner that the camera stands on clear.
void plant(Scene& scene, int count, float side, bool sways) {
    std::vector<Species> species;
    species.reserve(kShapes.size());
    for (const demo::TreeShape& shape : kShapes) species.push_back(add_species(scene, shape, sways));

    const int rows = 2 * static_cast<int>(std::ceil(std::sqrt(count) / 2));
    demo::Random random(15);
    for (int i = 0; i < count; ++i) {
        const glm::vec2 cell = glm::ivec2(i % rows, i / rows) - rows / 2;
        const glm::vec2 within{random.between(0.15f, 0.85f), random.between(0.15f, 0.85f)};
        const Node node{.translation = on_ground((cell + within) * side / static_cast<float>(rows)),
                        .rotation = yaw(random.between(0, glm::two_pi<float>())),
                        .scale = glm::dvec3(random.between(1, 1.5f))};
        const Species& kind = species[static_cast<size_t>(random.between(0, 3.3f))];
        add_instance(scene, kind.wood, node);
        add_instance(scene, kind.leaves, node);
    }
}

Benchmark forest_of(const Recipe& recipe, bool sways) {
    const int count = recipe.count(kTrees);
    const float side = kSide * std::sqrt(static_cast<float>(count) / kTrees);
    Scene scene{.textures = {demo::leaf_texture()}, .haze_density = 1.0f / 6000};
    add_instance(scene, add_mesh(scene, ground_mesh(side), {.base_color = {0.2f, 0.22f, 0.08f}}));
    plant(scene, count, side, sways);

    Pose still = pose_at(scene, 0);
    const glm::dvec3 eye = on_ground({0, 0}) + 13.0f * demo::kUp;
    still.cameras = {look_at(eye, eye + glm::dvec3(-0.3, -0.3, -1))};
    still.lights = {{glm::normalize(glm::dvec3(0.7, 0.6, 0.3))}};
    return {std::move(scene), [still = std::move(still)](double) { return still; }};
}

} // namespace

Benchmark forest(const Recipe& recipe) {
    return forest_of(recipe, false);
}

Benchmark windy_forest(const Recipe& recipe) {
    Benchmark benchmark = forest_of(recipe, true);
    // The poses come from below, so the skin needs no joints. After the ground, each tree is two instances.
    benchmark.scene.skins.emplace_back();
    for (Instance& instance : std::span(benchmark.scene.instances).subspan(1)) instance.skin = 0;
    benchmark.pose = [still = std::move(benchmark.pose)](double seconds) {
        Pose pose = still(seconds);
        demo::Random random(16);
        for (size_t i = 1; i < pose.instances.size(); i += 2) {
            const double start = random.between(0, 100);
            pose.instances[i].deformation.joint_matrices = demo::swayed_joints(start + seconds, random.between(0, 1));
            pose.instances[i + 1].deformation = pose.instances[i].deformation;
        }
        return pose;
    };
    return benchmark;
}

} // namespace gnomon::tools::bench
