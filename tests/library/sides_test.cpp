// Triangles that cast only from their fronts.
#include "bare_host.h"
#include "properties.h"
#include "scene/shapes.h"
#include "trees.h"

#include <gtest/gtest.h>
#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tests {
namespace {

Mesh turned_over(Mesh mesh) {
    for (size_t i = 0; i < mesh.indices.size(); i += 3) std::swap(mesh.indices[i], mesh.indices[i + 1]);
    return mesh;
}

Setting with_sides(Setting setting, bool one_sided) {
    for (Mesh& mesh : setting.scene.meshes) mesh.one_sided = one_sided;
    return setting;
}

// Plates of large, medium and small triangles lie round a point 3 m up, and face toward it and away in turn. Every
// third is mirrored. A morph weight of 1 turns the last over.
Setting plates_of_either_side() {
    Setting setting{ground(40), look_at({0.5, 9, 7}, {0, 0, 0}), sun_toward({0.5, 1, -0.3})};
    constexpr int kPlates = 12;
    for (int i = 0; i < kPlates; ++i) {
        const uint32_t cells = i % 6 < 2 ? 1 : i % 6 < 4 ? 4 : 40;
        Mesh plate = grid_mesh({-0.4, 0, -0.4}, {0, 0, 0.8}, {0.8, 0, 0}, {cells, cells});
        plate.normals.clear();
        if (i + 1 == kPlates) {
            MorphTarget& target = plate.morph_targets.emplace_back();
            for (const glm::vec3& rest : plate.positions) target.position_offsets.emplace_back(-2 * rest.x, 0, 0);
        }
        const glm::dvec3 place = direction_at(0, 360.0 * i / kPlates) * (i % 4 < 2 ? 1.3 : 2.4) + glm::dvec3(0, 1.3, 0);
        add_instance(setting.scene, add_mesh(setting.scene, i % 2 == 0 ? plate : turned_over(plate)),
                     {.translation = place, .scale = {i % 3 == 0 ? -1 : 1, 1, 1}});
    }
    setting.scene.nodes.back().morph_weights = {1};
    return with_sides(setting, true);
}

void expect_only_fronts_cast(const Light& light, const LightOptions& options) {
    Setting setting = plates_of_either_side();
    setting.light = light;
    Rig rig(setting);
    rig.frame.lights = {options};
    rig.frame.no_cache = rig.frame.no_lod = true;
    const Truth truth = rig.truth();
    EXPECT_GT(percent_shadowed(truth), 1);
    EXPECT_GT(percent_differing(truth.visibility, Rig(with_sides(setting, false)).truth().visibility, 128), 1);
    const auto expect_right = [&](const Mask& mask) {
        const ShadowError error = measure_error(mask, truth);
        EXPECT_LT(error.gross_percent, 0.02);
        EXPECT_LT(std::abs(error.shadow_lost_percent), 2);
    };
    for (const GnomonRaster raster : {GNOMON_RASTER_HARDWARE, GNOMON_RASTER_MIXED, GNOMON_RASTER_COMPUTE}) {
        SCOPED_TRACE(raster);
        rig.frame.raster = raster;
        expect_right(rig.render());
    }
    Rig cramped(setting, {.pool_pages = 256, .work_capacity = 64});
    cramped.frame = rig.frame;
    cramped.frame.gpu_transforms = true;
    expect_right(cramped.render());
    EXPECT_GT(cramped.statistics().work_overflows, 0U);
}

TEST(OneSided, OnlyFrontsCastUnderASun) {
    expect_only_fronts_cast(plates_of_either_side().light, {});
    expect_only_fronts_cast(plates_of_either_side().light, cascades({.resolution = 512}));
}

TEST(OneSided, OnlyFrontsCastUnderALocalLight) {
    expect_only_fronts_cast(point_light({0, 3, 0}), {});
}

// Its triangles span several faces, and reach behind each.
TEST(OneSided, ABoxHoldsALocalLightInOnlyIfItIsInsideOut) {
    BareHost host;
    host.sun.type = GNOMON_LIGHT_POINT;
    Mesh box = box_mesh({2, 2, 2});
    for (glm::vec3& position : box.positions) position.y += 2;
    const Mesh boxes[] = {box, turned_over(box)};
    const GnomonMesh meshes[] = {host.add_mesh(geometry_of(boxes[0], GNOMON_GEOMETRY_ONE_SIDED)),
                                 host.add_mesh(geometry_of(boxes[1], GNOMON_GEOMETRY_ONE_SIDED))};
    host.depth = host.view_of({0, 0}, 14);
    EXPECT_TRUE(holds(6, [&] {
        Dice dice(*any_seed());
        const glm::dvec3 position = dice.within({-0.98, 1.02, -0.98}, {0.98, 2.98, 0.98});
        std::copy_n(&position.x, 3, host.sun.position);
        host.tell(gnomon_update_light, host.light, &host.sun);
        for (const int inside_out : {0, 1}) {
            const GnomonInstance instance = host.add_instance(meshes[inside_out]);
            const Mask mask = host.render();
            host.tell(gnomon_destroy_instance, instance);
            RC_ASSERT(percent_differing(mask, Mask(mask.size, inside_out ? 0 : 255)) == 0);
        }
    }));
}

TEST(OneSided, LeavesCastFromTheirFrontsNearAndFar) {
    for (const Foliage foliage : {Foliage::sprays, Foliage::leaves}) {
        for (const double pixel_size : {0.03, 0.5}) {
            SCOPED_TRACE(testing::Message() << static_cast<int>(foliage) << ", " << pixel_size);
            const Setting setting = under_crowns(foliage, pixel_size, {0.3, 1, 0.2}, {64, 64});
            Rig rig(with_sides(setting, true));
            rig.look(setting.camera, 0, {64, 64});
            const ShadowError error = measure_error(rig.render(), rig.truth());
            EXPECT_LT(std::abs(error.shadow_lost_percent), 5) << error.shadow_lost_percent;
            EXPECT_EQ(rig.statistics().splats_drawn, 0U);
        }
    }
}

TEST(OneSided, ASkinnedTriangleFacesAsItIsPosed) {
    BareHost host;
    const Mesh roof = roof_mesh({0, 0}, 2); // it faces down
    const std::vector<glm::u16vec4> joints(roof.positions.size(), glm::u16vec4(0));
    const std::vector<glm::vec4> weights(roof.positions.size(), {1, 0, 0, 0});
    GnomonGeometryDesc desc = geometry_of(roof, GNOMON_GEOMETRY_ONE_SIDED);
    desc.joints = joints.data();
    desc.weights = weights.data();
    desc.joint_count = host.frame.joint_matrix_count = 1;
    const auto render_posed = [&](const glm::mat4& joint) {
        const Buffer buffer(device(), std::as_bytes(std::span(&joint, 1)));
        host.frame.joint_matrices = buffer.address();
        return host.render();
    };
    const Mask lit = render_posed(glm::mat4(1));
    host.add_instance(host.add_mesh(desc));
    EXPECT_EQ(percent_differing(render_posed(glm::mat4(1)), lit), 0);
    const glm::mat4 rolled = glm::scale(glm::translate(glm::mat4(1), {0, 10, 0}), {-1, -1, 1});
    EXPECT_GT(percent_differing(render_posed(rolled), lit), 5);
}

} // namespace
} // namespace gnomon::tests
