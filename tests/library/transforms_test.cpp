// Instances that the host places from a buffer on the GPU.
#include "mistakes.h"
#include "properties.h"
#include "trees.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cmath>

namespace gnomon::tests {
namespace {

// Two renderers of one frame. The first tells Gnomon of every move by a call.
struct TransformTwins {
    explicit TransformTwins(const Setting& setting) : moved(setting), linked(setting) {}

    // Returns how far their masks differ, in percent of the pixels.
    double render(uint32_t linked_bits = ~0U) {
        linked.frame = moved.frame;
        for (size_t i = 0; i < linked.frame.casters.size(); ++i)
            linked.frame.casters[i].gpu_transform = ((linked_bits >> (i % 32)) & 1) != 0;
        mask = linked.render();
        return percent_differing(mask, moved.render(), 8);
    }

    Rig moved;
    Rig linked;
    Mask mask;
};

// Floats round the two kinds of matrix differently, which can change a texel.
constexpr double kRoundedPixels = 0.02;

void disturb_yard(FrameRequest& frame, Dice& dice) {
    const uint32_t instance = 1 + dice.below(kYardInstances - 1);
    glm::dmat4& matrix = frame.pose.instances[instance].world_from_object;
    const uint32_t change = dice.below(8);
    if (change < 3) matrix[3] = {dice.within({-3, 0.5, -3}, {3, 3, 3}), 1};
    if (change == 3) matrix = glm::rotate(matrix, dice.between(0, 6), dice.within({-1, 0.1, -1}, {1, 1, 1}));
    if (change == 4) matrix = glm::scale(matrix, dice.within({-1.3, 0.7, 0.7}, {-0.7, 1.3, 1.3}));
    if (change == 5) frame.casters[instance].mobility = static_cast<GnomonMobility>(dice.below(3));
    if (change == 6) frame.casters[instance].presence = static_cast<CasterOptions::Presence>(dice.below(3));
    if (change == 7) frame.pose.instances[kFlag].deformation.morph_weights = {static_cast<float>(dice.between(0, 1))};
}

void expect_same_as_moves(const Light& light, const LightOptions& options, int trials) {
    TransformTwins twins(yard());
    twins.moved.frame.pose.lights = {light};
    twins.moved.frame.lights = {options};
    const FrameRequest start = twins.moved.frame;
    EXPECT_TRUE(holds(trials, [&] {
        Dice dice(*any_seed());
        twins.moved.frame = start;
        uint32_t linked_bits = dice.below(64) | dice.below(64);
        for (int frame = 0; frame < 12; ++frame) {
            for (uint32_t changes = dice.below(4); changes > 0; --changes) disturb_yard(twins.moved.frame, dice);
            if (dice.below(6) == 0) linked_bits ^= 1U << dice.below(kYardInstances);
            if (dice.below(12) == 0) twins.linked.renderer.abandon(twins.linked.frame);
            RC_ASSERT(twins.render(linked_bits) <= kRoundedPixels);
        }
        RC_ASSERT(twins.linked.worst_staleness() == 0);
    }));
}

TEST(Transforms, GiveTheMasksOfTheSameMovesAndTheCacheNeverShows) {
    expect_same_as_moves(yard().light, {}, 4);
    expect_same_as_moves(yard().light, cascades({.resolution = 256}), 1);
}

TEST(Transforms, GiveTheMasksOfTheSameMovesUnderALocalLight) {
    expect_same_as_moves(point_light({1, 4.5, -1}), {}, 2);
}

TEST(Transforms, ChangeLayersAsMovedInstancesDo) {
    for (const GnomonMobility mobility : {GNOMON_MOBILITY_AUTO, GNOMON_MOBILITY_STATIC, GNOMON_MOBILITY_DYNAMIC}) {
        TransformTwins twins(yard());
        twins.moved.frame.casters[kCrate].mobility = mobility;
        // It settles, starts again, and then waits twice as long.
        for (int frame = 0; frame < (mobility == GNOMON_MOBILITY_AUTO ? 33 : 6); ++frame) {
            SCOPED_TRACE(testing::Message() << "mobility " << mobility << ", frame " << frame);
            if (frame == 2 || frame == 3 || frame == 14) twins.moved.place(kCrate, {0.1 * frame, 0.75, 0});
            EXPECT_LE(twins.render(), kRoundedPixels);
            EXPECT_EQ(twins.linked.statistics().pages_drawn, twins.moved.statistics().pages_drawn);
            EXPECT_EQ(twins.linked.statistics().static_pages_drawn, twins.moved.statistics().static_pages_drawn);
        }
        EXPECT_EQ(twins.linked.statistics().pages_drawn == 0, mobility != GNOMON_MOBILITY_DYNAMIC);
    }
}

TEST(Transforms, CarrySkinnedInstances) {
    TransformTwins twins(wood(6, true));
    Rig& rig = twins.moved;
    Mask before;
    for (int frame = 0; frame < 4; ++frame) {
        rig.frame.pose.instances = pose_at(rig.scene, frame < 2 ? 0 : frame).instances;
        for (InstancePose& tree : std::span(rig.frame.pose.instances).subspan(1))
            tree.world_from_object[3].x += 2 * std::min(frame, 2);
        EXPECT_LE(twins.render(), kRoundedPixels) << frame;
        EXPECT_GT(percent_differing(twins.mask, std::exchange(before, twins.mask), 64), 0.1) << frame;
    }
}

// The first frame has no CPU's box at all. In the second, everything is far from there and many times as large.
void expect_right_anywhere(Setting setting, const LightOptions& options, GnomonRaster raster = GNOMON_RASTER_AUTO) {
    TransformTwins twins(setting);
    Rig& rig = twins.moved;
    rig.frame.lights = {options};
    rig.frame.raster = raster;
    for (int frame = 0; frame < 2; ++frame) {
        const double difference = twins.render();
        const Truth truth = rig.truth();
        const ShadowError error = measure_error(twins.mask, truth);
        const ShadowError moved_error = measure_error(rig.result().shots[0].masks[0], truth);
        EXPECT_GT(percent_shadowed(truth), 2) << frame;
        EXPECT_LT(error.mean_error, 1.1 * moved_error.mean_error) << frame;
        EXPECT_LT(std::abs(error.shadow_lost_percent - moved_error.shadow_lost_percent), 0.5) << frame;
        if (!setting.camera.lens.ortho_height) {
            EXPECT_LE(difference, kRoundedPixels) << frame;
        }

        constexpr double kGrowth = 64;
        const glm::dmat4 carry = glm::scale(glm::translate(glm::dmat4(1), {8192, 4096, -8192}), glm::dvec3(kGrowth));
        for (InstancePose& instance : rig.frame.pose.instances)
            instance.world_from_object = carry * instance.world_from_object;
        Light& light = rig.frame.pose.lights[0];
        light.position = carry * glm::dvec4(light.position, 1);
        if (light.type != LightType::sun) light.size *= kGrowth;
        setting.camera.world_from_view[3] = carry * setting.camera.world_from_view[3];
        if (setting.camera.lens.ortho_height) *setting.camera.lens.ortho_height *= kGrowth;
        rig.look(setting.camera);
    }
}

TEST(Transforms, MayPutCastersAnywhereWithEveryTechniqueAndRasteriser) {
    expect_right_anywhere(yard(), {});
    expect_right_anywhere(yard(), {}, GNOMON_RASTER_HARDWARE);
    expect_right_anywhere(yard(), cascades({.resolution = 512}), GNOMON_RASTER_MIXED);
    expect_right_anywhere(yard(), variance({.resolution = 512, .fit = GNOMON_FIT_CENTRED}));
    expect_right_anywhere(
        yard(), cascades({.count = 2, .resolution = 512, .splits = GNOMON_SPLITS_MANUAL, .manual_splits = {8}}));
    Setting flat = yard();
    flat.camera.lens.ortho_height = 9;
    expect_right_anywhere(flat, cascades({.resolution = 512}));
}

TEST(Transforms, MayPutCastersAnywhereUnderSoftSunsAndFarLocalLights) {
    Setting setting = tower();
    setting.light.size = 0.02;
    expect_right_anywhere(setting, {});
    expect_right_anywhere(setting, cascades({.resolution = 512}));
    setting = yard();
    setting.light = point_light(setting.light.toward * 1e5);
    expect_right_anywhere(setting, {});
}

TEST(Anywhere, PointsThatWereNotMarkedAreShadedByFarGpuTransforms) {
    Rig rig(yard());
    rig.frame.gpu_transforms = true;
    rig.shine({0, 1, 0});
    rig.frame.pose.instances[kCrate].world_from_object =
        glm::scale(glm::translate(glm::dmat4(1), {3000, 500, 0}), glm::dvec3(300));
    rig.frame.probes = {{.positions = {{3000, 0, 0}, {2000, 0, 0}}}};
    EXPECT_EQ(rig.renderer.render(rig.frame).probes.at(0), (std::vector<float>{0, 1}));
}

TEST(Transforms, AFrustumWithNoDepthBufferReachesThemFromTheFirstFrame) {
    TransformTwins twins(yard());
    twins.moved.frame.no_prepass = true;
    for (int frame = 0; frame < 2; ++frame) EXPECT_LE(twins.render(), kRoundedPixels) << frame;
}

class LinkedRoof : public testing::Test {
protected:
    GnomonInstance add(uint32_t transform, const glm::dmat4& world_from_object = glm::dmat4(0)) {
        GnomonInstanceDesc desc{
            .size = sizeof desc, .flags = GNOMON_INSTANCE_GPU_TRANSFORM, .mesh = mesh, .transform = transform};
        std::copy_n(glm::value_ptr(world_from_object), 16, desc.world_from_object);
        GnomonInstance instance{};
        host.tell(gnomon_create_instance, &desc, &instance);
        return instance;
    }

    template <typename Matrix>
    Mask render_placed(const std::vector<Matrix>& matrices) {
        const Buffer buffer(device(), std::as_bytes(std::span(matrices)));
        host.frame.transforms = buffer.address();
        host.frame.transform_count = static_cast<uint32_t>(matrices.size());
        return host.render();
    }

    BareHost host;
    const Mesh roof = roof_mesh({0, 0}, 2);
    const GnomonMesh mesh = host.add_mesh(geometry_of(roof));
    const glm::mat4 aside = glm::translate(glm::mat4(1), {2, 0, 1});
    const Mask lit = host.render();
    const Mask shaded_aside = host.render_with(roof_mesh({2, 1}, 2), GNOMON_MOBILITY_STATIC);
};

TEST_F(LinkedRoof, TakesItsMatrixByColumnsOrByRows) {
    EXPECT_GT(percent_differing(shaded_aside, lit), 1);
    add(1);
    EXPECT_EQ(percent_differing(render_placed<glm::mat4>({glm::mat4(1), aside}), shaded_aside), 0);
    host.frame.flags = GNOMON_FRAME_JOINT_ROWS;
    const glm::mat3x4 rows = glm::transpose(glm::mat4x3(aside));
    EXPECT_EQ(percent_differing(render_placed<glm::mat3x4>({glm::mat3x4(1), rows}), shaded_aside), 0);
    EXPECT_EQ(host.statistics().pages_drawn, 0U);
}

TEST_F(LinkedRoof, KeepsTheDoublesOfWhatItIsMultipliedBy) {
    const glm::dvec3 far(1e9 + 0.3, 0, -3e8 - 0.7);
    const glm::dmat4 outer = glm::scale(glm::rotate(glm::translate(glm::dmat4(1), far), 0.5, {0, 1, 0}), {1.2, 1, 0.7});
    host.depth = host.view_of({far.x, far.z}, 8);
    const GnomonInstance moved = host.add_instance(mesh);
    host.tell(gnomon_move_instance, moved, glm::value_ptr(outer * glm::dmat4(aside)));
    const Mask wanted = host.render();
    EXPECT_GT(percent_differing(wanted, lit), 1);
    host.tell(gnomon_destroy_instance, moved);
    add(0, outer);
    EXPECT_LE(percent_differing(render_placed<glm::mat4>({aside}), wanted), kRoundedPixels);
}

TEST_F(LinkedRoof, CastsNothingWhileItsMatrixIsNotFinite) {
    add(0);
    for (const float bad : {NAN, INFINITY, 1e30F}) {
        for (const int column : {1, 3}) {
            glm::mat4 broken = aside;
            broken[column][1] = bad;
            EXPECT_EQ(percent_differing(render_placed<glm::mat4>({broken}), lit), 0);
            EXPECT_EQ(percent_differing(render_placed<glm::mat4>({aside}), shaded_aside), 0);
        }
    }
}

TEST_F(LinkedRoof, KeepsItsLinkAsACrowdComesAndGoes) {
    const glm::mat4 away = glm::translate(glm::mat4(1), {50, 0, 0});
    const GnomonInstance first = add(1);
    render_placed<glm::mat4>({away, aside});
    std::vector<GnomonInstance> crowd(5000);
    for (GnomonInstance& instance : crowd) instance = add(0);
    EXPECT_EQ(percent_differing(render_placed<glm::mat4>({away, aside}), shaded_aside), 0);
    add(2);
    EXPECT_EQ(percent_differing(render_placed<glm::mat4>({away, away, away}), lit), 0);
    host.tell(gnomon_destroy_instance, first);
    for (const GnomonInstance instance : crowd) host.tell(gnomon_destroy_instance, instance);
    for (int frame = 0; frame < 2; ++frame)
        EXPECT_EQ(percent_differing(render_placed<glm::mat4>({glm::mat4(1), glm::mat4(1), aside}), shaded_aside), 0);
    EXPECT_EQ(percent_differing(render_placed<glm::mat4>({aside, aside, away}), lit), 0);
}

TEST_F(LinkedRoof, ErrorsNameTheField) {
    const GnomonInstance instance = add(2);
    const auto begin = [&](uint32_t count, VkDeviceAddress transforms) {
        const GnomonFrameDesc desc{.size = sizeof desc, .transform_count = count, .transforms = transforms};
        return attempt(gnomon_begin_frame, host.context, &desc, nullptr);
    };
    expect(begin(3, 0), GNOMON_BAD_ARGUMENT, "transforms is 0");
    expect(begin(3, 4100), GNOMON_BAD_ARGUMENT, "transforms is not a multiple of 16");
    expect(begin(2, 4096), GNOMON_BAD_ARGUMENT, "transform_count is 2");
    expect(attempt(gnomon_begin_frame, host.context, nullptr, nullptr), GNOMON_BAD_ARGUMENT, "transform_count");
    EXPECT_EQ(percent_differing(render_placed<glm::mat4>({aside, aside, aside}), shaded_aside), 0);

    host.tell(gnomon_destroy_instance, instance);
    host.frame = {.size = sizeof(GnomonFrameDesc)};
    EXPECT_EQ(percent_differing(host.render(), lit), 0);
}

} // namespace
} // namespace gnomon::tests
