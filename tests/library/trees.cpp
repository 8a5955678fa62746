#include "trees.h"

#include "scene/demo/random.h"
#include "scene/demo/wind.h"
#include "scene/shapes.h"

namespace gnomon::tests {
namespace {

constexpr double kCrownHeight = 7;
constexpr Material kCutOut{.texture = 0, .alpha_cutoff = 0.5F};

void add_triangles(Mesh& mesh, std::initializer_list<glm::vec3> positions, std::initializer_list<uint32_t> indices) {
    for (const uint32_t index : indices) mesh.indices.push_back(static_cast<uint32_t>(mesh.positions.size()) + index);
    mesh.positions.insert(mesh.positions.end(), positions);
}

glm::vec3 across(glm::vec3 axis, demo::Random& random) {
    return glm::normalize(glm::cross(axis, random.in_ball()));
}

Mesh folded_leaves(demo::Random& random) {
    Mesh mesh;
    for (int i = 0; i < 3000; ++i) {
        const glm::vec3 stalk = 3.0F * random.in_ball();
        // Most lie level, so they stop more of a high sun than of a low one.
        const glm::vec3 facing = glm::normalize(demo::kUp + 0.9F * random.in_ball());
        const glm::vec3 along = 0.2F * across(facing, random);
        const glm::vec3 side = 0.35F * glm::cross(facing, along);
        const glm::vec3 middle = stalk + 0.4F * along + 0.02F * facing;
        add_triangles(mesh, {stalk, middle + side, stalk + along, middle - side}, {0, 1, 2, 0, 2, 3});
    }
    return mesh;
}

Mesh needles(demo::Random& random) {
    Mesh mesh;
    for (int twig = 0; twig < 150; ++twig) {
        const glm::vec3 start = 2.7F * random.in_ball();
        const glm::vec3 axis = glm::normalize(random.in_ball());
        for (int i = 0; i < 40; ++i) {
            const glm::vec3 root = start + 0.015F * static_cast<float>(i) * axis;
            const glm::vec3 along = glm::normalize(across(axis, random) + 0.6F * axis);
            const glm::vec3 u = 0.012F * across(along, random);
            const glm::vec3 v = 0.866F * glm::cross(along, u);
            add_triangles(mesh, {root + 0.2F * along, root + u, root - 0.5F * u + v, root - 0.5F * u - v},
                          {0, 1, 2, 0, 2, 3, 0, 3, 1});
        }
    }
    return mesh;
}

Mesh blades(demo::Random& random) {
    Mesh mesh;
    for (int i = 0; i < 2500; ++i) {
        const glm::vec3 root = glm::vec3(3, 0, 3) * random.in_ball();
        const glm::vec3 along = 1.5F * glm::normalize(demo::kUp + 0.4F * random.in_ball());
        const glm::vec3 side = 0.008F * across(along, random);
        add_triangles(mesh, {root - side, root + side, root + along}, {0, 1, 2});
    }
    return mesh;
}

} // namespace

uint32_t add_crown(Scene& scene, Foliage foliage) {
    demo::Random random(5);
    if (foliage == Foliage::leaves) return add_mesh(scene, folded_leaves(random));
    if (foliage == Foliage::needles) return add_mesh(scene, needles(random));
    if (foliage == Foliage::blades) return add_mesh(scene, blades(random));
    scene.textures = {demo::leaf_texture()};
    Mesh mesh;
    if (foliage == Foliage::sprays) {
        demo::add_foliage(mesh, {}, glm::vec3(3), 1200, 0.5F, {});
        return add_mesh(scene, mesh, kCutOut);
    }
    demo::add_foliage(mesh, {}, glm::vec3(2), 40, 2.5F, {});
    for (glm::vec2& uv : mesh.uvs) uv *= 4.0F;
    scene.textures[0].wrap_u = scene.textures[0].wrap_v = Wrap::repeat;
    return add_mesh(scene, mesh, kCutOut);
}

Setting under_crowns(Foliage foliage, double pixel_size, glm::dvec3 toward_sun, glm::uvec2 picture) {
    const glm::dvec2 seen = pixel_size * glm::dvec2(picture);
    Scene scene = ground(static_cast<float>(2 * seen.x));
    const uint32_t crown = add_crown(scene, foliage);
    // Their shadows are drawn out along X, and do not overlap.
    const glm::dvec2 spacing = glm::max(glm::dvec2(10 / toward_sun.y, 10), seen / 47.0);
    const glm::ivec2 counts(glm::ceil(seen / spacing));
    demo::Random random(6);
    for (int i = 0; i < counts.x * counts.y; ++i) {
        const glm::dvec2 cell = glm::dvec2(glm::ivec2(i % counts.x, i / counts.x)) - 0.5 * glm::dvec2(counts - 1);
        const glm::dvec3 shadow(cell.x * spacing.x, 0, cell.y * spacing.y);
        add_instance(scene, crown,
                     {.translation = shadow + glm::dvec3{random.between(-1.5F, 1.5F), 0, random.between(-1.5F, 1.5F)} +
                                     toward_sun * (kCrownHeight / toward_sun.y),
                      .rotation = glm::angleAxis(double{random.between(0, 7)}, glm::dvec3(demo::kUp))});
    }
    return {std::move(scene), look_at({0, 1, 0}, {0, 0, 0}, {.ortho_height = seen.y}), sun_toward(toward_sun)};
}

Setting wood(int trees, bool supple) {
    Scene scene = ground(600);
    scene.textures = {demo::leaf_texture()};
    demo::Tree tree = demo::broadleaf_tree({1, 10, 60, 0.7F, {}});
    if (supple) demo::bind_to_joints(tree);
    const uint32_t meshes[] = {add_mesh(scene, tree.wood), add_mesh(scene, tree.leaves, kCutOut)};
    demo::Random random(7);
    for (int i = 0; i < trees; ++i) {
        const double distance = 10 + 140 * glm::sqrt(static_cast<double>(i) / trees);
        const Node place{.translation = {distance * random.between(-0.6F, 0.6F), 0, -distance},
                         .rotation = glm::angleAxis(double{random.between(0, 7)}, glm::dvec3(demo::kUp))};
        std::optional<uint32_t> skin;
        if (supple) skin = demo::add_swaying_skin(scene, place, random.between(0, 1));
        for (const uint32_t mesh : meshes) scene.instances[add_instance(scene, mesh, place)].skin = skin;
    }
    return {std::move(scene), look_at({0, 22, 12}, {0, 0, -35}), sun_toward({0.7, 0.6, 0.3})};
}

} // namespace gnomon::tests
