// A slowly turning sun is as steady far from the origin as at it, with no pivot from the host.
#include "bare_host.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// A day of an hour, at 60 frames a second.
constexpr double kTurnDegrees = 360.0 / 3600 / 60;
constexpr glm::uvec2 kTurningSize(96, 72);

// Of the pixels on shadows' edges, those that change by over 0.1 from frame to frame, in percent. The camera has come
// from the origin while the sun turned. The techniques are the first of virtual maps, cascades and variance maps.
double percent_jumping(const Camera& camera, double distance, size_t techniques, double sun_size = 0) {
    const glm::dvec3 offset = distance * glm::normalize(glm::dvec3(3, 1, -2));
    Setting setting = yard();
    for (Node& node : setting.scene.nodes) node.translation += offset;
    Rig rig(setting, {.pool_pages = 512});
    const GnomonCascadeDesc desc{.count = 2, .resolution = 256};
    rig.frame.lights = {{}, cascades(desc), variance(desc)};
    rig.frame.pose.lights.resize(techniques);

    double worst = 0;
    std::vector<Mask> last;
    for (int frame = 0; frame < 4; ++frame) {
        Camera moved = camera;
        if (frame > 0) moved.world_from_view[3] += glm::dvec4(offset, 0);
        rig.look(moved, 0, kTurningSize);
        for (Light& sun : rig.frame.pose.lights) {
            sun = sun_toward(direction_at(45 + frame * kTurnDegrees, -30));
            sun.size = sun_size;
        }
        rig.render();
        const std::vector<Mask>& masks = rig.result().shots[0].masks;
        for (size_t i = 0; frame > 1 && i < masks.size(); ++i) {
            const double on_edges = percent_differing(masks[i], Mask(kTurningSize, 0), 5) +
                                    percent_differing(masks[i], Mask(kTurningSize, 255), 5) - 100;
            EXPECT_GT(on_edges, 0.3);
            worst = std::max(worst, 100 * percent_differing(masks[i], last[i], 25) / on_edges);
        }
        last = masks;
    }
    EXPECT_LT(measure_error(last[0], rig.truth()).wrong_percent, 1.5);
    return worst;
}

constexpr double kMostJumping = 2;

TEST(TurningSun, IsSteadyAtAnyDistanceFromTheOrigin) {
    for (const double distance : {1e3, 1e6})
        EXPECT_LT(percent_jumping(yard().camera, distance, 3), kMostJumping) << distance;
}

TEST(TurningSun, IsSteadyWhenItIsSoft) {
    EXPECT_LT(percent_jumping(yard().camera, 5e3, 2, 0.0093), kMostJumping);
}

TEST(TurningSun, IsSteadyThroughALongOrOrthographicLensFromAfar) {
    const auto through = [](const Lens& lens) { return look_at({300, 1600, 2500}, {0, 0, 0}, lens); };
    EXPECT_LT(percent_jumping(through({.ortho_height = 9}), 5e3, 3), kMostJumping);
    // Cascades this small show nothing through it.
    EXPECT_LT(percent_jumping(through({.fov_y = 0.003}), 5e3, 1), kMostJumping);
}

struct TurningHost : BareHost {
    explicit TurningHost(double x) { shift(x); }

    // Moves the roof and the camera, but not the sun's position.
    void shift(double x) {
        const double world_from_object[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1};
        tell(gnomon_move_instance, roof, world_from_object);
        depth = view_of({x, 0}, 8);
    }

    void turn() {
        sun.direction[0] += 1e-3;
        tell(gnomon_update_light, light, &sun);
    }

    GnomonInstance roof = add_instance(add_mesh(geometry_of(roof_mesh({0.3, 0.2}, 3))), GNOMON_MOBILITY_STATIC);
};

TEST(TurningSun, KeepsItsExactShadowsWhenItsPositionShiftsWithTheOrigin) {
    constexpr double kShifts[] = {1e6 + 0.3, 1e6 + 0.3, -777.7};
    static constexpr GnomonCascadeDesc kSmall{.size = sizeof kSmall, .count = 1, .resolution = 128, .distance = 110};
    for (const GnomonTechnique technique :
         {GNOMON_TECHNIQUE_VIRTUAL, GNOMON_TECHNIQUE_CASCADES, GNOMON_TECHNIQUE_VARIANCE}) {
        TurningHost still(1000), shifted(1000);
        for (int frame = 0; frame < 3; ++frame) {
            shifted.sun.position[0] = kShifts[frame];
            shifted.shift(1000 + kShifts[frame]);
            for (TurningHost* host : {&still, &shifted}) {
                host->sun.technique = technique;
                host->sun.cascades = &kSmall;
                host->turn();
            }
            EXPECT_EQ(percent_differing(shifted.render(), still.render(), 1), 0) << technique << ", " << frame;
        }
    }
}

TEST(TurningSun, IsCachedOnceItStopsButNotForAnotherCamera) {
    TurningHost host(1000);
    for (int frame = 0; frame < 2; ++frame) {
        host.turn();
        host.render();
    }
    const auto expect_as_if_uncached = [&] {
        const Mask cached = host.render();
        const uint32_t drawn = host.statistics().pages_drawn;
        host.frame.flags = GNOMON_FRAME_NO_CACHE;
        EXPECT_EQ(percent_differing(host.render(), cached), 0);
        host.frame.flags = 0;
        return drawn;
    };
    host.render();
    host.depth = host.view_of({1000.01, 0}, 8);
    EXPECT_EQ(expect_as_if_uncached(), 0U);

    // It takes over the clipmap, whose pages are on another grid.
    host.tell(gnomon_destroy_camera, host.camera);
    host.tell(gnomon_create_camera, &host.camera);
    expect_as_if_uncached();
}

} // namespace
} // namespace gnomon::tests
