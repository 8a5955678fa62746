// Every pixel gets the pages that it looks up, however the depths in the picture are spread.
#include "rig.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// Fifteen copies of a card and its caster, side by side in the picture, each twice as far and as large as the last. So
// each is in a clipmap level of its own, and with the two that are kept for a full pool they are all the levels.
Setting cards_at_doubling_distances() {
    Setting setting{{}, look_at({0, 0, 0}, {0, 0, -1}), sun_toward({1.5, 1.2, 1})};
    Scene& scene = setting.scene;
    const uint32_t square = add_mesh(scene, grid_mesh({-0.5, -0.5, 0}, {1, 0, 0}, {0, 1, 0}));
    for (int i = 0; i < 15; ++i) {
        const double distance = 0.1 * glm::exp2(double(i));
        const glm::dvec3 centre(glm::dvec2(glm::ivec2(i % 5 - 2, i / 5 - 1)) * 0.3, -1);
        add_instance(scene, square, {.translation = centre * distance, .scale = glm::dvec3(0.26 * distance)});
        const glm::dvec3 caster = centre + glm::dvec3(0.045, 0.03, 0.05);
        add_instance(scene, square, {.translation = caster * distance, .scale = glm::dvec3(0.08 * distance)});
    }
    return setting;
}

TEST(Marking, EveryClipmapLevelFromTheFinestCastsItsShadows) {
    Rig rig(cards_at_doubling_distances());
    const Truth truth = rig.truth();
    ASSERT_GT(percent_shadowed(truth), 5);
    expect_accurate(rig.render(), truth, {.wrong = 0.4, .blemished = 0.02, .lost = 7});
}

// A picture of 16 x 16 pixels, each of which shows a chip at a depth of its own, half a metre from any other. Every
// second chip has a caster, out of sight, that is far too small for the light's base map.
Setting chips_in_one_tile() {
    constexpr double kPixel = 0.01;
    Setting setting{{}, look_at({0, 0, 1}, {0, 0, 0}, {.ortho_height = 16 * kPixel}), point_light({70, 0, -50})};
    Scene& scene = setting.scene;
    const uint32_t chip = add_mesh(scene, grid_mesh({-0.5, -0.5, 1}, {1, 0, -2}, {0, 1, 0}));
    const uint32_t caster = add_mesh(scene, box_mesh(glm::vec3(0.1F)));
    for (int i = 0; i < 256; ++i) {
        // Triangular numbers take every remainder once, and put no three neighbours in a plane.
        const int rank = i * (i + 1) / 2 % 256;
        const glm::dvec3 centre((glm::dvec2(glm::ivec2(i % 16, i / 16)) - 7.5) * kPixel, -0.5 * rank);
        add_instance(scene, chip, {.translation = centre, .scale = glm::dvec3(kPixel)});
        if (i % 2 == 0) add_instance(scene, caster, {.translation = glm::mix(centre, setting.light.position, 0.02)});
    }
    return setting;
}

// Marking takes a tile's points 32 groups at a time, and this one has 256.
TEST(Marking, ATileOfManyPointGroupsGetsAllItsLocalPages) {
    const Setting setting = chips_in_one_tile();
    Rig rig(setting);
    rig.look(setting.camera, 0, {16, 16});
    const Truth truth = rig.truth();
    ASSERT_EQ(percent_shadowed(truth), 50);
    EXPECT_EQ(percent_differing(rig.render(), truth.visibility), 0);
    EXPECT_GT(rig.statistics().pages_requested, 64U);
}

} // namespace
} // namespace gnomon::tests
