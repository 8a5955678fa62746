#include "scenes.h"

#include "scene/shapes.h"

namespace gnomon::tests {
namespace {

constexpr glm::dvec3 kUp(0, 1, 0);

void add_box(Scene& scene, glm::vec3 size, glm::dvec3 foot, double heading = 0) {
    add_instance(scene, add_mesh(scene, box_mesh(size)),
                 {.translation = foot + kUp * (size.y / 2.0), .rotation = glm::angleAxis(heading, kUp)});
}

// The pattern has no symmetry, so where the UVs overshoot, each wrap mode casts another shadow.
void add_grille(Scene& scene, float side, glm::dvec3 centre, float overshoot, Wrap wrap_u, Wrap wrap_v) {
    Texture texture{.width = 4, .height = 3, .wrap_u = wrap_u, .wrap_v = wrap_v};
    for (const int alpha : {255, 255, 0, 0, 255, 0, 0, 200, 255, 90, 0, 0})
        texture.texels.emplace_back(255, 255, 255, alpha);
    scene.textures.push_back(texture);
    Mesh mesh = grid_mesh({-side / 2, 0, -side / 2}, {0, 0, side}, {side, 0, 0});
    for (glm::vec2& uv : mesh.uvs) uv = glm::mix(glm::vec2(-overshoot), glm::vec2(1 + overshoot), uv);
    const Material material{.texture = static_cast<uint32_t>(scene.textures.size() - 1), .alpha_cutoff = 0.4F};
    add_instance(scene, add_mesh(scene, mesh, material), {.translation = centre});
}

Mesh flag_mesh() {
    Mesh mesh = grid_mesh({-0.8, 0, -0.6}, {0, 0, 1.2}, {1.6, 0, 0}, {12, 12});
    mesh.normals.clear();
    MorphTarget& target = mesh.morph_targets.emplace_back();
    for (const glm::vec3& rest : mesh.positions)
        target.position_offsets.emplace_back(2, 0, 0.4F * glm::sin(3 * rest.x));
    return mesh;
}

} // namespace

Scene ground(float side) {
    Scene scene;
    add_instance(scene, add_mesh(scene, grid_mesh({-side / 2, 0, -side / 2}, {0, 0, side}, {side, 0, 0})));
    return scene;
}

Light sun_toward(glm::dvec3 toward) {
    return {.toward = glm::normalize(toward)};
}

Light point_light(glm::dvec3 position, double radius, double range) {
    return {.type = LightType::point, .position = position, .size = radius, .range = range};
}

Light spot_light(glm::dvec3 position, glm::dvec3 target, double half_angle_degrees) {
    return {.toward = glm::normalize(position - target),
            .type = LightType::spot,
            .position = position,
            .half_angle = glm::radians(half_angle_degrees)};
}

glm::dvec3 direction_at(double elevation_degrees, double azimuth_degrees) {
    const double elevation = glm::radians(elevation_degrees), azimuth = glm::radians(azimuth_degrees);
    return {glm::cos(elevation) * glm::cos(azimuth), glm::sin(elevation), glm::cos(elevation) * glm::sin(azimuth)};
}

Setting yard() {
    Scene scene = ground(60);
    add_box(scene, {1.5, 1.5, 1.5}, {-2, 0, 1}, 0.4);
    add_instance(scene, add_mesh(scene, sphere_mesh(0.8F, 24)), {.translation = {2.5, 1.2, 1.5}});
    add_instance(scene, add_mesh(scene, flag_mesh()), {.translation = {-0.5, 1.6, 2.5}});
    add_grille(scene, 3, {2, 2.5, -2}, 0, Wrap::clamp, Wrap::clamp);
    add_box(scene, {0.6, 5, 0.6}, {-2.5, 0, -3});
    return {scene, look_at({1, 5, 8}, {0, 0, 0}), sun_toward({0.6, 0.8, -0.35})};
}

Setting two_yards(glm::dvec3 offset) {
    Setting setting = yard();
    for (uint32_t i = 0; i < kYardInstances; ++i) {
        Node node = setting.scene.nodes[i];
        node.translation += offset;
        add_instance(setting.scene, setting.scene.instances[i].mesh, node);
    }
    return setting;
}

Setting thin_poles() {
    Scene scene = ground(40);
    const uint32_t pole = add_mesh(scene, cone_mesh(0.025F, 0.025F, 4, 12));
    for (int i = -3; i <= 3; ++i) add_instance(scene, pole, {.translation = {0.31 * i, 0, -4}});
    return {scene, look_at({0.1, 1.4, 0.9}, {0, 0, -0.3}), sun_toward(direction_at(35, -90))};
}

Setting grille_over_ground(Wrap wrap_u, Wrap wrap_v) {
    Scene scene = ground(40);
    add_grille(scene, 4, {0, 6, -3}, 1, wrap_u, wrap_v);
    return {scene, look_at({0, 4, 2}, {0, 0, 0}), sun_toward({0, 6, -3})};
}

Setting cube_on_slab() {
    Scene scene;
    add_box(scene, {1000, 1, 1000}, {0, -1, 0});
    add_box(scene, {1, 1, 1}, {0, 0, 0}, 0.5);
    return {scene, look_at({2, 2, 3}, {0, 0.25, 0}), sun_toward({0.7, 0.6, -0.3})};
}

Setting tower() {
    Scene scene = ground(1000);
    add_box(scene, {4, 60, 4}, {0, 0, 0});
    return {scene, look_at({10, 2, 1}, {30, 0, 0}), sun_toward(direction_at(15, 180))};
}

Setting long_fence() {
    Scene scene = ground(1000);
    add_box(scene, {0.1, 2, 300}, {0, 0, -150});
    return {scene, look_at({1, 4, -2}, {1.6, 0, -12}), sun_toward({-1, 1, 0.2})};
}

Setting stacked_boxes() {
    Scene scene = ground(40);
    add_box(scene, {3, 1, 3}, {0, 0, 0});
    add_box(scene, {1, 1, 1}, {0, 1, 0}, 0.3);
    return {scene, look_at({-2, 3.2, 2.6}, {0, 1, 0}), sun_toward(direction_at(45, 20))};
}

Setting crowded_room() {
    Scene scene = ground(110);
    add_box(scene, {0.3, 0.3, 0.3}, {-1, 0.5, 1});
    const uint32_t ball = add_mesh(scene, sphere_mesh(0.7F, 102));
    for (int x = -5; x < 5; ++x)
        for (int z = -5; z < 5; ++z) add_instance(scene, ball, {.translation = {10 * x, 1, 10 * z}});
    return {scene, look_at({0, 4, 2}, {0, 0, 0.5}), sun_toward({0.4, 1, -0.5})};
}

Setting coarse_sphere() {
    Scene scene;
    add_instance(scene, add_mesh(scene, sphere_mesh(1, 12)));
    return {scene, look_at({0, 0, 4}, {0, 0, 0}, {.ortho_height = 2.2}), sun_toward({1, 0.3, 0.1})};
}

Setting plates_round_a_light() {
    Scene scene = ground(40);
    for (int i = 0; i < 6; ++i) add_box(scene, {1.3, 0.05, 1.3}, direction_at(0, 60 * i) * 1.7 + kUp * 1.3, 0.5 * i);
    return {scene, look_at({0, 12, 0}, {0, 0, 0}), point_light({0, 3, 0})};
}

glm::dvec3 pillar_foot(int index) {
    glm::dvec3 foot(0), step(3, 0, 0);
    for (int side = 2; index > 0; ++side) {
        const int steps = std::min(index, side / 2);
        foot += step * double(steps);
        index -= steps;
        step = glm::cross(kUp, step);
    }
    return foot;
}

Setting pillars(int count) {
    Scene scene = ground(120);
    const uint32_t pillar = add_mesh(scene, box_mesh({0.4, 1, 0.4}));
    for (int i = 0; i < count; ++i) add_instance(scene, pillar, {.translation = pillar_foot(i) + kUp * 0.5});
    return {scene, look_at({0, 6, 8}, {0, 0, 0}), sun_toward(kUp)};
}

Setting two_roofs() {
    Scene scene = ground(60);
    for (const glm::vec3 corner : {glm::vec3(-30, 1, -30), {-32, 4, -30}})
        add_instance(scene, add_mesh(scene, grid_mesh(corner, {0, 0, 60}, {30, 0, 0})));
    return {scene, look_at({0, 0.8, 4}, {0, 0, 0}), sun_toward(kUp)};
}

Setting wall() {
    Scene scene = ground(40);
    add_instance(scene, add_mesh(scene, grid_mesh({-10, 0, 0}, {20, 0, 0}, {0, 12, 0}, {17, 11})));
    return {scene, look_at({1, 6, 4}, {0, 6, 0}), sun_toward({1, 1, 1})};
}

} // namespace gnomon::tests
