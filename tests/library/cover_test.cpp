// Roofs whose parts are smaller than a texel cast as much shadow as they should.
#include "../geometry/roofs.h"
#include "rig.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

constexpr double kMostCoverLost = 5;
constexpr glm::dvec3 kTowardRoofLight(-1, 1, 0.2);

void expect_roofs_keep_cover(const Light& light, const std::vector<LightOptions>& techniques) {
    // The sieve is domed, so that its holes beat with neither the texels nor the pixels.
    const std::pair<std::string, Mesh> cases[] = {{"soup", roofs::as_soup(roofs::sieve(110, 1, 0.5F), 1e-6F)},
                                                  {"shingles", roofs::shingles(110, 1.05F, 0)},
                                                  {"sieve", roofs::sieve(300, 3, 0.8F)}};
    for (const auto& [name, mesh] : cases) {
        Scene scene = ground(30);
        add_instance(scene, add_mesh(scene, mesh), {.translation = 7.0 * kTowardRoofLight});
        Rig rig({std::move(scene), look_at({3, 8, 3}, {0, 0, 0}), light});
        const Truth truth = rig.truth();
        for (const LightOptions& options : techniques) {
            // Chebyshev's bound does not keep a part cover, whatever is drawn.
            if (name == "sieve" && options.technique == GNOMON_TECHNIQUE_VARIANCE) continue;
            rig.frame.lights = {options};
            const double lost = measure_error(rig.render(), truth).shadow_lost_percent;
            EXPECT_LT(std::abs(lost), kMostCoverLost) << name << ", technique " << options.technique;
        }
    }
}

constexpr GnomonCascadeDesc kCoarseCascade{.count = 1, .resolution = 512, .distance = 18};

TEST(Cover, RoofsOfSmallPartsKeepTheirShadows) {
    expect_roofs_keep_cover(sun_toward(kTowardRoofLight), {{}, cascades(kCoarseCascade), variance(kCoarseCascade)});
}

TEST(Cover, RoofsOfSmallPartsKeepTheirSoftShadows) {
    Light sun = sun_toward(kTowardRoofLight);
    sun.size = glm::radians(0.53);
    expect_roofs_keep_cover(sun, {{}, cascades(kCoarseCascade)});
}

TEST(Cover, RoofsOfSmallPartsKeepTheirShadowsFromLocalLights) {
    expect_roofs_keep_cover(point_light(30.0 * kTowardRoofLight), {{}});
}

// 30 x 30 instances, 10 m over the middle of a wide plain.
Setting under_a_roof_of_instances() {
    Scene scene = ground(1000);
    const uint32_t tile = add_mesh(scene, grid_mesh({0, 0, 0}, {0, 0, 1}, {1, 0, 0}));
    roofs::for_cells(30, 30, [&](glm::ivec2 cell) {
        add_instance(scene, tile, {.translation = {cell.x - 15, 10, cell.y - 15}});
    });
    return {std::move(scene), look_at({0, 4, 12}, {0, 0, 0}), sun_toward({0.1, 1, 0.1})};
}

TEST(CoarsePages, KeepARoofOfSmallInstancesWhenThePoolIsFull) {
    Rig rig(under_a_roof_of_instances(), {.pool_pages = GNOMON_MIN_POOL_PAGES});
    rig.frame.pose.lights.resize(4, rig.frame.pose.lights[0]);
    EXPECT_LT(measure_error(rig.render(), rig.truth()).shadow_lost_percent, 15);
}

TEST(CoarsePages, KeepARoofOfSmallInstancesOverPointsThatWereNotMarked) {
    Rig rig(under_a_roof_of_instances());
    rig.look(look_at({300, 4, 0}, {310, 0, 0}));
    rig.frame.probes = {{.positions = points_between({-3, 2, -3}, {3, 2, 3}, 8)}};
    rig.render();
    for (const float visibility : rig.result().probes.at(0)) EXPECT_LT(visibility, 0.15F);
}

} // namespace
} // namespace gnomon::tests
