// What must hold for any input.
#include "properties.h"
#include "bare_host.h"
#include "internals.h"
#include "lamp_scenes.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tests {
namespace {

using Presence = CasterOptions::Presence;

Camera random_camera(Dice& dice) {
    const glm::dvec3 eye = dice.within({-9, 3, -9}, {9, 9, 9}), target = dice.within({-3, 0, -3}, {3, 1, 3});
    return look_at(eye, target, dice.below(4) == 0 ? Lens{.ortho_height = 5} : Lens{dice.between(0.5, 1.4)});
}

// Half of them have a size, a range or a cone.
Light random_light(Dice& dice) {
    const glm::dvec3 position = dice.within({-4, 0.5, -4}, {4, 6, 4});
    Light light = dice.below(2) == 0 ? point_light(position)
                                     : spot_light(position, dice.within({-3, 0, -3}, {3, 0, 3}), dice.between(10, 100));
    light.size = dice.below(2) * dice.between(0, 0.3);
    light.range = dice.below(2) * dice.between(2, 10);
    return light;
}

void change_a_light(Rig& rig, Dice& dice) {
    std::vector<Light>& lights = rig.frame.pose.lights;
    lights.resize(std::max<size_t>(lights.size(), 2 + dice.below(2)), random_light(dice));
    lights[0].size = dice.below(2) * dice.between(0, 0.1);
    if (dice.below(3) == 0) lights.back() = random_light(dice);
}

void change_something(Rig& rig, Dice& dice, bool camera_moves) {
    const uint32_t caster = dice.below(kYardInstances), other = 1 + dice.below(kYardInstances - 1);
    glm::dmat4& placed = rig.frame.pose.instances[other].world_from_object;
    switch (dice.below(camera_moves ? 12 : 9)) {
        case 0:
            return rig.place(other, dice.within({-4, 0.5, -4}, {4, 3, 4}));
        case 1:
            placed = glm::rotate(placed, dice.between(0, 3), glm::normalize(dice.within({-1, 1, -1}, {1, 2, 1})));
            return;
        case 2:
            rig.frame.pose.instances[kFlag].deformation.morph_weights = {static_cast<float>(dice.between(-1, 1))};
            return;
        case 3:
        case 4:
            rig.frame.casters[other].presence = static_cast<Presence>(dice.below(4) % 3);
            return;
        case 5:
            rig.frame.casters[caster].mobility = static_cast<GnomonMobility>(dice.below(3));
            return;
        case 6:
            rig.frame.casters[caster].groups = dice.below(4);
            return;
        case 7:
            return rig.shine(dice.within({-1, 0.3, -1}, {1, 1, 1}), dice.below(4) / 3);
        case 8:
            rig.frame.pose.lights.resize(1);
            rig.frame.lights = {{.groups = dice.below(3), .resolution_bias = static_cast<float>(dice.between(-1, 1))}};
            return;
        case 9:
            return rig.look(random_camera(dice));
        default:
            glm::dmat4& view = rig.frame.shots[0].view_from_world;
            view = glm::translate(view, dice.within({-1, -0.2, -1}, {1, 0.2, 1}));
    }
}

// Every trial starts from the same scene and an empty cache, though not from a new context, which would be slow.
void play(Rig& rig, const FrameRequest& start, bool camera_moves, const std::function<void(Dice&)>& after_each_frame) {
    // A seed for each frame, so that on a failure RapidCheck drops the frames that do not matter.
    const auto seeds = *rc::gen::resize(24, rc::gen::container<std::vector<uint32_t>>(any_seed()));
    rig.frame = start;
    rig.frame.casters.assign(start.casters.size(), {.presence = Presence::absent});
    rig.render_afresh(rig.frame);
    rig.frame = start;
    rig.render();
    for (const uint32_t seed : seeds) {
        Dice dice(seed);
        for (uint32_t changes = dice.below(4); changes > 0; --changes) change_something(rig, dice, camera_moves);
        rig.render();
        after_each_frame(dice);
    }
}

TEST(Properties, TheCacheNeverShows) {
    Rig rig(yard(), {.pool_pages = 512});
    const FrameRequest start = rig.frame;
    for (const bool camera_moves : {false, true}) {
        EXPECT_TRUE(holds(5, [&] {
            play(rig, start, camera_moves, [](Dice&) {});
            RC_ASSERT(rig.worst_staleness() <= (camera_moves ? 0.01 : 0));
        }));
    }
}

TEST(Properties, TheCacheNeverShowsWithLocalLightsOrSoftShadows) {
    Rig rig(yard(), {.pool_pages = 512});
    rig.look(yard().camera, 0, {96, 72});
    rig.frame.pose.lights = {yard().light, point_light({1, 4, 0}, 0.2), spot_light({-3, 4, 3}, {0, 0, 0}, 40)};
    const FrameRequest start = rig.frame;
    for (const bool camera_moves : {false, true}) {
        EXPECT_TRUE(holds(3, [&] {
            play(rig, start, camera_moves, [&](Dice& dice) {
                RC_ASSERT(audit_pool(rig.renderer.context(), rig.statistics()) == "");
                change_a_light(rig, dice);
            });
            RC_ASSERT(rig.worst_staleness() <= (camera_moves ? 0.01 : 0));
        }));
    }
}

TEST(Properties, NoPoolPageIsMappedTwiceOrLeaked) {
    Rig rig(yard(), {.pool_pages = 24});
    const FrameRequest start = rig.frame;
    uint32_t degraded = 0;
    EXPECT_TRUE(holds(8, [&] {
        play(rig, start, true, [&](Dice& dice) {
            RC_ASSERT(audit_pool(rig.renderer.context(), rig.statistics()) == "");
            degraded += rig.statistics().pages_degraded;
            if (dice.below(4) == 0) {
                rig.frame.pose.lights.resize(2);
                rig.frame.pose.lights[1] = random_light(dice);
                rig.frame.pose.lights[1].size = 0;
            }
            rig.frame.page_budget = dice.below(2) * dice.below(16);
            if (dice.below(8) == 0) rig.renderer.abandon(rig.frame);
        });
    }));
    EXPECT_GT(degraded, 0U);
}

// Splitting the triangle under a point, again and again, leaves slivers, and sizes from the whole roof's to far under
// a texel's, with no T-junction.
void split_under(Mesh& mesh, glm::vec3 point) {
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const uint32_t a = mesh.indices[first], b = mesh.indices[first + 1], c = mesh.indices[first + 2];
        const auto side = [&](uint32_t from, uint32_t to) {
            const glm::dvec3 start = mesh.positions[from], end = mesh.positions[to];
            return glm::cross(end - start, glm::dvec3(point) - start).y;
        };
        if (side(a, b) >= 0 || side(b, c) >= 0 || side(c, a) >= 0) continue;
        const auto added = static_cast<uint32_t>(mesh.positions.size());
        mesh.positions.push_back(point);
        mesh.uvs.emplace_back(0);
        mesh.indices[first + 2] = added;
        mesh.indices.insert(mesh.indices.end(), {b, c, added, c, a, added});
        return;
    }
}

// Jitters the inner vertices of a grid too little to fold it.
Mesh random_roof(Dice& dice, float side, double seen) {
    const uint32_t cells = 1U << dice.below(8);
    Mesh mesh = roof_mesh({0, 0}, side, cells);
    const double slack = 0.2 * side / cells;
    for (glm::vec3& position : mesh.positions) position += dice.within({-slack, -1, -slack}, {slack, 1, slack});
    for (uint32_t splits = dice.below(3) * 40; splits > 0; --splits) {
        const double reach = seen * glm::exp2(dice.between(-7, 0));
        split_under(mesh, dice.within({-reach, 4, -reach}, {reach, 6, reach}));
    }
    return mesh;
}

TEST(Properties, TheRasteriserLeavesNoCrack) {
    BareHost host;
    EXPECT_TRUE(holds(40, [&] {
        Dice dice(*any_seed());
        const double side = std::min(glm::exp2(dice.between(0, 12)), 1000.0);
        const double seen = std::max(side * glm::exp2(dice.between(-12, 1) / (1 + 3 * dice.below(2)) - 2.5), 0.1);
        const Mesh roof = random_roof(dice, static_cast<float>(side), seen / 2);
        const auto mobility = static_cast<GnomonMobility>(dice.below(3));
        host.sun.direction[0] = dice.between(-0.01, 0.01);
        host.sun.direction[2] = dice.between(-0.01, 0.01);
        host.tell(gnomon_update_light, host.light, &host.sun);
        host.depth = host.view_of({0, 0}, seen);
        const Mask mask = host.render_with(roof, mobility);
        RC_ASSERT(percent_differing(mask, Mask(mask.size, 0)) == 0);
    }));
    EXPECT_EQ(host.render(), Mask({BareHost::kSide, BareHost::kSide}, 255));
}

// The light is often close to the shell, whose triangles then span several faces and reach behind each.
TEST(Properties, NoLightEscapesFromAClosedMesh) {
    BareHost host;
    host.sun.type = GNOMON_LIGHT_POINT;
    EXPECT_TRUE(holds(45, [&] {
        Dice dice(*any_seed());
        const glm::dvec3 centre = dice.within({-1, 1.6, -1}, {1, 3, 1});
        const glm::dvec3 waves = dice.within(glm::dvec3(-9), glm::dvec3(9));
        const glm::dmat3 turn = glm::rotate(glm::dmat4(1), dice.between(0, 6), waves);
        const bool box = dice.below(3) == 0;
        Mesh shell = box ? box_mesh({1.5, 1.5, 1.5}) : sphere_mesh(1, 8U << dice.below(5));
        place_shell(shell, centre, turn, waves, box ? 0 : 0.2);
        const glm::dvec3 inside = box ? glm::dvec3(0.74) : glm::dvec3(0.35);
        const glm::dvec3 position = centre + turn * dice.within(-inside, inside);
        std::copy_n(&position.x, 3, host.sun.position);
        host.sun.resolution_bias = static_cast<float>(dice.between(-2, 3));
        host.tell(gnomon_update_light, host.light, &host.sun);
        host.frame.raster = dice.below(5) == 0 ? GNOMON_RASTER_MIXED : GNOMON_RASTER_COMPUTE;
        host.depth = host.view_of({0, 0}, 14);
        const Mask mask = host.render_with(shell, static_cast<GnomonMobility>(dice.below(3)));
        RC_ASSERT(percent_differing(mask, Mask(mask.size, 0)) == 0);
    }));
    EXPECT_EQ(host.render(), Mask({BareHost::kSide, BareHost::kSide}, 255));
}

} // namespace
} // namespace gnomon::tests
