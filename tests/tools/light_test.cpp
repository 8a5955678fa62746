#include "near.h"
#include "reference/tracer.h"
#include "scene/shapes.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

using Bytes = std::vector<uint8_t>;

// The share of a unit disc on one side of a line that passes at `offset` from its centre.
double disc_share(double offset) {
    const double x = glm::clamp(offset, -1.0, 1.0);
    return 0.5 + (x * glm::sqrt(1 - x * x) + glm::asin(x)) / glm::pi<double>();
}

// It shines down.
Light panel_at(glm::dvec3 centre, double side) {
    return {.type = Light::Type::rect, .position = centre, .edge_u = {side, 0, 0}, .edge_v = {0, 0, side}};
}

// A floor, seen from just above it at one pixel a unit, with +X to the right.
class Lights : public testing::Test {
protected:
    Lights() { add_slab(-100, 100, 0); }

    void add_slab(float left, float right, float height) {
        add_instance(scene, add_mesh(scene, grid_mesh({left, height, -90}, {0, 0, 200}, {right - left, 0, 0})));
    }

    Tracer tracer() const { return {scene, pose_at(scene, 0)}; }

    Truth trace(const Light& light, glm::uvec2 size) const {
        return tracer().trace(look_at({0, 0.5, 0}, {0, 0, 0}, {.ortho_height = size.y}), size, light);
    }

    void expect_penumbra(const Light& light, double half_width) const {
        const Mask mask = trace(light, {25, 1}).visibility;
        for (uint32_t x = 0; x < 25; ++x)
            EXPECT_NEAR(mask.at(x, 0) / 255.0, disc_share((x - 12.0) / half_width), 0.045) << "pixel " << x;
        EXPECT_EQ(mask.pixels.front(), 0);
        EXPECT_EQ(mask.pixels.back(), 255);
    }

    // What a straight edge makes of a light that is equally wide all the way across it.
    void expect_ramp(const Light& light, double width) const {
        const Mask mask = trace(light, {25, 1}).visibility;
        for (uint32_t x = 0; x < 25; ++x)
            EXPECT_NEAR(mask.at(x, 0) / 255.0, glm::clamp(0.5 + (x - 12.0) / width, 0.0, 1.0), 0.01) << "pixel " << x;
    }

    Scene scene;
};

TEST_F(Lights, APointLightsShadowSpreadsAndWhatIsBehindItCastsNone) {
    add_slab(0.5f, 1.25f, 2);
    add_slab(-100, 100, 4.1f);
    EXPECT_EQ(trace({.type = Light::Type::point, .position = {0, 4, 0}}, {8, 1}).visibility.pixels.at(4), 255);
    EXPECT_EQ(trace({.type = Light::Type::point, .position = {0, 4, 0}}, {7, 1}).visibility.pixels.at(5), 0);
    EXPECT_EQ(trace({.type = Light::Type::point, .position = {0, 2.5, 0}}, {7, 1}).visibility.pixels,
              (Bytes{255, 255, 255, 255, 255, 255, 0}));
}

TEST_F(Lights, ALightFixedToACeilingIsNotHiddenByIt) {
    add_slab(-100, 100, 3.3f);
    const Mask mask = trace({.type = Light::Type::point, .position = {0.1, 3.3, 0.2}}, {30, 30}).visibility;
    EXPECT_EQ(mask, Mask({30, 30}, 255));
}

TEST_F(Lights, WhatIsOutOfRangeOrOfTheConeIsDarkAndNotJudged) {
    Truth truth = trace({.type = Light::Type::point, .position = {0, 1, 0}, .range = 2}, {5, 1});
    EXPECT_EQ(truth.visibility.pixels, (Bytes{0, 255, 255, 255, 0}));
    EXPECT_EQ(truth.judged.pixels, (Bytes{0, 1, 1, 1, 0}));

    Light spot{.toward = {-1, 0, 0}, .type = Light::Type::spot, .position = {0, 1, 0}, .half_angle = 1};
    truth = trace(spot, {5, 1});
    EXPECT_EQ(truth.visibility.pixels, (Bytes{0, 0, 0, 255, 255}));
    EXPECT_EQ(truth.judged.pixels, (Bytes{0, 0, 0, 1, 1}));
    spot.half_angle = 2.5;
    EXPECT_EQ(trace(spot, {5, 1}).visibility.pixels, (Bytes{0, 255, 255, 255, 255}));
}

TEST_F(Lights, SkyStaysLitOutOfRange) {
    EXPECT_EQ(trace({.type = Light::Type::point, .position = {0, 1, 0}, .range = 2}, {203, 1}).visibility.at(0, 0),
              255);
}

TEST_F(Lights, ASunsSizeIsItsAngularDiameter) {
    add_slab(-100, 0, 200);
    expect_penumbra({.size = 0.1}, 200 * glm::tan(0.05));
}

TEST_F(Lights, ALocalLightsSizeIsItsRadius) {
    add_slab(-100, 0, 200);
    expect_penumbra({.type = Light::Type::point, .position = {0, 300, 0}, .size = 5}, 10);
}

TEST_F(Lights, TheHorizonHidesPartOfALowLightAndAllOfOneThatHasSet) {
    Light light{.type = Light::Type::point, .position = {1000, 5, 0}, .size = 10};
    EXPECT_NEAR(trace(light, {1, 1}).visibility.at(0, 0) / 255.0, disc_share(0.5), 0.045);
    light.position.y = -1;
    EXPECT_EQ(trace(light, {1, 1}).visibility.at(0, 0), 0);
}

TEST_F(Lights, ARectanglesVisibilityIsTheShareOfItsAreaThatIsSeen) {
    add_slab(-100, 0, 20);
    Light panel = panel_at({0, 30, 0}, 10);
    expect_ramp(panel, 20);
    panel.edge_u = {0, 0, 3};
    panel.edge_v = {-5, 0, 0};
    panel.size = 4;
    expect_ramp(panel, 10);
}

TEST_F(Lights, ARectangleIsNotHiddenByACeilingThatItIsFlushWith) {
    add_slab(-100, 100, 3.3f);
    EXPECT_EQ(trace(panel_at({0.1, 3.301, 0.2}, 2), {30, 30}).visibility, Mask({30, 30}, 255));
    EXPECT_EQ(trace(panel_at({0.1, 3.31, 0.2}, 2), {30, 30}).visibility, Mask({30, 30}, 0));
}

TEST_F(Lights, WhatIsBehindARectangleOrOutOfRangeOfItsCentreIsDarkAndNotJudged) {
    const Light window{
        .type = Light::Type::rect, .position = {0, 2, 0}, .range = 3, .edge_u = {0, 2, 0}, .edge_v = {0, 0, 9}};
    const Truth truth = trace(window, {7, 1});
    EXPECT_EQ(truth.visibility.pixels, (Bytes{0, 0, 0, 0, 255, 255, 0}));
    EXPECT_EQ(truth.judged.pixels, (Bytes{0, 0, 0, 0, 1, 1, 0}));
}

TEST_F(Lights, ATubesLengthSoftensAnEdgeAcrossItAndItsRadiusOneAlongIt) {
    add_slab(-100, 0, 200);
    Light tube{.type = Light::Type::tube, .position = {0, 300, 0}, .edge_u = {10, 0, 0}};
    expect_ramp(tube, 20);
    tube.size = 2;
    expect_ramp(tube, 20);
    tube.edge_u = {0, 0, 10};
    expect_ramp(tube, 8);
    tube.size = 0;
    EXPECT_EQ(trace(tube, {4, 1}).visibility.pixels, (Bytes{0, 0, 255, 255}));
}

TEST_F(Lights, ATubeIsSeenFromItsOwnAxis) {
    const Light tube{.type = Light::Type::tube, .position = {0, 3, 0}, .size = 0.1, .edge_u = {0, 2, 0}};
    EXPECT_EQ(tracer().visibility_at(std::vector<glm::dvec3>{{0, 1, 0}}, tube), std::vector<float>{1});
}

TEST_F(Lights, ARectangleOrATubeWhoseCentreHasSetStillShowsWhatIsOverTheHorizon) {
    for (const Light::Type type : {Light::Type::rect, Light::Type::tube}) {
        const Truth truth =
            trace({.type = type, .position = {-5, -1, 0}, .edge_u = {0, 4, 0}, .edge_v = {0, 0, 1}}, {1, 1});
        EXPECT_NEAR(truth.visibility.at(0, 0) / 255.0, 0.25, 0.01);
        EXPECT_EQ(truth.judged.at(0, 0), 0);
    }
}

TEST_F(Lights, ANodeTurnsALightsEdgesAndDoesNotScaleThem) {
    scene.nodes.push_back(
        {.rotation = glm::angleAxis(glm::half_pi<double>(), glm::dvec3(0, 1, 0)), .scale = {2, 3, 4}});
    scene.lights.push_back({.node = static_cast<uint32_t>(scene.nodes.size() - 1),
                            .type = Light::Type::rect,
                            .edge_u = {2, 0, 0},
                            .edge_v = {0, 1, 0}});
    const Light light = pose_at(scene, 0).lights.at(0);
    EXPECT_TRUE(is_near(light.edge_u, {0, 0, -2}));
    EXPECT_TRUE(is_near(light.edge_v, {0, 1, 0}));
}

TEST_F(Lights, SamplingIsRepeatableDiffersByPixelAndHasNoBias) {
    add_slab(-100, -3, 200);
    const Mask mask = trace({.size = 0.1}, {1, 100}).visibility;
    EXPECT_EQ(mask, trace({.size = 0.1}, {1, 100}).visibility);
    EXPECT_LT(std::count(mask.pixels.begin(), mask.pixels.end(), mask.pixels[0]), 100);
    double sum = 0;
    for (const uint8_t value : mask.pixels) sum += value / 255.0;
    EXPECT_NEAR(sum / 100, disc_share(3 / (200 * glm::tan(0.05))), 0.004);
}

TEST_F(Lights, PointsInTheAirHaveNoHorizon) {
    add_slab(-100, 0, 10);
    const Tracer air = tracer();
    const std::vector<glm::dvec3> points{{-5, 5, 0}, {-5, 11, 0}, {5, 5, 0}, {0, 5, 0}};
    const std::vector<float> sunlit = air.visibility_at(points, {.size = 0.1});
    EXPECT_TRUE(is_near({sunlit.at(0), sunlit.at(1), sunlit.at(2)}, {0, 1, 1}));
    EXPECT_NEAR(sunlit.at(3), 0.5, 0.045);
    EXPECT_EQ(air.visibility_at(points, {.type = Light::Type::point, .position = {-6, 4, 0}, .range = 8}),
              (std::vector<float>{1, 0, 0, 1}));
}

TEST_F(Lights, OneTracerServesCamerasNearAndFar) {
    constexpr double kFar = 1e7;
    const uint32_t tile = add_mesh(scene, box_mesh({0.1f, 0.01f, 0.1f}));
    for (const double x : {0.0, 3.0, kFar}) {
        add_instance(scene, tile, {.translation = {x, 0.1, 0}});
        add_instance(scene, tile, {.translation = {x, 0.01, 0}, .scale = {9, 1, 9}});
    }
    const Tracer shared = tracer();
    const Light sun{glm::normalize(glm::dvec3(1, 1, 0.2))};
    for (const double x : {0.0, 3.0, kFar}) {
        const Camera camera = look_at({x, 0.5, 0.1}, {x, 0.105, 0});
        const Mask mask = shared.trace(camera, {41, 41}, sun).visibility;
        EXPECT_GT(std::count(mask.pixels.begin(), mask.pixels.end(), 0), 20);
        EXPECT_EQ(mask, tracer().trace(camera, {41, 41}, sun).visibility);
        EXPECT_TRUE(is_near(shared.seen_points(camera, {1, 1}).at(0, 0).value(), {x, 0.105, 0}));
    }
}

} // namespace
} // namespace gnomon::tools
