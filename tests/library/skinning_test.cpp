// Meshes that Gnomon skins for itself, and those that it is handed in a pose.
#include "mistakes.h"
#include "trees.h"

#include <cmath>
#include <cstring>

namespace gnomon::tests {
namespace {

constexpr int kTrees = 12;

// The renderer skins a mesh that has morph targets, and hands Gnomon the positions.
Setting handed_as_positions(Setting setting) {
    for (Mesh& mesh : setting.scene.meshes) {
        if (!mesh.joints.empty()) mesh.morph_targets.emplace_back().position_offsets.resize(mesh.positions.size());
    }
    return setting;
}

void blow(Rig& rig, double seconds) {
    rig.frame.pose.instances = pose_at(rig.scene, seconds).instances;
}

TEST(Skinning, CastsTheShadowOfTheSamePoseGivenAsPositions) {
    Rig skinned(wood(kTrees, true)), handed(handed_as_positions(wood(kTrees, true)));
    skinned.frame.no_lod = handed.frame.no_lod = skinned.frame.no_cache = handed.frame.no_cache = true;
    const Mask at_rest = skinned.render();
    for (const double seconds : {1.0, 2.5}) {
        blow(skinned, seconds);
        blow(handed, seconds);
        const Mask mask = skinned.render();
        EXPECT_GT(percent_differing(mask, at_rest, 64), 0.5);
        EXPECT_LT(percent_differing(mask, handed.render(), 64), 0.08);
    }
}

TEST(Skinning, FarMeshesAreDrawnMoreSimplyAndAsWellEitherWay) {
    for (const Setting& setting : {wood(kTrees, true), handed_as_positions(wood(kTrees, true))}) {
        Rig rig(setting);
        rig.frame.no_cache = true;
        blow(rig, 1);
        const Truth truth = rig.truth();
        const double error = measure_error(rig.render(), truth).mean_error;
        const uint64_t triangles = rig.statistics().triangles_drawn;
        rig.frame.no_lod = true;
        EXPECT_LT(error, measure_error(rig.render(), truth).mean_error + 0.002);
        EXPECT_LT(triangles, rig.statistics().triangles_drawn * 9 / 10);
    }
}

TEST(Skinning, AtRestTheCacheHoldsWhatWouldBeDrawnAfresh) {
    Rig rig(wood(kTrees, true));
    for (const double seconds : {0.0, 1.0, 1.002, 1.004}) {
        blow(rig, seconds);
        rig.render();
    }
    for (int frame = 0; frame < 10; ++frame) rig.render();
    const Mask cached = rig.render();
    EXPECT_EQ(rig.statistics().pages_drawn, 0U);
    EXPECT_EQ(percent_differing(cached, rig.render_afresh(rig.frame).shots[0].masks[0]), 0);
}

TEST(Skinning, OnlyASwayThatWouldShowIsDrawnAgain) {
    Rig rig(wood(kTrees, true));
    for (int frame = 0; frame < 12; ++frame) rig.render();
    // A tree that starts to sway is drawn once more, with a bias for it.
    blow(rig, 0.002);
    rig.render();
    for (const double seconds : {0.001, 0.0, 0.0015, 0.002}) {
        blow(rig, seconds);
        rig.render();
        EXPECT_EQ(rig.statistics().pages_drawn, 0U) << seconds;
    }
    blow(rig, 1);
    const Mask swayed = rig.render();
    EXPECT_GT(rig.statistics().pages_drawn, 0U);
    EXPECT_LT(percent_differing(swayed, rig.render_afresh(rig.frame).shots[0].masks[0], 64), 0.2);
}

// A roof whose right edge follows its second joint.
class SkinnedRoof : public testing::Test {
protected:
    SkinnedRoof() {
        for (const glm::vec3 position : roof.positions) weights.emplace_back(position.x<0, position.x> 0, 0, 0);
        desc.joints = joints.data();
        desc.weights = weights.data();
        desc.joint_count = 2;
    }

    template <typename Matrix>
    Mask render_posed(const std::vector<Matrix>& matrices) {
        const Buffer buffer(device(), std::as_bytes(std::span(matrices)));
        host.frame.joint_matrices = buffer.address();
        host.frame.joint_matrix_count = static_cast<uint32_t>(matrices.size());
        return host.render();
    }

    BareHost host;
    const Mesh roof = roof_mesh({0, 0}, 2);
    const std::vector<glm::u16vec4> joints{roof.positions.size(), {0, 1, 9, 9}};
    std::vector<glm::vec4> weights;
    GnomonGeometryDesc desc = geometry_of(roof);
};

const glm::mat4 kPulledRight(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1);

TEST_F(SkinnedRoof, TakesMatricesByColumnsOrByRows) {
    Mesh pulled = roof;
    for (glm::vec3& position : pulled.positions) position.x += position.x > 0 ? 2.0F : 0.0F;
    const Mask wanted = host.render_with(pulled, GNOMON_MOBILITY_STATIC);
    EXPECT_GT(percent_differing(wanted, host.render_with(roof, GNOMON_MOBILITY_STATIC)), 1);

    host.add_instance(host.add_mesh(desc));
    EXPECT_EQ(percent_differing(render_posed<glm::mat4>({glm::mat4(1), kPulledRight}), wanted), 0);
    host.frame.flags = GNOMON_FRAME_JOINT_ROWS | GNOMON_FRAME_NO_CACHE;
    const glm::mat3x4 rows = glm::transpose(glm::mat4x3(kPulledRight));
    EXPECT_EQ(percent_differing(render_posed<glm::mat3x4>({glm::mat3x4(1), rows}), wanted), 0);
}

TEST_F(SkinnedRoof, CastsNothingWhileAMatrixIsNotFinite) {
    const Mask lit = host.render();
    host.add_instance(host.add_mesh(desc));
    const Mask shaded = render_posed<glm::mat4>({glm::mat4(1), kPulledRight});
    EXPECT_GT(percent_differing(shaded, lit), 1);
    for (const float bad : {NAN, INFINITY}) {
        glm::mat4 broken = kPulledRight;
        broken[1][2] = bad;
        EXPECT_EQ(percent_differing(render_posed<glm::mat4>({glm::mat4(1), broken}), lit), 0);
        EXPECT_EQ(percent_differing(render_posed<glm::mat4>({glm::mat4(1), kPulledRight}), shaded), 0);
    }
}

TEST_F(SkinnedRoof, ErrorsNameTheJointOrTheWeight) {
    static constexpr float kNotFinite[16] = {1, 0, 0, 0, 1, NAN, 0, 0, 1, 0, 0, 0, 1};
    static constexpr float kNone[16] = {1};
    static constexpr uint16_t kTooHigh[16] = {0, 1, 0, 0, 0, 1, 0, 0, 2, 2};
    GnomonClusters* clusters = nullptr;
    expect_refused(desc, [&](const GnomonGeometryDesc* d) { return attempt(gnomon_build_clusters, d, &clusters); },
                   {{"joints[2][", [](auto& d) { d.joints = kTooHigh; }},
                    {"weights[1][1]", [](auto& d) { d.weights = kNotFinite; }},
                    {"weights[1] are all zero", [](auto& d) { d.weights = kNone; }},
                    {"weights is NULL", [](auto& d) { d.weights = nullptr; }},
                    {"joint_count", [](auto& d) { d.joint_count = 0; }},
                    {"joint_size", [](auto& d) { d.joint_size = 4; }},
                    {"GNOMON_GEOMETRY_DEFORMS", [](auto& d) { d.flags = GNOMON_GEOMETRY_DEFORMS; }}});
    EXPECT_EQ(clusters, nullptr);

    host.add_instance(host.add_mesh(desc));
    try {
        render_posed<glm::mat4>({glm::mat4(1)});
        ADD_FAILURE() << "one matrix is too few";
    } catch (const std::exception& error) {
        EXPECT_NE(std::strstr(error.what(), "joint_matrix_count"), nullptr) << error.what();
    }
}

} // namespace
} // namespace gnomon::tests
