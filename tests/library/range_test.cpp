// What is near keeps its shadows, however vast or far the rest of the scene is.
#include "rig.h"
#include "scene/shapes.h"
#include "soft_scenes.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gnomon::tests {
namespace {

constexpr double kRangeBlemishes = 0.1; // percent

// All as by default but their size, which suits the tests' small pictures.
constexpr LightOptions kRangeTechniques[] = {{}, cascades({.resolution = 1024}), variance({.resolution = 1536})};

// A row of them, 4 m from the eye.
Setting posts_on(Scene scene) {
    for (int i = 0; i < 9; ++i) add_block(scene, {0.5 * i - 2, 0.75, 0}, {0.1, 1.5, 0.1});
    return {std::move(scene), look_at({0, 1.7, 4}, {0, 0.5, 0}), sun_toward({1, 1, 0.7})};
}

// A level or tilted parallelogram through the origin.
Scene ground_spanned_by(glm::vec3 side_u, glm::vec3 side_v) {
    Scene scene;
    add_instance(scene, add_mesh(scene, grid_mesh(-0.5F * (side_u + side_v), side_u, side_v)));
    return scene;
}

// It fills the sky, and towers cast shadows on it.
Setting posts_before_a_backdrop(float distance) {
    Setting setting = posts_on(ground(60));
    add_instance(setting.scene, add_mesh(setting.scene, grid_mesh(glm::vec3(-1.5, 0, -1) * distance,
                                                                  {3 * distance, 0, 0}, {0, distance, 0})));
    for (int i = 0; i < 5; ++i) {
        add_block(setting.scene, glm::dvec3(0.3 * i - 0.6, 0.1, -0.9) * double{distance},
                  glm::dvec3(0.1, 0.2, 0.02) * double{distance});
    }
    return setting;
}

void expect_unblemished_by_range(const Mask& mask, const Truth& truth) {
    const ShadowError error = measure_error(mask, truth);
    EXPECT_GT(percent_shadowed(truth), 1);
    EXPECT_LE(error.blemish_percent, kRangeBlemishes);
    EXPECT_LE(std::abs(error.shadow_lost_percent), 10);
}

void for_each_rasteriser(Rig& rig, const std::function<void(const Mask&)>& check) {
    rig.frame.no_cache = true;
    for (const GnomonRaster raster : {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE, GNOMON_RASTER_MIXED}) {
        SCOPED_TRACE(testing::Message() << "raster " << raster);
        rig.frame.raster = raster;
        check(rig.render());
    }
}

TEST(Range, ALocalLightOverVastTrianglesGivesNoAcneWithAnyRasteriser) {
    const std::pair<const char*, Scene> grounds[] = {
        {"4 km", ground(4e3)},
        {"40 km", ground(4e4)},
        {"tilted", ground_spanned_by({2400, 80, 3200}, {3200, -120, -2400})},
        {"a road", ground_spanned_by({4.8, 0, 3.6}, {2400, 0, -3200})}};
    for (const auto& [name, scene] : grounds) {
        SCOPED_TRACE(name);
        Rig rig(posts_on(scene));
        rig.frame.pose.lights = {point_light({0.25, 0.5, 1})};
        const Truth truth = rig.truth();
        for_each_rasteriser(rig, [&](const Mask& mask) { expect_unblemished_by_range(mask, truth); });
    }
}

TEST(Range, SpotAndSoftLocalLightsGiveNoAcneOnAVastFloor) {
    const Setting setting = posts_on(ground(4e3));
    Rig rig(setting);
    rig.look(setting.camera, 0, {400, 226});
    for (const Light& light : {spot_light({0.25, 2, 2}, {0, 0, 0}, 50), point_light({0.25, 0.5, 1}, 0.01)}) {
        SCOPED_TRACE(light.size);
        rig.frame.pose.lights = {light};
        expect_unblemished_by_range(rig.render(), rig.truth());
    }
}

TEST(Range, ALocalLightOnOrJustOverAFloorLightsWhatStandsOnIt) {
    for (const float side : {60.F, 4e4F}) {
        Rig rig(posts_on(ground(side)));
        rig.frame.pose.lights = {point_light({0.25, 1e-4, 1})};
        const Truth truth = rig.truth();
        for (const double height : {1e-4, 0.0}) {
            SCOPED_TRACE(testing::Message() << side << " m wide, " << height << " m high");
            rig.frame.pose.lights[0].position.y = height;
            for_each_rasteriser(rig,
                                [&](const Mask& mask) { EXPECT_LE(measure_error(mask, truth).gross_percent, 0.5); });
        }
    }
}

TEST(Range, ALocalLightJustOverAFloorLeavesTheCellarDark) {
    Setting setting{ground(60), look_at({0, -0.5, 4}, {0, -2, 0}), point_light({0.25, 1e-4, 1})};
    add_block(setting.scene, {0, -2.5, 0}, {20, 1, 20});
    Rig rig(setting);
    const Truth truth = rig.truth();
    for_each_rasteriser(rig, [&](const Mask& mask) { expect_unblemished_by_range(mask, truth); });
}

void expect_sharp_near_and_far(double sun_degrees, std::span<const LightOptions> techniques) {
    for (const Setting& setting : {posts_before_a_backdrop(1e6), posts_on(ground(1e4))}) {
        Rig rig(setting);
        rig.frame.pose.lights[0].size = glm::radians(sun_degrees);
        const Truth truth = rig.truth();
        for (const LightOptions& options : techniques) {
            SCOPED_TRACE(testing::Message()
                         << rig.scene.instances.size() << " instances, technique " << options.technique);
            rig.frame.lights = {options};
            expect_unblemished_by_range(rig.render(), truth);
            EXPECT_EQ(rig.statistics().pages_degraded, 0U);
        }
    }
}

TEST(Range, ABackdropOrAPlainLeavesHardShadowsSharpNearAndFar) {
    expect_sharp_near_and_far(0, kRangeTechniques);
}

TEST(Range, ABackdropOrAPlainLeavesSoftShadowsSharpNearAndFar) {
    expect_sharp_near_and_far(kRealSunDegrees, std::span(kRangeTechniques).first(2));
}

TEST(Range, ACasterAThousandKilometresOffShadowsTheViewer) {
    Setting setting = posts_before_a_backdrop(1e6);
    setting.light = sun_toward({0.2, 0.5, -1});
    Rig rig(setting);
    const Truth truth = rig.truth();
    ASSERT_EQ(percent_shadowed(truth), 100);
    for (const LightOptions& options : kRangeTechniques) {
        SCOPED_TRACE(options.technique);
        rig.frame.lights = {options};
        expect_unblemished_by_range(rig.render(), truth);
    }
}

TEST(Range, ASmallPoolGivesUpTheFarViewAndKeepsItsShadows) {
    Rig rig(posts_before_a_backdrop(1e6), {.pool_pages = GNOMON_MIN_POOL_PAGES});
    rig.frame.lights = {{.resolution_bias = -2}};
    EXPECT_LE(std::abs(measure_error(rig.render(), rig.truth()).shadow_lost_percent), 15);
    EXPECT_GT(rig.statistics().resolution_bias, 0);
    EXPECT_LT(rig.statistics().resolution_bias, 4);
}

// The tower's shadow is 224 m long.
TEST(Range, CascadesFollowShadowsOverGroundThatDoesNotCast) {
    const Lens parallel{.ortho_height = 120};
    for (const Camera& camera :
         {look_at({-10, 25, 12}, {120, 0, 0}), look_at({10, 2, 1}, {30, 0, 0}),
          look_at({-150, 100, 60}, {80, 0, 0}, parallel), look_at({330, 100, 60}, {80, 0, 0}, parallel)}) {
        Rig rig(tower());
        rig.look(camera);
        const Truth truth = rig.truth();
        ASSERT_GT(percent_shadowed(truth), 1);
        rig.frame.casters = {{.only_receives = true}};
        for (const LightOptions& options : {cascades({.resolution = 512}), variance({.resolution = 1024}),
                                            cascades({.resolution = 512, .splits = GNOMON_SPLITS_DEPTH})}) {
            SCOPED_TRACE(testing::Message() << "from x = " << camera.world_from_view[3].x << ", technique "
                                            << options.technique << ", splits " << options.cascades.splits);
            rig.frame.lights = {options};
            const ShadowError error = measure_error(rig.render(), truth);
            const bool is_variance = options.technique == GNOMON_TECHNIQUE_VARIANCE;
            EXPECT_LE(error.gross_percent, is_variance ? 0.2 : 0.01);
            EXPECT_LE(error.blemish_percent, kRangeBlemishes);
        }
    }
}

TEST(Range, ExtendedCascadesHoldStillAsTheCameraLooksAway) {
    Rig rig(tower());
    rig.frame.casters = {{.only_receives = true}};
    rig.frame.lights = {cascades({.resolution = 512, .fit = GNOMON_FIT_CENTRED})};
    const auto seen_toward = [&](glm::dvec3 target) {
        rig.look(look_at({10, 8, 1}, target));
        return rig.probe_ground(points_between({40, 0, -4}, {40, 0, 4}, 200));
    };
    const std::vector<float> first = seen_toward({60, 0, 0});
    ASSERT_LT(std::ranges::min(first), 0.1);
    ASSERT_GT(std::ranges::max(first), 0.9);
    const std::vector<float> downward = seen_toward({18, 0, 0});
    EXPECT_TRUE(std::ranges::equal(first, downward, [](float x, float y) { return std::abs(x - y) < 0.5F / 255; }));
}

// The points stay in the first cascade.
TEST(Range, CascadesOnAPlainHoldStillAsTheCameraTurnsAndWalksAndFollowItUp) {
    Rig rig(posts_on(ground(1e4)));
    rig.frame.lights = {cascades({.resolution = 512})};
    const auto seen_from = [&](glm::dvec3 eye, glm::dvec3 target) {
        rig.look(look_at(eye, target));
        return rig.probe_ground(points_between({-1.5, 0, -0.6}, {0.5, 0, -0.6}, 200));
    };
    const auto expect_same = [](const std::vector<float>& a, const std::vector<float>& b) {
        EXPECT_TRUE(std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) < 0.5F / 255; }));
    };
    const std::vector<float> first = seen_from({0, 1.7, 4}, {0, 0.5, 0});
    ASSERT_LT(std::ranges::min(first), 0.3);
    ASSERT_GT(std::ranges::max(first), 0.9);
    // Down at its feet, level, up at the posts' tops and the sky, and then closer and further.
    for (const double height : {-3.0, 1.7, 3.9}) expect_same(seen_from({0, 1.7, 4}, {0, height, 0}), first);
    for (const double z : {2.5, 7.0}) expect_same(seen_from({0.3, 1.7, z}, {0, 0.5, 0}), first);

    // From high above nothing is near, and the splits are those of a camera that never was.
    Rig fresh(posts_on(ground(1e4)));
    fresh.frame.lights = rig.frame.lights;
    for (Rig* each : {&rig, &fresh}) {
        each->frame.pose.instances[1].world_from_object = glm::dmat3(40);
        each->look(look_at({0, 100, 100}, {0, 0, 0}));
    }
    const Mask mask = rig.render();
    EXPECT_GT(percent_differing(mask, Mask(kSize, 255)), 0.1);
    EXPECT_EQ(percent_differing(mask, fresh.render()), 0);
}

} // namespace
} // namespace gnomon::tests
