// Cascades and variance maps: they hold still, lose no caster, and are right with every setting.
#include "bare_host.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gnomon::tests {
namespace {

constexpr GnomonFit kFits[] = {GNOMON_FIT_SPHERE, GNOMON_FIT_BOX, GNOMON_FIT_CENTRED, GNOMON_FIT_TIGHT};
constexpr GnomonCascadeDesc kSharp{.resolution = 1024};
constexpr float kRounding = 0.5F / 255;

float greatest_change(std::span<const float> a, std::span<const float> b) {
    float greatest = 0;
    for (size_t i = 0; i < a.size(); ++i) greatest = std::max(greatest, std::abs(a[i] - b[i]));
    return greatest;
}

// Open ground in the yard, which the shadows of the pillar, the crate and the grille cross.
std::vector<glm::dvec3> yard_ground() {
    std::vector<glm::dvec3> points;
    for (const double z : {-2.3, -1.6, -0.9, -0.2})
        for (const glm::dvec3& point : points_between({-4, 0, z}, {2, 0, z}, 200)) points.push_back(point);
    return points;
}

float greatest_change_over(Rig& rig, std::initializer_list<Camera> cameras) {
    rig.look(yard().camera);
    const std::vector<float> first = rig.probe_ground(yard_ground());
    EXPECT_GT(std::ranges::count_if(first, [](float value) { return value > 0.1 && value < 0.9; }), 10);
    float greatest = 0;
    for (const Camera& camera : cameras) {
        rig.look(camera);
        greatest = std::max(greatest, greatest_change(rig.probe_ground(yard_ground()), first));
    }
    return greatest;
}

// The points stay in the second cascade, whose texels are about 10 cm wide.
TEST(Cascades, OnlyTheTightFitShimmersAsTheCameraSlidesTurnsAndStrafes) {
    Rig rig(yard());
    for (const auto technique : {cascades, variance}) {
        for (const GnomonFit fit : kFits) {
            rig.frame.lights = {technique({.count = 2,
                                           .resolution = 384,
                                           .fit = fit,
                                           .splits = GNOMON_SPLITS_MANUAL,
                                           .distance = 20,
                                           .manual_splits = {4}})};
            const float change = greatest_change_over(
                rig, {look_at({1.013, 5, 8}, {0.013, 0, 0}), look_at({1.04, 5.03, 7.95}, {0.04, 0.03, -0.05}),
                      look_at({1, 5, 8}, {-0.4, 0.3, 0})});
            SCOPED_TRACE(testing::Message() << "technique " << rig.frame.lights[0].technique << ", fit " << fit);
            if (fit == GNOMON_FIT_TIGHT) {
                EXPECT_GT(change, 0.1);
            } else {
                EXPECT_LT(change, kRounding);
                // The bias follows the pixel's size, and in variance maps the value follows the bias.
                if (technique == variance) continue;
                EXPECT_LT(greatest_change_over(rig, {look_at({-6, 6, 4}, {-1, 0, -1})}), kRounding);
            }
        }
    }
}

TEST(Cascades, OnlyCentredOnesKeepTheirBordersAsTheCameraTurns) {
    Rig rig(yard());
    const auto change_with = [&](GnomonFit fit) {
        rig.frame.lights = {cascades(
            {.count = 3, .resolution = 256, .fit = fit, .splits = GNOMON_SPLITS_MANUAL, .manual_splits = {10.5, 20}})};
        return greatest_change_over(rig, {look_at({1, 5, 8}, {-4, 0, 0}), look_at({1, 5, 8}, {1, 2, 0})});
    };
    EXPECT_LT(change_with(GNOMON_FIT_CENTRED), kRounding);
    EXPECT_GT(change_with(GNOMON_FIT_SPHERE), 0.1);
}

// A wider lens needs wider cascades, unless they are spheres round the camera.
TEST(Cascades, CentredOnesHoldStillAsTheCameraZooms) {
    Rig rig(yard());
    rig.frame.lights = {cascades({.resolution = 256, .fit = GNOMON_FIT_CENTRED})};
    const glm::dmat4 pose = yard().camera.world_from_view;
    EXPECT_LT(greatest_change_over(rig, {{pose, {glm::radians(70.0)}}, {pose, {glm::radians(80.0)}}}), kRounding);
}

// The camera follows a strip for thousands of texels, so the origin that its floats are measured from must change on
// the way. A pixel is a metre, and each picture overlaps the last.
TEST(Cascades, TheirTexelsNeverSlideOnALongJourney) {
    constexpr uint32_t kStride = 80, kOverlap = BareHost::kSide - kStride;
    const auto columns = [](const Mask& mask, uint32_t first) {
        Mask part({kOverlap, mask.size.y});
        for (uint32_t y = 0; y < part.size.y; ++y) std::copy_n(&mask.at(first, y), kOverlap, &part.at(0, y));
        return part;
    };
    BareHost host;
    const GnomonCascadeDesc desc{.size = sizeof desc, .count = 1, .resolution = 256, .distance = 120};
    host.sun.technique = GNOMON_TECHNIQUE_CASCADES;
    host.sun.cascades = &desc;
    host.tell(gnomon_update_light, host.light, &host.sun);
    host.add_instance(host.add_mesh(geometry_of(grid_mesh({-100, 5, -10.5}, {5000, 0, 0}, {0, 0, 21}, {100, 1}))));
    Mask last;
    for (uint32_t x = 0; x < 4500; x += kStride) {
        host.depth = host.view_of({x, 0}, BareHost::kSide);
        const Mask mask = host.render();
        ASSERT_GT(std::ranges::count_if(mask.pixels, [](uint8_t value) { return value > 32 && value < 224; }), 100);
        if (x != 0) {
            EXPECT_EQ(percent_differing(columns(mask, 0), columns(last, kStride), 2), 0) << x;
        }
        last = mask;
    }
}

TEST(Cascades, EverySettingGivesTheTrueShadows) {
    std::vector<GnomonCascadeDesc> settings = {
        {.count = 1, .resolution = 1024, .distance = 32},
        {.count = 8, .resolution = 512},
        {.resolution = 777},
        {.resolution = 1024, .splits = GNOMON_SPLITS_UNIFORM},
        {.resolution = 1024, .splits = GNOMON_SPLITS_LOGARITHMIC},
        {.count = 3, .resolution = 1024, .splits = GNOMON_SPLITS_MANUAL, .manual_splits = {8, 15}},
        {.flags = GNOMON_CASCADES_NO_BLEND, .resolution = 1024, .split_mix = 0.5}};
    for (const GnomonFit fit : kFits) {
        settings.push_back({.count = 3, .resolution = 1024, .fit = fit, .blend = 0.5});
        settings.push_back({.count = 2, .resolution = 1024, .fit = fit, .splits = GNOMON_SPLITS_DEPTH});
    }
    Rig rig(yard());
    for (const Lens& lens : {Lens{}, Lens{.ortho_height = 8}}) {
        rig.look({yard().camera.world_from_view, lens});
        const Truth truth = rig.truth();
        for (size_t i = 0; i < settings.size(); ++i) {
            SCOPED_TRACE(testing::Message() << (lens.ortho_height ? "orthographic, " : "") << "setting " << i);
            rig.frame.lights = {cascades(settings[i])};
            expect_accurate(rig.render(), truth,
                            {.wrong = 0.3, .blemished = 0.04, .lost = 0.9, .blur = 2, .strays = kStrayPixels});
        }
    }
}

TEST(Cascades, SplitsFittedToTheDepthsAreSharperAndSurviveAnEmptySky) {
    Rig rig(cube_on_slab());
    const Camera above = look_at({1, 4, 2}, {0, 0, 0});
    const auto error_with = [&](GnomonSplits splits) {
        rig.frame.lights = {cascades({.count = 2, .resolution = 256, .splits = splits})};
        rig.look(look_at({1, 4, 2}, {1, 9, 1}));
        EXPECT_EQ(percent_differing(rig.render(), Mask(kSize, 255)), 0);
        rig.look(above);
        return measure_error(rig.render(), rig.truth()).mean_error;
    };
    EXPECT_LT(error_with(GNOMON_SPLITS_DEPTH), error_with(GNOMON_SPLITS_MIXED) / 1.5);
}

TEST(Cascades, ShadowsFadeOverTheLastTenthOfTheirDistance) {
    Rig rig(tower());
    rig.look(look_at({10, 1, 0}, {30, 1, 0}));
    for (const auto technique : {cascades, variance}) {
        rig.frame.lights = {technique({.count = 1, .resolution = 512, .distance = 50})};
        const std::vector<float> seen = rig.probe_ground(points_between({50, 0, 0}, {62.5, 0, 0}, 6));
        EXPECT_LT(greatest_change(seen, std::vector{0.F, 0.F, 0.F, 0.5F, 1.F, 1.F}), 0.05);
    }
}

TEST(Cascades, CastersBehindTheCameraOrFarTowardTheSunAreKept) {
    Rig rig(tower());
    const glm::dvec3 toward = rig.frame.pose.lights[0].toward;
    for (const double distance : {0.0, 3000.0}) {
        rig.place(1, glm::dvec3(0, 30, 0) + toward * distance);
        rig.look(look_at({10, 4, 1}, {14, 0, 0}));
        const Truth truth = rig.truth();
        ASSERT_GT(percent_shadowed(truth), 10);
        for (const GnomonRaster raster : {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE}) {
            for (const GnomonFit fit : kFits) {
                SCOPED_TRACE(testing::Message() << distance << " m, raster " << raster << ", fit " << fit);
                rig.frame.raster = raster;
                rig.frame.lights = {cascades({.count = 3, .resolution = 512, .fit = fit, .distance = 30})};
                expect_accurate(rig.render(), truth, {.wrong = 0.35, .blemished = 0.4, .lost = 0.2, .blur = 2});
            }
        }
    }
}

TEST(Cascades, AreAsTrueFarFromTheOrigin) {
    for (const double distance : {0.0, 1e6}) {
        const glm::dvec3 offset = distance * glm::normalize(glm::dvec3(3, 1, -2));
        Setting setting = cube_on_slab();
        for (Node& node : setting.scene.nodes) node.translation += offset;
        setting.camera.world_from_view[3] += glm::dvec4(offset, 0);
        Rig rig(setting);
        rig.frame.pose.lights.resize(2, setting.light);
        rig.frame.lights = {cascades({.resolution = 512, .distance = 40}),
                            variance({.resolution = 512, .distance = 40})};
        rig.render();
        const std::vector<Mask>& masks = rig.result().shots[0].masks;
        for (size_t i = 0; i < masks.size(); ++i) {
            EXPECT_GT(percent_differing(masks[i], Mask(kSize, 255)), 1);
            EXPECT_EQ(count_beyond_blur(masks[i], rig.truth(), 2), 0U) << distance << " m, light " << i;
        }
    }
}

// Lines run beside the shadow's edge in steps far shorter than a texel, so only a border can make a value jump.
TEST(Cascades, BlendingHidesTheirBordersAlongAFence) {
    // The same shadow from further up: a low caster's edge is sharpened by steps.
    Setting setting = long_fence();
    setting.scene.nodes.back().translation += 20.0 * setting.light.toward;
    Rig rig(setting);
    const auto greatest_step = [&](uint32_t flags) {
        rig.frame.lights = {cascades({.flags = flags, .resolution = 512, .distance = 80})};
        float greatest = 0;
        for (const double x : {1.9, 2.0, 2.1, 2.2}) {
            const std::vector<float> seen = rig.probe_ground(points_between({x, 0, -8}, {x, 0, -90}, 20000));
            greatest = std::max(greatest, greatest_change(std::span(seen).subspan(1), seen));
        }
        return greatest;
    };
    EXPECT_GT(greatest_step(GNOMON_CASCADES_NO_BLEND), 0.15);
    EXPECT_LT(greatest_step(0), 0.05);

    // Now the last cascade has a dozen texels across the shadow.
    rig.frame.lights[0].cascades.resolution = 1024;
    EXPECT_LT(std::ranges::max(rig.probe_ground(points_between({1, 0, -8}, {1, 0, -60}, 500))), kRounding);
    EXPECT_GT(std::ranges::min(rig.probe_ground(points_between({3, 0, -8}, {3, 0, -90}, 500))), 1 - kRounding);
}

TEST(Cascades, StackedBoxesHaveNoAcneAndNoLightAtTheirContact) {
    Rig rig(stacked_boxes());
    rig.frame.lights = {cascades(kSharp)};
    for (const double elevation : {2.0, 6.0, 15.0, 45.0, 75.0, 90.0}) {
        SCOPED_TRACE(elevation);
        rig.shine(direction_at(elevation, 20));
        expect_accurate(rig.render(), rig.truth(), {.wrong = 0.1, .blemished = 0.2, .lost = 1.5, .blur = 2});
    }
}

TEST(Techniques, EachCameraAndLightOfACrowdedFrameMatchesItsSoloMask) {
    Rig rig(two_yards({1000, 0, 0}), {.pool_pages = 512});
    rig.frame.pose.lights = {yard().light, sun_toward({-1, 2, 1}), sun_toward({1, 2, 1}), point_light({0, 4, 0}, 0, 9),
                             point_light({1000, 4, 0}, 0, 9)};
    rig.frame.lights = {cascades({.count = 3, .resolution = 300, .splits = GNOMON_SPLITS_DEPTH}),
                        variance({.count = 2, .resolution = 256, .distance = 30, .blur = 3})};
    rig.look(look_at({996, 4, 6}, {1000, 0, 0}), 1, {97, 61});
    rig.look(look_at({1.06, 5, 8}, {0.06, 0, 0}), 2, {64, 48});
    rig.render();
    const FrameResult together = rig.result();
    for (size_t shot = 0; shot < together.shots.size(); ++shot) {
        for (size_t light = 0; light < rig.frame.pose.lights.size(); ++light) {
            FrameRequest solo = rig.frame;
            solo.shots = {rig.frame.shots[shot]};
            solo.pose.lights = {rig.frame.pose.lights[light]};
            solo.lights = {rig.frame.light(light)};
            EXPECT_EQ(percent_differing(rig.render_afresh(solo).shots[0].masks[0], together.shots[shot].masks[light]),
                      0)
                << "camera " << shot << ", light " << light;
        }
    }
}

TEST(Techniques, MayChangeInEveryFrameWithFramesInFlightOrDiscarded) {
    Rig rig(yard(), {.frames_in_flight = 3, .pool_pages = 256});
    const LightOptions options[] = {{},
                                    cascades({.resolution = 256}),
                                    variance({.resolution = 256, .blur = 2}),
                                    variance({.count = 2, .resolution = 301}),
                                    cascades({.count = 1, .resolution = 64})};
    std::vector<FrameRequest> frames;
    std::vector<FrameResult> results;
    for (size_t step = 0; step < 12; ++step) {
        rig.place(kCrate, {-2 + 0.2 * static_cast<double>(step), 0.75, 1});
        rig.frame.lights = {options[step % std::size(options)]};
        rig.frame.pose.lights = {step == 7 ? point_light({0, 4, 0}) : yard().light};
        rig.frame.raster = step % 5 != 0 && step % 2 == 0 ? GNOMON_RASTER_MIXED : GNOMON_RASTER_COMPUTE;
        frames.push_back(rig.frame);
        if (step == 1 || step == 2) rig.renderer.abandon(rig.frame);
        if (auto result = rig.renderer.submit(rig.frame)) results.push_back(*result);
    }
    for (const FrameResult& result : rig.renderer.finish()) results.push_back(result);
    ASSERT_EQ(results.size(), frames.size());
    for (size_t i = frames.size(); i-- > 0;) {
        EXPECT_GT(percent_differing(results[i].shots[0].masks[0], Mask(kSize, 255)), 3) << i;
        EXPECT_EQ(percent_differing(results[i], rig.render_afresh(frames[i])), 0) << i;
    }
}

TEST(Variance, GivesTheTrueShadowsInEachForm) {
    Rig rig(yard());
    const Truth truth = rig.truth();
    for (const uint32_t flags : {0U, uint32_t{GNOMON_CASCADES_PLAIN_MOMENTS}}) {
        for (const uint32_t resolution : {777U, 1024U}) {
            rig.frame.lights = {variance({.flags = flags, .count = 2, .resolution = resolution, .distance = 30})};
            SCOPED_TRACE(testing::Message() << flags << ", " << resolution);
            expect_accurate(rig.render(), truth,
                            {.wrong = 0.5, .blemished = 0.02, .lost = 5, .blur = 2, .strays = kStrayPixels});
        }
    }
}

TEST(Variance, BlurSoftensEvenlyAndIsAsWideInEveryCascade) {
    Rig rig(two_roofs());
    rig.frame.casters[2].presence = CasterOptions::Presence::hidden;
    double before = 0;
    for (const float blur : {0.F, 4.F, 16.F, 32.F, 64.F}) {
        SCOPED_TRACE(blur);
        rig.frame.lights = {variance({.count = 2,
                                      .resolution = 512,
                                      .splits = GNOMON_SPLITS_MANUAL,
                                      .distance = 12,
                                      .manual_splits = {6},
                                      .blur = blur})};
        const auto width_at = [&](double z) {
            const std::vector<float> seen = rig.probe_ground(points_between({-2, 0, z}, {2, 0, z}, 400));
            EXPECT_EQ(seen.front(), 0);
            EXPECT_EQ(seen.back(), 1);
            for (size_t i = 1; i < seen.size(); ++i) EXPECT_GT(seen[i], seen[i - 1] - 0.02) << i;
            return edge_width(seen, 4);
        };
        const double near = width_at(0), far = width_at(-4);
        EXPECT_GT(near, 1.3 * before);
        if (blur >= 16) {
            EXPECT_NEAR(far / near, 1, 0.15);
        }
        before = near;
    }
}

// A straight edge runs through all of the map that the camera sees, so a blur that was cut short would show on it.
TEST(Variance, TheWidestBlurIsNotCutAtTheMapsEdge) {
    Rig rig(two_roofs());
    rig.frame.casters[2].presence = CasterOptions::Presence::hidden;
    rig.look(look_at({0, 0.5, 0}, {0, 0, 0}, {.ortho_height = 8}));
    for (const GnomonFit fit : kFits) {
        rig.frame.lights = {variance({.count = 1, .resolution = 256, .fit = fit, .distance = 9, .blur = 64})};
        const std::vector<float> seen = rig.probe_ground(points_between({-0.4, 0, -3.95}, {-0.4, 0, 3.95}, 100));
        const auto [darkest, lightest] = std::ranges::minmax(seen);
        EXPECT_GT(darkest, 0.1) << fit;
        EXPECT_LT(lightest, std::min(darkest + 0.05, 0.9)) << fit;
    }
}

// Thin bars just off a ball, whose own depths vary more within the blur than the bars' do from them.
TEST(Variance, AWideBlurSpreadsAThinShadowAndDoesNotEraseIt) {
    Setting setting{ground(0.6F), look_at({0.1, 0.25, 0.45}, {0, 0.08, 0}), sun_toward({0.5, 0.6, 1})};
    add_instance(setting.scene, add_mesh(setting.scene, sphere_mesh(0.1F, 64)), {.translation = {0, 0.1, 0}});
    const uint32_t bar = add_mesh(setting.scene, box_mesh({0.16, 0.003, 0.003}));
    for (const double height : {0.09, 0.13}) add_instance(setting.scene, bar, {.translation = {0, height, 0.11}});
    Rig rig(setting);
    rig.look(setting.camera, 0, {400, 226});
    const Truth truth = rig.truth();
    for (const float blur : {16.F, 64.F}) {
        rig.frame.lights = {variance({.resolution = 1024, .blur = blur})};
        EXPECT_LE(std::abs(measure_error(rig.render(), truth).shadow_lost_percent), 15) << blur;
    }
}

TEST(Variance, NoLightBleedsWhereCastersOverlapUnlessItsGuardsAreOff) {
    Rig rig(two_roofs());
    const auto most_light = [&](uint32_t flags, float blur) {
        rig.frame.lights = {variance({.flags = flags, .count = 1, .resolution = 512, .distance = 12, .blur = blur})};
        return std::ranges::max(rig.probe_ground(points_between({-3, 0, -1}, {-1.7, 0, -1}, 200)));
    };
    for (const float blur : {0.F, 8.F, 40.F}) EXPECT_LT(most_light(0, blur), kRounding) << blur;
    EXPECT_GT(most_light(GNOMON_CASCADES_PLAIN_MOMENTS | GNOMON_CASCADES_NO_BLEED_CLAMP, 0), 0.2);
}

TEST(Variance, TrianglesWithNoAreaOrEdgeOnLeaveNoMark) {
    Setting setting = two_roofs();
    setting.scene.meshes[1].positions = {{-1, 1, 0}, {1, 1, 0}, {0, 3, 0}, {0, 1, 0}};
    setting.scene.meshes[1].indices = {0, 1, 2, 0, 1, 3, 2, 2, 2};
    Rig rig(setting);
    rig.frame.casters[2].presence = CasterOptions::Presence::hidden;
    for (const GnomonRaster raster : {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE}) {
        rig.frame.raster = raster;
        rig.frame.lights = {variance({.count = 2, .resolution = 256, .blur = 8})};
        for (const float seen : rig.probe_ground(points_between({-2, 0, -0.5}, {2, 0, 0.5}, 200)))
            ASSERT_GT(seen, 0.98) << raster;
    }
}

} // namespace
} // namespace gnomon::tests
