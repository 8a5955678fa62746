#include "scene/gltf.h"

#include "near.h"
#include "scene/png.h"
#include "scene/pose.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <webp/encode.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <random>

namespace gnomon::tools {
namespace {

using Json = nlohmann::json;
using Indices = std::vector<uint32_t>;

constexpr int kByte = 5120, kUnsignedByte = 5121, kFloat = 5126;

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// A file of one triangle, for each test to change.
class Gltf : public testing::Test {
protected:
    Gltf() {
        std::filesystem::create_directory(folder);
        floats("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0});
    }
    ~Gltf() override { std::filesystem::remove_all(folder); }

    void set(const char* pointer, const std::string& text) { json[Json::json_pointer(pointer)] = Json::parse(text); }
    Json& primitive() { return json["meshes"][0]["primitives"][0]; }

    size_t view(const std::string& bytes) {
        json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
        binary += bytes + std::string(4 - bytes.size() % 4, '\0');
        json["buffers"][0]["byteLength"] = binary.size();
        return json["bufferViews"].size() - 1;
    }

    size_t accessor(const char* type, int count, int component_type, const std::string& bytes) {
        const size_t data = view(bytes);
        json["accessors"].push_back(
            {{"bufferView", data}, {"type", type}, {"count", count}, {"componentType", component_type}});
        return json["accessors"].size() - 1;
    }

    size_t floats(const char* type, int count, const std::vector<float>& values) {
        return accessor(type, count, kFloat, bytes_of(values));
    }

    void give_texture(const std::string& uri) {
        primitive()["material"] = 0;
        primitive()["attributes"]["TEXCOORD_0"] = floats("VEC2", 3, {0, 0, 1, 0, 0, 1});
        set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
        set("/textures/0/source", "0");
        json["images"][0]["uri"] = uri;
    }

    std::filesystem::path write(const char* name, const std::string& bytes) const {
        std::ofstream(folder / name, std::ios::binary) << bytes;
        return folder / name;
    }

    std::string glb() const {
        std::string text = json.dump();
        text.append(4 - text.size() % 4, ' ');
        const auto text_size = static_cast<uint32_t>(text.size()), binary_size = static_cast<uint32_t>(binary.size());
        return "glTF" + bytes_of<uint32_t>({2, 28 + text_size + binary_size, text_size}) + "JSON" + text +
               bytes_of<uint32_t>({binary_size, 0x4e4942}) + binary;
    }

    Scene load(AlphaHandling alpha = AlphaHandling::as_authored) const {
        return load_gltf(write("a.glb", glb()), alpha);
    }

    static void expect_refused(const std::filesystem::path& path, const char* cause) {
        std::string message = "(it loaded)";
        try {
            load_gltf(path);
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        EXPECT_TRUE(message.starts_with(path.string() + ": ") && message.find(cause) != std::string::npos &&
                    message.find('\n') == std::string::npos)
            << "expected \"" << cause << "\" in: " << message;
    }

    void expect_refused_with(const char* pointer, const std::string& text, const char* cause) {
        const Json intact = json;
        set(pointer, text);
        expect_refused(write("a.glb", glb()), cause);
        json = intact;
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("gnomon-test-{}", std::random_device{}());
    std::string binary;
    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
};

TEST_F(Gltf, TextWithAByteOrderMarkReadsAsBinaryDoes) {
    const Scene from_binary = load();
    write("a b.bin", binary);
    json["buffers"][0]["uri"] = "a%20b.bin";
    const Scene from_text = load_gltf(write("a.gltf", "\xef\xbb\xbf" + json.dump(2)));
    EXPECT_EQ(from_text.meshes.at(0).positions, from_binary.meshes.at(0).positions);
    EXPECT_EQ(from_text.meshes[0].indices, (Indices{0, 1, 2}));
    EXPECT_TRUE(from_text.warnings.empty());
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
    give_texture(write("a.png", encode_png(Picture({1, 1}))).filename());
    primitive()["attributes"]["TEXCOORD_1"] = floats("VEC2", 3, {1, 0, 0, 1, 0, 0});
    set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
        R"({"texCoord": 1, "offset": [10, 20], "scale": [2, 3], "rotation": 1.5707963})");
    const std::vector<glm::vec2> uvs = load().meshes.at(0).uvs;
    EXPECT_TRUE(is_near({uvs.at(0), 0}, {10, 18, 0}));
    EXPECT_TRUE(is_near({uvs.at(1), 0}, {13, 20, 0}));
}

TEST_F(Gltf, TurnsAlphaModesIntoCutoffs) {
    give_texture(write("a.png", encode_png(Picture({1, 1}))).filename());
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

TEST_F(Gltf, RefusesWhatIsNotAWholeGltfFile) {
    expect_refused(folder / "missing.glb", "No such file");
    expect_refused(folder, "directory");
    expect_refused(write("a.glb", ""), "empty");
    expect_refused(write("a.gltf", "v 0 0 0\n"), "not a glTF");
    expect_refused(write("a.gltf", "[1, 2]"), "not a glTF");
    const std::string whole = glb();
    for (size_t size = 1; size < whole.size(); ++size)
        expect_refused(write("a.glb", whole.substr(0, size)), "truncated");
}

TEST_F(Gltf, RefusesBadContentsByName) {
    floats("VEC3", 3, std::vector(9, std::numeric_limits<float>::quiet_NaN()));
    accessor("SCALAR", 3, kUnsignedByte, {0, 1, 3});
    expect_refused_with("/meshes/0/primitives/0/attributes/POSITION", "1", "NaN");
    expect_refused_with("/meshes/0/primitives/0/attributes/POSITION", "9", "accessor 9 is out of range");
    expect_refused_with("/meshes/0/primitives/0/indices", "2", "vertex index 3");
    expect_refused_with("/meshes/0/primitives/0/material", "0", "material 0");
    expect_refused_with("/accessors/0/count", "4", "past the end");
    expect_refused_with("/accessors/0/count", "18446744073709551615", "past the end");
    expect_refused_with("/bufferViews/0/byteOffset", "4000", "past the end");
    expect_refused_with("/buffers/0/uri", R"("missing.bin")", "missing.bin");
    expect_refused_with("/nodes/0/mesh", "-2", "mesh -2");
    expect_refused_with("/nodes/0/camera", "0", "camera 0");
    expect_refused_with("/nodes/0/children", "[0]", "cycle");
    expect_refused_with("/nodes/0/scale", "[1, 1e300, 1]", "transform");
    expect_refused_with("/scene", "1", "scene 1");
    expect_refused_with("/extensionsRequired", R"(["EXT_un\nknown"])", "EXT_un known");
    expect_refused_with("/extras", std::string(100, '[') + std::string(100, ']'), "nested");
}

} // namespace
} // namespace gnomon::tools
