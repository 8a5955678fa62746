// Foliage keeps its darkness at every distance, however it is drawn.
#include "mistakes.h"
#include "scene/demo/random.h"
#include "scene/shapes.h"
#include "trees.h"

namespace gnomon::tests {
namespace {

constexpr glm::uvec2 kPicture(320, 200);
// A pixel of a 1080p camera is this wide for each metre of distance.
constexpr double kPixelAngle = 0.00107;

Setting far_crowns(Foliage foliage, double distance, double elevation, glm::uvec2 picture = kSize) {
    return under_crowns(foliage, distance * kPixelAngle, direction_at(elevation, 0), picture);
}

TEST(Crowns, EveryKindKeepsItsDarknessFromNearToFarUnderAHighAndALowSun) {
    for (const Foliage foliage : kAllFoliage) {
        for (const double elevation : {60.0, 7.0}) {
            for (const double distance : {10.0, 200.0, 2000.0}) {
                SCOPED_TRACE(testing::Message()
                             << static_cast<int>(foliage) << " at " << distance << " m, " << elevation << " degrees");
                const Setting setting = far_crowns(foliage, distance, elevation, kPicture);
                Rig rig(setting);
                rig.look(setting.camera, 0, kPicture);
                EXPECT_NEAR(measure_error(rig.render(), rig.truth()).shadow_lost_percent, 0, 5);
                // A bough's few cards are cheaper than any splats.
                EXPECT_TRUE(distance == 10 || foliage == Foliage::boughs || rig.statistics().splats_drawn != 0);
            }
        }
    }
}

TEST(Crowns, FarOnesAreNoDarkerUnderALowSoftSun) {
    Setting setting = far_crowns(Foliage::sprays, 2000, 7, kPicture);
    setting.light.size = 0.0093;
    Rig rig(setting);
    rig.look(setting.camera, 0, kPicture);
    EXPECT_NEAR(measure_error(rig.render(), rig.truth()).shadow_lost_percent, 0, 5);
}

// Stones lie at random too, but their shadows have edges.
TEST(Crowns, PartsThatAreManyTexelsWideCastAsTheyWouldAlone) {
    Scene heap = ground(20), apart = ground(20);
    Mesh stones;
    demo::Random random(8);
    for (int i = 0; i < 24; ++i) {
        const glm::mat3 shape = glm::mat3(glm::angleAxis(random.between(0, 3), glm::normalize(random.in_ball())));
        const glm::vec3 place = glm::vec3(3, 0, 3) * random.in_ball() + glm::vec3(0, 0.3, 0);
        Mesh stone = box_mesh({1.2, 0.3, 0.8});
        for (glm::vec3& position : stone.positions) position = place + shape * position;
        stone.normals.clear();
        for (const uint32_t index : stone.indices)
            stones.indices.push_back(static_cast<uint32_t>(stones.positions.size()) + index);
        stones.positions.insert(stones.positions.end(), stone.positions.begin(), stone.positions.end());
        add_instance(apart, add_mesh(apart, stone));
    }
    add_instance(heap, add_mesh(heap, stones));
    const auto render = [](const Scene& scene) {
        return Rig({scene, look_at({0, 7, 3}, {0, 0, 0}), sun_toward({0.5, 0.8, 0.2})}).render();
    };
    EXPECT_LT(percent_differing(render(heap), render(apart), 16), 0.1);
}

TEST(Crowns, EveryWayOfDrawingHasTheSameSplats) {
    const Setting setting = far_crowns(Foliage::sprays, 1000, 35);
    Rig rig(setting), spilling(setting, {.pool_pages = 256, .work_capacity = 64});
    rig.frame.no_cache = true;
    const Mask mask = rig.render();
    EXPECT_GT(rig.statistics().splats_drawn, 0U);
    EXPECT_EQ(percent_differing(spilling.render(), mask), 0);
    EXPECT_GT(spilling.statistics().work_overflows, 0U);
    rig.frame.raster = GNOMON_RASTER_HARDWARE;
    EXPECT_EQ(percent_differing(rig.render(), mask), 0);
}

TEST(Crowns, LocalLightsAndCascadesDrawSplatsToo) {
    const Setting setting = far_crowns(Foliage::sprays, 1000, 60);
    const std::pair<Light, LightOptions> ways[] = {{point_light({100, 300, 0}), {}},
                                                   {setting.light, cascades({.count = 1, .resolution = 256})}};
    for (const auto& [light, options] : ways) {
        Rig rig(setting);
        rig.frame.pose.lights = {light};
        rig.frame.lights = {options};
        EXPECT_NEAR(measure_error(rig.render(), rig.truth()).shadow_lost_percent, 0, 5) << options.technique;
        EXPECT_GT(rig.statistics().splats_drawn, 0U);
    }
}

void expect_as_accurate_as_at_full_detail(double sun_size) {
    Rig rig(wood(300));
    rig.frame.pose.lights[0].size = sun_size;
    rig.frame.no_cache = true;
    const Truth truth = rig.truth();
    const double error = measure_error(rig.render(), truth).mean_error;
    const uint64_t triangles = rig.statistics().triangles_drawn;
    rig.frame.no_lod = true;
    EXPECT_LT(error, measure_error(rig.render(), truth).mean_error + 0.01);
    EXPECT_LT(triangles, rig.statistics().triangles_drawn / 2);
    EXPECT_EQ(rig.statistics().splats_drawn, 0U);
}

TEST(Crowns, AWoodIsAsAccurateAsAtFullDetail) {
    expect_as_accurate_as_at_full_detail(0);
}

TEST(Crowns, AWoodIsAsAccurateAsAtFullDetailUnderASoftSun) {
    expect_as_accurate_as_at_full_detail(0.0093);
}

TEST(Crowns, CullingFromALowSunOutwardChangesNoPixel) {
    Rig culled(wood(600)), whole(wood(600));
    whole.frame.no_occlusion = true;
    for (int frame = 0; frame < 4; ++frame) {
        for (Rig* rig : {&culled, &whole}) rig->shine(direction_at(4, -90 + frame));
        EXPECT_EQ(percent_differing(culled.render(), whole.render()), 0) << frame;
    }
}

// Only without a cache is what lies under every receiver left out.
TEST(Crowns, WhatIsBehindEveryReceiverIsLeftOutUnseen) {
    Rig rig(wood(300));
    rig.shine(direction_at(4, 90));
    const Mask cached = rig.render();
    EXPECT_EQ(percent_differing(cached, rig.render_afresh(rig.frame).shots[0].masks[0]), 0);
}

class Cutouts : public Mistakes {
protected:
    static UniqueCutout cut(const GnomonAlphaMaskDesc& desc) {
        GnomonCutout* cutout = nullptr;
        EXPECT_EQ(gnomon_build_cutout(&desc, &cutout, nullptr), GNOMON_OK);
        return UniqueCutout(cutout);
    }
};

TEST_F(Cutouts, AMaskTakesUnderOneAndAHalfBytesATexel) {
    for (const glm::uvec2 size : {glm::uvec2(256), glm::uvec2(1000, 300)}) {
        std::vector<uint8_t> alphas(size_t{size.x} * size.y);
        for (size_t i = 0; i < alphas.size(); ++i) alphas[i] = static_cast<uint8_t>(i * i / 7);
        const UniqueCutout cutout =
            cut({.size = sizeof mask_desc, .width = size.x, .height = size.y, .alpha = alphas.data()});
        const GnomonAlphaMaskDesc desc{.size = sizeof desc, .cutout = cutout.get()};
        const uint64_t before = host.statistics().alpha_mask_bytes;
        GnomonAlphaMask mask{};
        host.tell(gnomon_create_alpha_mask, &desc, &mask);
        const uint64_t bytes = host.statistics().alpha_mask_bytes - before;
        EXPECT_GE(bytes, alphas.size());
        EXPECT_LE(bytes, alphas.size() * 3 / 2);
    }
}

TEST_F(Cutouts, ClustersThatWereCutByOneRefuseAnotherMaskOrCutoff) {
    const UniqueCutout cutout = cut(mask_desc);
    GnomonGeometryDesc geometry = geometry_of(roof);
    geometry.cutout = cutout.get();
    GnomonMeshDesc desc{.size = sizeof desc, .clusters = host.build(geometry)};
    GnomonMesh made{};
    expect(ask(gnomon_create_mesh, &desc, &made), GNOMON_BAD_ARGUMENT, "alpha_mask");

    const uint8_t clear = 0;
    GnomonAlphaMaskDesc other = mask_desc;
    other.alpha = &clear;
    host.tell(gnomon_create_alpha_mask, &other, &desc.alpha_mask);
    expect(ask(gnomon_create_mesh, &desc, &made), GNOMON_BAD_ARGUMENT, "alpha_mask");

    host.tell(gnomon_create_alpha_mask, &mask_desc, &desc.alpha_mask);
    host.tell(gnomon_create_mesh, &desc, &made);
    desc.alpha_cutoff = 0.25F;
    expect(ask(gnomon_create_mesh, &desc, &made), GNOMON_BAD_ARGUMENT, "alpha_cutoff");

    geometry.uvs = nullptr;
    GnomonClusters* clusters = nullptr;
    expect(attempt(gnomon_build_clusters, &geometry, &clusters), GNOMON_BAD_ARGUMENT, "uvs");
}

} // namespace
} // namespace gnomon::tests
