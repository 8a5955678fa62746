// What has gone leaves no mark on the shadows of what stays.
#include "bare_host.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace gnomon::tests {
namespace {

void expect_no_ghost(double sun_size) {
    Setting setting = yard();
    setting.light.size = sun_size;
    for (int i = 0; i < 20; ++i)
        add_instance(setting.scene, setting.scene.instances[kCrate].mesh, {.translation = {0, -1, 0}});
    const size_t ghost = setting.scene.instances.size() - 1;
    Rig rig(setting, {.pool_pages = 512});
    rig.look(yard().camera, 0, {96, 72});
    rig.frame.lights = {{}, cascades({.count = 2, .resolution = 256}), variance({.count = 2, .resolution = 256})};
    rig.frame.pose.lights.resize(sun_size > 0 ? 2 : 3, setting.light);
    rig.render();
    const FrameResult expected = rig.result();
    for (const auto presence : {CasterOptions::Presence::hidden, CasterOptions::Presence::absent}) {
        rig.place(ghost, {3e4, presence == CasterOptions::Presence::hidden ? -1e5 : 1e5, 0});
        rig.frame.casters[ghost] = {};
        rig.render();
        rig.frame.casters[ghost].presence = presence;
        rig.render();
        EXPECT_EQ(percent_differing(rig.result(), expected), 0);
        EXPECT_EQ(rig.statistics().pages_requested, expected.statistics.pages_requested);
    }
}

TEST(Survivors, AFarCasterThatHidesOrGoesHasNoEffectFromThatFrameOn) {
    expect_no_ghost(0);
}

TEST(Survivors, AFarCasterThatHidesOrGoesHasNoEffectOnASoftSun) {
    expect_no_ghost(0.0093);
}

TEST(Survivors, InstancesKeepTheirShadowsAndHandlesWhenACrowdGoes) {
    BareHost host, reference;
    const Mesh roof = roof_mesh({0, 0}, 1, 3);
    const Buffer deformed(device(), std::as_bytes(std::span<const glm::vec3>(roof_mesh({-2, 2}, 2, 3).positions)));
    const GnomonMesh meshes[] = {host.add_mesh(geometry_of(roof, GNOMON_GEOMETRY_DEFORMS)),
                                 reference.add_mesh(geometry_of(roof, GNOMON_GEOMETRY_DEFORMS))};
    const GnomonInstanceDesc hidden{.size = sizeof hidden, .flags = GNOMON_INSTANCE_HIDDEN, .mesh = meshes[0]};
    std::vector<GnomonInstance> crowd(1200);
    for (GnomonInstance& instance : crowd) host.tell(gnomon_create_instance, &hidden, &instance);
    std::vector<GnomonInstance> survivors[2];
    for (int i = 0; i < 4; ++i) {
        survivors[0].push_back(host.add_instance(meshes[0]));
        survivors[1].push_back(reference.add_instance(meshes[1]));
    }
    const auto tell_both = [&](auto function, size_t survivor, auto... arguments) {
        host.tell(function, survivors[0][survivor], arguments...);
        reference.tell(function, survivors[1][survivor], arguments...);
    };
    const auto move = [&](size_t survivor, double x, double z) {
        tell_both(gnomon_move_instance, survivor, glm::value_ptr(glm::translate(glm::dmat4(1), {x, 0, z})));
    };
    tell_both(gnomon_deform_instance, 3, deformed.address(), 0U);
    for (int frame = 0; frame < 5; ++frame) {
        if (frame == 1) move(1, 2, 2);
        if (frame == 2) {
            move(2, -2, -2);
            for (const GnomonInstance instance : crowd) host.tell(gnomon_destroy_instance, instance);
        }
        if (frame == 3) move(0, 2, -2);
        if (frame == 4) tell_both(gnomon_destroy_instance, 2);
        EXPECT_EQ(percent_differing(host.render(), reference.render()), 0) << frame;
    }
    // The movers settle.
    for (int frame = 0; frame < 8; ++frame) host.render();
    EXPECT_EQ(host.statistics().pages_drawn, 0U);
}

// Lights that the renderer knows nothing of take the low indices, and then go and return.
TEST(Survivors, LocalLightsKeepTheirIndicesInTheHostsShaders) {
    Rig rig(yard(), {.pool_pages = 512});
    rig.look(yard().camera, 0, {64, 48});
    const GnomonLightDesc remote{.size = sizeof remote, .type = GNOMON_LIGHT_POINT, .position = {0, 1e4}, .range = 1};
    std::vector<GnomonLight> crowd(100);
    for (GnomonLight& light : crowd) call(gnomon_create_light, rig.renderer.context(), &remote, &light);
    rig.frame.pose.lights = {point_light({2, 6, -1}), yard().light, point_light({-3, 5, 3})};
    rig.frame.packed_masks = true;
    rig.frame.probes = {{.light = 2, .positions = points_between({-4, 0.01, 2}, {4, 0.01, -2}, 40), .mark_bias = 0}};
    rig.render();
    const FrameResult expected = rig.result();
    const auto expect_same = [&] {
        rig.render();
        EXPECT_EQ(percent_differing(rig.result(), expected), 0);
        EXPECT_EQ(rig.result().probes, expected.probes);
    };
    for (size_t light = 0; light < 3; ++light)
        EXPECT_LT(measure_error(expected.shots[0].masks[light], rig.truth(0, light)).wrong_percent, 2) << light;

    for (const GnomonLight light : crowd) call(gnomon_destroy_light, rig.renderer.context(), light);
    expect_same();
    for (size_t i = 0; i < 3; ++i) {
        call(gnomon_create_light, rig.renderer.context(), &remote, &crowd[i]);
        expect_same();
    }
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
}

// Each cascade has a round of its own. Only one of the suns spills, so only its layer is cleared for draw_spilled.
TEST(Survivors, ACascadeThatSpillsLeavesNoGhostInTheOthers) {
    Setting setting = cube_on_slab();
    const uint32_t ball =
        add_instance(setting.scene, add_mesh(setting.scene, sphere_mesh(0.5F, 100)), {.translation = {-1, 1, 0}});
    for (const size_t spilling : {0, 1}) {
        Rig rig(setting, {.pool_pages = 256, .work_capacity = 64});
        rig.frame.pose.lights.resize(2, setting.light);
        rig.frame.lights.assign(2, cascades({.count = 1, .resolution = 256, .distance = 8}));
        rig.frame.lights[1 - spilling].groups = 1;
        rig.frame.casters[ball] = {.presence = CasterOptions::Presence::hidden, .groups = 2};
        rig.frame.layering = GNOMON_LAYERING_PASS_EACH;
        rig.frame.no_lod = true;
        rig.frame.raster = GNOMON_RASTER_COMPUTE;
        rig.render();

        rig.frame.raster = GNOMON_RASTER_HARDWARE;
        rig.frame.casters[ball].presence = CasterOptions::Presence::shown;
        rig.frame.casters[1].presence = CasterOptions::Presence::hidden;
        rig.render();
        EXPECT_GT(rig.statistics().work_overflows, 0U);
        const std::vector<Mask>& masks = rig.result().shots[0].masks;
        const Truth with_ball = rig.truth();
        EXPECT_EQ(count_beyond_blur(masks[spilling], with_ball, 3), 0U);
        rig.frame.casters[ball].presence = CasterOptions::Presence::hidden;
        EXPECT_EQ(count_beyond_blur(masks[1 - spilling], {rig.truth().visibility, with_ball.judged}, 3), 0U);
    }
}

} // namespace
} // namespace gnomon::tests
