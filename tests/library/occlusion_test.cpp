// Occlusion culling draws fewer clusters and the same shadows.
#include "raster/occlusion_policy.h"
#include "rig.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

constexpr uint32_t kRoof = 1;

// Culling starts only when there are over a thousand things to draw. Here 1,600 posts stand on the ground, half of them
// under a roof. One in seven is tall enough to pierce it, so its shadow is lost if the test takes the wrong end.
Setting posts_under_a_roof() {
    Setting setting{{}, look_at({0, 14, 5}, {0, 0, 0}, {.ortho_height = 11}), {}};
    Scene& scene = setting.scene;
    add_instance(scene, add_mesh(scene, grid_mesh({-10, 0, -10}, {0, 0, 20}, {20, 0, 0})));
    add_instance(scene, add_mesh(scene, grid_mesh({-4, 0, -8}, {0, 0, 16}, {8, 0, 0})));
    const uint32_t post = add_mesh(scene, box_mesh({0.1, 1, 0.1}));
    for (int i = 0; i < 40 * 40; ++i) {
        const glm::dvec2 foot = (glm::dvec2(glm::ivec2(i % 40, i / 40)) - 19.5) * 0.25;
        const double height = i % 7 == 0 ? 2.4 : 0.3;
        add_instance(scene, post, {.translation = {foot.x, height / 2, foot.y}, .scale = {1, height, 1}});
    }
    return setting;
}

// The light moves in every frame, since cached pages are drawn without culling. Then the roof jumps to the other half,
// which makes all that the last frame saw wrong.
void expect_culling_changes_no_pixel(const std::function<Light(int frame)>& light_at, const LightOptions& options = {},
                                     GnomonRaster raster = GNOMON_RASTER_COMPUTE) {
    constexpr int kFramesInPlace = 5;
    Rig culled(posts_under_a_roof()), whole(posts_under_a_roof());
    whole.frame.no_occlusion = true;
    int frame = 0;
    for (const double roof_x : {-4.0, 4.0}) {
        for (int i = 0; i < kFramesInPlace; ++i, ++frame) {
            for (Rig* rig : {&culled, &whole}) {
                rig->place(kRoof, {roof_x, 2, 0});
                rig->frame.pose.lights = {light_at(frame)};
                rig->frame.lights = {options};
                rig->frame.raster = raster;
            }
            EXPECT_EQ(percent_differing(culled.render(), whole.render()), 0) << frame;
        }
        SCOPED_TRACE(roof_x);
        EXPECT_GT(percent_shadowed(whole.truth()), 5);
        EXPECT_LT(culled.statistics().clusters_drawn, whole.statistics().clusters_drawn * 85 / 100);
    }
}

Light turning_sun(int frame) {
    return sun_toward(direction_at(65, -80 + frame));
}

TEST(Occlusion, CullingChangesNoPixel) {
    expect_culling_changes_no_pixel(turning_sun);
}

TEST(Occlusion, CullingChangesNoPixelOfCascades) {
    for (const GnomonRaster raster : {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE})
        expect_culling_changes_no_pixel(turning_sun, cascades({.count = 2, .resolution = 512}), raster);
}

TEST(Occlusion, CullingChangesNoPixelUnderASoftSun) {
    expect_culling_changes_no_pixel([](int frame) {
        Light sun = turning_sun(frame);
        sun.size = 0.03;
        return sun;
    });
}

TEST(Occlusion, CullingChangesNoPixelUnderALocalLight) {
    expect_culling_changes_no_pixel([](int frame) { return point_light({0.02 * frame, 12, -3}); });
}

TEST(Occlusion, ItRestsWhileItHidesLittleAndIsThenTriedAgain) {
    const auto frames_culled = [](uint32_t batches, uint32_t hidden) {
        OcclusionPolicy policy;
        int culled = 0;
        for (int frame = 0; frame < 200; ++frame) {
            Work past{};
            past.queues[queue_index(kDensePages, kBatchQueue, kOnlyPhase)].count = batches;
            past.queues[queue_index(kDensePages, kTestedQueue, kOnlyPhase)].count = policy.culls() ? 10'000 : 0;
            past.queues[queue_index(kDensePages, kHiddenQueue, kOnlyPhase)].count = policy.culls() ? hidden : 0;
            policy.begin_frame(&past, kDensePages);
            culled += policy.culls();
        }
        return culled;
    };
    EXPECT_EQ(frames_culled(5000, 2000), 200);
    EXPECT_EQ(frames_culled(5000, 100), 6);
    EXPECT_EQ(frames_culled(100, 2000), 0);
}

} // namespace
} // namespace gnomon::tests
