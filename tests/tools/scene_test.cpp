#include "near.h"
#include "reference/tracer.h"
#include "scene/demo.h"
#include "scene/pose.h"
#include "scene/shapes.h"

#include <algorithm>
#include <array>
#include <map>

namespace gnomon::tools {
namespace {

using Property = Channel::Property;
using Interpolation = Channel::Interpolation;

Scene box_driven_by(const Channel& channel) {
    Scene scene{.channels = {channel}};
    add_instance(scene, add_mesh(scene, box_mesh({2, 2, 2})));
    return scene;
}

glm::dmat4 first_matrix(const Scene& scene, double seconds) {
    return pose_at(scene, seconds).instances.at(0).world_from_object;
}

TEST(Pose, KeysInterpolateAndHoldAtBothEnds) {
    Scene scene = box_driven_by({.times = {1, 3}, .values = {2, 0, 0, 6, 0, 0}});
    EXPECT_EQ(duration(scene), 3);
    EXPECT_EQ(first_matrix(scene, -5)[3].x, 2);
    EXPECT_EQ(first_matrix(scene, 1.5)[3].x, 3);
    EXPECT_EQ(first_matrix(scene, 50)[3].x, 6);
    scene.channels[0].interpolation = Interpolation::step;
    EXPECT_EQ(first_matrix(scene, 2.9)[3].x, 2);
    EXPECT_EQ(first_matrix(scene, 3)[3].x, 6);
}

TEST(Pose, ACubicSplineReproducesACubic) {
    const Scene scene = box_driven_by({.interpolation = Interpolation::cubic,
                                       .times = {1, 3},
                                       .values = {0, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 0, 0, 0}});
    for (const double t : {1.0, 1.3, 2.5, 3.0}) EXPECT_NEAR(first_matrix(scene, t)[3].x, t * t * t, 1e-12);
}

TEST(Pose, RotationTakesTheShortWayAtAnEvenRate) {
    const Scene scene =
        box_driven_by({.property = Property::rotation, .times = {0, 3}, .values = {0, 0, 0, 1, 0, 0, -2, -2}});
    EXPECT_TRUE(is_near(first_matrix(scene, 1)[0], {glm::sqrt(0.75), 0.5, 0}));
}

TEST(Pose, MorphsThenSkinsWithFullPrecisionFarFromTheOrigin) {
    Scene scene = box_driven_by({.property = Property::morph_weights, .times = {0, 1}, .values = {0, 1}});
    Mesh& mesh = scene.meshes[0];
    mesh.morph_targets = {{.position_offsets = std::vector(mesh.positions.size(), glm::vec3(0.002f, 0, 0))}};
    mesh.joints.resize(mesh.positions.size(), glm::u16vec4(0));
    mesh.joint_weights.resize(mesh.positions.size(), {1, 0, 0, 0});
    scene.skins = {{{add_node(scene, {.translation = {1e6 + 0.01, 0, 0}, .scale = {2, 1, 1}})}, {glm::dmat4(1)}}};
    scene.instances[0].skin = 0;
    EXPECT_TRUE(is_near(world_bounds(scene, pose_at(scene, 0.5)).high, {1e6 + 2.012, 1, 1}));
}

TEST(Pose, AnimationReachesChildrenAndSkinsOnly) {
    Scene scene = box_driven_by({.times = {0}, .values = {0, 0, 0}});
    add_instance(scene, 0, {.parent = 0});
    add_instance(scene, 0);
    scene.skins = {{{1}, {glm::dmat4(1)}}};
    scene.instances.push_back({.node = 2, .skin = 0});
    EXPECT_EQ(animated_instances(scene), (std::vector{true, true, false, true}));
}

TEST(Pose, CamerasAreRigid) {
    Scene scene;
    scene.cameras = {{add_node(scene, {.scale = {-2, 3, 4}})}};
    EXPECT_EQ(pose_at(scene, 0).cameras.at(0).world_from_view, glm::dmat4(1));

    for (const glm::dvec3 direction : {glm::dvec3(0, 1, 0), glm::dvec3(0, -1, 0), glm::dvec3(0.6, 0, 0.8)}) {
        const glm::dmat3 axes{look_at({0, 0, 0}, 5.0 * direction).world_from_view};
        EXPECT_TRUE(is_near(-axes[2], direction));
        EXPECT_NEAR(glm::determinant(axes), 1, 1e-12);
    }
    EXPECT_THROW(look_at({1, 2, 3}, {1, 2, 3}), std::invalid_argument);
}

TEST(Shapes, SolidsAreClosedAndFaceOutward) {
    for (const Mesh& mesh : {box_mesh({1, 2, 3}), sphere_mesh(2, 12), cone_mesh(1, 0, 2, 7), cone_mesh(1, 2, 2, 5)}) {
        std::map<std::array<float, 6>, int> unmatched_edges;
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto corner = [&](size_t i) { return mesh.positions[mesh.indices[first + i % 3]]; };
            const glm::vec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
            EXPECT_GT(glm::dot(normal, corner(0) - glm::vec3(0, 0.5, 0)), 0);
            EXPECT_GT(glm::dot(normal, mesh.normals[mesh.indices[first]]), 0);
            for (size_t i = 0; i < 3; ++i) {
                const glm::vec3 a = corner(i), b = corner(i + 1);
                ++unmatched_edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
                --unmatched_edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
            }
        }
        for (const auto& [edge, count] : unmatched_edges) EXPECT_EQ(count, 0);
    }
}

TEST(Demo, IsWellFormedRepeatableAndSmallEnoughForASoftwareDriver) {
    const Scene scene = demo_scene(), again = demo_scene();
    EXPECT_EQ(scene.cameras.size(), 1u);
    EXPECT_EQ(scene.lights.size(), 1u);
    EXPECT_EQ(duration(scene), 600);
    EXPECT_EQ(scene.instances.size(), again.instances.size());

    size_t triangles = 0;
    for (const Instance& instance : scene.instances) triangles += scene.meshes.at(instance.mesh).indices.size() / 3;
    EXPECT_LT(triangles, 700'000u);

    for (size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        const size_t vertices = mesh.positions.size();
        EXPECT_TRUE(mesh.positions == again.meshes.at(i).positions);
        EXPECT_LT(*std::max_element(mesh.indices.begin(), mesh.indices.end()), vertices);
        EXPECT_EQ(mesh.colors.size(), vertices);
        EXPECT_EQ(mesh.uvs.size(), scene.materials.at(mesh.material).texture ? vertices : 0);
        ASSERT_EQ(mesh.normals.size(), vertices);
        for (const glm::vec3& normal : mesh.normals) ASSERT_NEAR(glm::length(normal), 1, 1e-4);
    }
}

TEST(Demo, AtNightEveryLampLightsSomethingInView) {
    const Scene scene = demo_scene(DemoTime::night);
    EXPECT_LT(scene.sky_brightness, 0.1);
    const Pose pose = pose_at(scene, 0);
    const Tracer tracer(scene, pose);
    std::map<Light::Type, int> counts;
    for (Light light : pose.lights) {
        ++counts[light.type];
        light.size = 0;
        const Truth truth = tracer.trace(pose.cameras.at(0), {128, 72}, light);
        int lit = 0;
        for (size_t i = 0; i < truth.judged.pixels.size(); ++i)
            lit += truth.judged.pixels[i] && truth.visibility.pixels[i];
        EXPECT_GT(lit, 5) << "at z = " << light.position.z;
    }
    EXPECT_EQ(counts.size(), 5u);
}

} // namespace
} // namespace gnomon::tools
