// A sun with a size: one frame is clean, and nothing shines through what is shut.
#include "properties.h"
#include "rig.h"
#include "scene/shapes.h"
#include "soft_scenes.h"

#include <gtest/gtest.h>

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tests {
namespace {

constexpr glm::uvec2 kCaseSize(400, 226);

// With virtual maps, and then with cascades.
std::array<ShadowError, 2> errors_in(const Setting& setting) {
    Rig rig(setting);
    rig.look(setting.camera, 0, kCaseSize);
    const Truth truth = rig.truth();
    EXPECT_GT(truth.visibility.pixels.size() - std::ranges::count(truth.visibility.pixels, 255), 10'000U);
    const ShadowError paged = measure_error(rig.render(), truth);
    rig.frame.lights = {cascades({.resolution = 2048})};
    return {paged, measure_error(rig.render(), truth)};
}

TEST(SoftSun, ACasterThatDeformsAboveItsRestPoseKeepsItsShadow) {
    for (const ShadowError& error : errors_in(lifted_plate())) {
        EXPECT_LE(error.gross_percent, 0.1);
        EXPECT_LE(error.blemish_percent, 0.1);
    }
}

TEST(SoftSun, ARoofDoesNotShowWhatStandsAboveIt) {
    for (const ShadowError& error : errors_in(eave())) EXPECT_EQ(error.mean_error, 0);
}

TEST(SoftSun, AFenceKeepsItsShadowInATowersPenumbra) {
    const auto [paged, cascaded] = errors_in(fence_behind_a_tower());
    EXPECT_LE(paged.blemish_percent, 0.1);
    // Cascades are not sliced, so there the tower does hide the fence.
    EXPECT_LE(cascaded.blemish_percent, 0.17);
}

TEST(SoftSun, ThinHighRodsLeaveNoPinholes) {
    for (const ShadowError& error : errors_in(pergola())) {
        EXPECT_LE(error.blemish_percent, 0.1);
        EXPECT_LE(std::abs(error.shadow_lost_percent), 1);
    }
}

TEST(SoftSun, AFineCutOutGivesAnEvenGrey) {
    for (const ShadowError& error : errors_in(net())) {
        EXPECT_LE(error.blemish_percent, 2);
        EXPECT_LE(std::abs(error.shadow_lost_percent), 2);
    }
}

TEST(SoftSun, BothRasterisersSliceAndDitherAlike) {
    for (const Setting& setting : {fence_behind_a_tower(), net()}) {
        Rig rig(setting);
        rig.frame.no_cache = true;
        const Mask computed = rig.render();
        for (const GnomonRaster raster : {GNOMON_RASTER_HARDWARE, GNOMON_RASTER_MIXED}) {
            rig.frame.raster = raster;
            EXPECT_LT(percent_differing(rig.render(), computed, 16), 0.1) << raster;
        }
        Rig cramped(setting, {.pool_pages = 256, .work_capacity = 64});
        EXPECT_LT(percent_differing(cramped.render(), computed, 16), 0.1);
        EXPECT_GT(cramped.statistics().work_overflows, 0U);
    }
}

// The floor, the walls and the roof are one instance each, and then come the things that stand above them.
constexpr uint32_t kRoomParts = 6;
constexpr uint32_t kBeams = 12;

Setting blocks() {
    Setting setting;
    const uint32_t cube = add_mesh(setting.scene, box_mesh({1, 1, 1}));
    for (uint32_t i = 0; i < kRoomParts + kBeams; ++i) add_instance(setting.scene, cube);
    setting.camera = look_at({0, 1, 1}, {0, 0, 0});
    return setting;
}

void place_block(Rig& rig, uint32_t instance, glm::dvec3 centre, glm::dvec3 size) {
    rig.frame.pose.instances[instance].world_from_object = glm::scale(glm::translate(glm::dmat4(1), centre), size);
}

void build_room(Rig& rig, glm::dvec3 inside, double thickness) {
    for (uint32_t part = 0; part < kRoomParts; ++part) {
        const int axis = static_cast<int>(part / 2);
        glm::dvec3 centre(0, inside.y / 2, 0), size = inside + 2 * thickness;
        centre[axis] += (part % 2 == 0 ? -0.5 : 0.5) * (inside[axis] + thickness);
        size[axis] = thickness;
        place_block(rig, part, centre, size);
    }
}

// Most are put where their shadows' edges cross the room.
void raise_beams(Rig& rig, Dice& dice, glm::dvec3 inside, glm::dvec3 toward) {
    for (uint32_t beam = kRoomParts; beam < kRoomParts + kBeams; ++beam) {
        const glm::dvec3 size =
            dice.within({0.1, 0.1, 0.1}, {0.5, 1, 0.5}) * glm::dvec3(1 + 11 * dice.below(2), 1, 1 + 11 * dice.below(2));
        const double height = inside.y + 2 + glm::exp2(dice.between(-2, 6));
        place_block(rig, beam, dice.within({-3, 0, -3}, {3, 0, 3}) + toward * (height / toward.y), size);
        rig.frame.casters[beam].mobility = static_cast<GnomonMobility>(dice.below(3));
    }
}

TEST(SoftSun, NoSunOfAnySizeLightsAShutRoom) {
    Rig rig(blocks(), {.pool_pages = 512});
    int rooms_with_no_light = 0;
    EXPECT_TRUE(holds(40, [&] {
        Dice dice(*any_seed());
        const glm::dvec3 inside = dice.within({3, 2.2, 3}, {7, 4, 7});
        const double thickness = dice.between(0.2, 0.4);
        rig.shine(direction_at(dice.between(10, 90), dice.between(0, 360)));
        Light& sun = rig.frame.pose.lights[0];
        sun.size = 0.2 * glm::exp2(dice.between(-6, 0));
        // No map shows a wall that is edge-on to part of the sun, so that one must be thicker than a ray strays aside.
        const glm::dvec3 facing = glm::abs(sun.toward);
        const bool grazes = std::min({facing.x, facing.y, facing.z}) < sun.size;
        build_room(rig, inside, thickness + (grazes ? 0.5 * sun.size * glm::length(inside) : 0));
        raise_beams(rig, dice, inside, sun.toward);
        const glm::dvec3 reach = 0.4 * inside, middle(0, inside.y / 2, 0);
        rig.look(look_at(middle + dice.within(-reach, reach), dice.within(-reach, {reach.x, 1, reach.z})), 0,
                 {320, 180});
        const Mask mask = rig.render();
        const double lit = percent_differing(mask, Mask(mask.size, 0), 25);
        // Where a beam's edge crosses the room's outline, as the sun sees them, the guess at what it hides can fail.
        RC_ASSERT(lit <= 0.05);
        rooms_with_no_light += percent_differing(mask, Mask(mask.size, 0)) == 0;
    }));
    EXPECT_GE(rooms_with_no_light, 32);
}

// The wall rises toward the light so steeply that, beside the beams' shadows, it is as high as a caster.
TEST(SoftSun, APenumbraOnAGrazedWallFadesAllTheWay) {
    Setting setting{ground(60), look_at({1, 2, 4}, {0, 2, 0}), sun_toward({0.1, 1, 0.2})};
    setting.light.size = glm::radians(kRealSunDegrees);
    add_block(setting.scene, {0, 2, -0.1}, {12, 4, 0.2});
    add_block(setting.scene, {0, 15, 2.8}, {40, 0.05, 0.35});
    add_block(setting.scene, {0, 11.4, 1.68}, {40, 0.05, 0.2});
    Rig rig(setting);
    rig.look(setting.camera, 0, {640, 360});
    const Truth truth = rig.truth();
    EXPECT_LE(measure_error(rig.render(), truth).blemish_percent, 0.1);
}

// They are two pixels wide, so some lie between the corners of their blocks, whose rays are the ground's.
TEST(SoftSun, ThinThingsInFrontOfAPenumbraHaveTheirOwnLight) {
    Setting setting{ground(40), look_at({0, 2, 3.4}, {0, 0, 0}, {.ortho_height = 1.28}), sun_toward({0, 1, 0.0001})};
    setting.light.size = glm::radians(1.2);
    add_block(setting.scene, {0, 12, -10.075}, {40, 0.01, 19.85});
    for (int i = 0; i < 12; ++i) add_block(setting.scene, {0.17 * i - 1.09, 0.13, 0.24}, {0.02, 0.001, 0.52});
    Rig rig(setting);
    rig.look(setting.camera, 0, {256, 128});
    const Mask mask = rig.render();
    const Truth truth = rig.truth();
    EXPECT_LT(percent_differing(mask, truth.visibility, 64), 0.02);
}

} // namespace
} // namespace gnomon::tests
