// When something runs out, shadows blur or slow down, and are never lost.
#include "bare_host.h"
#include "internals.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// Fine texels make a small picture request as many pages as a large one.
constexpr LightOptions kHungry{.resolution_bias = -2};

TEST(Pool, ASmallOneOnlyBlursAndHoldsSteady) {
    for (const uint32_t pages : {GNOMON_MIN_POOL_PAGES, 32}) {
        Rig rig(yard(), {.pool_pages = pages});
        rig.frame.lights = {kHungry};
        const Mask first = rig.render();
        EXPECT_GT(rig.statistics().pages_requested, pages);
        EXPECT_GT(rig.statistics().pages_degraded, 0U);
        EXPECT_GT(rig.statistics().resolution_bias, 0);
        expect_accurate(first, rig.truth(),
                        {.wrong = 0.4, .blemished = 0.03, .lost = 0.8, .blur = 2, .strays = kStrayPixels});
        for (int frame = 0; frame < 3; ++frame) {
            EXPECT_EQ(percent_differing(rig.render(), first), 0);
            EXPECT_EQ(rig.statistics().pages_drawn, 0U);
        }

        // Now there is no room for a second layer either.
        for (int step = 1; step <= 3; ++step) {
            rig.place(kCrate, {-2 + 0.5 * step, 0.75, 1});
            rig.place(kGround, {0.1 * step, 0, 0});
            rig.render();
            EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "");
        }
        EXPECT_EQ(rig.worst_staleness(), 0);
    }
}

TEST(Pool, OneWithLittleRoomForASecondLayerMergesOnlySomePages) {
    const auto render_with_dynamic_ground = [](Rig& rig) {
        rig.frame.lights = {kHungry};
        rig.frame.casters[kGround].mobility = GNOMON_MOBILITY_DYNAMIC;
        for (int frame = 0; frame < 3; ++frame) rig.render();
        return rig.render();
    };
    Rig roomy(yard(), {.pool_pages = 512});
    const Mask wanted = render_with_dynamic_ground(roomy);
    const uint32_t pages = roomy.statistics().pages_requested;
    ASSERT_EQ(roomy.statistics().static_pages_drawn, 0U);

    Rig tight(yard(), {.pool_pages = pages + pages / 2});
    EXPECT_EQ(percent_differing(render_with_dynamic_ground(tight), wanted), 0);
    EXPECT_GT(tight.statistics().static_pages_drawn, 0U);
    EXPECT_LE(tight.statistics().static_pages_drawn, pages - pages / 2);
    EXPECT_EQ(audit_pool(tight.renderer.context(), tight.statistics()), "");
}

TEST(Pool, SharpnessFallsAtOnceAndReturnsGradually) {
    Rig rig(yard(), {.pool_pages = 40});
    const Mask sharp = rig.render();
    ASSERT_EQ(rig.statistics().pages_degraded, 0U);

    rig.frame.lights = {kHungry};
    expect_accurate(rig.render(), rig.truth(), {.wrong = 0.15, .blemished = 0.02, .lost = 0.4, .strays = kStrayPixels});
    float bias = rig.statistics().resolution_bias;
    ASSERT_GT(bias, 0.5F);

    rig.frame.lights = {};
    Mask mask;
    while (bias > 0) {
        mask = rig.render();
        const float fall = bias - rig.statistics().resolution_bias;
        ASSERT_GT(fall, 0);
        EXPECT_LE(fall, 0.5F);
        bias -= fall;
    }
    EXPECT_EQ(rig.statistics().pages_degraded, 0U);
    EXPECT_EQ(percent_differing(mask, sharp), 0);
}

TEST(Pool, ADemandThatHoversRoundItsSizeDoesNotFlicker) {
    const auto sway = [](Rig& rig, int frame) {
        rig.frame.lights = {kHungry};
        rig.look(look_at({1, 5, 8}, {0, frame % 2 == 0 ? 0 : 0.15, 0}));
        rig.render();
        return rig.statistics();
    };
    Rig tiny(yard(), {.pool_pages = 32});
    const uint32_t even = sway(tiny, 0).pages_requested, odd = sway(tiny, 1).pages_requested;
    ASSERT_NE(even, odd);

    Rig rig(yard(), {.pool_pages = std::min(even, odd)});
    sway(rig, 0);
    const float bias = sway(rig, 1).resolution_bias;
    EXPECT_GT(bias, 0);
    for (int frame = 2; frame < 6; ++frame) EXPECT_EQ(sway(rig, frame).resolution_bias, bias);
}

TEST(Pool, OldPagesMakeRoomForNewOnes) {
    Rig rig(yard(), {.pool_pages = 48});
    uint32_t drawn = 0;
    for (int turn = 0; turn < 8; ++turn) {
        rig.look(look_at(direction_at(20 + 8 * turn, 135 * turn) * (3.0 + 2 * (turn % 3)), {0, 0, 0}));
        rig.render();
        drawn += rig.statistics().pages_drawn;
        EXPECT_EQ(rig.statistics().pages_degraded, 0U) << turn;
        EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "") << turn;
    }
    EXPECT_GT(drawn, 48U);
    EXPECT_LE(rig.worst_staleness(), 0.01);
}

// The views share no page, and the pool holds about half of them.
TEST(Pool, TheLeastRecentlyUsedPagesGoFirst) {
    constexpr int kViews = 20;
    GnomonContextDesc desc = small_context_desc();
    desc.pool_pages = 48;
    BareHost host(desc);
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({0, 0}, 1000))));
    const auto pages_drawn_at = [&](int view) {
        host.depth = host.view_of({20 * view, 0}, 8);
        host.render();
        return host.statistics().pages_drawn;
    };
    for (int view = 0; view < kViews; ++view) {
        ASSERT_GT(pages_drawn_at(view), 0U) << view;
        // Looking back keeps the first view young.
        if (view % 3 == 0) {
            EXPECT_EQ(pages_drawn_at(0), 0U) << view;
        }
    }
    for (int view = kViews - 1; view >= kViews - 4; --view) EXPECT_EQ(pages_drawn_at(view), 0U) << view;
    EXPECT_GT(pages_drawn_at(1), 0U);
}

// Only the coarse pages fit, whose texels are several pixels wide.
TEST(Pool, FourPagesForEachCameraStillShowLargeShadows) {
    constexpr uint32_t kBlur = 6;
    const Mask lit(kSize / 2U, 255);
    Rig rig(yard(), {.pool_pages = GNOMON_MIN_POOL_PAGES});
    for (size_t shot = 0; shot < 4; ++shot)
        rig.look(look_at(direction_at(60, 90.0 * static_cast<double>(shot)) * 12.0, {0, 0, 0}), shot, lit.size);
    rig.frame.pose.instances[kCrate].world_from_object = glm::dmat3(4);
    for (int step = 0; step < 2; ++step) {
        rig.place(kCrate, {12 + step, 20, -9});
        rig.render();
        EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "");
        for (size_t shot = 0; shot < 4; ++shot) {
            const Truth truth = rig.truth(shot);
            ASSERT_GT(count_beyond_blur(lit, truth, kBlur), 20U);
            SCOPED_TRACE(shot);
            expect_accurate(rig.result().shots[shot].masks[0], truth,
                            {.wrong = 4.5, .blemished = 8.2, .lost = 5, .blur = kBlur});
        }
    }
}

TEST(PageBudget, SpreadsACameraCutOverFrames) {
    constexpr uint32_t kBudget = 20;
    Rig rig(yard(), {.pool_pages = 512});
    rig.frame.lights = {kHungry};
    rig.look(look_at({1, 5, 8}, {2, 0, 20}));
    rig.render();

    rig.look(yard().camera);
    rig.frame.page_budget = kBudget;
    const Truth truth = rig.truth();
    int frames = 0;
    do {
        ASSERT_LT(++frames, 30) << "it never catches up";
        SCOPED_TRACE(frames);
        expect_accurate(rig.render(), truth,
                        {.wrong = 0.3, .blemished = 0.02, .lost = 0.5, .blur = 2, .strays = kStrayPixels});
        EXPECT_LE(rig.statistics().pages_drawn, kBudget) << frames;
        EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "") << frames;
    } while (rig.statistics().pages_degraded != 0);
    EXPECT_GT(frames, 1);
    EXPECT_EQ(percent_differing(rig.result(), rig.render_afresh(rig.frame)), 0);
}

TEST(PageBudget, HoldsASteadyResolutionUnderATurningSunAndRecoversWhenItStops) {
    constexpr uint32_t kBudget = 48;
    Rig rig(yard(), {.pool_pages = 512});
    rig.frame.lights = {kHungry};
    rig.frame.page_budget = kBudget;
    std::vector<float> biases;
    for (int step = 0; step < 6; ++step) {
        rig.shine(direction_at(50, 0.02 * step));
        SCOPED_TRACE(step);
        expect_accurate(rig.render(), rig.truth(),
                        {.wrong = 0.2, .blemished = 0.07, .lost = 2, .blur = 2, .strays = kStrayPixels});
        EXPECT_LE(rig.statistics().pages_drawn, kBudget) << step;
        biases.push_back(rig.statistics().resolution_bias);
    }
    EXPECT_GT(biases[0], 0);
    EXPECT_EQ(biases, std::vector(biases.size(), biases[0]));
    for (int still = 0; still < 20 && rig.statistics().pages_degraded != 0; ++still) rig.render();
    EXPECT_EQ(percent_differing(rig.result(), rig.render_afresh(rig.frame)), 0);
}

TEST(PageBudget, CostsSharpnessInProportion) {
    const auto second_frame_with = [](uint32_t budget) {
        Rig rig(yard());
        rig.frame.lights = {{.resolution_bias = -1}};
        rig.frame.page_budget = budget;
        for (const double azimuth : {0.0, 0.1}) {
            rig.shine(direction_at(50, azimuth));
            rig.render();
        }
        return rig.statistics();
    };
    ASSERT_GT(second_frame_with(0).pages_drawn, 64U);
    const GnomonStatistics tight = second_frame_with(32);
    EXPECT_LE(tight.pages_drawn, 32U);
    EXPECT_LE(tight.resolution_bias, 2);

    // No resolution meets this one, and the lowest would save next to nothing.
    const GnomonStatistics hopeless = second_frame_with(1);
    EXPECT_LT(hopeless.pages_drawn, tight.pages_drawn);
    EXPECT_LE(hopeless.resolution_bias, 4);
}

TEST(WorkLists, OverflowingThemChangesNoPixel) {
    Rig roomy(yard());
    for (const GnomonMobility mobility : {GNOMON_MOBILITY_STATIC, GNOMON_MOBILITY_DYNAMIC}) {
        Rig cramped(yard(), {.pool_pages = 256, .work_capacity = 64});
        for (Rig* rig : {&roomy, &cramped}) {
            rig->frame.casters[kBall].mobility = mobility;
            rig->render();
        }
        EXPECT_EQ(roomy.statistics().work_overflows, 0U);
        EXPECT_GT(cramped.statistics().work_overflows, 0U);
        EXPECT_EQ(percent_differing(cramped.result(), roomy.result()), 0) << mobility;
    }
}

TEST(WorkLists, TheyGrowToWhatAFrameNeedsAndThenStay) {
    Rig roomy(crowded_room()), cramped(crowded_room(), {.pool_pages = 256, .work_capacity = 64});
    std::vector<GnomonStatistics> frames;
    for (int frame = 0; frame < 6; ++frame) {
        for (Rig* rig : {&roomy, &cramped}) {
            rig->shine(direction_at(50, 0.1 * frame));
            rig->render();
        }
        EXPECT_EQ(percent_differing(cramped.result(), roomy.result()), 0) << frame;
        frames.push_back(cramped.statistics());
    }
    EXPECT_GT(frames[0].work_overflows, 0U);
    EXPECT_EQ(frames[3].work_overflows, 0U);
    EXPECT_EQ(frames[5].gpu_bytes, frames[4].gpu_bytes);
    EXPECT_LT(frames[5].gpu_bytes, roomy.statistics().gpu_bytes);
}

TEST(WorkLists, AMillionTrianglesGetThroughTheShortestOnes) {
    Rig roomy(crowded_room()), cramped(crowded_room(), {.pool_pages = 256, .work_capacity = 64});
    EXPECT_EQ(percent_differing(cramped.render(), roomy.render()), 0);
    EXPECT_GT(cramped.statistics().work_overflows, 0U);
}

// All the casters are one instance, so every round spills the same one.
TEST(WorkLists, EachRoundOfCascadesAndLocalLightsDrawsWhatItSpillsAndGetsRoom) {
    Setting setting{{}, look_at({7, 6, 9}, {0, 0, 0}), sun_toward({0.5, 1, 0.3})};
    Mesh dunes = roof_mesh({0, 0}, 20, 24);
    for (glm::vec3& position : dunes.positions) position.y = glm::sin(3 * position.x) * glm::sin(2 * position.z);
    add_instance(setting.scene, add_mesh(setting.scene, dunes));
    for (const GnomonRaster raster : {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE}) {
        Rig roomy(setting), cramped(setting, {.pool_pages = 256, .work_capacity = 64});
        std::vector<uint32_t> overflows;
        for (int frame = 0; frame < 5; ++frame) {
            for (Rig* rig : {&roomy, &cramped}) {
                rig->frame.pose.lights = {sun_toward(direction_at(25, 40 * frame)), point_light({1, 4, 1})};
                rig->frame.lights = {cascades({.count = 3, .resolution = 512})};
                rig->frame.raster = raster;
                rig->frame.layering = GNOMON_LAYERING_PASS_EACH;
                rig->render();
            }
            EXPECT_LE(percent_differing(cramped.result(), roomy.result()), 0.03) << raster << ", " << frame;
            overflows.push_back(cramped.statistics().work_overflows);
        }
        EXPECT_GT(overflows.front(), 0U) << raster;
        EXPECT_EQ(overflows.back(), 0U) << raster;
    }
}

} // namespace
} // namespace gnomon::tests
