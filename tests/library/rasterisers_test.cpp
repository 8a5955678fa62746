// However the casters are culled and drawn, the shadows are the same.
#include "rig.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

constexpr GnomonRaster kRasters[] = {GNOMON_RASTER_COMPUTE, GNOMON_RASTER_HARDWARE, GNOMON_RASTER_MIXED};

struct Kind {
    const char* name;
    Light light;
    LightOptions options;
};

std::vector<Kind> kinds_of_view() {
    return {{"clipmap", yard().light, {}},
            {"cascades", yard().light, cascades({.resolution = 512})},
            {"point light", point_light({1, 4.5, -1}), {}}};
}

void use(Rig& rig, const Kind& kind, GnomonRaster raster) {
    rig.frame.pose.lights = {kind.light};
    rig.frame.lights = {kind.options};
    rig.frame.raster = raster;
    rig.frame.no_cache = true;
}

TEST(Rasterisers, AgreeInEveryKindOfViewEvenWhenTheirListsOverflow) {
    Setting setting = yard();
    setting.scene.meshes[kBall] = sphere_mesh(0.8F, 100);
    Rig roomy(setting);
    roomy.frame.casters[kCrate].mobility = GNOMON_MOBILITY_DYNAMIC;
    roomy.frame.no_lod = true;
    for (const Kind& kind : kinds_of_view()) {
        Mask computed;
        for (const GnomonRaster raster : kRasters) {
            SCOPED_TRACE(testing::Message() << kind.name << ", raster " << raster);
            use(roomy, kind, raster);
            const Mask mask = roomy.render();
            EXPECT_EQ(roomy.statistics().raster, raster);
            EXPECT_EQ(roomy.statistics().work_overflows, 0U);
            expect_accurate(mask, roomy.truth(),
                            {.wrong = 0.45, .blemished = 0.05, .lost = 0.4, .blur = 2, .strays = kStrayPixels});
            if (raster == GNOMON_RASTER_COMPUTE) computed = mask;
            EXPECT_LT(percent_differing(mask, computed, 8), 0.05);

            // Spilled casters are drawn by a compute shader, whatever draws the rest. Lists grow, so each rig serves
            // once.
            Rig cramped(setting, {.pool_pages = 256, .work_capacity = 64});
            cramped.frame = roomy.frame;
            EXPECT_LE(percent_differing(cramped.render(), mask, raster == GNOMON_RASTER_COMPUTE ? 0 : 8),
                      raster == GNOMON_RASTER_COMPUTE ? 0 : 0.05);
            EXPECT_GT(cramped.statistics().work_overflows, 0U);
        }
    }
}

TEST(Rasterisers, EveryLayeringGivesTheSameMask) {
    Rig rig(yard());
    rig.shine({-1, 2, 1}, 1);
    rig.frame.lights = {cascades({.count = 3, .resolution = 256}), cascades({.count = 2, .resolution = 200})};
    const bool has_geometry_shaders = device().context_desc().enabled_features->vulkan10.geometryShader;
    for (const GnomonRaster raster : kRasters) {
        rig.frame.raster = raster;
        rig.frame.layering = GNOMON_LAYERING_ONE_PASS;
        const FrameResult expected = rig.renderer.render(rig.frame);
        for (const Mask& mask : expected.shots[0].masks) EXPECT_GT(percent_differing(mask, Mask(kSize, 255)), 3);
        for (const GnomonLayering layering : {GNOMON_LAYERING_PASS_EACH, GNOMON_LAYERING_GEOMETRY_SHADER}) {
            if (layering == GNOMON_LAYERING_GEOMETRY_SHADER && !has_geometry_shaders) continue;
            rig.frame.layering = layering;
            EXPECT_EQ(percent_differing(rig.renderer.render(rig.frame), expected), 0) << raster << ", " << layering;
        }
    }
}

TEST(Rasterisers, AutoIsCompute) {
    Rig rig(yard());
    rig.frame.raster = GNOMON_RASTER_AUTO;
    rig.render();
    EXPECT_EQ(rig.statistics().raster, GNOMON_RASTER_COMPUTE);
}

// Smooth hills of 51,000 triangles, which nowhere turn away from a high light, and a dense ball above them.
Setting hills() {
    Mesh mesh = grid_mesh({-8, 0, -8}, {0, 0, 16}, {16, 0, 0}, {160, 160});
    mesh.normals.clear();
    for (glm::vec3& position : mesh.positions) position.y = 0.2F * glm::sin(1.5F * position.x) * glm::cos(position.z);
    Setting setting{{}, look_at({1, 7, 9}, {0, 0, 0}), yard().light};
    add_instance(setting.scene, add_mesh(setting.scene, mesh));
    add_instance(setting.scene, add_mesh(setting.scene, sphere_mesh(1.2F, 96)), {.translation = {1, 2, 0}});
    return setting;
}

TEST(Detail, LessOfItDrawsFewerTrianglesAndAddsNoShadow) {
    Rig rig(hills());
    for (Kind& kind : kinds_of_view()) {
        SCOPED_TRACE(kind.name);
        kind.light.position.y = 9;
        use(rig, kind, GNOMON_RASTER_COMPUTE);
        for (const auto ball : {CasterOptions::Presence::shown, CasterOptions::Presence::hidden}) {
            rig.frame.casters[1].presence = ball;
            rig.frame.no_lod = true;
            const Mask full = rig.render();
            const uint64_t triangles = rig.statistics().triangles_drawn;
            rig.frame.no_lod = false;
            const Mask mask = rig.render();
            EXPECT_LT(rig.statistics().triangles_drawn, triangles / 2);
            EXPECT_LT(percent_differing(mask, full, 64), 0.1);
            if (ball == CasterOptions::Presence::hidden) {
                EXPECT_EQ(percent_differing(mask, Mask(kSize, 255), 8), 0);
            }
        }
    }
}

} // namespace
} // namespace gnomon::tests
