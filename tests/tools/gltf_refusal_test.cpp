#include "gltf_file.h"

namespace gnomon::tools {
namespace {

std::string repeated(const Json& element, size_t count) {
    return Json(count, element).dump();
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
    expect_refused_with("/accessors/0/count", "18446744073709551615", "vertices");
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

TEST_F(Gltf, RefusesJsonOfTheWrongShape) {
    expect_refused_with("/asset", "3", "not a glTF 2 file");
    expect_refused_with("/meshes", R"(["a"])", "not a valid glTF file");
    expect_refused_with("/nodes/0/mesh", "0.5", "\"mesh\" holds something that is not a whole number");
    expect_refused_with("/accessors/0/byteOffset", "-4", "byteOffset");
    expect_refused_with("/accessors/0/type", R"("VEC5")", "VEC5");
    expect_refused_with("/buffers/0/uri", R"("data:;base64,A*AA")", "base64");
    expect_refused_with("/buffers/0/uri", "7", "not a valid glTF file");
    expect_refused(write("a.gltf", fmt::format("{:[<16000001}", "")), "more than 16000000 values");
    expect_refused_with("/materials", repeated(0, 1'000'001), "more than 1000000 materials");
}

TEST_F(Gltf, ABufferIsOnlyEverARegularFileBesideTheScene) {
    std::filesystem::create_directory(folder / "elsewhere");
    expect_refused_with("/buffers/0/uri", R"("elsewhere")", "buffer elsewhere cannot be read");

    write("elsewhere/a.bin", binary);
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder / "elsewhere");
    expect_refused_with("/buffers/0/uri", R"("a.bin")", "buffer a.bin cannot be read");
    std::filesystem::current_path(before);
}

TEST_F(Gltf, RefusesASmallFileThatNamesTooMuchData) {
    set("/accessors/1", R"({"type": "VEC3", "componentType": 5126, "count": 16000000})");
    set("/accessors/2", R"({"type": "SCALAR", "componentType": 5125, "count": 16000000, "bufferView": 0})");
    const Json large{{"attributes", {{"POSITION", 1}}}};
    const Json strip{{"attributes", {{"POSITION", 0}}}, {"indices", 2}, {"mode", 5}};
    const Json channel{{"sampler", 0}, {"target", {{"node", 0}, {"path", "scale"}}}};
    expect_refused_with("/meshes/0/primitives", repeated(large, 5), "more than 64000000 vertices");
    expect_refused_with("/meshes/0/primitives", repeated(strip, 5), "more than 64000000 triangles");
    expect_refused_with("/animations/0",
                        R"({"samplers": [{"input": 2, "output": 1}], "channels": )" + repeated(channel, 1) + "}",
                        "key frames");
    expect_refused_with("/bufferViews/0/extensions/EXT_meshopt_compression",
                        R"({"buffer": 0, "mode": "ATTRIBUTES", "count": 400000000, "byteStride": 12})",
                        "bytes of buffers");
    primitive() = large;
    expect_refused_with("/meshes/0/primitives/0/targets", repeated({{"POSITION", 1}}, 4), "morph targets");
}

TEST_F(Gltf, RefusesTooManyCopies) {
    set("/accessors/1", R"({"type": "VEC3", "componentType": 5126, "count": 70000})");
    set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
    expect_refused_with("/accessors/1/count", "4000001", "instances");
    expect_refused_with("/meshes/0/weights", repeated(0, 300), "morph weights");

    set("/accessors/2", R"({"type": "VEC3", "componentType": 5126, "count": 1000})");
    primitive()["attributes"]["POSITION"] = 2;
    expect_refused_with("/meshes/0/primitives/0/targets", R"([{"POSITION": 2}])", "deforming vertices");
    expect_refused_with("/accessors/2/count", "1500000", "triangles, counting every instance");

    json.erase("scenes");
    set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point"})");
    const Json lamp = Json::parse(R"({"extensions": {"KHR_lights_punctual": {"light": 0}}})");
    expect_refused_with("/nodes", repeated(lamp, 4097), "more than 4096 lights");
    set("/nodes", repeated(lamp, 4096));
    EXPECT_EQ(load().lights.size(), 4096u);
}

} // namespace
} // namespace gnomon::tools
