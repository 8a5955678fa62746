#include "hard_scenes.h"

#include "properties.h"
#include "scene/shapes.h"
#include "soft_scenes.h"

namespace gnomon::tests {
namespace {

// A flat-shaded sheet whose point (u, v), each from 0 to 1, lies at point_at({u, v}).
void add_sheet(Mesh& mesh, uint32_t cells, const std::function<glm::vec3(glm::vec2)>& point_at) {
    const Mesh square = grid_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {cells, cells});
    for (const uint32_t index : square.indices)
        mesh.indices.push_back(index + static_cast<uint32_t>(mesh.positions.size()));
    for (const glm::vec3 position : square.positions) mesh.positions.push_back(point_at(position));
}

Scene scene_of(const Mesh& mesh) {
    Scene scene;
    add_instance(scene, add_mesh(scene, mesh));
    return scene;
}

Setting inside_room(Scene scene) {
    return {std::move(scene), look_at({1.8, 1.4, 1.8}, {-2.5, 1.3, -2.5}, {glm::radians(80.0)}),
            sun_toward({0.5, 0.45, 0.7})};
}

} // namespace

Setting hills() {
    Mesh mesh;
    add_sheet(mesh, 20, [](glm::vec2 place) {
        const glm::vec2 at = 200.F * place - 100.F;
        return glm::vec3(at.x, 7 * glm::sin(at.x / 13) * glm::cos(at.y / 17), at.y);
    });
    return {scene_of(mesh), look_at({0, 35, 65}, {0, 0, 5}), sun_toward({0.9, 0.3, 0.2})};
}

Setting empty_room() {
    Scene scene;
    add_block(scene, {0, 1.5, 0}, {6, 3, 6});
    return {scene, look_at({0.8, 1.5, 1}, {0, 1.7, -3}, {glm::radians(75.0)}), point_light({0, 2, -2.9})};
}

Setting paper_room() {
    Scene scene;
    add_block(scene, {0, 1.3, 0}, {5, 2.6, 5});
    return inside_room(scene);
}

Setting thin_room() {
    Scene scene = ground(40);
    for (const double side : {-2.51, 2.51}) {
        add_block(scene, {side, 1.3, 0}, {0.02, 2.6, 5.04});
        add_block(scene, {0, 1.3, side}, {5, 2.6, 0.02});
    }
    add_block(scene, {0, 2.61, 0}, {5.04, 0.02, 5.04});
    return inside_room(scene);
}

Setting bowed_room() {
    Mesh mesh;
    for (int wall = 0; wall < 6; ++wall) {
        add_sheet(mesh, 128, [&](glm::vec2 place) {
            glm::vec3 point;
            point[wall % 3] = wall < 3 ? -2 : 2;
            point[(wall + 1) % 3] = 4 * place.x - 2;
            point[(wall + 2) % 3] = 4 * place.y - 2;
            const glm::vec3 waves = glm::sin(9.F * point);
            return point * (1 + 0.01F * waves.x * waves.y * waves.z) + glm::vec3(0, 2, 0);
        });
    }
    return {scene_of(mesh), look_at({1.5, 2, 1.5}, {-1, 1, -1}, {glm::radians(90.0)}), sun_toward({0.3, 1, 0.4})};
}

Setting lattice() {
    Scene scene = scene_of(grid_mesh({-200, -200, -3}, {400, 0, 0}, {0, 400, 0}));
    for (int i = 0; i < 21; ++i) add_block(scene, {0.25 * i - 2.5, 1.5, -2.985}, {0.02, 3, 0.03});
    for (int i = 0; i < 11; ++i) add_block(scene, {0, 0.25 * i + 0.25, -2.985}, {5, 0.02, 0.03});
    return {scene, look_at({2.5, 2.5, 1}, {0, 1.5, -3}, {glm::radians(50.0)}), sun_toward({0.6, 0.5, -1})};
}

Setting posts_and_blocks(const Light& light, float side) {
    Scene scene = ground(side);
    for (int i = 0; i < 9; ++i) add_block(scene, {0.5 * i - 2, 0.75, 0}, {0.1, 1.5, 0.1});
    add_block(scene, {1, 0.25, 1.5}, {0.5, 0.5, 0.5});
    add_block(scene, {-1, 0.05, 1.5}, {0.6, 0.1, 0.6});
    return {scene, look_at({0, 1.7, 4}, {0, 0.5, 0}), light};
}

Setting ledges() {
    Scene scene = ground(30);
    add_block(scene, {0, 3, -0.25}, {10, 6, 0.5});
    for (int i = 0; i < 5; ++i) add_block(scene, {1.5 * i - 3, 1 + 0.7 * i, 0.025}, {0.6, 0.06, 0.05});
    return {scene, look_at({1, 2, 5}, {0, 2, 0}), sun_toward({0.5, 0.866, 0.1228})};
}

Setting poles() {
    Scene scene = ground(40);
    add_block(scene, {-1.5, 0.5, 0}, {1, 1, 1});
    for (int i = 0; i < 4; ++i) add_block(scene, {0.7 * i, 1.5, 0}, {0.05, 3, 0.05});
    return {scene, look_at({0, 2.5, 6}, {0, 0, 1}), sun_toward({0, 1, 0})};
}

Setting loose_leaves() {
    Dice dice(2);
    Mesh mesh;
    const auto any_direction = [&] { return glm::normalize(dice.within(glm::dvec3(-1), glm::dvec3(1))); };
    for (int i = 0; i < 2000; ++i) {
        const glm::dvec3 corner = dice.within({-3, 0, -1}, {3, 3, 1}), along = any_direction();
        const glm::dvec3 across = glm::normalize(glm::cross(along, any_direction()));
        const double size = dice.between(0.03, 0.12);
        add_sheet(mesh, 1, [&](glm::dvec2 at) { return corner + size * (along * at.x + across * at.y); });
    }
    return {scene_of(mesh), look_at({0, 2, 6}, {0, 1.5, 0}), sun_toward({0.8, 0.6, -0.2})};
}

} // namespace gnomon::tests
