// Runs the real program in an empty folder.
#pragma once

#include <gtest/gtest.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace gnomon::tests {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Names = std::set<std::string>;

// A floor, and 1 m above it a roof a quarter as wide, which slides from x = -1 to x = 1 in one second.
constexpr const char* kScene = R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"mesh": 0, "scale": [4, 4, 4]}, {"mesh": 0, "translation": [-1, 1, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [{"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
                    "samplers": [{"input": 1, "output": 2}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]},
        {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 104}], "buffers": [{"uri": "scene.bin", "byteLength": 104}]})";
constexpr float kSceneData[] = {-1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, -1, 0, 1, -1, 1, 0, 1, 1, 0};

// Eight pixels a metre from straight above, with shadows falling 2 m toward +Z, which is down.
inline const std::string kFromAbove = " ../scene.gltf --eye 0,9,0 --target 0,0,0 --ortho 8 --size 80x64 ";
inline const std::string kView = kFromAbove + "--sun 0,1,-2 ";

inline std::string text_of(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

struct Png {
    int width = 0, height = 0, channels = 0;
    std::vector<uint8_t> bytes;

    bool operator==(const Png&) const = default;

    int on_floor_at(double x, double z) const {
        return bytes.at((static_cast<size_t>(32 + 8 * z) * width + static_cast<size_t>(40 + 8 * x)) * channels);
    }
};

class Cli : public testing::Test {
protected:
    void SetUp() override {
        std::string name = (fs::temp_directory_path() / "gnomon-test-XXXXXX").string();
        ASSERT_TRUE(mkdtemp(name.data()));
        root = name;
        here = root / "work";
        fs::create_directory(here);
        std::ofstream(root / "scene.gltf") << kScene;
        std::ofstream(root / "scene.bin", std::ios::binary)
            .write(reinterpret_cast<const char*>(kSceneData), sizeof kSceneData);
    }

    void TearDown() override { fs::remove_all(root); }

    // Returns the exit status.
    int run(const std::string& arguments) {
        const std::string line =
            "cd '" + here.string() + "' && " + environment + " '" GNOMON_PROGRAM "' " + arguments + " >../out 2>../err";
        const int status = std::system(line.c_str());
        out = text_of(root / "out");
        err = text_of(root / "err");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    // Validated, and with little memory to clear.
    void expect_success(const std::string& arguments) {
        EXPECT_EQ(run(arguments + " --validate --pool-pages 128"), 0) << arguments << '\n' << err;
    }

    void expect_failure(int status, const std::string& arguments, const char* word) {
        SCOPED_TRACE(arguments);
        const Names before = files();
        EXPECT_EQ(run(arguments), status);
        EXPECT_TRUE(err.starts_with("gnomon: ") && err.find('\n') == err.size() - 1) << err;
        EXPECT_NE(err.find(word), std::string::npos) << err;
        EXPECT_EQ(files(), before);
    }

    Names files() const {
        Names names;
        for (const fs::directory_entry& entry : fs::directory_iterator(here)) names.insert(entry.path().filename());
        return names;
    }

    Png png(const std::string& name) const {
        Png png;
        uint8_t* const bytes = stbi_load((here / name).c_str(), &png.width, &png.height, &png.channels, 0);
        if (bytes) png.bytes.assign(bytes, bytes + ptrdiff_t{png.width} * png.height * png.channels);
        stbi_image_free(bytes);
        return png;
    }

    Json json(const char* name) const { return Json::parse(text_of(here / name)); }

    fs::path root, here;
    std::string environment, out, err;
};

} // namespace gnomon::tests
