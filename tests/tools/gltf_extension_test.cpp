#include "gltf_file.h"
#include "near.h"
#include "scene/png.h"
#include "scene/pose.h"

#include <meshoptimizer.h>

namespace gnomon::tools {
namespace {

Json pointer_channel(int sampler, const std::string& pointer) {
    const Json extensions{{"KHR_animation_pointer", {{"pointer", pointer}}}};
    return {{"sampler", sampler}, {"target", {{"path", "pointer"}, {"extensions", extensions}}}};
}

TEST_F(Gltf, TakesTheDiffuseColourOfSpecularGlossiness) {
    give_texture(write("a.png", encode_png(Picture({1, 1}))).filename().string());
    set("/materials/0", R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0]},
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0, 0, 0.8], "diffuseTexture":
            {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [2, 3]}}}}}})");
    const Scene scene = load();
    EXPECT_EQ(scene.materials.at(0).base_color, glm::vec3(1, 0, 0));
    EXPECT_EQ(scene.materials[0].texture, 0u);
    EXPECT_EQ(scene.materials[0].alpha_cutoff, 0.625f);
    EXPECT_EQ(scene.meshes.at(0).uvs.at(0), glm::vec2(2, 3));
}

TEST_F(Gltf, AHiddenNodeHidesMeshesAndLightsBelowItButNotCameras) {
    set("/extensionsRequired", R"(["KHR_node_visibility"])");
    set("/nodes", R"([{"mesh": 0, "children": [1]},
                      {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
                      {"mesh": 0, "camera": 0,
                       "extensions": {"KHR_node_visibility": {"visible": true}, "KHR_lights_punctual": {"light": 0}}}])");
    set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1}})");
    set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point"})");
    const Scene scene = load();
    EXPECT_EQ(scene.instances.size(), 1u);
    EXPECT_TRUE(scene.lights.empty());
    EXPECT_EQ(scene.cameras.size(), 1u);
}

TEST_F(Gltf, PointersAnimateNodes) {
    floats("SCALAR", 1, {0});
    floats("VEC3", 1, {2, 3, 4});
    floats("VEC4", 1, {0, 1, 0, 1});
    floats("SCALAR", 1, {0.25});
    set("/extensionsRequired", R"(["KHR_animation_pointer"])");
    set("/meshes/0/primitives/0/targets", R"([{"POSITION": 0}])");
    set("/animations/0/samplers",
        R"([{"input": 1, "output": 2}, {"input": 1, "output": 3}, {"input": 1, "output": 4}])");
    json["animations"][0]["channels"] = {pointer_channel(0, "/nodes/0/translation"),
                                         pointer_channel(0, "/nodes/0/scale"), pointer_channel(1, "/nodes/0/rotation"),
                                         pointer_channel(2, "/nodes/0/weights"),
                                         pointer_channel(2, "/materials/0/alphaCutoff")};
    const Scene scene = load();
    const InstancePose pose = pose_at(scene, 0).instances.at(0);
    EXPECT_TRUE(is_near(pose.world_from_object * glm::dvec4(1, 0, 0, 1), {2, 3, 2}));
    EXPECT_EQ(pose.deformation.morph_weights, std::vector{0.25f});
    EXPECT_EQ(scene.warnings, std::vector<std::string>{"the animation of /materials/0/alphaCutoff is left out"});
    expect_refused_with("/animations/0/channels/0", pointer_channel(0, "/nodes/7/scale").dump(),
                        "node 7 is out of range");
}

TEST_F(Gltf, APointerShowsAndHidesANodesDescendants) {
    floats("SCALAR", 3, {0, 1, 2});
    accessor("SCALAR", 3, kUnsignedByte, {0, 1, 0});
    set("/nodes", R"([{"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
                      {"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}])");
    set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point"})");
    set("/animations/0/samplers/0", R"({"input": 1, "output": 2, "interpolation": "STEP"})");
    json["animations"][0]["channels"][0] = pointer_channel(0, "/nodes/0/extensions/KHR_node_visibility/visible");
    const Scene scene = load();
    EXPECT_EQ(animated_instances(scene), std::vector{true});
    for (const auto& [seconds, shown] : {std::pair(0.5, 0.0), {1.5, 1.0}, {2.5, 0.0}}) {
        const Pose pose = pose_at(scene, seconds);
        EXPECT_TRUE(is_near(world_bounds(scene, pose).high, {shown, shown, 0}));
        EXPECT_EQ(pose.lights.at(0).intensity, shown);
    }
}

// What these give depends on the meshoptimizer that the program is built with.
class NewerMeshopt : public Gltf {
protected:
    void give_colors(glm::u8vec4 color, const char* filter) {
        const std::vector colors(3, color);
        std::vector<unsigned char> encoded(1024);
        encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), colors.data(), 3, 4));
        primitive()["attributes"]["COLOR_0"] = accessor("VEC4", 3, kUnsignedByte, bytes_of(encoded));
        Json settings{{"mode", "ATTRIBUTES"}, {"filter", filter}, {"count", 3}, {"byteStride", 4}};
        settings.update(json["bufferViews"][1]);
        json["bufferViews"][1]["extensions"]["KHR_meshopt_compression"] = settings;
    }
};

TEST_F(NewerMeshopt, Version1IsDecodedOrNamed) {
#if MESHOPTIMIZER_VERSION >= 230
    meshopt_encodeVertexVersion(1);
    give_colors({1, 2, 3, 4}, "NONE");
    EXPECT_EQ(load().meshes.at(0).colors.at(2), glm::vec3(1, 2, 3));
#else
    give_colors({1, 2, 3, 4}, "NONE");
    binary.at(json["bufferViews"][1]["byteOffset"]) = '\xa1';
    expect_refused(write("a.glb", glb()), "version 1 of KHR_meshopt_compression, which needs meshoptimizer 0.23");
#endif
}

TEST_F(NewerMeshopt, TheColourFilterIsUndoneOrNamed) {
    give_colors({100, 10, 20, 255}, "COLOR");
#if MESHOPTIMIZER_VERSION >= 250
    EXPECT_EQ(load().meshes.at(0).colors.at(2), glm::vec3(90, 120, 70));
#else
    expect_refused(write("a.glb", glb()), "COLOR filter of KHR_meshopt_compression, which needs meshoptimizer 0.25");
#endif
}

} // namespace
} // namespace gnomon::tools
