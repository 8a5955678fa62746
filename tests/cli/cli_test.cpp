// The command line's contract, held against the real program in an empty folder.
#include <gtest/gtest.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace {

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
const std::string kView = " ../scene.gltf --eye 0,9,0 --target 0,0,0 --ortho 8 --size 80x64 --sun 0,1,-2 ";

std::string text_of(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

struct Png {
    int width = 0, height = 0, channels = 0;
    std::vector<uint8_t> bytes;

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

TEST_F(Cli, HelpsAndListsDevices) {
    EXPECT_EQ(run("--help"), 0);
    EXPECT_NE(out.find("render"), std::string::npos);
    EXPECT_EQ(run("devices"), 0) << err;
    EXPECT_NE(out.find("(default)"), std::string::npos);
}

TEST_F(Cli, WrongUsageExitsWith2) {
    expect_failure(2, "", "command");
    expect_failure(2, "paint", "paint");
    expect_failure(2, "render --no-such-flag", "--no-such-flag");
    expect_failure(2, "render --size 0x10", "--size");
    expect_failure(2, "render --eye 1,2", "--eye");
    expect_failure(2, "render --eye 1,2,3 --target 1,2,3", "--target");
    expect_failure(2, "render --sun 0,0,0", "--sun");
    expect_failure(2, "render --fov nan", "--fov");
    expect_failure(2, "render --fov 60 --ortho 3", "--ortho");
    expect_failure(2, "render --technique magic", "--technique");
    expect_failure(2, "render --pool-pages 1", "--pool-pages");
    expect_failure(2, "render --frames 0", "--frames");
    expect_failure(2, "render" + kView + "--mask m.png --light 1", "--light");
    expect_failure(2, "bench no-such-benchmark", "no-such-benchmark");
}

TEST_F(Cli, ABadFileIsNamed) {
    std::ofstream(here / "noise.glb") << "this is\nno scene";
    std::ofstream(here / "empty.gltf").flush();
    std::ofstream(here / "lonely.gltf") << kScene;
    fs::create_directory(here / "folder.glb");
    for (const char* name : {"missing.glb", "noise.glb", "empty.gltf", "lonely.gltf", "folder.glb"})
        expect_failure(1, std::string("render ") + name + " -o out.png", name);
    expect_failure(1, "render ../scene.gltf --camera 0", "scene.gltf");
}

TEST_F(Cli, AFailureLeavesNoPartialOutputAndKeepsOldFiles) {
    std::ofstream(here / "m0.png") << "old";
    const std::string masks = "render" + kView + "--technique raytraced --frames 3 --mask m%d.png ";
    expect_failure(1, masks + "--stats nowhere/s.json", "nowhere/s.json");
    expect_failure(1, masks + "--stats m2.png", "m2.png");
    EXPECT_EQ(text_of(here / "m0.png"), "old");
}

TEST_F(Cli, WithNoDeviceOnlyRayTracingWorks) {
    expect_failure(1, "render" + kView + "--device 99", "99");
    environment = "VK_DRIVER_FILES=none.json VK_ICD_FILENAMES=none.json";
    expect_failure(1, "render" + kView + "-o out.png", "no Vulkan device");
    expect_failure(1, "devices", "no Vulkan device");

    ASSERT_EQ(run("render" + kView + "--technique raytraced --time 1 --mask m.png"), 0) << err;
    EXPECT_EQ(png("m.png").on_floor_at(1, 2), 0);
    EXPECT_EQ(png("m.png").on_floor_at(-1, 2), 255);
}

TEST_F(Cli, RendersEveryFrameOrTheLast) {
    ASSERT_EQ(run("render" + kView + "--validate --frames 3 --fps 2 --mask m%d.png -o last.png --stats s.json"), 0)
        << err;
    EXPECT_EQ(files(), (Names{"m0.png", "m1.png", "m2.png", "last.png", "s.json"}));
    for (int frame = 0; frame < 3; ++frame) {
        const Png mask = png("m" + std::to_string(frame) + ".png");
        ASSERT_EQ(std::tuple(mask.width, mask.height, mask.channels), std::tuple(80, 64, 1));
        EXPECT_EQ(mask.on_floor_at(frame - 1.7, 2), 0);
        EXPECT_EQ(mask.on_floor_at(frame - 2.3, 2), 255);
        EXPECT_EQ(mask.on_floor_at(4.5, 2), 255); // sky
    }
    EXPECT_LT(png("last.png").on_floor_at(1, 2), png("last.png").on_floor_at(-1, 2));

    const Json statistics = json("s.json");
    EXPECT_NE(statistics.at("device"), "");
    ASSERT_EQ(statistics.at("frames").size(), 3U);
    for (const Json& frame : statistics.at("frames")) {
        for (const char* key : {"pages_requested", "pages_drawn", "pages_cached", "pages_degraded", "triangles_drawn"})
            EXPECT_TRUE(frame.at(key).is_number_unsigned()) << key;
        EXPECT_TRUE(frame.at("gpu_ms").at("mark_pages").is_number());
    }
}

TEST_F(Cli, FlagsReachTheLibrary) {
    ASSERT_EQ(run("render" + kView +
                  "--sun 2,1,0 --light 1 --mask m.png --frames 2 --no-cache --pool-pages 16 --stats s.json"),
              0)
        << err;
    EXPECT_EQ(png("m.png").on_floor_at(-3, 0), 0);
    EXPECT_EQ(png("m.png").on_floor_at(-1, 2), 255);
    const Json last = json("s.json").at("frames").at(1);
    EXPECT_EQ(last.at("pages_cached"), 0);
    EXPECT_LE(last.at("pages_drawn").get<int>(), 16);
}

TEST_F(Cli, ComparesWithRayTracing) {
    ASSERT_EQ(run("compare" + kView + "-o c.png --stats s.json"), 0) << err;
    EXPECT_NE(out.find("wrong"), std::string::npos);
    EXPECT_EQ(png("c.png").width, 3 * 80);
    const Json error = json("s.json").at("frames").at(0).at("error");
    EXPECT_EQ(error.at("judged_pixels"), 64 * 64);
    EXPECT_EQ(error.at("gross_percent"), 0);
}

TEST_F(Cli, RendersTheDemoWithNoSceneAndNoOutputNamed) {
    ASSERT_EQ(run("render --size 48x27"), 0) << err;
    EXPECT_EQ(files(), Names{"gnomon.png"});
    const Png picture = png("gnomon.png");
    EXPECT_GT(std::set(picture.bytes.begin(), picture.bytes.end()).size(), 50U);
}

TEST_F(Cli, BenchmarksOnStandInsAndSaysSo) {
    ASSERT_EQ(run("bench sponza-walk --size 16x9 --frames 2 --pool-pages 64 --stats s.json"), 0) << err;
    EXPECT_NE(out.find("stand-in"), std::string::npos);
    const Json walk = json("s.json").at("benchmarks").at(0);
    EXPECT_EQ(walk.at("name"), "sponza-walk");
    EXPECT_EQ(walk.at("stand_in"), true);
    EXPECT_GE(walk.at("p99_ms").get<double>(), walk.at("median_ms").get<double>());
    EXPECT_GT(walk.at("pages_cached").get<int>(), 0);
}

} // namespace
