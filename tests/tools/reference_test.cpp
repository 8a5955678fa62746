#include "reference/alpha.h"
#include "reference/error.h"
#include "reference/tracer.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

using Bytes = std::vector<uint8_t>;

const glm::dquat kTilt = glm::angleAxis(0.3, glm::normalize(glm::dvec3(1, 2, 3)));

Mesh ground(float side, uint32_t cells = 1) {
    return grid_mesh({-side / 2, 0, -side / 2}, {0, 0, side}, {side, 0, 0}, {cells, cells});
}

Truth trace(const Scene& scene, const Camera& camera, glm::dvec3 toward_sun, glm::uvec2 size = {160, 120}) {
    return Tracer(scene, pose_at(scene, 0)).trace(camera, size, {glm::normalize(toward_sun)});
}

// One pixel a unit, with +X to the right and +Z down.
Truth trace_from_above(const Scene& scene, glm::uvec2 size, glm::dvec3 toward_sun) {
    return trace(scene, look_at({0, 10, 0}, {0, 0, 0}, {.ortho_height = size.y}), toward_sun, size);
}

ptrdiff_t count_of(const Mask& mask, uint8_t value) {
    return std::count(mask.pixels.begin(), mask.pixels.end(), value);
}

TEST(Tracer, PutsAShadowWhereGeometrySays) {
    Scene scene;
    add_instance(scene, add_mesh(scene, ground(4)));
    add_instance(scene, add_mesh(scene, ground(1)), {.translation = {100.5, 100, -0.5}});
    const Truth truth = trace_from_above(scene, {6, 2}, {1, 1, 0});
    EXPECT_EQ(truth.visibility.pixels, (Bytes{255, 255, 255, 0, 255, 255, 255, 255, 255, 255, 255, 255}));
    EXPECT_EQ(truth.judged.pixels, (Bytes{0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 0}));
}

TEST(Tracer, TheFieldOfViewIsVertical) {
    Scene scene;
    add_instance(scene, add_mesh(scene, ground(2)));
    const Truth truth = trace(scene, look_at({0, 2, 0}, {0, 0, 0}, {.fov_y = glm::radians(90.0)}), {0, 1, 0});
    EXPECT_EQ(count_of(truth.judged, 1), 60 * 60);
}

TEST(Tracer, JudgesOnlyWhatFacesTheLight) {
    Scene scene;
    add_instance(scene, add_mesh(scene, ground(4)), {.scale = {1, 1, -1}});
    for (const double height : {-0.5, 0.09, 0.11}) {
        const Truth truth = trace_from_above(scene, {1, 1}, {1, height, 0});
        EXPECT_EQ(truth.visibility.at(0, 0), height > 0 ? 255 : 0);
        EXPECT_EQ(truth.judged.at(0, 0), height > 0.1);
    }
}

TEST(Tracer, BothRaysPassThroughHoles) {
    Scene scene{.textures = {{2, 1, {{0, 0, 0, 255}, {0, 0, 0, 0}}}}};
    add_instance(scene,
                 add_mesh(scene, grid_mesh({0, 1, -1}, {2, 0, 0}, {0, 0, 2}), {.texture = 0, .alpha_cutoff = 0.5f}));
    add_instance(scene, add_mesh(scene, grid_mesh({-2, 0, -1}, {2, 0, 0}, {0, 0, 2})));
    const Truth truth = trace_from_above(scene, {4, 1}, {2, 1, 0});
    EXPECT_EQ(truth.visibility.pixels, (Bytes{0, 255, 255, 255}));
    EXPECT_EQ(truth.judged.pixels, (Bytes{1, 1, 1, 0}));
}

TEST(Tracer, ShadowsFollowDeformation) {
    Scene scene;
    Mesh roof = ground(1);
    roof.morph_targets = {{.position_offsets = std::vector(4, glm::vec3(1, 0, 0))}};
    add_instance(scene, add_mesh(scene, roof), {.translation = {0, 20, 0}, .morph_weights = {1}});
    add_instance(scene, add_mesh(scene, ground(4)));
    EXPECT_EQ(trace_from_above(scene, {3, 1}, {0, 1, 0}).visibility.pixels, (Bytes{255, 255, 0}));
}

struct Setting {
    double scale;
    double offset;
};

class TracerPrecision : public testing::TestWithParam<Setting> {
protected:
    // Tilted, so that no coordinate is exact.
    static glm::dvec3 placed(glm::dvec3 point) { return kTilt * point * GetParam().scale + GetParam().offset; }
    static Node node(glm::dvec3 at = {0, 0, 0}) {
        return {.translation = placed(at), .rotation = kTilt, .scale = glm::dvec3(GetParam().scale)};
    }
};

TEST_P(TracerPrecision, CoincidentGroundsHaveNoAcne) {
    Scene scene;
    add_instance(scene, add_mesh(scene, ground(1000)), node());
    const uint32_t instanced = add_mesh(scene, ground(900, 31));
    add_instance(scene, instanced, node());
    add_instance(scene, instanced, node({3.3, 0, 1.7}));
    const Truth truth = trace(scene, look_at(placed({7, 1, 3}), placed({0, 0, 0})), kTilt * glm::dvec3(1, 0.11, 0));
    EXPECT_GT(count_of(truth.judged, 1), 10'000);
    EXPECT_EQ(count_of(truth.visibility, 0), 0);
}

TEST_P(TracerPrecision, AConvexMeshNeverShadowsItself) {
    Scene scene;
    add_instance(scene, add_mesh(scene, sphere_mesh(1, 200)), node());
    const Truth truth = trace(scene, look_at(placed({0, 0, 2}), placed({0, 0, 0})), {1, 1, 1});
    const ShadowError error = measure_error(Mask(truth.visibility.size, 255), truth);
    EXPECT_GT(error.judged_pixels, 5000u);
    EXPECT_EQ(error.wrong_percent, 0);
}

TEST_P(TracerPrecision, ATileTwoMillimetresUpShadowsAKilometreOfGroundExactly) {
    Scene scene;
    add_instance(scene, add_mesh(scene, ground(1000)), node());
    add_instance(scene, add_mesh(scene, ground(0.04f)), node({0, 0.002, 0}));
    Camera camera = look_at({0, 1, 0}, {0, 0, 0}, {.ortho_height = 0.12 * GetParam().scale});
    camera.world_from_view = glm::mat4_cast(kTilt) * camera.world_from_view;
    camera.world_from_view[3] = glm::dvec4(placed({0, 1, 0}), 1);
    EXPECT_EQ(count_of(trace(scene, camera, kTilt * glm::dvec3(5, 1, 0)).visibility, 0), 10 * 40);
}

INSTANTIATE_TEST_SUITE_P(Scales, TracerPrecision,
                         testing::Values(Setting{1, 0}, Setting{0.001, 0}, Setting{400, 0}, Setting{1, 1e6}));

TEST(Alpha, IsBilinearAndWraps) {
    Texture texture{2, 1, {{0, 0, 0, 0}, {0, 0, 0, 255}}};
    EXPECT_EQ(alpha_at(texture, {0.375, 0}), 0.25);
    EXPECT_EQ(alpha_at(texture, {-0.25, 0}), 1);
    texture.wrap_u = Wrap::mirror;
    EXPECT_EQ(alpha_at(texture, {-0.25, 0}), 0);
    EXPECT_EQ(alpha_at(texture, {1.75, 0}), 0);
    texture.wrap_u = Wrap::clamp;
    EXPECT_EQ(alpha_at(texture, {7.25, 0}), 1);
}

} // namespace
} // namespace gnomon::tools
