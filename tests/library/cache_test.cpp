// The cache never shows, and never redraws what it need not.
#include "internals.h"
#include "rig.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

using Presence = CasterOptions::Presence;

constexpr double kMovingCameraPercent = 0.01;
constexpr int kSettlingFrames = 8; // see GNOMON_MOBILITY_AUTO

TEST(Cache, AStillSceneDrawsNothingInItsSecondFrame) {
    Rig rig(yard());
    const Mask first = rig.render();
    const uint32_t requested = rig.statistics().pages_requested;
    EXPECT_GT(requested, 0U);
    EXPECT_EQ(rig.statistics().pages_drawn, requested);
    EXPECT_GT(rig.statistics().triangles_drawn, 0U);

    EXPECT_EQ(percent_differing(rig.render(), first), 0);
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    EXPECT_EQ(rig.statistics().triangles_drawn, 0U);
    EXPECT_EQ(rig.statistics().pages_cached, requested);

    rig.frame.no_cache = true;
    EXPECT_EQ(percent_differing(rig.render(), first), 0);
    EXPECT_EQ(rig.statistics().pages_drawn, requested);
}

TEST(Cache, AMovingCameraDrawsOnlyNewPages) {
    Rig rig(yard());
    const auto walk_to = [&](int step) {
        rig.look(look_at({1 - 0.7 * step, 5, 8 - 0.5 * step}, {-0.5 * step, 0, -0.5 * step}));
        rig.render();
        return rig.statistics().pages_drawn;
    };
    const uint32_t first = walk_to(0);
    uint32_t drawn = 0;
    for (int step = 1; step <= 6; ++step) drawn += walk_to(step);
    EXPECT_GT(drawn, 0U);
    EXPECT_LT(drawn, first);
    for (int step = 5; step >= 0; --step) EXPECT_EQ(walk_to(step), 0U) << "on the way back, at " << step;
    EXPECT_LE(rig.worst_staleness(), kMovingCameraPercent);
}

// An orthographic camera requests the same pages from any distance, while their depths' origin moves with it.
TEST(Cache, PagesStayRightAsTheCameraBacksTowardTheSun) {
    Rig rig(yard());
    const glm::dvec3 toward = rig.frame.pose.lights[0].toward;
    const auto travel_to = [&](double distance) {
        rig.look(look_at(glm::dvec3(1, 5, 8) + toward * distance, {0, 0, 0}, {.ortho_height = 9}));
        rig.render();
    };
    travel_to(0);
    for (int step = 1; step <= 4; ++step) {
        travel_to(150.0 * step);
        EXPECT_GT(rig.statistics().pages_cached, 0U) << step;
        EXPECT_LE(rig.statistics().pages_drawn, rig.statistics().pages_requested / 2) << step;
    }
    EXPECT_LE(rig.worst_staleness(), kMovingCameraPercent);
}

TEST(Cache, FollowsACasterThatHidesShowsGoesAndReturns) {
    Rig rig(yard());
    const Camera facing = yard().camera, away = look_at({1, 5, 8}, {2, 0, 20});
    const Mask with = rig.render();
    for (const bool looks_away : {false, true}) {
        for (const Presence presence : {Presence::hidden, Presence::shown, Presence::absent, Presence::shown}) {
            rig.frame.casters[kPillar].presence = presence;
            if (looks_away) {
                rig.look(away);
                rig.render();
                rig.look(facing);
            }
            EXPECT_EQ(rig.render() == with, presence == Presence::shown);
        }
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(Cache, FollowsVerticesThatMoveUnderAStillTransform) {
    Rig rig(yard());
    for (const GnomonMobility mobility : {GNOMON_MOBILITY_AUTO, GNOMON_MOBILITY_STATIC}) {
        rig.frame.casters[kFlag].mobility = mobility;
        Mask before;
        for (const float weight : {0.0F, 0.3F, 1.0F, -1.0F}) {
            rig.frame.pose.instances[kFlag].deformation.morph_weights = {weight};
            const Mask mask = rig.render();
            EXPECT_NE(mask, before);
            SCOPED_TRACE(weight);
            expect_accurate(mask, rig.truth(), {.wrong = 0.3, .blemished = 0.02, .lost = 1.1, .strays = kStrayPixels});
            before = mask;
        }
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(Cache, ASmallMoverNeverRedrawsTheRoom) {
    constexpr uint32_t kCube = 1;
    Rig rig(crowded_room());
    rig.render();
    const uint64_t room_triangles = rig.statistics().triangles_drawn;
    for (int step = 0; step <= 10; ++step) {
        rig.place(kCube, {-0.9 + 0.2 * step, 0.65, 1});
        rig.render();
        // Its first step takes it out of the static layer.
        if (step == 0) continue;
        EXPECT_EQ(rig.statistics().static_pages_drawn, 0U) << step;
        EXPECT_GT(rig.statistics().pages_drawn, 0U) << step;
        // The cube alone, in a few levels and the coarse views.
        EXPECT_LT(rig.statistics().triangles_drawn, room_triangles / 50) << step;
    }
    const FrameResult stopped = rig.result();
    for (int still = 0; still <= kSettlingFrames; ++still) {
        rig.render();
        EXPECT_EQ(percent_differing(rig.result(), stopped), 0) << still;
    }
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    EXPECT_EQ(rig.statistics().clusters_drawn, 0U);
    EXPECT_EQ(percent_differing(rig.render_afresh(rig.frame), stopped), 0);
}

// Each return to the static layer redraws the pages under it.
TEST(Cache, ACasterThatKeepsStartingAgainWaitsTwiceAsLongToSettle) {
    Rig rig(cube_on_slab());
    rig.look(cube_on_slab().camera, 0, {32, 24});
    rig.render();
    for (const int wait : {kSettlingFrames, 2 * kSettlingFrames, 4 * kSettlingFrames}) {
        rig.place(1, {0.01 * wait, 0.5, 0});
        rig.render();
        int still = 0;
        do {
            rig.render();
        } while (++still <= wait && rig.statistics().static_pages_drawn == 0);
        EXPECT_EQ(still, wait);
    }
}

TEST(Cache, PinnedCastersKeepTheirLayer) {
    Rig rig(yard());
    rig.frame.casters[kCrate].mobility = GNOMON_MOBILITY_STATIC;
    rig.render();
    for (int step = 1; step <= 3; ++step) {
        rig.place(kCrate, {-2 + 0.3 * step, 0.75, 1});
        rig.render();
        EXPECT_GT(rig.statistics().static_pages_drawn, 0U);
    }
    rig.render();
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);

    rig.frame.casters[kCrate].mobility = GNOMON_MOBILITY_DYNAMIC;
    rig.render();
    EXPECT_EQ(rig.worst_staleness(), 0);
    for (int still = 0; still < kSettlingFrames + 3; ++still) rig.render();
    EXPECT_GT(rig.statistics().pages_drawn, 0U);
    EXPECT_EQ(rig.statistics().static_pages_drawn, 0U);
}

TEST(Cache, ASunThatStopsIsCachedAgain) {
    Rig rig(yard());
    for (int step = 0; step < 4; ++step) {
        rig.shine(direction_at(50, 10.0 * step));
        rig.render();
        EXPECT_EQ(rig.statistics().pages_cached, 0U);
    }
    rig.render();
    rig.render();
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(Lights, TwoSunsEachMatchTheirSoloMaskAndKeepTheirOwnPages) {
    Rig rig(yard(), {.pool_pages = 512});
    const Mask first = rig.render();
    const uint32_t first_pages = rig.statistics().pages_requested;
    for (const double azimuth : {100.0, 140.0}) {
        rig.shine(direction_at(35, azimuth), 1);
        EXPECT_EQ(percent_differing(rig.render(), first), 0);
        EXPECT_EQ(rig.statistics().pages_cached, first_pages);
    }
    const Mask second = rig.result().shots[0].masks[1];
    expect_accurate(second, rig.truth(0, 1), {.wrong = 0.25, .blemished = 0.05, .lost = 1.3, .strays = kStrayPixels});

    rig.frame.pose.lights.erase(rig.frame.pose.lights.begin());
    EXPECT_EQ(percent_differing(rig.render(), second), 0);
    EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "");
}

TEST(Lights, OnlyCastersInALightsGroupsCastItsShadows) {
    Rig rig(grille_over_ground(Wrap::repeat, Wrap::repeat));
    const Mask shadowed = rig.render(), lit(kSize, 255);
    ASSERT_NE(shadowed, lit);
    const auto render_with = [&](uint32_t caster_groups, uint32_t light_groups) {
        rig.frame.casters[1].groups = caster_groups;
        rig.frame.lights = {{.groups = light_groups}};
        return rig.render();
    };
    EXPECT_EQ(percent_differing(render_with(0, 2), lit), 0);
    EXPECT_EQ(percent_differing(render_with(6, 2), shadowed), 0);
    EXPECT_EQ(percent_differing(render_with(1U << 31, 2), lit), 0);
    EXPECT_EQ(percent_differing(render_with(1U << 31, 0), shadowed), 0);
    EXPECT_EQ(percent_differing(render_with(0, 1), shadowed), 0);
}

// Frames in which casters move, deform and go, the picture changes size, and a second sun comes and goes.
std::vector<FrameRequest> busy_frames(Rig& rig) {
    std::vector<FrameRequest> frames;
    for (int step = 0; step < 8; ++step) {
        rig.place(kCrate, {-2 + 0.3 * step, 0.75, 1});
        rig.frame.pose.instances[kFlag].deformation.morph_weights = {0.1F * static_cast<float>(step)};
        rig.frame.casters[kFlag].presence = step == 5 ? Presence::absent : Presence::shown;
        rig.frame.casters[kPillar].presence = step % 3 == 1 ? Presence::absent : Presence::shown;
        rig.look(yard().camera, 0, step % 4 < 2 ? kSize : glm::uvec2(97, 131));
        rig.frame.pose.lights.resize(step == 3 || step == 4 ? 2 : 1, sun_toward({-1, 2, 1}));
        frames.push_back(rig.frame);
    }
    return frames;
}

TEST(Frames, ThreeInFlightMatchOneAtATime) {
    Rig rig(yard(), {.frames_in_flight = 3, .pool_pages = 256});
    const std::vector<FrameRequest> frames = busy_frames(rig);
    std::vector<FrameResult> results;
    for (const FrameRequest& frame : frames)
        if (auto result = rig.renderer.submit(frame)) results.push_back(*result);
    for (const FrameResult& result : rig.renderer.finish()) results.push_back(result);
    ASSERT_EQ(results.size(), frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
        const FrameResult alone = rig.render_afresh(frames[i]);
        EXPECT_EQ(percent_differing(results[i], alone), 0) << i;
        EXPECT_EQ(results[i].statistics.pages_requested, alone.statistics.pages_requested) << i;
    }
}

TEST(Frames, ADiscardedFrameLosesNothing) {
    Rig rig(yard(), {.frames_in_flight = 2, .pool_pages = 256});
    const std::vector<FrameRequest> frames = busy_frames(rig);
    for (size_t i = 0; i < frames.size(); ++i) {
        // The very first frame carries the meshes.
        if (i % 2 == 0) rig.renderer.abandon(frames[i]);
        if (i == 4) rig.renderer.abandon(frames[1]);
        rig.frame = frames[i];
        rig.render();
        EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "") << i;
    }
    expect_accurate(rig.render(), rig.truth(), {.wrong = 0.35, .blemished = 0.02, .lost = 1.3, .strays = kStrayPixels});
    EXPECT_EQ(rig.worst_staleness(), 0);
}

} // namespace
} // namespace gnomon::tests
