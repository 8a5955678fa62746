#include "gltf_file.h"
#include "near.h"
#include "scene/png.h"
#include "scene/pose.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <webp/encode.h>

namespace gnomon::tools {
namespace {

TEST_F(Gltf, TextWithAByteOrderMarkReadsAsBinaryDoes) {
    const Scene from_binary = load();
    write("a b.bin", binary);
    json["buffers"][0]["uri"] = "a%20b.bin";
    const Scene from_text = load_scene(write("a.gltf", "\xef\xbb\xbf" + json.dump(2)));
    EXPECT_EQ(from_text.meshes.at(0).positions, from_binary.meshes.at(0).positions);
    EXPECT_EQ(from_text.meshes[0].indices, (Indices{0, 1, 2}));
    EXPECT_TRUE(from_text.warnings.empty());
}

TEST_F(Gltf, NamesMayHaveAnyLettersAndLinesAnyEnding) {
    write("❤ a+b.bin", binary);
    json["buffers"][0]["uri"] = "❤ a+b.bin";
    std::string text;
    for (const char letter : json.dump(1, '\t')) text += letter == '\n' ? "\r\n" : std::string(1, letter);
    EXPECT_EQ(load_scene(write("❤ a.GLTF", text)).meshes.at(0).positions.at(1), glm::vec3(1, 0, 0));
}

TEST_F(Gltf, ABufferMayBeLongerThanItSaysButNotShorter) {
    write("a.bin", binary + "padding");
    json["buffers"][0]["uri"] = "a.bin";
    EXPECT_EQ(area_of(load().meshes.at(0)), 0.5f);
    expect_refused_with("/buffers/0/byteLength", "48", "buffer 0 is truncated: it has 47 of 48 bytes");
}

TEST_F(Gltf, ReadsPaddedDataUrisOfAnyMediaType) {
    primitive()["indices"] = accessor("SCALAR", 3, kUnsignedByte, "");
    set("/bufferViews/1", R"({"buffer": 1, "byteLength": 3})");
    for (const char* uri : {"data:application/gltf-buffer;base64,AgEA", "data:;base64,AgEA/w==", "data:,%02%01%00-"}) {
        json["buffers"][1] = {{"byteLength", 3}, {"uri", uri}};
        EXPECT_EQ(load().meshes.at(0).indices, (Indices{2, 1, 0})) << uri;
    }
}

TEST_F(Gltf, WholeNumbersMayHaveADecimalPoint) {
    set("/nodes", R"([{"children": [1.0]}, {"mesh": 0.0}])");
    set("/accessors/0", R"({"bufferView": 0.0, "count": 3.0, "componentType": 5.126e3, "type": "VEC3"})");
    set("/bufferViews/0", R"({"buffer": 0.0, "byteLength": 36.0, "byteStride": 12.0})");
    const Scene scene = load();
    EXPECT_EQ(scene.instances.size(), 1u);
    EXPECT_EQ(area_of(scene.meshes.at(0)), 0.5f);
}

TEST_F(Gltf, PassesOverUnknownChunks) {
    const std::string extra = bytes_of<uint32_t>({4}) + "XTRAmore";
    EXPECT_EQ(area_of(load_scene(write("a.glb", glb(extra))).meshes.at(0)), 0.5f);
}

TEST_F(Gltf, IndicesMayBeSparseWithNoBufferView) {
    view({0, 1, 2, 1});
    primitive()["indices"] = 1;
    set("/accessors/1", R"({"type": "SCALAR", "count": 3, "componentType": 5121, "sparse": {"count": 2,
        "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 2}}})");
    EXPECT_EQ(load().meshes.at(0).indices, (Indices{2, 1, 0}));
}

TEST_F(Gltf, ASamplersMagnificationChoosesTheFilter) {
    give_texture(write("a.png", encode_png(Picture({1, 1}))).filename().string());
    set("/textures/0/sampler", "0");
    set("/samplers/0", R"({"magFilter": 9729, "minFilter": 9728})");
    EXPECT_EQ(load().textures.at(0).filter, Filter::linear);
    set("/samplers/0/magFilter", "9728");
    EXPECT_EQ(load().textures.at(0).filter, Filter::nearest);
}

TEST_F(Gltf, KeepsVertexAlphaOnlyWhereItCounts) {
    primitive()["attributes"]["COLOR_0"] = floats("VEC4", 3, {1, 1, 1, 0.25, 1, 1, 1, 2, 1, 1, 1, -1});
    primitive()["material"] = 0;
    set("/materials/0", "{}");
    EXPECT_TRUE(load().meshes.at(0).alphas.empty());
    for (const char* mode : {"MASK", "BLEND"}) {
        json["materials"][0]["alphaMode"] = mode;
        const Scene scene = load();
        EXPECT_EQ(scene.meshes.at(0).alphas, (std::vector<float>{0.25, 1, 0}));
        EXPECT_TRUE(scene.meshes[0].uvs.empty());
        EXPECT_EQ(scene.materials.at(0).alpha_cutoff, 0.5f);
        EXPECT_TRUE(load(AlphaHandling::opaque).meshes.at(0).alphas.empty());
    }
    primitive()["attributes"]["COLOR_0"] = floats("VEC4", 3, std::vector(12, 1.0f));
    EXPECT_TRUE(load().meshes.at(0).alphas.empty());
}

TEST_F(Gltf, DecodesMeshoptWhoseFallbackHasNoData) {
    const std::vector<glm::vec3> corners{{0, 0, 0}, {2, 0, 0}, {0, 3, 4}};
    const Indices indices{2, 1, 0};
    // An exponent of two in the top byte, and a mantissa below it.
    const Indices filtered{0, 0, 0, (1 << 24) | 1, 0, 0, 0, 3, (2 << 24) | 1};
    std::vector<unsigned char> points(1024), faces(1024);
    points.resize(meshopt_encodeVertexBuffer(points.data(), points.size(), filtered.data(), 3, 12));
    faces.resize(meshopt_encodeIndexSequence(faces.data(), faces.size(), indices.data(), 3));
    const auto compress = [&](size_t accessor, Json settings) {
        Json& buffer_view = json["bufferViews"][accessor];
        settings.update(buffer_view);
        buffer_view = {{"buffer", 1}, {"byteLength", 36}, {"extensions", {{"EXT_meshopt_compression", settings}}}};
    };
    primitive()["attributes"]["POSITION"] = accessor("VEC3", 3, kFloat, bytes_of(points));
    primitive()["indices"] = accessor("SCALAR", 3, 5125, bytes_of(faces));
    compress(1, {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 3}, {"byteStride", 12}});
    compress(2, {{"mode", "INDICES"}, {"count", 3}, {"byteStride", 4}});
    set("/buffers/1", R"({"byteLength": 999999})");
    set("/extensionsRequired", R"(["EXT_meshopt_compression"])");

    const Mesh mesh = load().meshes.at(0);
    EXPECT_EQ(mesh.positions, corners);
    EXPECT_EQ(mesh.indices, indices);
    expect_refused_with("/bufferViews/1/extensions/EXT_meshopt_compression/byteLength", "9", "cannot be decoded");
    expect_refused_with("/bufferViews/1/extensions/EXT_meshopt_compression/count", "99999999", "cannot be decoded");
    expect_refused_with("/bufferViews/1/extensions/EXT_meshopt_compression/byteOffset", "9999", "past the end");
    expect_refused_with("/bufferViews/1/extensions/EXT_meshopt_compression/byteStride", "6", "settings");
    expect_refused_with("/bufferViews/1/extensions/EXT_meshopt_compression/filter", R"("QUATERNION")", "settings");

    for (const int view : {1, 2}) {
        Json& extensions = json["bufferViews"][view]["extensions"];
        extensions = {{"KHR_meshopt_compression", extensions["EXT_meshopt_compression"]}};
    }
    set("/extensionsRequired", R"(["KHR_meshopt_compression"])");
    EXPECT_EQ(load().meshes.at(0).positions, corners);
}

TEST_F(Gltf, StripsAndFansKeepTheirWindingAndLinesWarn) {
    primitive()["attributes"]["POSITION"] = floats("VEC3", 4, std::vector<float>(12));
    primitive()["mode"] = 5;
    EXPECT_EQ(load().meshes.at(0).indices, (Indices{0, 1, 2, 1, 3, 2}));
    primitive()["mode"] = 6;
    EXPECT_EQ(load().meshes.at(0).indices, (Indices{1, 2, 0, 2, 3, 0}));
    primitive()["mode"] = 1;
    EXPECT_EQ(load().warnings.at(0), "points and lines are left out");
}

TEST_F(Gltf, ReadsAStridedNormalisedSparseAccessor) {
    primitive()["attributes"]["POSITION"] =
        accessor("VEC3", 3, kByte, bytes_of<int8_t>({127, 0, 0, 9, 0, -128, 0, 9, 1, 1, 1}));
    view(bytes_of<int8_t>({2, 0, 0, 127}));
    set("/bufferViews/1/byteStride", "4");
    set("/accessors/1/normalized", "true");
    set("/accessors/1/sparse", R"({"count": 1, "indices": {"bufferView": 2, "componentType": 5121},
                                   "values": {"bufferView": 2, "byteOffset": 1}})");
    EXPECT_EQ(load().meshes.at(0).positions, (std::vector<glm::vec3>{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}));
    expect_refused_with("/accessors/1/count", "2", "sparse index out of range");
}

TEST_F(Gltf, DecodesDraco) {
    const std::vector<glm::vec3> corners{{0, 0, 0}, {2, 0, 0}, {0, 3, 4}};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
    draco::EncoderBuffer encoded;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
    view({encoded.data(), encoded.size()});
    json["accessors"][0].erase("bufferView");
    set("/accessors/1", R"({"type": "SCALAR", "count": 3, "componentType": 5123})");
    primitive()["indices"] = 1;
    set("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression",
        R"({"bufferView": 1, "attributes": {"POSITION": 0}})");

    const Mesh mesh = load().meshes.at(0);
    EXPECT_EQ(mesh.indices.size(), 3u);
    EXPECT_TRUE(std::is_permutation(corners.begin(), corners.end(), mesh.positions.begin(), mesh.positions.end()));
    expect_refused_with("/bufferViews/1/byteLength", "12", "cannot be decoded");
    expect_refused_with("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/POSITION", "7",
                        "Draco attribute 7");
}

TEST_F(Gltf, DecodesPngAndWebpAndWarnsOfOtherImages) {
    Picture picture({2, 1});
    picture.pixels = {{10, 20, 30, 255}, {40, 50, 60, 128}};
    give_texture("an%20image");
    EXPECT_TRUE(load().warnings.at(0).starts_with("image an%20image is left out"));
    write("an image", "neither PNG nor WebP");
    EXPECT_FALSE(load().materials.at(0).texture);
    write("an image", encode_png(picture));
    EXPECT_EQ(load().textures.at(0).texels, picture.pixels);

    uint8_t* webp = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(&picture.pixels[0].r, 2, 1, 8, &webp);
    json["images"][1]["bufferView"] = view({webp, webp + size});
    WebPFree(webp);
    set("/textures/0", R"({"extensions": {"EXT_texture_webp": {"source": 1}}, "sampler": 0})");
    set("/samplers/0", R"({"wrapS": 33071, "wrapT": 33648})");
    const Texture texture = load().textures.at(0);
    EXPECT_EQ(texture.texels, picture.pixels);
    EXPECT_EQ(texture.wrap_u, Wrap::clamp);
    EXPECT_EQ(texture.wrap_v, Wrap::mirror);
}

TEST_F(Gltf, BakesTheTextureTransformIntoTheChosenUvSet) {
    give_texture(write("a.png", encode_png(Picture({1, 1}))).filename().string());
    primitive()["attributes"]["TEXCOORD_1"] = floats("VEC2", 3, {1, 0, 0, 1, 0, 0});
    set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
        R"({"texCoord": 1, "offset": [10, 20], "scale": [2, 3], "rotation": 1.5707963})");
    const std::vector<glm::vec2> uvs = load().meshes.at(0).uvs;
    EXPECT_TRUE(is_near({uvs.at(0), 0}, {10, 18, 0}));
    EXPECT_TRUE(is_near({uvs.at(1), 0}, {13, 20, 0}));
}

TEST_F(Gltf, TurnsAlphaModesIntoCutoffs) {
    give_texture(write("a.png", encode_png(Picture({1, 1}))).filename().string());
    set("/materials/0/pbrMetallicRoughness/baseColorFactor", "[1, 1, 1, 0.8]");
    set("/materials/0/alphaCutoff", "0.2");
    EXPECT_FALSE(load().materials.at(0).alpha_cutoff);
    json["materials"][0]["alphaMode"] = "MASK";
    EXPECT_EQ(load().materials.at(0).alpha_cutoff, 0.25f);
    json["materials"][0]["alphaMode"] = "BLEND";
    EXPECT_EQ(load().materials.at(0).alpha_cutoff, 0.625f);
    EXPECT_FALSE(load(AlphaHandling::opaque).materials.at(0).alpha_cutoff);

    set("/materials/0/pbrMetallicRoughness", R"({"baseColorFactor": [1, 1, 1, 0.3]})");
    const Scene glass = load();
    EXPECT_TRUE(glass.instances.empty());
    EXPECT_EQ(pose_at(glass, 0).faint_instances.size(), 1u);
    EXPECT_TRUE(glass.materials.at(0).blended);
    EXPECT_EQ(glass.materials[0].alpha, 0.3f);
    EXPECT_EQ(load(AlphaHandling::opaque).instances.size(), 1u);
}

TEST_F(Gltf, PlacesTheDefaultScenesInstancesCamerasAndSuns) {
    floats("VEC3", 2, {1, 0, 0, 0, 0, 2});
    set("/nodes", R"([{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}},
                      {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
                      {"children": [1, 0], "translation": [0, 5, 0], "rotation": [0, 3, 0, 3]}, {"mesh": 0}])");
    set("/scenes", R"([{"nodes": [3]}, {"nodes": [2]}])");
    set("/scene", "1");
    set("/cameras/0", R"({"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 4, "znear": 0, "zfar": 9}})");
    set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "directional"})");

    const Pose pose = pose_at(load(), 0);
    ASSERT_EQ(pose.instances.size(), 2u);
    EXPECT_TRUE(is_near(pose.instances[0].world_from_object[3], {0, 5, -1}));
    EXPECT_TRUE(is_near(pose.instances[1].world_from_object[3], {2, 5, 0}));
    EXPECT_EQ(pose.cameras.at(0).lens.ortho_height, 8);
    EXPECT_TRUE(is_near(pose.lights.at(0).toward, {1, 0, 0}));
}

TEST_F(Gltf, LocalLightsKeepTheirNumbersAndFollowTheirNodes) {
    floats("SCALAR", 2, {0, 2});
    floats("VEC3", 2, {0, 0, 0, 0, 8, 0});
    set("/nodes", R"([{"children": [1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
                      {"translation": [1, 0, 0], "rotation": [0, 1, 0, 1], "scale": [3, 3, 3],
                       "extensions": {"KHR_lights_punctual": {"light": 1}}}])");
    set("/extensions/KHR_lights_punctual/lights", R"([{"type": "point", "intensity": 700},
        {"type": "spot", "range": 5, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}])");
    set("/animations/0", R"({"samplers": [{"input": 1, "output": 2}],
                             "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})");

    const std::vector<Light> lights = pose_at(load(), 1).lights;
    ASSERT_EQ(lights.size(), 2u);
    EXPECT_EQ(lights[0].type, Light::Type::point);
    EXPECT_EQ(lights[0].intensity, 700);
    EXPECT_EQ(lights[0].range, 0);
    EXPECT_EQ(lights[1].type, Light::Type::spot);
    EXPECT_TRUE(is_near(lights[1].position, {1, 4, 0}));
    EXPECT_TRUE(is_near(lights[1].toward, {1, 0, 0}));
    EXPECT_TRUE(is_near({lights[1].range, lights[1].inner_angle, lights[1].half_angle}, {5, 0.25, 0.5}));
    expect_refused_with("/extensions/KHR_lights_punctual/lights/1/range", "-1", "range of light 1");
    expect_refused_with("/extensions/KHR_lights_punctual/lights/0/type", R"("area")", "light 0");
}

TEST_F(Gltf, PlaysASkinAndOnlyTheFirstOfRivalClips) {
    floats("SCALAR", 2, {0, 2});
    floats("VEC3", 2, {1, 1, 1, 1, 5, 1});
    primitive()["attributes"]["JOINTS_0"] = accessor("VEC4", 3, kUnsignedByte, {1, 9, 9, 9, 0, 0, 0, 0, 0, 1, 0, 0});
    primitive()["attributes"]["WEIGHTS_0"] = floats("VEC4", 3, {1, 0, 0, 0, 1, 0, 0, 0, 2, 2, 0, 0});
    set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {}, {}])");
    set("/skins/0", R"({"joints": [1, 2]})");
    set("/animations/0", R"({"samplers": [{"input": 1, "output": 2}],
                             "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]})");
    json["animations"][1] = json["animations"][0];
    set("/animations/1/channels/1", R"({"sampler": 0, "target": {"node": 2, "path": "scale"}})");

    const Scene scene = load();
    EXPECT_EQ(scene.channels.size(), 1u);
    const std::vector<glm::vec3> moved =
        deformed_positions(scene.meshes.at(0), pose_at(scene, 1).instances.at(0).deformation);
    EXPECT_EQ(moved, (std::vector<glm::vec3>{{1, 3, 1}, {1, 0, 0}, {0.5, 2.5, 0.5}}));
    expect_refused_with("/skins/0/joints", "[1]", "joint 1 is out of range");
    expect_refused_with("/animations/0/samplers/0/output", "0", "a value for each key time");
    expect_refused_with("/animations/0/channels/0/target/node", "3", "node 3 is out of range");
}

TEST_F(Gltf, ReadsAChainOfNodesDeeperThanTheStack) {
    constexpr int kDepth = 100'000;
    for (int node = 0; node < kDepth; ++node)
        json["nodes"][node] = {{"children", Json::array({node + 1})}, {"translation", {1, 0, 0}}};
    json["nodes"][kDepth]["mesh"] = 0;
    EXPECT_TRUE(is_near(pose_at(load(), 0).instances.at(0).world_from_object[3], {kDepth, 0, 0}));
}

} // namespace
} // namespace gnomon::tools
