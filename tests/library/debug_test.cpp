// Each debug view shows what it says, for every technique.
#include "rig.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gnomon::tests {
namespace {

// Of the pixels, where one channel clearly exceeds another.
double percent_tinted(const Picture& picture, int more, int less) {
    const auto count =
        std::ranges::count_if(picture.pixels, [&](auto color) { return color[more] > color[less] + 40; });
    return 100.0 * static_cast<double>(count) / static_cast<double>(picture.pixels.size());
}

Picture paint(Rig& rig, GnomonDebugView view) {
    rig.frame.pictures = true;
    rig.frame.debug = {.view = view};
    return rig.renderer.render(rig.frame).shots.back().picture;
}

TEST(DebugViews, AllDifferAndTheFirstIsTheMask) {
    const std::pair<Light, LightOptions> lights[] = {
        {yard().light, {}}, {yard().light, cascades({.resolution = 300})}, {point_light({1, 4.5, -1}), {}}};
    Rig rig(yard());
    rig.frame.count_texels = true;
    rig.frame.smooth_terminators = false;
    for (size_t i = 0; i < std::size(lights); ++i) {
        SCOPED_TRACE(i);
        rig.frame.pose.lights = {lights[i].first};
        rig.frame.lights = {lights[i].second};
        rig.frame.pictures = false;
        rig.frame.debug.reset();
        const Mask mask = rig.render();
        EXPECT_GT(rig.statistics().texels_drawn, 0U);

        std::vector<Picture> pictures;
        for (int view = GNOMON_DEBUG_MASK; view <= GNOMON_DEBUG_BOUNDS; ++view) {
            const Picture picture = paint(rig, static_cast<GnomonDebugView>(view));
            EXPECT_EQ(std::ranges::count(pictures, picture), 0) << view;
            EXPECT_FALSE(picture == Picture(kSize, picture.pixels[0])) << view;
            pictures.push_back(picture);
        }
        Mask painted(kSize);
        std::ranges::transform(pictures[0].pixels, painted.pixels.begin(), [](auto color) { return color.g; });
        EXPECT_EQ(percent_differing(painted, mask, 1), 0);
    }
}

TEST(DebugViews, TheCacheTurnsFromRedToGreenAndToYellowUnderAMover) {
    constexpr int kRed = 0, kGreen = 1, kBlue = 2;
    Rig rig(yard());
    EXPECT_GT(percent_tinted(paint(rig, GNOMON_DEBUG_CACHE), kRed, kGreen), 80);
    const Picture cached = paint(rig, GNOMON_DEBUG_CACHE);
    EXPECT_GT(percent_tinted(cached, kGreen, kRed), 80);
    EXPECT_EQ(percent_tinted(cached, kRed, kBlue), 0);

    rig.frame.casters[kBall].mobility = GNOMON_MOBILITY_DYNAMIC;
    paint(rig, GNOMON_DEBUG_CACHE);
    const Picture moving = paint(rig, GNOMON_DEBUG_CACHE);
    EXPECT_GT(percent_tinted(moving, kRed, kBlue), 1);
    EXPECT_EQ(percent_tinted(moving, kRed, kGreen), 0);
}

TEST(DebugViews, ACameraSeesItsOwnFrustumOnlyAtThePicturesEdge) {
    Rig rig(yard());
    const Picture bounds = paint(rig, GNOMON_DEBUG_BOUNDS);
    const auto white = std::ranges::count_if(bounds.pixels, [](auto color) {
        return std::min({color.r, color.g, color.b}) > 240;
    });
    EXPECT_LE(white, 2 * (kSize.x + kSize.y));
}

TEST(DebugViews, AnObserverSeesTheBoundsFollowTheCamera) {
    Rig rig(yard());
    rig.frame.lights = {cascades({.count = 1, .resolution = 256, .distance = 8})};
    rig.frame.observer = shot_of(look_at({25, 20, 10}, {0, 0, 0}), kSize, world_bounds(rig.scene, rig.frame.pose));
    const Picture bounds = paint(rig, GNOMON_DEBUG_BOUNDS);
    EXPECT_TRUE(paint(rig, GNOMON_DEBUG_BOUNDS) == bounds);
    rig.look(look_at({1, 5, 8}, {9, 0, 0}));
    EXPECT_FALSE(paint(rig, GNOMON_DEBUG_BOUNDS) == bounds);
}

} // namespace
} // namespace gnomon::tests
