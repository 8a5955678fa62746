#include "soft_scenes.h"

#include "scene/shapes.h"

namespace gnomon::tests {
namespace {

Mesh level_mesh(float side, float height) {
    return grid_mesh({-side / 2, height, -side / 2}, {0, 0, side}, {side, 0, 0});
}

Light soft_sun(glm::dvec3 toward, double degrees) {
    Light sun = sun_toward(toward);
    sun.size = glm::radians(degrees);
    return sun;
}

} // namespace

uint32_t add_block(Scene& scene, glm::dvec3 centre, glm::dvec3 size) {
    return add_instance(scene, add_mesh(scene, box_mesh(size)), {.translation = centre});
}

Setting lifted_plate() {
    Scene scene = ground(30);
    Mesh plate = level_mesh(5, 0.1F);
    plate.morph_targets.emplace_back().position_offsets.assign(plate.positions.size(), {0, 20, 0});
    add_instance(scene, add_mesh(scene, plate), {.morph_weights = {1}});
    return {scene, look_at({0, 5, 5}, {0, 0, 0}), soft_sun({0.02, 1, 0.01}, 2)};
}

Setting eave() {
    Scene scene = ground(40);
    add_instance(scene, add_mesh(scene, level_mesh(30, 2)));
    add_instance(scene, add_mesh(scene, grid_mesh({0, 12, -20}, {-20, 0, 0}, {0, 0, 40})));
    return {scene, look_at({0, 1.8, 1}, {0, 0, 0}), soft_sun({0.01, 1, 0}, kRealSunDegrees)};
}

Setting fence_behind_a_tower() {
    Scene scene = ground(200);
    for (int i = 0; i < 27; ++i) add_block(scene, {0.3 * i - 4, 0.6, 0}, {0.08, 1.2, 0.08});
    add_block(scene, {0, 1.25, 0}, {8, 0.1, 0.08});
    add_block(scene, {-15, 25, -30}, {30, 50, 4});
    return {scene, look_at({0, 3.5, 3.6}, {0, 0, 0.8}), soft_sun({0, 0.7, -0.7}, 3)};
}

Setting pergola() {
    Scene scene = ground(60);
    for (int i = 0; i < 24; ++i) add_block(scene, {0.35 * i - 2, 8, -1}, {0.03, 0.03, 12});
    for (int i = 0; i < 20; ++i) add_block(scene, {2, 8.05, 0.45 * i - 5}, {10, 0.03, 0.03});
    return {scene, look_at({0, 1.7, 4}, {0, 0.5, 0}), soft_sun({0.3, 1, 0.1}, kRealSunDegrees)};
}

Setting net() {
    constexpr uint32_t kSide = 64;
    Scene scene = ground(60);
    Texture& texture = scene.textures.emplace_back(Texture{.width = kSide, .height = kSide});
    for (uint32_t i = 0; i < kSide * kSide; ++i) {
        const uint32_t x = i % kSide, y = i / kSide;
        texture.texels.emplace_back(255, 255, 255, (x + y) % 32 < 4 || (x - y) % 32 < 4 ? 255 : 0);
    }
    Mesh card = level_mesh(4, 3);
    for (glm::vec2& uv : card.uvs) uv *= 80;
    add_instance(scene, add_mesh(scene, card, {.texture = 0, .alpha_cutoff = 0.5F}));
    return {scene, look_at({3, 2.5, 3}, {3, 0, 0}), soft_sun({-1, 1, 0.2}, kRealSunDegrees)};
}

} // namespace gnomon::tests
