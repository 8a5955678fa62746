// Local lights, soft shadows, and shadows at points that no pixel shows.
#include "internals.h"
#include "reference/tracer.h"
#include "rig.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gnomon::tests {
namespace {

double mean_difference(const Mask& a, const Mask& b) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]) / 255.0;
    return sum / static_cast<double>(a.pixels.size());
}

TEST(LocalLights, CubeFacesLeaveNoSeamAtAnyRadius) {
    Rig rig(plates_round_a_light());
    for (const double radius : {0.0, 0.05, 0.15, 0.3}) {
        SCOPED_TRACE(radius);
        rig.frame.pose.lights[0].size = radius;
        const Mask mask = rig.render();
        const Truth truth = rig.truth();
        ASSERT_GT(percent_shadowed(truth), 10);
        expect_accurate(mask, truth, {.wrong = 0.2, .blemished = 0.02, .lost = 1.2});
        if (radius < 0.1) continue;
        EXPECT_LT(measure_error(mask, truth).penumbra_error, 0.1);
        EXPECT_LT(percent_differing(mask, truth.visibility, 96), 0.1);
    }
}

TEST(LocalLights, ASpotOfAnyWidthMatchesAPointLightInsideItsCone) {
    const glm::dvec3 position(0.5, 4, 0.5), target(-3.4, 0, 1.9);
    Rig rig(yard());
    rig.frame.pose.lights = {point_light(position)};
    const Mask point = rig.render();
    for (const double half_angle : {5.0, 45.0, 85.0, 89.0, 120.0}) {
        SCOPED_TRACE(half_angle);
        rig.frame.pose.lights = {spot_light(position, target, half_angle)};
        const Mask spot = rig.render();
        const Truth truth = rig.truth();
        EXPECT_GT(percent_shadowed(truth), 2);
        expect_accurate(spot, truth, {.wrong = 0.7, .blemished = 0.03, .lost = 0.4});
        expect_accurate(spot, {point, truth.judged}, {.wrong = 0.02, .blemished = 0.02, .lost = 0.6});
        EXPECT_LT(percent_differing(spot, truth.visibility, 127), 1) << "light outside the cone";
    }
}

TEST(LocalLights, AStillSceneDrawsNothingInItsSecondFrame) {
    Rig rig(yard());
    rig.frame.pose.lights = {point_light({1, 4, 0}, 0.1), spot_light({-3, 4, 3}, {0, 0, 0}, 40),
                             point_light({0, 1, -25}, 0, 1.5)};
    rig.render();
    const FrameResult first = rig.result();
    EXPECT_GT(first.statistics.pages_drawn, 0U);
    rig.render();
    EXPECT_EQ(percent_differing(rig.result(), first), 0);
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    EXPECT_EQ(rig.statistics().clusters_drawn, 0U);

    rig.frame.pose.lights[1].position.x += 0.5;
    rig.render();
    EXPECT_GT(rig.statistics().pages_drawn, 0U);
    EXPECT_GT(rig.statistics().pages_cached, 0U);
    EXPECT_EQ(rig.worst_staleness(), 0);
}

// So great a resolution bias leaves the light no page, only its base maps.
TEST(LocalLights, BaseMapsFollowCastersInEitherLayer) {
    Rig rig(plates_round_a_light());
    rig.frame.lights = {{.resolution_bias = 8}};
    for (const GnomonMobility mobility : {GNOMON_MOBILITY_STATIC, GNOMON_MOBILITY_DYNAMIC}) {
        rig.frame.casters[1].mobility = mobility;
        const Mask with = rig.render();
        ASSERT_EQ(rig.statistics().pages_requested, 0U);
        rig.frame.casters[1].presence = CasterOptions::Presence::hidden;
        rig.render();
        rig.frame.casters[1].presence = CasterOptions::Presence::shown;
        EXPECT_EQ(percent_differing(rig.render(), with), 0);
        rig.place(1, {mobility == GNOMON_MOBILITY_STATIC ? -1 : 1, 2, 0});
        EXPECT_GT(percent_differing(rig.render(), with), 1);
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

// Each light stands on another side of its pillar, so that no light's map would do for its neighbour.
void expect_a_shadow_from_each(Rig& rig, int count) {
    rig.frame.masks = false;
    rig.frame.other_lights.resolution_bias = -2;
    rig.frame.pose.lights.clear();
    rig.frame.probes.clear();
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 foot = pillar_foot(i), side = direction_at(0, 77.0 * i);
        rig.frame.pose.lights.push_back(point_light(foot + 0.7 * side + glm::dvec3(0, 1.2, 0), 0, 2.2));
        rig.frame.probes.push_back({.light = static_cast<uint32_t>(i),
                                    .positions = {foot - 0.6 * side, foot + side},
                                    .normals = {2, {0, 1, 0}}});
    }
    const FrameResult result = rig.renderer.render(rig.frame);
    EXPECT_EQ(std::ranges::count_if(result.probes, [](auto& seen) { return seen[0] < 0.01 && seen[1] > 0.99; }), count);
    EXPECT_EQ(audit_pool(rig.renderer.context(), result.statistics), "");
    EXPECT_EQ(
        result.statistics.pages_degraded > 0,
        result.statistics.pages_requested > result.statistics.pool_pages_used + result.statistics.pool_pages_free);
}

TEST(LocalLights, EachOfAThousandKeepsItsShadowHoweverSmallThePool) {
    Rig roomy(pillars(1000), {.pool_pages = 512}), cramped(pillars(1000), {.pool_pages = 64});
    for (const int count : {33, 256, 1000}) {
        SCOPED_TRACE(count);
        expect_a_shadow_from_each(roomy, count);
    }
    expect_a_shadow_from_each(cramped, 1000);
    cramped.frame.probes.clear();
    const GnomonStatistics statistics = cramped.renderer.render(cramped.frame).statistics;
    EXPECT_GT(statistics.pages_degraded, 0U);
    EXPECT_GT(statistics.resolution_bias, 0);
}

// Up to 16 lights a tile get 8 bits, up to 32 get 4, and the rest are looked up from the pixel's position.
TEST(LocalLights, PackedMasksMatchEachLightsOwn) {
    Rig rig(yard());
    rig.look(yard().camera, 0, {75, 53});
    rig.frame.smooth_terminators = false;
    for (const size_t count : {16U, 17U, 40U}) {
        rig.frame.pose.lights = {yard().light};
        for (size_t i = 1; i <= count; ++i)
            rig.frame.pose.lights.push_back(point_light(direction_at(55, 47.0 * static_cast<double>(i)) * 7.0));
        rig.frame.pose.lights[3].range = count == 40 ? 8 : 0;
        rig.frame.packed_masks = false;
        const std::vector<Mask> own = rig.renderer.render(rig.frame).shots[0].masks;
        rig.frame.packed_masks = true;
        const std::vector<Mask> packed = rig.renderer.render(rig.frame).shots[0].masks;
        for (size_t i = 0; i <= count; ++i) {
            SCOPED_TRACE(testing::Message() << "light " << i << " of " << count);
            EXPECT_GT(percent_differing(own[i], Mask(own[i].size, 255)), 3);
            if (i <= 32) {
                EXPECT_EQ(percent_differing(packed[i], own[i], count <= 16 ? 0 : 9), 0);
            } else {
                // Without the depth buffer they place low edges otherwise, but as well.
                const Truth truth = rig.truth(0, i);
                const ShadowError error = measure_error(packed[i], truth), own_error = measure_error(own[i], truth);
                EXPECT_LE(error.wrong_percent, own_error.wrong_percent + 0.3);
                EXPECT_LE(error.blemish_percent, own_error.blemish_percent + 0.25);
                EXPECT_LE(std::abs(error.shadow_lost_percent), std::abs(own_error.shadow_lost_percent) + 2.3);
            }
        }
    }
}

TEST(Anywhere, FogIsLitBeforeACubeAndDarkBehindIt) {
    Rig rig(cube_on_slab());
    std::vector<glm::dvec3> cells;
    for (int i = 0; i < 12 * 12 * 6; ++i) {
        const glm::dvec3 cell =
            glm::dvec3(glm::ivec3(i % 12, i / 144, i / 12 % 12)) * 0.3 + glm::dvec3(-1.6, 0.2, -1.6);
        if (cell.y > 1.1 || glm::length(glm::dvec2(cell.x, cell.z)) > 0.8) cells.push_back(cell);
    }
    const Light sun = cube_on_slab().light;
    const std::pair<Light, LightOptions> lights[] = {{sun, {}},
                                                     {sun, cascades({.resolution = 512, .distance = 20})},
                                                     {sun, variance({.count = 2, .resolution = 1024, .distance = 8})},
                                                     {point_light({2, 1.5, -1}), {}},
                                                     {spot_light({2, 1.5, -1}, {0, 0, 0}, 30), {}}};
    for (size_t i = 0; i < std::size(lights); ++i) {
        rig.frame.pose.lights = {lights[i].first};
        rig.frame.lights = {lights[i].second};
        const Tracer tracer(rig.scene, rig.frame.pose);
        const std::vector<float> truth = tracer.visibility_at(cells, lights[i].first);
        const auto dark = std::ranges::count(truth, 0.F);
        ASSERT_GT(dark, 10);
        rig.frame.probes = {{.positions = cells, .mark_bias = 0}};
        const std::vector<float> seen = rig.renderer.render(rig.frame).probes[0];
        // A variance map lights a point in the air as soon as its filter sees the ground behind.
        const double blur = lights[i].second.technique == GNOMON_TECHNIQUE_VARIANCE ? 0.05 : 0;
        for (size_t cell = 0; cell < cells.size(); ++cell) {
            if (std::abs(seen[cell] - truth[cell]) < 0.9F) continue;
            std::vector<glm::dvec3> around(6, cells[cell]);
            for (int side = 0; side < 6; ++side) around[side][side / 2] += side % 2 == 0 ? blur : -blur;
            EXPECT_LT(std::ranges::count(tracer.visibility_at(around, lights[i].first), truth[cell]), 6)
                << "light " << i << ", cell " << cell;
        }
    }
}

TEST(Anywhere, MarkingPointsOutOfSightSharpensTheirShadows) {
    Rig rig(two_roofs());
    rig.look(look_at({0, 0.8, 8}, {0, 0, 30}, {glm::radians(20.0)}));
    for (const Light& light : {two_roofs().light, point_light({0, 3, 0})}) {
        rig.frame.pose.lights = {light};
        const auto width_with = [&](std::optional<float> bias) {
            rig.frame.probes = {{.positions = points_between({-1.5, 0.1, 0}, {1.5, 0.1, 0}, 600), .mark_bias = bias}};
            const std::vector<float> seen = rig.render_afresh(rig.frame).probes[0];
            EXPECT_LT(seen.front(), seen.back());

            return edge_width(seen, 3);
        };
        const double sharp = width_with(0);
        EXPECT_LT(sharp, 0.1);
        EXPECT_GT(width_with(2), 1.5 * sharp);
        EXPECT_GT(width_with({}), 1.5 * sharp);
    }
}

// The tower's side throws an edge along z = 2. Its penumbra is measured against that of a straight edge.
TEST(SoftShadows, ATowersPenumbraWidensSteadilyToItsTipFromAnyPose) {
    Rig rig(tower(), {.pool_pages = 512});
    for (const LightOptions& options : {LightOptions{}, cascades({.resolution = 1024, .distance = 60})}) {
        for (const double degrees : {0.5, 2.0}) {
            rig.frame.lights = {options};
            rig.frame.pose.lights[0].size = glm::radians(degrees);
            for (const double x : {20.0, 50.0, 100.0, 190.0}) {
                const std::vector<glm::dvec3> line = points_between({x, 0, 0}, {x, 0, 6}, 120);
                const std::vector<float> truth =
                    Tracer(rig.scene, rig.frame.pose)
                        .visibility_at(points_between({x, 0.01, 0}, {x, 0.01, 6}, 120), rig.frame.pose.lights[0]);
                for (const glm::dvec3 eye : {glm::dvec3(x - 6, 2, 3), {x + 2, 6, 5}}) {
                    SCOPED_TRACE(testing::Message() << "technique " << options.technique << ", " << degrees
                                                    << " degrees, " << x << " m, from a height of " << eye.y);
                    rig.look(look_at(eye, {x, 0, 3}), 0, {96, 72});
                    const std::vector<float> seen = rig.probe_ground(line);
                    EXPECT_NEAR(seen.front(), truth.front(), 0.15);
                    EXPECT_NEAR(edge_width(seen, 6), edge_width(truth, 6), 0.08 + 0.25 * edge_width(truth, 6));
                }
            }
        }
    }
}

TEST(SoftShadows, ALampThatGainsASizeIsAsIfItHadAlwaysHadIt) {
    Rig rig(yard());
    rig.frame.pose.lights = {point_light({1, 5, 0})};
    for (const double radius : {0.0, 0.0, 0.3, 0.3}) {
        rig.frame.pose.lights[0].size = radius;
        rig.render();
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(SoftShadows, HardenAtContactInVirtualMapsAndCascades) {
    Rig rig(two_roofs());
    rig.frame.pose.lights[0].size = 0.1;
    rig.frame.casters[2].presence = CasterOptions::Presence::hidden;
    rig.look(look_at({0.5, 1.5, 3}, {0, 0, 0}));
    for (const LightOptions& options : {LightOptions{}, cascades({.count = 2, .resolution = 1024, .distance = 12})}) {
        rig.frame.lights = {options};
        for (const double height : {0.3, 2.0, 8.0}) {
            rig.place(1, {0, height - 1, 0});
            // A disc has as much grey as a ramp of 8 / (3 pi) of its width.
            const double expected = 0.85 * 0.1 * height;
            EXPECT_NEAR(edge_width(rig.probe_ground(points_between({-1, 0, 0}, {1, 0, 0}, 400)), 2), expected,
                        0.03 + 0.15 * expected)
                << "technique " << options.technique << ", " << height << " m";
        }
    }
}

TEST(SoftShadows, NoiseChangesInEveryFrameAndAveragesToTheCleanResult) {
    constexpr int kFrames = 16;
    Rig rig(yard());
    rig.frame.pose.lights = {yard().light, point_light({1, 5, 0}, 0.4)};
    rig.frame.pose.lights[0].size = 0.15;
    const FrameResult clean = rig.renderer.render(rig.frame);
    EXPECT_EQ(percent_differing(rig.renderer.render(rig.frame), clean), 0);
    expect_accurate(clean.shots[0].masks[0], rig.truth(0, 0), {.wrong = 0.03, .blemished = 0.02, .lost = 1.9});
    expect_accurate(clean.shots[0].masks[1], rig.truth(0, 1), {.wrong = 0.02, .blemished = 0.02, .lost = 1.6});

    rig.frame.noisy = true;
    std::vector<FrameResult> noisy(kFrames);
    for (FrameResult& result : noisy) result = rig.renderer.render(rig.frame);
    for (size_t light = 0; light < 2; ++light) {
        const auto mask_of = [&](const FrameResult& result) -> const Mask& { return result.shots[0].masks[light]; };
        for (int i = 1; i < kFrames; ++i) EXPECT_GT(percent_differing(mask_of(noisy[i]), mask_of(noisy[i - 1])), 1);
        Mask average(kSize);
        for (size_t pixel = 0; pixel < average.pixels.size(); ++pixel) {
            int sum = kFrames / 2;
            for (const FrameResult& result : noisy) sum += mask_of(result).pixels[pixel];
            average.pixels[pixel] = static_cast<uint8_t>(sum / kFrames);
        }
        // The clean result has a little noise of its own, which no average takes away.
        EXPECT_LT(mean_difference(average, mask_of(clean)), 0.6 * mean_difference(mask_of(noisy[0]), mask_of(clean)));
        EXPECT_LT(measure_error(average, {mask_of(clean), rig.truth(0, light).judged}).penumbra_error, 0.06) << light;
    }
}

} // namespace
} // namespace gnomon::tests
