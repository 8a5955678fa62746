// Cameras in every convention, and several at once.
#include "internals.h"
#include "rig.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tests {
namespace {

constexpr double kNear = 0.5, kFar = 100;
constexpr double kAspect = double{kSize.x} / kSize.y;
constexpr glm::uvec2 kInset(24, 10);

glm::dmat4 mirror(glm::dvec3 signs) {
    return glm::scale(glm::dmat4(1), signs);
}

void reverse(Shot& shot) {
    shot.clip_from_view = glm::translate(glm::dmat4(1), {0, 0, 1}) * mirror({1, 1, -1}) * shot.clip_from_view;
    shot.reversed = !shot.reversed;
}

// Moves the picture right and down.
void shift(Shot& shot, glm::dvec2 pixels) {
    const glm::dvec3 ndc(2.0 * pixels / glm::dvec2(kSize), 0);
    shot.clip_from_view = glm::translate(glm::dmat4(1), ndc) * shot.clip_from_view;
}

// Right-handed, with near at 0 and Y down.
Shot textbook_shot(const Camera& camera) {
    const double half = camera.lens.ortho_height.value_or(0) / 2;
    const glm::dmat4 projection = half != 0 ? glm::orthoRH_ZO(-half * kAspect, half * kAspect, -half, half, kNear, kFar)
                                            : glm::perspectiveRH_ZO(camera.lens.fov_y, kAspect, kNear, kFar);
    return {.size = kSize,
            .view_from_world = glm::inverse(camera.world_from_view),
            .clip_from_view = mirror({1, -1, 1}) * projection,
            .reversed = false};
}

// Each leaves the same picture at `corner`, perhaps upside down.
struct Convention {
    const char* name;
    void (*apply)(Shot& shot);
    glm::uvec2 corner{0};
    bool upside_down = false;
    double most_differing_percent = 0.1;
};

const Convention kConventions[] = {
    {"forward", [](Shot&) {}},
    {"reversed", reverse},
    {"infinite",
     [](Shot& shot) {
         if (shot.clip_from_view[2].w == 0) return;
         shot.clip_from_view[2].z = -1;
         shot.clip_from_view[3].z = -kNear;
     }},
    {"left-handed",
     [](Shot& shot) {
         shot.view_from_world = mirror({1, 1, -1}) * shot.view_from_world;
         shot.clip_from_view *= mirror({1, 1, -1});
     }},
    {"Y up",
     [](Shot& shot) {
         shot.clip_from_view = mirror({1, -1, 1}) * shot.clip_from_view;
     },
     {0, 0},
     true},
    {"negative viewport",
     [](Shot& shot) {
         shot.clip_from_view = mirror({1, -1, 1}) * shot.clip_from_view;
         shot.viewport = VkViewport{0, kSize.y, kSize.x, -float{kSize.y}, 0, 1};
     }},
    {"part of the image",
     [](Shot& shot) {
         shot.size += kInset + 7U;
         shot.viewport = VkViewport{kInset.x, kInset.y, kSize.x, kSize.y, 0, 1};
     },
     kInset},
    {"part of the depth range", [](Shot& shot) { shot.viewport = VkViewport{0, 0, kSize.x, kSize.y, 0.25, 0.75}; }},
    {"off-centre",
     [](Shot& shot) {
         const glm::dvec2 scale = glm::dvec2(kSize) / glm::dvec2(kSize + kInset);
         shift(shot, glm::dvec2(kInset) / 2.0);
         shot.clip_from_view = mirror({scale, 1}) * shot.clip_from_view;
         shot.size += kInset;
     },
     kInset},
    {"jittered",
     [](Shot& shot) {
         shot.jitter = {0.45, -0.4};
         shift(shot, -shot.jitter);
     }},
    {"24 bits", [](Shot& shot) { shot.depth_format = VK_FORMAT_X8_D24_UNORM_PACK32; }},
    // So coarse a depth moves the points themselves, and with them the edges of their shadows.
    {"16 bits", [](Shot& shot) { shot.depth_format = VK_FORMAT_D16_UNORM; }, {}, false, 0.5},
};

bool can_draw_in(VkFormat format) {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(device().context_desc().physical_device, format, &properties);
    constexpr VkFormatFeatureFlags kNeeded =
        VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    return (properties.optimalTilingFeatures & kNeeded) == kNeeded;
}

Mask upright(const Mask& mask, const Convention& convention) {
    Mask part(kSize);
    for (uint32_t y = 0; y < kSize.y; ++y) {
        const uint32_t row = convention.corner.y + (convention.upside_down ? kSize.y - 1 - y : y);
        for (uint32_t x = 0; x < kSize.x; ++x) part.at(x, y) = mask.at(convention.corner.x + x, row);
    }
    return part;
}

void expect_no_convention_matters(Rig& rig, const Tolerance& most) {
    for (const Lens& lens : {Lens{}, Lens{.ortho_height = 8}}) {
        const Camera camera{yard().camera.world_from_view, lens};
        rig.look(camera);
        const Mask expected = rig.render();
        const Truth truth = rig.truth();
        ASSERT_GT(percent_shadowed(truth), 5);
        for (const Convention& convention : kConventions) {
            SCOPED_TRACE(std::string(lens.ortho_height ? "orthographic, " : "perspective, ") + convention.name);
            rig.frame.shots = {textbook_shot(camera)};
            convention.apply(rig.frame.shots[0]);
            if (!can_draw_in(rig.frame.shots[0].depth_format)) continue;
            const Mask mask = upright(rig.render(), convention);
            EXPECT_LT(percent_differing(mask, expected, 64), convention.most_differing_percent);
            expect_accurate(mask, truth, most);
        }
    }
}

TEST(Cameras, EveryConventionGivesTheSameShadows) {
    Rig rig(yard());
    expect_no_convention_matters(rig, {.wrong = 0.35, .blemished = 0.04, .lost = 0.5, .strays = kStrayPixels});
}

// The splits are given, since they would follow the near and the far plane.
TEST(Cameras, EveryConventionGivesTheSameCascades) {
    Rig rig(yard());
    rig.frame.lights = {cascades(
        {.count = 2, .resolution = 1024, .splits = GNOMON_SPLITS_MANUAL, .distance = 24, .manual_splits = {12}})};
    expect_no_convention_matters(rig,
                                 {.wrong = 0.15, .blemished = 0.04, .lost = 0.35, .blur = 2, .strays = kStrayPixels});
}

TEST(Cameras, EveryConventionGivesTheSameLocalShadows) {
    Rig rig(yard());
    rig.frame.pose.lights = {point_light({2, 6, -1}, 0, 11)};
    expect_no_convention_matters(rig, {.wrong = 0.35, .blemished = 0.05, .lost = 0.8, .strays = kStrayPixels});
}

TEST(Cameras, TheFarPlaneOfAnOrthographicOneDoesNotBlurIt) {
    Rig rig(yard());
    const Camera camera{yard().camera.world_from_view, {.ortho_height = 8}};
    rig.look(camera);
    const Truth truth = rig.truth();
    for (const LightOptions& options : {LightOptions{}, cascades({.count = 2, .resolution = 1024})}) {
        rig.frame.lights = {options};
        rig.look(camera);
        const Mask expected = rig.render();
        expect_accurate(expected, truth, {.wrong = 0.35, .blemished = 0.04, .lost = 0.3, .strays = kStrayPixels});
        for (const double far : {100.0, 1000.0, 4000.0}) {
            rig.frame.shots = {textbook_shot(camera)};
            rig.frame.shots[0].clip_from_view = glm::orthoRH_ZO(-4 * kAspect, 4 * kAspect, 4.0, -4.0, 0.0, far);
            EXPECT_LT(percent_differing(rig.render(), expected, 16), 0.05) << options.technique << ", " << far;
        }
    }
}

void expect_independent(Rig& rig, const Camera& first, const Camera& second) {
    rig.look(second);
    const FrameResult second_alone = rig.render_afresh(rig.frame);
    rig.look(first);
    const Mask first_alone = rig.render();

    rig.look(second, 1);
    EXPECT_EQ(percent_differing(rig.render(), first_alone), 0);
    EXPECT_EQ(percent_differing(rig.result().shots[1].masks[0], second_alone.shots[0].masks[0]), 0);
    expect_accurate(rig.result().shots[1].masks[0], rig.truth(1),
                    {.wrong = 0.3, .blemished = 0.02, .lost = 0.7, .strays = kStrayPixels});
    EXPECT_LE(rig.statistics().pages_drawn, second_alone.statistics.pages_requested);
    EXPECT_EQ(audit_pool(rig.renderer.context(), rig.statistics()), "");

    const std::vector<Shot> both = rig.frame.shots;
    for (const std::vector<Shot>& shots : {both, {both[0]}, {both[1]}, {both[1], both[0]}}) {
        rig.frame.shots = shots;
        rig.render();
        EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    }

    // What changes while a camera is left out must still reach its pages.
    rig.frame.shots = {both[1]};
    rig.frame.casters[kPillar].presence = CasterOptions::Presence::hidden;
    rig.render();
    rig.frame.shots = both;
    EXPECT_NE(rig.render(), first_alone);
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(Cameras, TwoFarApartOrSideBySideDoNotDisturbEachOther) {
    Rig rig(two_yards({1000, 0, 0}), {.pool_pages = 512});
    expect_independent(rig, yard().camera, look_at({996, 4, 6}, {1000, 0, 0}));
    rig.frame.shots.resize(1);
    rig.frame.casters[kPillar] = {};
    expect_independent(rig, look_at({0.97, 5, 8}, {-0.03, 0, 0}), look_at({1.03, 5, 8}, {0.03, 0, 0}));
}

TEST(Cameras, ThePictureMayChangeSize) {
    Rig rig(yard());
    // The narrower the picture, the more of its shadow is edge. One pixel has nothing to be judged by.
    const std::pair<glm::uvec2, std::optional<Tolerance>> pictures[] = {
        {{64, 48}, Tolerance{.wrong = 0.75, .blemished = 0.08, .lost = 4, .strays = kStrayPixels}},
        {{1, 1}, std::nullopt},
        {{257, 129}, Tolerance{.wrong = 0.2, .blemished = 0.02, .lost = 0.3, .strays = kStrayPixels}},
        {{3, 90}, Tolerance{.wrong = 0.9, .blemished = 0.5, .lost = 12, .strays = kStrayPixels}}};
    for (const auto& [size, most] : pictures) {
        SCOPED_TRACE(size.x);
        rig.look(yard().camera, 0, size);
        const Mask mask = rig.render();
        if (most) expect_accurate(mask, rig.truth(), *most);
    }
    EXPECT_EQ(rig.worst_staleness(), 0);
}

TEST(Cameras, MarkingOnePixelInFourLosesNoShadow) {
    Rig rig(yard());
    for (int step = 0; step < 3; ++step) {
        rig.place(kCrate, {-2 + 0.4 * step, 0.75, 1});
        rig.look(yard().camera, 0, kSize + 1U);
        rig.frame.mark_stride = 2;
        const Mask sparse = rig.render();
        rig.frame.mark_stride = 1;
        EXPECT_LT(percent_differing(sparse, rig.render()), 0.1) << step;
        SCOPED_TRACE(step);
        expect_accurate(sparse, rig.truth(), {.wrong = 0.25, .blemished = 0.02, .lost = 0.8, .strays = kStrayPixels});
    }
}

} // namespace
} // namespace gnomon::tests
