// Faults that people meet in other engines, each reduced to a small scene and judged at default settings.
#include "rig.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// In pixels.
double shadow_in_row(const Mask& mask, uint32_t y, uint32_t first, uint32_t end) {
    double sum = 0;
    for (uint32_t x = first; x < end; ++x) sum += 1 - mask.at(x, y) / 255.0;
    return sum;
}

double total_change(const Mask& a, const Mask& b) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]) / 255.0;
    return sum;
}

glm::dvec2 pixel_of(const Shot& shot, glm::dvec3 point) {
    const glm::dvec4 clip = shot.clip_from_view * shot.view_from_world * glm::dvec4(point, 1);
    return (glm::dvec2(clip) / clip.w + 1.0) / 2.0 * glm::dvec2(shot.size);
}

TEST(Cases, ThinShadowsAdvanceSteadilyUnderATurningSun) {
    constexpr int kFrames = 12;
    constexpr double kStepDegrees = glm::degrees(0.01 / 30);
    Rig rig(thin_poles());
    Mask mask = rig.render();
    Truth truth = rig.truth();
    ASSERT_GT(percent_shadowed(truth), 5);
    std::vector<double> changes;
    double true_change = 0;
    for (int frame = 1; frame <= kFrames; ++frame) {
        rig.shine(direction_at(35, -90 + frame * kStepDegrees));
        const Mask next = rig.render();
        const Truth next_truth = rig.truth();
        changes.push_back(total_change(next, mask));
        true_change += total_change(next_truth.visibility, truth.visibility) / kFrames;
        mask = next;
        truth = next_truth;
    }
    expect_accurate(mask, truth, {.wrong = 1.9, .blemished = 0.02, .lost = 0.15});
    for (const double change : changes) {
        EXPECT_GT(change, true_change / 2);
        EXPECT_LT(change, true_change * 2);
    }
}

// The camera keeps one ground point in the middle of its middle pixel, and that point lies on a shadow's edge, where
// the least slide of the texels would show.
TEST(Cases, AGroundPointKeepsItsValueAsTheCameraStrafesAndZooms) {
    const glm::uvec2 size(81, 61), middle = size / 2U;
    Rig rig(grille_over_ground(Wrap::repeat, Wrap::repeat));
    const auto value_at = [&](glm::dvec3 point, double strafe, double fov_degrees) {
        const glm::dvec3 eye = point + glm::normalize(glm::dvec3(strafe, 4, 2)) * 4.5;
        rig.look(look_at(eye, point, {glm::radians(fov_degrees)}), 0, size);
        return int{rig.render().at(middle.x, middle.y)};
    };
    glm::dvec3 dark(-0.5, 0, -0.5), lit(-0.5, 0, 0.3), edge;
    ASSERT_EQ(value_at(dark, 0, 60), 0);
    ASSERT_EQ(value_at(lit, 0, 60), 255);
    int value = 0;
    for (int halvings = 0; std::abs(value - 128) > 48; ++halvings) {
        ASSERT_LT(halvings, 12);
        edge = (dark + lit) / 2.0;
        value = value_at(edge, 0, 60);
        (value < 128 ? dark : lit) = edge;
    }
    for (const double strafe : {0.013, 0.2, -0.7, 1.5}) EXPECT_NEAR(value_at(edge, strafe, 60), value, 2) << strafe;

    // The filter widens with the pixels, and the zoom is too short to change level twice.
    int jumps = 0;
    for (int fov = 62; fov <= 80; fov += 2) {
        const int next = value_at(edge, 0, fov);
        jumps += std::abs(next - std::exchange(value, next)) > 8;
    }
    EXPECT_LE(jumps, 1);
}

TEST(Cases, AlphaMasksWrapAsTheirTextures) {
    for (const auto& [wrap_u, wrap_v] :
         {std::pair{Wrap::repeat, Wrap::mirror}, {Wrap::mirror, Wrap::clamp}, {Wrap::clamp, Wrap::repeat}}) {
        Rig rig(grille_over_ground(wrap_u, wrap_v));
        const Truth truth = rig.truth();
        EXPECT_GT(percent_shadowed(truth), 5);
        expect_accurate(rig.render(), truth, {.wrong = 0.7, .blemished = 0.02, .lost = 1.9});
    }
}

TEST(Cases, ShadowsAreAsTrueFarFromTheOrigin) {
    for (const double distance : {0.0, 500.0, 1e4, 1e6}) {
        const glm::dvec3 offset = distance * glm::normalize(glm::dvec3(3, 1, -2));
        Setting setting = cube_on_slab();
        for (Node& node : setting.scene.nodes) node.translation += offset;
        setting.camera.world_from_view[3] += glm::dvec4(offset, 0);
        Rig rig(setting);
        const Mask mask = rig.render();
        SCOPED_TRACE(distance);
        expect_accurate(mask, rig.truth(), {.wrong = 0.08, .blemished = 0.01, .lost = 0.7});
    }
}

// Powers of two, so that the texels fall in the same places.
TEST(Cases, NoUnitIsAssumed) {
    Rig rig(yard());
    const Pose in_metres = rig.frame.pose;
    rig.look(look_at({1, 5, 8}, {0, 0, 0}));
    const Mask expected = rig.render();
    for (const double unit : {0x1p-14, 0x1p-5, 0x1p9, 0x1p20}) {
        for (size_t i = 0; i < in_metres.instances.size(); ++i) {
            rig.frame.pose.instances[i].world_from_object =
                glm::dmat4(glm::dmat3(unit)) * in_metres.instances[i].world_from_object;
        }
        rig.look(look_at(glm::dvec3(1, 5, 8) * unit, {0, 0, 0}));
        EXPECT_LE(percent_differing(rig.render(), expected, 1), 0.01) << unit;
    }
}

TEST(Cases, ATowerBehindTheCameraCastsToItsTip) {
    const double tip = 2 + 60 / glm::tan(glm::radians(15.0));
    Rig rig(tower());
    for (const Camera& camera :
         {tower().camera, look_at({tip - 12, 2, 1}, {tip, 0, 0}), look_at({tip, 6, 0}, {tip, 0, 0}),
          look_at({100, 40, 25}, {160, 0, 0}), look_at({tip - 1, 0.3, 2}, {tip, 0, 2})}) {
        rig.look(camera);
        const Truth truth = rig.truth();
        EXPECT_GT(percent_shadowed(truth), 1);
        expect_accurate(rig.render(), truth, {.wrong = 0.25, .blemished = 0.01, .lost = 1.4});
    }
}

// Each row of the picture is another distance, and the rows cross several levels.
TEST(Cases, NoLevelsBorderShowsAlongAFence) {
    constexpr uint32_t kBand = 12;
    const glm::uvec2 size(240, 180);
    Rig rig(long_fence());
    rig.look(long_fence().camera, 0, size);
    const Mask mask = rig.render();
    expect_accurate(mask, rig.truth(), {.wrong = 0.09, .blemished = 0.01, .lost = 0.4, .strays = 1});

    // The shadow's edge is at x = 2.05. Its blur is the light and the dark that are on the wrong side of it.
    const Shot& shot = rig.frame.shots[0];
    const glm::dvec2 near = pixel_of(shot, {2.05, 0, -6}), far = pixel_of(shot, {2.05, 0, -55});
    std::vector<double> blurs;
    for (auto top = static_cast<uint32_t>(far.y); top + kBand <= size.y; top += kBand) {
        double shift = 0, blur = 0;
        for (uint32_t y = top; y < top + kBand; ++y) {
            const double edge = glm::mix(far.x, near.x, (y + 0.5 - far.y) / (near.y - far.y));
            const auto first = static_cast<uint32_t>(edge) - 3, end = first + 7;
            shift += (first + shadow_in_row(mask, y, first, end) - edge) / kBand;
            for (uint32_t x = first; x < end; ++x)
                blur += std::min<int>(mask.at(x, y), 255 - mask.at(x, y)) / 255.0 / kBand;
            EXPECT_EQ(mask.at(first, y), 0) << y;
            EXPECT_EQ(mask.at(end, y), 255) << y;
        }
        EXPECT_LT(std::abs(shift), 0.25) << top;
        blurs.push_back(blur);
    }
    ASSERT_GT(blurs.size(), 5U);
    // In the furthest band the fence is so few texels high that its edge is sharpened.
    for (size_t band = 2; band < blurs.size(); ++band) EXPECT_NEAR(blurs[band], blurs[band - 1], 0.2) << band;
}

TEST(Cases, StackedBoxesHaveNoAcneAndNoLightAtTheirContact) {
    Rig rig(stacked_boxes());
    for (const double elevation : {2.0, 6.0, 15.0, 45.0, 75.0, 90.0}) {
        SCOPED_TRACE(elevation);
        rig.shine(direction_at(elevation, 20));
        const Mask mask = rig.render();
        const Truth truth = rig.truth();
        // From overhead a box hides all of its shadow but the blur.
        expect_accurate(mask, truth,
                        elevation == 90 ? Tolerance{.wrong = 0.2, .blemished = 0.25, .lost = 3.5, .strays = 2}
                                        : Tolerance{.wrong = 0.2, .blemished = 0.1, .lost = 3.5});

        // Under a low sun the level faces are not judged. They must be lit all the same.
        if (elevation == 90) continue;
        const Truth everywhere{truth.visibility, Image<uint8_t>(kSize, 1)};
        expect_accurate(mask, everywhere,
                        {.wrong = 0.3, .blemished = 0.03, .lost = 1.2, .strays = elevation < 6 ? 3U : 0U});
    }
}

TEST(Cases, ACoarseSmoothSphereHasASmoothTerminator) {
    Rig rig(coarse_sphere());
    for (const double azimuth : {0.0, 10.0, 22.0, 50.0}) {
        const glm::dvec3 toward = direction_at(17, azimuth);
        rig.shine(toward);
        const Mask mask = rig.render();
        // What matters is the light that the mask takes from the smooth shading.
        double most_lost = 0;
        for (uint32_t y = 0; y < kSize.y; ++y) {
            for (uint32_t x = 0; x < kSize.x; ++x) {
                const glm::dvec2 point = (glm::dvec2(x, y) + 0.5 - glm::dvec2(kSize) / 2.0) * (2.2 / kSize.y);
                if (glm::length(point) > 0.85) continue;
                const glm::dvec3 normal(point.x, -point.y, glm::sqrt(1 - glm::dot(point, point)));
                most_lost = std::max(most_lost, glm::dot(normal, toward) * (1 - mask.at(x, y) / 255.0));
            }
        }
        EXPECT_LT(most_lost, 0.08) << azimuth;
        EXPECT_GT(percent_differing(mask, Mask(kSize, 255)), 3) << azimuth;
    }
}

TEST(Cases, AWallLitNearlyEdgeOnHasNoAcne) {
    Rig rig(wall());
    for (const double around : {10.0, 45.0, 90.0, 160.0}) {
        for (const double off_plane : {2.0, -2.0}) {
            const glm::dvec3 direction = direction_at(off_plane, around);
            rig.shine({direction.x, direction.z, direction.y});
            EXPECT_EQ(percent_differing(rig.render(), Mask(kSize, off_plane > 0 ? 255 : 0)), 0) << around;
        }
    }
}

} // namespace
} // namespace gnomon::tests
