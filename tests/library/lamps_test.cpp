// Local lights with a size, of every shape: casters count however near to them, and nothing shines through what is
// shut.
#include "bare_host.h"
#include "lamp_scenes.h"
#include "properties.h"
#include "reference/tracer.h"
#include "scene/shapes.h"
#include "soft_scenes.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace gnomon::tests {
namespace {

constexpr glm::uvec2 kLampCaseSize(400, 226);

ShadowError error_under_lamp(Rig& rig) {
    const Truth truth = rig.truth();
    EXPECT_GT(truth.visibility.pixels.size() - std::ranges::count(truth.visibility.pixels, 255),
              truth.visibility.pixels.size() / 20);
    return measure_error(rig.render(), truth);
}

ShadowError error_under_lamp(const Setting& setting, glm::uvec2 size = kLampCaseSize) {
    Rig rig(setting);
    rig.look(setting.camera, 0, size);
    return error_under_lamp(rig);
}

TEST(SoftLamps, AWallThatAllButTouchesOneStopsIt) {
    EXPECT_LE(error_under_lamp(lamp_by_a_wall()).blemish_percent, 0.1);
}

TEST(SoftLamps, ABulbDoesNotSparkleThroughItsShade) {
    EXPECT_LE(error_under_lamp(bulb_in_a_shade()).blemish_percent, 0.3);
}

// From the foot of the walls only its rim shows, and the map has nothing there but the shade and the floor.
TEST(SoftLamps, ABulbThatNearlyFillsItsShadeFadesOutEvenly) {
    Setting setting = bulb_in_a_shade();
    setting.light.size = 0.1;
    EXPECT_LE(error_under_lamp(setting).blemish_percent, 0.1);
}

TEST(SoftLamps, ALanternsBarsLeaveNoGrainOrSeam) {
    const ShadowError error = error_under_lamp(lantern());
    EXPECT_LE(error.blemish_percent, 0.1);
    EXPECT_LE(error.mean_error, 0.03);
}

TEST(SoftLamps, ASpotsCageCountsFromOutsideItsCone) {
    Setting setting = lantern();
    setting.light = spot_light(setting.light.position, {-1, 1.5, -3}, 30);
    setting.light.size = 0.035;
    EXPECT_LE(error_under_lamp(setting, kSize).blemish_percent, 0.1);
}

// The bars hide the block from the lamp's centre, but not from the rest of it.
TEST(SoftLamps, ACageDoesNotCutHolesInTheShadowsBehindIt) {
    Setting setting = lantern();
    add_block(setting.scene, {-0.5, 1.5, -2.6}, {4, 0.3, 0.05});
    EXPECT_LE(error_under_lamp(setting).blemish_percent, 0.1);
}

TEST(SoftLamps, ASurfaceThatCutsThroughOneHidesThatPart) {
    Setting setting = lamp_by_a_wall();
    setting.camera = look_at({-1, 3, 4}, {-1.5, 0, 0});
    for (const Light& light : {point_light({-0.07, 1, 0}, 0.1), tube_light({0.1, 1, 0}, {-0.5, 1, 0}, 0.02),
                               rectangle_light({-0.2, 2, 0}, {0.6, 0, 0}, {0, 0, 0.6})}) {
        setting.light = light;
        EXPECT_LE(error_under_lamp(setting, kSize).mean_error, 0.04);
    }
}

TEST(SoftLamps, APanelAStripAndAWindowLightAFurnishedRoom) {
    Rig rig(furnished_room());
    rig.look(furnished_room().camera, 0, {288, 162});
    for (const Light& light : {furnished_room().light, tube_light({-0.6, 2.9, 0}, {0.6, 2.9, 0}, 0.02),
                               rectangle_light({-0.5, 2.5, 0}, {0.08, 0, 0}, {0, 0, 1.2}),
                               rectangle_light({3, 1.6, 0.5}, {0, 0, 1.2}, {0, 1.2, 0})}) {
        rig.frame.pose.lights = {light};
        const ShadowError error = error_under_lamp(rig);
        EXPECT_LE(error.mean_error, 0.02);
        EXPECT_LE(error.blemish_percent, 1);
    }
}

TEST(SoftLamps, AFarLampAndOneFarFromTheOriginAreAsGood) {
    Setting far = yard();
    far.light = point_light({2500, 2500, -1750}, 100);
    EXPECT_LE(error_under_lamp(far, kSize).blemish_percent, 0.3);

    const glm::dvec3 away(3e6, 0, -5e6);
    Setting moved = furnished_room();
    for (Node& node : moved.scene.nodes) node.translation += away;
    moved.camera.world_from_view[3] += glm::dvec4(away, 0);
    moved.light.position += away;
    Rig here(furnished_room()), there(moved);
    EXPECT_LT(percent_differing(there.render(), here.render(), 16), 0.1);
}

// The floor faces away from its centre.
TEST(SoftLamps, ASurfaceGetsThePartOfARectangleThatIsOverIt) {
    Setting setting{ground(20), look_at({0, 3, 4}, {0, 0, 3}, {glm::radians(30.0)}),
                    rectangle_light({0, -0.25, 0}, {1, 0, 0}, {0, 1, 0})};
    Rig rig(setting);
    rig.frame.casters[0].only_receives = true;
    EXPECT_EQ(percent_differing(rig.render(), Mask(kSize, 64), 2), 0);
}

TEST(SoftLamps, PackedMasksAndPointsAnywhereMatchEachShapesOwnMask) {
    Rig rig(furnished_room());
    rig.look(furnished_room().camera, 0, {150, 101});
    const std::vector lamps{furnished_room().light, tube_light({-0.6, 2.9, 0}, {0.6, 2.9, 0}, 0.02),
                            point_light({1, 2, 1}, 0.1, 2.5), point_light({-1, 2, 1})};
    for (const size_t count : {4U, 20U}) {
        rig.frame.pose.lights = lamps;
        rig.frame.pose.lights.resize(count, lamps[2]);
        rig.frame.mask_lights = {{0, 1, 2, 3}};
        rig.frame.packed_masks = false;
        const std::vector<Mask> own = rig.renderer.render(rig.frame).shots[0].masks;
        rig.frame.packed_masks = true;
        const std::vector<Mask> packed = rig.renderer.render(rig.frame).shots[0].masks;
        for (size_t i = 0; i < own.size(); ++i)
            EXPECT_EQ(percent_differing(packed[i], own[i], count <= 16 ? 0 : 9), 0) << "light " << i << " of " << count;
    }
    const std::vector<glm::dvec3> line = points_between({-1.3, 0, 0.4}, {1.3, 0, 0.4}, 100);
    for (const Light& lamp : std::span(lamps).first(2)) {
        rig.frame.pose.lights = {lamp};
        rig.frame.mask_lights = {};
        const std::vector<float> truth =
            Tracer(rig.scene, rig.frame.pose)
                .visibility_at(points_between({-1.3, 1e-3, 0.4}, {1.3, 1e-3, 0.4}, 100), lamp);
        const std::vector<float> seen = rig.probe_ground(line);
        double error = 0;
        for (size_t i = 0; i < line.size(); ++i) error += std::abs(seen[i] - truth[i]) / 100;
        EXPECT_LT(error, 0.075);
    }
}

TEST(SoftLamps, TheCacheNeverShowsAsTheyMoveAndChangeShape) {
    Rig rig(furnished_room(), {.pool_pages = 512});
    rig.look(furnished_room().camera, 0, {96, 72});
    Dice dice(3);
    for (int frame = 0; frame < 12; ++frame) {
        const glm::dvec3 centre = dice.within({-1, 2, -1}, {1, 2.6, 1}),
                         edge = dice.within({0.1, 0, -0.5}, {1, 0.3, 0.5});
        if (frame % 6 == 0)
            rig.frame.pose.lights = {rectangle_light(centre, edge, {0, 0, 0.5}),
                                     tube_light(centre - edge, centre + edge, 0.02)};
        if (frame % 6 == 2) rig.frame.pose.lights[frame / 6 % 2].edge_u *= 0.6;
        if (frame % 6 == 3) rig.place(1, dice.within({-1, 0.8, -1}, {1, 1.8, 1}));
        if (frame % 6 == 4) rig.look(look_at(dice.within({1, 1, 1}, {2, 2, 2}), {0, 0.4, 0}), 0, {96, 72});
        rig.render();
        if (frame == 1) {
            EXPECT_EQ(rig.statistics().pages_drawn, 0U);
        }
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(SoftLamps, BothRasterisersDrawAlike) {
    Rig rig(lantern());
    rig.frame.no_cache = true;
    const Mask computed = rig.render();
    rig.frame.raster = GNOMON_RASTER_HARDWARE;
    EXPECT_LT(percent_differing(rig.render(), computed, 16), 0.1);
}

// Its shape, with the greatest distance from its centre as given.
void give_random_shape(GnomonLightDesc& light, Dice& dice, double reach) {
    const glm::dvec3 along = glm::normalize(dice.within(glm::dvec3(-1), glm::dvec3(1)));
    const glm::dvec3 across = glm::normalize(glm::cross(along, dice.within(glm::dvec3(-1), glm::dvec3(1))));
    const double angle = dice.between(0.01, 0.8);
    light.type = std::array{GNOMON_LIGHT_POINT, GNOMON_LIGHT_SPOT, GNOMON_LIGHT_RECT, GNOMON_LIGHT_TUBE}[dice.below(4)];
    light.radius =
        static_cast<float>(light.type == GNOMON_LIGHT_TUBE ? reach * glm::sin(angle) * dice.below(2) : reach);
    std::copy_n(glm::value_ptr(along * (2 * reach * glm::cos(angle))), 3, light.edge_u);
    std::copy_n(glm::value_ptr(across * (2 * reach * glm::sin(angle))), 3, light.edge_v);
}

void append(Mesh& mesh, const Mesh& more, glm::dvec3 offset) {
    for (const uint32_t index : more.indices)
        mesh.indices.push_back(index + static_cast<uint32_t>(mesh.positions.size()));
    for (const glm::vec3 position : more.positions) mesh.positions.emplace_back(glm::dvec3(position) + offset);
    mesh.uvs.resize(mesh.positions.size());
}

// It often all but touches the shell, and things beside it often hide much of that from its centre.
TEST(SoftLamps, NoneOfAnyShapeOrSizeEscapesFromAClosedMesh) {
    BareHost host;
    EXPECT_TRUE(holds(80, [&] {
        Dice dice(*any_seed());
        const glm::dvec3 centre = dice.within({-1, 1.6, -1}, {1, 3, 1});
        const glm::dvec3 waves = dice.within(glm::dvec3(-4), glm::dvec3(4));
        const glm::dmat3 turn = glm::rotate(glm::dmat4(1), dice.between(0, 6), waves);
        const bool box = dice.below(2) == 0;
        Mesh shell = box ? box_mesh({1.5, 1.5, 1.5}) : sphere_mesh(1, 16U << dice.below(4));
        place_shell(shell, centre, turn, waves, box ? 0 : 0.15);
        const glm::dvec3 inside = dice.within(glm::dvec3(-1), glm::dvec3(1)) * (box ? 0.74 : 0.45);
        const double room = box ? 0.75 - std::max({std::abs(inside.x), std::abs(inside.y), std::abs(inside.z)})
                                : 0.81 - glm::length(inside);
        const uint32_t clutter = dice.below(2) * dice.below(6);
        for (uint32_t i = 0; i < clutter; ++i)
            append(shell, box_mesh(dice.within(glm::dvec3(0.01), glm::dvec3(0.3))),
                   centre + dice.within(glm::dvec3(-0.28), glm::dvec3(0.28)));
        std::copy_n(glm::value_ptr(centre + turn * inside), 3, host.sun.position);
        give_random_shape(host.sun, dice, 0.97 * room * (dice.below(2) == 0 ? 1 : glm::exp2(dice.between(-8, 0))));
        host.sun.resolution_bias = static_cast<float>(dice.between(-2, 3));
        host.tell(gnomon_update_light, host.light, &host.sun);
        host.depth = host.view_of({0, 0}, 14);
        const Mask mask = host.render_with(shell, static_cast<GnomonMobility>(dice.below(3)));
        RC_ASSERT(percent_differing(mask, Mask(mask.size, 0)) == 0);
    }));
    host.sun.type = GNOMON_LIGHT_POINT;
    host.tell(gnomon_update_light, host.light, &host.sun);
    EXPECT_EQ(host.render(), Mask({BareHost::kSide, BareHost::kSide}, 255));
}

// Its walls have no thickness, and its floor is the plane of the ground. Every pixel should be dark.
TEST(SoftLamps, AFurnishedRoomIsDarkOutside) {
    Setting setting = furnished_room();
    add_block(setting.scene, {0, -0.5, 0}, {60, 1, 60});
    setting.camera = look_at({6, 7, 8}, {1.5, 0, 2}, {glm::radians(40.0)});
    Rig rig(setting);
    const auto percent_lit = [&](const Light& light) {
        rig.frame.pose.lights = {light};
        return percent_differing(rig.render(), Mask(kSize, 0), 25);
    };
    EXPECT_LT(percent_lit(point_light({0, 2.4, 0})), 0.03);
    EXPECT_LT(percent_lit(point_light({0, 2.4, 0}, 0.2)), 0.03);
    EXPECT_LT(percent_lit(setting.light), 0.03);
    EXPECT_LT(percent_lit(point_light({0, 0.45, 2})), 0.03);
    EXPECT_LT(percent_lit(point_light({0, 0.45, 2}, 0.1)), 0.03);
    EXPECT_LT(percent_lit(point_light({0, 0.45, -0.5}, 0.1)), 0.65);
    EXPECT_LT(percent_lit(tube_light({-0.6, 0.5, -0.5}, {0.6, 0.5, -0.5}, 0.02)), 1.7);
}

TEST(LocalLights, AFaceThatSeesNoCasterTakesNoPage) {
    Rig rig(cube_on_slab());
    rig.look(look_at({0, 6, 0.1}, {0, 0, 0}));
    rig.frame.casters[0].only_receives = true;
    for (const double radius : {0.0, 0.1}) {
        rig.frame.pose.lights = {point_light({2, 0.8, 0}, radius)};
        rig.frame.casters[1].presence = CasterOptions::Presence::shown;
        const Mask with = rig.render();
        EXPECT_GT(percent_differing(with, Mask(kSize, 255), 127), 3);
        EXPECT_GT(rig.statistics().pages_requested, 0U);
        rig.frame.casters[1].presence = CasterOptions::Presence::hidden;
        rig.render();
        EXPECT_EQ(rig.statistics().pages_requested, 0U);
        rig.frame.casters[1].presence = CasterOptions::Presence::shown;
        EXPECT_EQ(rig.render(), with);
    }
}

// The last is the first again, and is looked up in the host's shader.
TEST(LocalLights, ThosePastThe32ndAreNoDarker) {
    for (const Setting& setting : {furnished_room(), yard()}) {
        Rig rig(setting);
        rig.frame.packed_masks = true;
        rig.frame.mask_lights = {{0, 32}};
        for (const double radius : {0.0, 0.1}) {
            rig.frame.pose.lights.assign(33, point_light({0, 2.8, 0}, 0));
            rig.frame.pose.lights[0] = rig.frame.pose.lights[32] = point_light({1.5, 2.2, 1}, radius);
            const std::vector<Mask> masks = rig.renderer.render(rig.frame).shots[0].masks;
            const Truth truth = rig.truth();
            const ShadowError packed = measure_error(masks[0], truth), past = measure_error(masks[1], truth);
            EXPECT_GT(past.shadow_lost_percent, std::min(packed.shadow_lost_percent, 0.0) - 1);
        }
    }
}

} // namespace
} // namespace gnomon::tests
