#include "lamp_scenes.h"

#include "hard_scenes.h"
#include "scene/shapes.h"
#include "soft_scenes.h"

namespace gnomon::tests {
namespace {

// Upright, with open ends.
void add_sleeve(Scene& scene, glm::dvec3 centre, float bottom_radius, float top_radius, float height) {
    Mesh mesh = grid_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {32, 1});
    mesh.normals.clear();
    for (glm::vec3& position : mesh.positions) {
        const float angle = glm::two_pi<float>() * glm::fract(position.x);
        const float radius = glm::mix(bottom_radius, top_radius, position.y);
        position = {radius * glm::cos(angle), height * (position.y - 0.5F), radius * glm::sin(angle)};
    }
    add_instance(scene, add_mesh(scene, mesh), {.translation = centre});
}

void add_table(Scene& scene, glm::dvec3 top, glm::dvec2 size, double leg) {
    add_block(scene, top, {size.x, 0.04, size.y});
    for (const glm::dvec2 side : {glm::dvec2(-1, -1), {-1, 1}, {1, -1}, {1, 1}}) {
        const glm::dvec2 foot = side * (size / 2.0 - leg);
        add_block(scene, {top.x + foot.x, top.y / 2, top.z + foot.y}, {leg, top.y, leg});
    }
}

} // namespace

Light rectangle_light(glm::dvec3 centre, glm::dvec3 u, glm::dvec3 v) {
    return {.type = LightType::rect, .position = centre, .edge_u = u, .edge_v = v};
}

Light tube_light(glm::dvec3 first_end, glm::dvec3 last_end, double radius) {
    return {.type = LightType::tube,
            .position = (first_end + last_end) / 2.0,
            .size = radius,
            .edge_u = last_end - first_end};
}

void place_shell(Mesh& shell, glm::dvec3 centre, const glm::dmat3& turn, glm::dvec3 waves, double swell) {
    for (glm::vec3& position : shell.positions) {
        // Copies of a vertex along a seam may differ by a rounding.
        const glm::dvec3 welded = glm::round(glm::dvec3(position) * 4096.0) / 4096.0;
        position = centre + turn * welded * (1 + swell * glm::sin(glm::dot(welded, waves)));
    }
}

Setting lamp_by_a_wall() {
    Scene scene = ground(12);
    add_block(scene, {0, 1.5, 0}, {0.05, 3, 6});
    return {scene, look_at({1.5, 4, 6}, {0, 0.3, 0}), point_light({-0.13, 1, 0}, 0.1)};
}

Setting bulb_in_a_shade() {
    Scene scene = empty_room().scene;
    add_sleeve(scene, {0, 1.5, -2.4}, 0.2F, 0.12F, 0.26F);
    add_sleeve(scene, {0, 0.72, -2.4}, 0.015F, 0.015F, 1.44F);
    return {scene, look_at({1, 1.5, 1}, {0, 1.4, -3}, {glm::radians(70.0)}), point_light({0, 1.5, -2.4}, 0.04)};
}

Setting lantern() {
    Scene scene = empty_room().scene;
    for (int bar = 0; bar < 8; ++bar) {
        const double angle = bar * glm::quarter_pi<double>() + 0.2;
        add_block(scene, {0.09 * glm::cos(angle), 1.5, 0.09 * glm::sin(angle)}, {0.008, 0.24, 0.008});
    }
    for (const double height : {1.37, 1.63}) add_block(scene, {0, height, 0}, {0.2, 0.02, 0.2});
    return {scene, look_at({2, 1.6, 2.6}, {-1, 1.3, -2}, {glm::radians(75.0)}), point_light({0, 1.5, 0}, 0.03)};
}

Setting furnished_room() {
    Scene scene = empty_room().scene;
    add_table(scene, {0, 0.75, -0.5}, {1.6, 0.9}, 0.06);
    for (const glm::dvec3 seat :
         {glm::dvec3(-0.4, 0.45, 0.1), {0.4, 0.45, 0.2}, {-0.4, 0.45, -1.1}, {0.4, 0.45, -1.2}}) {
        add_table(scene, seat, {0.42, 0.42}, 0.04);
        add_block(scene, seat + glm::dvec3(0, 0.25, seat.z > 0 ? 0.19 : -0.19), {0.42, 0.5, 0.04});
    }
    add_block(scene, {-2.7, 1, -1.5}, {0.6, 2, 1.2});
    for (const double height : {1.6, 2.0}) add_block(scene, {0, height, -2.88}, {1.5, 0.03, 0.24});
    add_instance(scene, add_mesh(scene, sphere_mesh(0.25F, 32)), {.translation = {-1.6, 0.25, 0.6}});
    add_sleeve(scene, {0.2, 0.9, -0.5}, 0.06F, 0.09F, 0.26F);
    return {scene, look_at({1.5, 1.5, 1.9}, {-0.2, 0.4, -0.6}), rectangle_light({0, 3, 0}, {0.6, 0, 0}, {0, 0, 0.6})};
}

} // namespace gnomon::tests
