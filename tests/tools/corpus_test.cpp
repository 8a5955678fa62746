// Real files, from the folder that GNOMON_SCENES names.
#include "near.h"
#include "scene/load.h"
#include "scene/pose.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>

namespace gnomon::tools {
namespace {

namespace fs = std::filesystem;

size_t all_triangles_in(const Scene& scene) {
    size_t triangles = 0;
    for (const std::vector<Instance>* instances : {&scene.instances, &scene.faint_instances})
        for (const Instance& instance : *instances) triangles += scene.meshes.at(instance.mesh).indices.size() / 3;
    return triangles;
}

class Corpus : public testing::Test {
protected:
    void SetUp() override {
        const char* name = std::getenv("GNOMON_SCENES");
        if (name == nullptr || *name == '\0') GTEST_SKIP() << "set GNOMON_SCENES to a folder of scenes";
        folder = name;
    }

    fs::path folder;
};

TEST_F(Corpus, EveryFileGivesTrianglesOrAWarning) {
    const std::regex scene_extension(R"(\.(glb|gltf|obj))", std::regex::icase);
    int files = 0;
    for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
        if (!std::regex_match(path.extension().string(), scene_extension)) continue;
        SCOPED_TRACE(path);
        ++files;
        Scene scene;
        EXPECT_NO_THROW(scene = load_scene(path));
        if (scene.instances.empty()) {
            EXPECT_TRUE(!scene.warnings.empty() || !scene.faint_instances.empty());
            continue;
        }
        const Bounds bounds = world_bounds(scene, pose_at(scene, duration(scene) / 2));
        EXPECT_TRUE(std::isfinite(glm::distance(bounds.low, bounds.high)));
    }
    EXPECT_GT(files, 0);
}

TEST_F(Corpus, KnownFilesHaveTheirTriangles) {
    const std::map<std::string, size_t> triangles{
        {"sponza.glb", 262'267}, {"track.glb", 120'720},   {"graces.glb", 424'622},        {"tokyo.glb", 141'800},
        {"fox.glb", 576},        {"cesium-man.glb", 4672}, {"pandora/pandora.obj", 60'810}};
    int found = 0;
    for (const auto& [name, count] : triangles) {
        if (!fs::exists(folder / name)) continue;
        ++found;
        EXPECT_EQ(all_triangles_in(load_scene(folder / name, AlphaHandling::opaque)), count) << name;
    }
    if (found == 0) GTEST_SKIP() << "the folder has none of them";
}

TEST_F(Corpus, CompressedFilesMatchTheirOriginals) {
    const std::map<std::string, std::string> originals{
        {"Box/glTF-Draco/Box.gltf", "Box/glTF/Box.gltf"},
        {"Lantern/glTF-Quantized/Lantern.gltf", "Lantern/glTF/Lantern.gltf"},
        {"Meshopt/Fox.meshopt.glb", "../fox.glb"},
        {"Meshopt/Lantern.meshopt.glb", "Lantern/glTF/Lantern.gltf"},
        {"RiggedSimple/glTF-Draco/RiggedSimple.gltf", "RiggedSimple/glTF-Binary/RiggedSimple.glb"}};
    const fs::path samples = folder / "gltf-samples";
    if (!fs::exists(samples)) GTEST_SKIP() << "the folder has no gltf-samples";
    for (const auto& [name, original_name] : originals) {
        SCOPED_TRACE(name);
        const Scene scene = load_scene(samples / name), original = load_scene(samples / original_name);
        EXPECT_EQ(all_triangles_in(scene), all_triangles_in(original));
        const Bounds box = world_bounds(scene, pose_at(scene, 0.7));
        const Bounds expected = world_bounds(original, pose_at(original, 0.7));
        const double tolerance = 0.002 * glm::distance(expected.low, expected.high);
        EXPECT_TRUE(is_near(box.low, expected.low, tolerance));
        EXPECT_TRUE(is_near(box.high, expected.high, tolerance));
    }
}

} // namespace
} // namespace gnomon::tools
