// A soft sun's pages hold only the casters that their receivers' rays can use, and that shows nowhere.
#include "bare_host.h"
#include "properties.h"
#include "reference/tracer.h"
#include "rig.h"
#include "scene/shapes.h"
#include "soft_scenes.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tests {
namespace {

constexpr double kStoreyHeight = 3;
constexpr int kStoreys = 8;

// Open floors, each shifted and turned from the one below, so that receivers at many heights share pages.
Setting storeys(double sun_degrees) {
    Setting setting{{}, look_at({7, 2, 9}, {0, 1, 0}), sun_toward({0.2, 1, 0.1})};
    setting.light.size = glm::radians(sun_degrees);
    add_block(setting.scene, {0, -0.5, 0}, {60, 1, 60});
    const uint32_t floor = add_mesh(setting.scene, box_mesh({6, 0.2, 3}));
    for (int storey = 1; storey <= kStoreys; ++storey) {
        add_instance(setting.scene, floor,
                     {.translation = {0.6 * storey + glm::sin(2.0 * storey), kStoreyHeight * storey, 0.3 * storey},
                      .rotation = glm::angleAxis(0.9 * storey, glm::dvec3(0, 1, 0))});
    }
    return setting;
}

Camera camera_among_storeys(Dice& dice) {
    const double top = kStoreyHeight * kStoreys;
    return look_at(dice.within({-8, 1, 5}, {12, top + 5, 12}), dice.within({0, 0, 0}, {4, top, 2}));
}

void change_receivers(Rig& rig, Dice& dice) {
    const uint32_t storey = 1 + dice.below(kStoreys);
    const glm::dvec3 step = dice.within({-1, -2, -1}, {1, 2, 1});
    const size_t shot = dice.below(2);
    glm::dmat4& view = rig.frame.shots[shot].view_from_world;
    glm::dmat4& placed = rig.frame.pose.instances[storey].world_from_object;
    switch (dice.below(6)) {
        case 0:
            return rig.look(camera_among_storeys(dice), shot);
        case 1:
            placed = glm::translate(placed, step);
            return;
        case 2:
            rig.frame.probes[0].positions = points_between(step * 3.0, {0, dice.between(0, 30), 0}, 20);
            return;
        case 3:
            rig.frame.pose.lights[0].size = dice.between(0.04, 0.2);
            return;
        default:
            view = glm::translate(view, step);
    }
}

TEST(SoftSlices, TheCacheNeverShowsAsReceiversRiseAndFall) {
    Rig rig(storeys(6), {.pool_pages = 1024});
    rig.look(storeys(6).camera, 1);
    rig.frame.probes = {{.positions = {{0, 1, 0}}, .mark_bias = 1}};
    uint32_t cached = 0;
    EXPECT_TRUE(holds(4, [&] {
        Dice dice(*any_seed());
        std::vector<std::pair<FrameRequest, FrameResult>> frames;
        for (int frame = 0; frame < 10; ++frame) {
            change_receivers(rig, dice);
            frames.emplace_back(rig.frame, rig.renderer.render(rig.frame));
            cached += frames.back().second.statistics.pages_cached;
        }
        for (const auto& [request, result] : frames) {
            const FrameResult fresh = rig.render_afresh(request);
            // A block or two may be traced pixel by pixel in one and interpolated in the other.
            RC_ASSERT(percent_differing(result, fresh) <= 0.2);
            for (size_t shot = 0; shot < 2; ++shot)
                RC_ASSERT(percent_differing(result.shots[shot].masks[0], fresh.shots[shot].masks[0], 32) <= 0.01);
            RC_ASSERT(result.probes == fresh.probes);
        }
    }));
    EXPECT_GT(cached, 1000U);
}

TEST(SoftSlices, AWalkingCameraDrawsFewPagesAndAStillOneNone) {
    Rig rig(storeys(kRealSunDegrees), {.pool_pages = 512});
    uint32_t drawn = 0, requested = 0;
    for (int frame = 0; frame < 12; ++frame) {
        rig.look(look_at({7 - 0.025 * frame, 2, 9}, {0, 4, 0}), 0, {480, 270});
        rig.render();
        if (frame == 0) continue;
        drawn += rig.statistics().pages_drawn;
        requested += rig.statistics().pages_requested;
    }
    EXPECT_LT(drawn, requested / 20);
    rig.render();
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
}

// Each level above the receivers' own would otherwise draw them all again.
TEST(SoftSlices, CoarseLevelsLeaveOutWhatIsNextToTheReceivers) {
    Setting setting = pillars(400);
    add_block(setting.scene, {500, 3000, 0}, {1, 1, 1});
    Rig rig(setting, {.pool_pages = 512});
    rig.frame.no_cache = true;
    rig.render();
    const GnomonStatistics hard = rig.statistics();
    rig.frame.pose.lights[0].size = glm::radians(kRealSunDegrees);
    rig.render();
    EXPECT_GT(rig.statistics().pages_drawn, hard.pages_drawn);
    EXPECT_LT(rig.statistics().triangles_drawn, hard.triangles_drawn * 5 / 4);
}

TEST(SoftSlices, AFullPoolOrABudgetOnlyBlursThem) {
    for (const auto& [pool, budget] : {std::pair{48U, 0U}, {512U, 56U}}) {
        Rig rig(storeys(4), {.pool_pages = pool});
        rig.look(look_at({6, 9, 9}, {1, 3, 0}), 0, {320, 240});
        rig.frame.page_budget = budget;
        const Truth truth = rig.truth();
        for (int frame = 0; frame < 3; ++frame) {
            const ShadowError error = measure_error(rig.render(), truth);
            EXPECT_GT(rig.statistics().resolution_bias, 0) << pool;
            EXPECT_LT(error.gross_percent, 0.1) << pool;
            EXPECT_LT(std::abs(error.shadow_lost_percent), 3) << pool;
            EXPECT_LE(rig.statistics().pages_drawn, budget != 0 ? budget : pool);
        }
    }
}

// The camera sees only the ground, so the pages over these points were sliced for other receivers.
TEST(SoftSlices, PointsAtAnyHeightKeepTheirShadowsMarkedOrNot) {
    Rig rig(storeys(6), {.pool_pages = 512});
    rig.look(look_at({1, 2, 1}, {0, 0, 0}));
    std::vector<glm::dvec3> points;
    for (int storey = -2; storey <= kStoreys; ++storey) {
        const double height = kStoreyHeight * (storey + 0.5);
        std::ranges::copy(points_between({-6, height, -1}, {10, height, 3}, 60), std::back_inserter(points));
    }
    const std::vector<float> truth = Tracer(rig.scene, rig.frame.pose).visibility_at(points, rig.frame.pose.lights[0]);
    for (const auto& [bias, most_error] : {std::pair<std::optional<float>, double>{0, 0.015}, {{}, 0.03}}) {
        rig.frame.probes = {{.positions = points, .mark_bias = bias}};
        const std::vector<float> seen = rig.renderer.render(rig.frame).probes[0];
        double error = 0;
        for (size_t i = 0; i < points.size(); ++i) error += std::abs(seen[i] - truth[i]);
        EXPECT_LT(error / static_cast<double>(points.size()), most_error) << bias.has_value();
    }
}

// They fall between the marked ones, as a fog's look-ups do between its cells.
TEST(SoftSlices, PointsNearMarkedOnesKeepASmallCastersShadowHoweverLowTheyAre) {
    Setting setting{{}, look_at({0, 22, 2}, {0, 20, 0}), sun_toward({0, 1, 0})};
    setting.light.size = glm::radians(3.0);
    add_block(setting.scene, {3000, 20, 0}, {1, 0.01, 1});
    add_block(setting.scene, {0, 20, 0}, {1, 0.01, 1});
    Rig rig(setting);
    rig.frame.no_cache = true;
    const std::vector<glm::dvec3> marked = points_between({-0.5, 5, 0}, {0.5, 5, 0}, 6);
    const std::vector<glm::dvec3> between = points_between({-0.5, 4.8, 0.1}, {0.5, 4.8, 0.1}, 30);
    rig.frame.probes = {{.positions = marked, .mark_bias = 0}, {.positions = between}};
    rig.frame.lights = {{.resolution_bias = -3}};
    const FrameResult result = rig.renderer.render(rig.frame);
    for (size_t set = 0; set < 2; ++set) {
        const std::vector<float> truth =
            Tracer(rig.scene, rig.frame.pose).visibility_at(rig.frame.probes[set].positions, setting.light);
        for (size_t i = 0; i < truth.size(); ++i)
            EXPECT_NEAR(result.probes[set][i], truth[i], 0.25) << set << ", " << i;
    }
}

TEST(SoftSlices, ABudgetCatchesUpWhenCachedPagesNeedOtherCeilings) {
    Setting setting = pillars(20);
    setting.light.size = glm::radians(3.0);
    const uint32_t balloon = add_block(setting.scene, {-40, 1, -40}, {0.2, 0.2, 0.2});
    Rig rig(setting, {.pool_pages = 512});
    rig.frame.lights = {{.resolution_bias = -2}};
    rig.render();
    rig.frame.page_budget = 10;
    rig.place(balloon, {-40, 300, -40});
    int frames = 0;
    do {
        ASSERT_LT(++frames, 60) << "it never catches up";
        rig.render();
    } while (rig.statistics().resolution_bias != 0);
    EXPECT_GT(frames, 1);
}

// Their tables come to more than 128 MiB, which is as much as some devices allow in one binding.
TEST(SoftSlices, ThirtyCamerasShareASoftSun) {
    GnomonContextDesc desc = small_context_desc();
    desc.pool_pages = 1024;
    BareHost host(desc);
    host.sun.angular_diameter = 0.01F;
    host.tell(gnomon_update_light, host.light, &host.sun);
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({0, 0}, 4))));
    const Mask alone = host.render();
    EXPECT_GT(percent_differing(alone, Mask(alone.size, 255)), 1);
    for (int camera = 1; camera < 30; ++camera) host.tell(gnomon_create_camera, &host.camera);
    EXPECT_EQ(host.render(), alone);
}

} // namespace
} // namespace gnomon::tests
