// Vertex alpha and the nearest filter, against ray tracing.
#include "rig.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// Over the ground from left to right: a card cut by its vertices' alpha alone, one by that times a mask, and one by a
// mask of large square texels. The small triangles of the last are cut into rings, which simplifying must keep.
Setting alpha_cards() {
    Setting setting{ground(20), look_at({0, 9, 5}, {0, 0, 1}), sun_toward({0.1, 1, -1.1})};
    Scene& scene = setting.scene;
    Texture texture{.width = 3, .height = 3};
    for (const int alpha : {255, 0, 255, 0, 255, 160, 255, 255, 0}) texture.texels.emplace_back(255, 255, 255, alpha);
    scene.textures = {texture, texture};
    scene.textures[1].filter = Filter::nearest;
    const auto add_card = [&](double x, uint32_t cells, const Material& material, const auto& alpha_at) {
        Mesh mesh = grid_mesh({-1, 0, -1}, {0, 0, 2}, {2, 0, 0}, {cells, cells});
        for (const glm::vec3& position : mesh.positions) mesh.alphas.push_back(alpha_at(position));
        if (!material.texture) mesh.uvs.clear();
        add_instance(scene, add_mesh(scene, mesh, material), {.translation = {x, 2, -1}});
    };
    const auto ramp = [](glm::vec3 at) { return 0.5F + 0.3F * at.x + 0.2F * at.z; };
    add_card(-3.3, 1, {.alpha_cutoff = 0.4F}, ramp);
    add_card(-1.1, 1, {.texture = 0, .alpha_cutoff = 0.2F}, ramp);
    add_card(1.1, 1, {.texture = 1, .alpha_cutoff = 0.1F}, [](glm::vec3) { return 1.0F; });
    add_card(3.3, 60, {.alpha_cutoff = 0.5F}, [](glm::vec3 at) { return 0.5F + 0.5F * glm::cos(7 * glm::length(at)); });
    return setting;
}

void expect_cut_as_rays_are(const Light& light, const Tolerance& most) {
    Rig rig(alpha_cards());
    rig.frame.pose.lights = {light};
    rig.frame.no_cache = true;
    EXPECT_GT(percent_shadowed(rig.truth()), 4);
    for (const GnomonRaster raster : {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE}) {
        SCOPED_TRACE(raster);
        rig.frame.raster = raster;
        expect_accurate(rig.render(), rig.truth(), most);
    }
}

TEST(Alpha, VerticesAndNearestTexelsCutASunsShadow) {
    expect_cut_as_rays_are(alpha_cards().light, {.wrong = 0.57, .blemished = 0.02, .lost = 3.5});
}

TEST(Alpha, VerticesAndNearestTexelsCutALocalLightsShadow) {
    expect_cut_as_rays_are(point_light({0.5, 7, -6}), {.wrong = 0.38, .blemished = 0.02, .lost = 1});
}

} // namespace
} // namespace gnomon::tests
