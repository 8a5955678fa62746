// The filters know what surface they are on: no lines in creases, no light in shut rooms, no outlines round a torch.
#include "hard_scenes.h"
#include "properties.h"
#include "reference/tracer.h"
#include "rig.h"
#include "scene/shapes.h"
#include "soft_scenes.h"
#include "trees.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tests {
namespace {

constexpr glm::uvec2 kHardCaseSize(400, 226);

// As by default but for their size, which suits small pictures.
constexpr LightOptions kCaseCascades = cascades({.resolution = 1024});
constexpr LightOptions kCaseVariance = variance({.resolution = 1024});

using CaseCheck = std::function<void(const Mask&, const Truth&)>;

// The size is a sun's diameter or a lamp's radius.
void check_hard_case(const Setting& setting, double size, std::vector<LightOptions> techniques,
                     const CaseCheck& check) {
    Rig rig(setting, {.pool_pages = 512});
    rig.look(setting.camera, 0, kHardCaseSize);
    rig.frame.pose.lights[0].size = size;
    rig.frame.pose.lights.resize(techniques.size(), rig.frame.pose.lights[0]);
    rig.frame.lights = std::move(techniques);
    rig.render();
    const Truth truth = rig.truth();
    for (size_t i = 0; i < rig.frame.lights.size(); ++i) {
        SCOPED_TRACE(testing::Message() << "technique " << rig.frame.lights[i].technique << ", size " << size);
        check(rig.result().shots[0].masks[i], truth);
    }
}

CaseCheck blemished_at_most(double percent) {
    return [=](const Mask& mask, const Truth& truth) {
        const ShadowError error = measure_error(mask, truth);
        EXPECT_GT(error.judged_pixels, 10000U);
        EXPECT_LE(error.blemish_percent, percent);
    };
}

// Of all pixels, those that face away included.
double percent_lit(const Mask& mask) {
    return percent_differing(mask, Mask(mask.size, 0), 25);
}

CaseCheck lit_at_most(double percent) {
    return [=](const Mask& mask, const Truth&) { EXPECT_LE(percent_lit(mask), percent); };
}

void check_sunlit_cases(double size, const std::vector<LightOptions>& techniques) {
    const std::tuple<const char*, Setting, CaseCheck> cases[] = {{"hills", hills(), blemished_at_most(0.2)},
                                                                 {"paper room", paper_room(), blemished_at_most(0.2)},
                                                                 {"thin room", thin_room(), blemished_at_most(0.1)},
                                                                 {"bowed room", bowed_room(), lit_at_most(1)},
                                                                 {"lattice", lattice(), lit_at_most(1)},
                                                                 {"ledges", ledges(), blemished_at_most(0.3)}};
    for (const auto& [name, setting, check] : cases) {
        SCOPED_TRACE(name);
        check_hard_case(setting, size, techniques, check);
    }
}

TEST(Receivers, CreasesShowNoLinesAndShutRoomsNoLight) {
    check_sunlit_cases(0, {{}, kCaseCascades, kCaseVariance});
}

TEST(Receivers, CreasesShowNoLinesAndShutRoomsNoLightUnderASoftSun) {
    check_sunlit_cases(glm::radians(kRealSunDegrees), {{}, kCaseCascades});
}

TEST(Receivers, ARoomsCornersStayShutBetweenTheShadowsOfLeaves) {
    Setting setting = paper_room();
    const uint32_t crown = add_crown(setting.scene, Foliage::sprays);
    add_instance(setting.scene, crown, {.translation = glm::dvec3(-2.5, 2.5, -2.5) + 12.0 * setting.light.toward});
    check_hard_case(setting, 0, {{}}, lit_at_most(0.023));
}

TEST(Receivers, ARoomsCornersShowNeitherALocalLightInItNorOneOutside) {
    Setting outside = paper_room();
    outside.light = point_light({4, 5, 6});
    for (const double radius : {0.0, 0.02}) {
        check_hard_case(empty_room(), radius, {{}}, blemished_at_most(0.1));
        check_hard_case(outside, radius, {{}}, blemished_at_most(0.2));
    }
}

TEST(Receivers, ALocalLightAtOrBesideTheEyeOutlinesNothing) {
    for (const glm::dvec3 position : {glm::dvec3(0, 1.7, 4), {0.05, 1.68, 4}, {-0.25, 1.5, 4}})
        check_hard_case(posts_and_blocks(point_light(position)), 0, {{}}, blemished_at_most(0.05));
    check_hard_case(posts_and_blocks(point_light({0, 1.7, 4})), 0.02, {{}}, blemished_at_most(0.3));
}

TEST(Receivers, ASunBehindAnOrthographicEyeOutlinesNothing) {
    Setting setting = posts_and_blocks(sun_toward({0, 1.2, 4}));
    setting.camera = look_at({0, 6.5, 20}, {0, 0.5, 0}, {.ortho_height = 4});
    check_hard_case(setting, 0, {{}}, blemished_at_most(0.05));
}

TEST(Receivers, AFarLocalLightIsAsSharpAsASun) {
    const glm::dvec3 toward(2500, 2500, -1750);
    for (const double radius : {0.0, 20.0})
        check_hard_case(posts_and_blocks(point_light(toward)), radius, {{}}, blemished_at_most(0.1));
    for (const auto& [times, side] : {std::pair{0.03, 40.F}, {1.0, 1e4F}, {100.0, 1e4F}, {1e7, 40.F}}) {
        SCOPED_TRACE(times);
        check_hard_case(posts_and_blocks(point_light(toward * times), side), 0, {{}}, blemished_at_most(0.1));
    }
    for (const Lens& lens : {Lens{glm::radians(0.2)}, Lens{.ortho_height = 4}}) {
        Setting setting = posts_and_blocks(spot_light(toward, {0, 0, 0}, 30));
        setting.camera = look_at({0, 600, 800}, {0, 0.5, 0}, lens);
        check_hard_case(setting, 0, {{}}, blemished_at_most(0.1));
    }
}

TEST(Receivers, AFarLocalLightKeepsItsPagesAndServesEachCamera) {
    const Setting setting = posts_and_blocks(point_light({2500, 2500, -1750}), 2000);
    Rig rig(setting);
    rig.look(look_at({0, 600, 800}, {0, 0.5, 0}, {glm::radians(0.3)}), 1);
    rig.render();
    rig.render();
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    for (size_t shot = 0; shot < 2; ++shot)
        EXPECT_LE(measure_error(rig.result().shots[shot].masks[0], rig.truth(shot)).blemish_percent, 0.1) << shot;
    for (const double x : {0.5, 1.0, 30.0}) {
        rig.place(1, {-x, 0.75, 1});
        rig.look(look_at({x, 1.7, 4}, {0, 0.5, 0}));
        rig.render();
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

// A ray tracer's pixels only get lighter or darker as a shadow's edge passes.
TEST(Receivers, EdgesDoNotCrawlUnderASlowlyRisingSun) {
    Rig rig(poles());
    rig.look(poles().camera, 0, kHardCaseSize);
    Image<glm::ivec2> rises_and_falls(kHardCaseSize, glm::ivec2(0));
    Mask last;
    for (int frame = 0; frame < 45; ++frame) {
        rig.shine(direction_at(35 + glm::degrees(0.01 / 30) * frame, 90 - glm::degrees(2.4)));
        const Mask mask = rig.renderer.render(rig.frame).shots[0].masks[0];
        for (size_t i = 0; i < last.pixels.size(); ++i)
            rises_and_falls.pixels[i] += glm::max(glm::ivec2(1, -1) * (mask.pixels[i] - last.pixels[i]), 0);
        last = mask;
    }
    EXPECT_GT(percent_shadowed(rig.truth()), 1);
    EXPECT_LE(
        std::ranges::count_if(rises_and_falls.pixels, [](glm::ivec2 sums) { return std::min(sums.x, sums.y) > 63; }),
        300);
}

void expect_dark_where_leaves_face_away(double size, const std::vector<LightOptions>& techniques) {
    // Under a sun with no size, those pixels are the ones that are neither judged nor lit.
    Rig rig(loose_leaves());
    rig.look(loose_leaves().camera, 0, kHardCaseSize);
    rig.shine(-loose_leaves().light.toward);
    const Truth from_behind = rig.truth();
    check_hard_case(loose_leaves(), size, techniques, [&](const Mask& mask, const Truth&) {
        size_t away = 0, lit = 0;
        for (size_t i = 0; i < mask.pixels.size(); ++i) {
            away += from_behind.judged.pixels[i];
            lit += from_behind.judged.pixels[i] && mask.pixels[i] > 25;
        }
        EXPECT_GT(away, 2000U);
        EXPECT_LE(lit, away / 50);
    });
}

TEST(Receivers, LeavesThatFaceAwayAreDark) {
    expect_dark_where_leaves_face_away(0, {{}, kCaseCascades, kCaseVariance});
}

TEST(Receivers, LeavesThatFaceAwayFromASoftSunAreDark) {
    expect_dark_where_leaves_face_away(glm::radians(kRealSunDegrees), {{}, kCaseCascades});
}

// Depths near 1 are as far apart in a float as in 24 bits. From 280 m they are half a metre apart, and a pixel is 5 cm.
TEST(Receivers, ForwardDepthKeepsWhatShadowsItsPrecisionAllows) {
    Scene scene = ground(24);
    add_block(scene, {0, 2, 0}, {2, 4, 2});
    add_block(scene, {4, 4, 0}, {2, 0.2, 2});
    const glm::dvec3 eye(0, 4, 5);
    Rig rig({scene, look_at(eye, {0, 0, 0}), sun_toward({0.5, 1, 0.3})});
    const auto error_with = [&](VkFormat format, double near, double times) {
        const double fov = glm::radians(60 / times), far = 1000;
        rig.look(look_at(eye * times, {0, 0, 0}, {fov}));
        Shot& shot = rig.frame.shots[0];
        shot.clip_from_view = glm::scale(glm::dmat4(1), {1, -1, 1}) * glm::perspectiveRH_ZO(fov, 4.0 / 3, near, far);
        shot.reversed = false;
        shot.depth_format = format;
        return measure_error(rig.render(), rig.truth());
    };
    const ShadowError in_floats = error_with(VK_FORMAT_D32_SFLOAT, 0.01, 44);
    EXPECT_LE(std::abs(in_floats.shadow_lost_percent), 12);
    EXPECT_LE(in_floats.gross_percent, error_with(VK_FORMAT_X8_D24_UNORM_PACK32, 0.01, 44).gross_percent);
    const ShadowError in_16_bits = error_with(VK_FORMAT_D16_UNORM, 0.1, 15);
    EXPECT_LE(std::abs(in_16_bits.shadow_lost_percent), 12);
    EXPECT_LE(in_16_bits.gross_percent, 2.5);
}

// A box or a ball of any fineness, of radius about 1, whose triangles may share no corner and meet only to a millionth.
Mesh random_shut_mesh(Dice& dice, bool convex) {
    Mesh mesh = dice.below(3) == 0 ? box_mesh(glm::vec3(1.5)) : sphere_mesh(1, 6U << dice.below(6));
    mesh.normals.clear();
    const glm::dvec3 waves = dice.within(glm::dvec3(-4), glm::dvec3(4));
    const glm::dvec3 stretch = dice.within(glm::dvec3(0.8), glm::dvec3(1.25));
    for (glm::vec3& position : mesh.positions) {
        // Copies of a vertex along a seam may differ by a rounding.
        const glm::dvec3 welded = glm::round(glm::dvec3(position) * 0x1p16) / 0x1p16;
        position = welded * stretch * (convex ? 1 : 1 + 0.15 * glm::sin(glm::dot(welded, waves)));
    }
    if (dice.below(2) == 0) return mesh;
    Mesh soup;
    for (const uint32_t index : mesh.indices) {
        soup.indices.push_back(static_cast<uint32_t>(soup.positions.size()));
        soup.positions.emplace_back(glm::dvec3(mesh.positions[index]) +
                                    dice.within(glm::dvec3(-1e-6), glm::dvec3(1e-6)));
    }
    return soup;
}

// Lights and looks at such a mesh, at any scale and distance from the origin: from inside, or if it is convex from
// outside. Returns the percentage of all pixels that are judged and wrongly lit or shadowed.
double flaws_of_random_mesh(Dice& dice, bool convex, LightType type, bool soft) {
    const auto any_direction = [&] { return direction_at(dice.between(-89, 89), dice.between(0, 360)); };
    const double scale = glm::pow(10, dice.between(-3, 3));
    const glm::dvec3 centre = any_direction() * scale * glm::pow(10, dice.between(0, 5));
    Scene scene;
    add_instance(scene, add_mesh(scene, random_shut_mesh(dice, convex)),
                 {.translation = centre,
                  .rotation = glm::angleAxis(dice.between(0, 6), any_direction()),
                  .scale = glm::dvec3(scale)});

    const double distance = convex ? glm::pow(10, dice.between(0.5, 2.5)) : dice.between(0.05, 0.4);
    const glm::dvec3 from = any_direction(), eye = centre + from * distance * scale;
    const Camera camera = convex ? look_at(eye, centre, {2 * glm::atan(dice.between(1, 4) / distance)})
                                 : look_at(eye, eye + any_direction() * scale, {glm::radians(dice.between(40, 100))});
    const glm::dvec3 toward = convex ? glm::normalize(from + 1.2 * any_direction()) : any_direction();
    const double light_distance = scale * glm::pow(10, dice.between(0.6, 3));
    Light light = type == LightType::sun ? sun_toward(toward) : point_light(centre + toward * light_distance);
    if (soft) light.size = glm::radians(kRealSunDegrees) * (type == LightType::sun ? 1 : light_distance / 2);

    Rig rig({scene, camera, light});
    if (type == LightType::sun && dice.below(3) == 0) rig.frame.lights = {cascades({.resolution = 512})};
    const Mask mask = rig.render();
    const ShadowError error = measure_error(mask, rig.truth());
    // The others are edge-on to the light or face away from it.
    RC_ASSERT(convex || percent_lit(mask) <= 8);
    return error.blemish_percent * static_cast<double>(error.judged_pixels) / static_cast<double>(mask.pixels.size());
}

void expect_flawless_meshes(int trials, bool convex, LightType type, bool soft) {
    EXPECT_TRUE(holds(trials, [&] {
        Dice dice(*any_seed());
        // A few pixels can be lit where a shut mesh's outline, as the light sees it, is within a texel.
        const double flaws = flaws_of_random_mesh(dice, convex, type, soft);
        RC_ASSERT(flaws <= (convex ? 0 : 0.25));
    }));
}

TEST(Properties, AShutMeshLetsNoSunIn) {
    expect_flawless_meshes(24, false, LightType::sun, false);
}

TEST(Properties, AShutMeshLetsNoSoftOrLocalLightIn) {
    expect_flawless_meshes(8, false, LightType::sun, true);
    expect_flawless_meshes(8, false, LightType::point, false);
}

TEST(Properties, AConvexMeshNeverShadowsItsSunlitSide) {
    expect_flawless_meshes(24, true, LightType::sun, false);
}

TEST(Properties, AConvexMeshNeverShadowsItsLitSideUnderASoftOrLocalLight) {
    expect_flawless_meshes(8, true, LightType::sun, true);
    expect_flawless_meshes(8, true, LightType::point, false);
}

} // namespace
} // namespace gnomon::tests
