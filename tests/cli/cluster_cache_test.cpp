// The cache by itself, which needs no device, and then through the program.
#include "cli/cluster_cache.h"

#include "bench/benchmarks.h"
#include "fixture.h"
#include "geometry/samples.h"
#include "scene/shapes.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace gnomon::tests {
namespace {

// Mesh 0 has everything that a description can point to.
tools::Scene scene_to_cache() {
    tools::Scene scene;
    scene.textures.push_back({.width = 2, .height = 1, .texels = {glm::u8vec4(255), glm::u8vec4(0)}});
    tools::Mesh mesh = saved_sample("skinned").mesh;
    mesh.alphas.assign(mesh.positions.size(), 0.9F);
    tools::add_mesh(scene, mesh, {.texture = 0, .alpha_cutoff = 0.5F});
    tools::add_mesh(scene, tools::box_mesh({1, 2, 3}));
    return scene;
}

std::vector<SavedBytes> bytes_of_each(const tools::SceneClusters& clusters) {
    std::vector<SavedBytes> all;
    all.reserve(clusters.meshes.size());
    for (const UniqueClusters& mesh : clusters.meshes) all.push_back(bytes_of(*mesh));
    return all;
}

class CachingCli : public Cli {
protected:
    fs::path folder() const { return here / "kept" / "here"; }

    // Returns how many triangles had to be built. Whichever those are, the clusters must be as with no cache.
    uint64_t build_cached(const tools::Scene& scene) {
        tools::ClusterCache cache(folder());
        testing::internal::CaptureStderr();
        const tools::SceneClusters clusters = tools::build_clusters(scene, {nullptr, &cache});
        err = testing::internal::GetCapturedStderr();
        EXPECT_TRUE(bytes_of_each(clusters) == bytes_of_each(tools::build_clusters(scene)));
        return clusters.built_triangles;
    }

    std::vector<fs::path> entries() const {
        std::vector<fs::path> paths(fs::directory_iterator(folder()), {});
        std::ranges::sort(paths);
        return paths;
    }

    void expect_one_warning(const std::string& subject, const char* cause) const {
        EXPECT_TRUE(err.starts_with("gnomon: warning: ") && err.find('\n') == err.size() - 1) << err;
        EXPECT_NE(err.find(subject), std::string::npos) << err;
        EXPECT_NE(err.find(cause), std::string::npos) << err;
    }
};

TEST_F(CachingCli, LoadsWhatItKeptAndBuildsWhatHasChanged) {
    tools::Scene scene = scene_to_cache();
    tools::Mesh& mesh = scene.meshes[0];
    tools::Texture& texture = scene.textures[0];
    const size_t triangles = mesh.indices.size() / 3;
    EXPECT_EQ(build_cached(scene), triangles + 12);
    texture.texels[0].r = 7;
    EXPECT_EQ(build_cached(scene), 0U);
    EXPECT_EQ(err, "");

    const std::function<void()> changes[] = {[&] { mesh.positions.back().z += 1; },
                                             [&] { mesh.uvs.back().y = 0.5F; },
                                             [&] { std::swap(mesh.indices.back(), mesh.indices.end()[-2]); },
                                             [&] { mesh.alphas.back() = 0.8F; },
                                             [&] { mesh.joints.back().w = 3; },
                                             [&] { mesh.joint_weights.back().w = 0; },
                                             [&] { texture.texels.back().a = 1; },
                                             [&] { std::swap(texture.width, texture.height); },
                                             [&] { texture.wrap_u = tools::Wrap::clamp; },
                                             [&] { texture.wrap_v = tools::Wrap::clamp; },
                                             [&] { texture.filter = tools::Filter::nearest; },
                                             [&] { scene.materials[mesh.material].alpha_cutoff = 0.4F; },
                                             [&] { mesh.joints.clear(); },
                                             [&] { mesh.morph_targets.emplace_back(); }};
    for (const std::function<void()>& change : changes) {
        SCOPED_TRACE(&change - changes);
        change();
        EXPECT_EQ(build_cached(scene), triangles);
        EXPECT_EQ(err, "");
    }
    EXPECT_EQ(entries().size(), 2 + std::size(changes));
}

TEST_F(CachingCli, RebuildsADamagedOrForeignFileWithAWarning) {
    const tools::Scene scene = scene_to_cache();
    build_cached(scene);
    const std::vector<fs::path> kept = entries();
    ASSERT_EQ(kept.size(), 2U);
    const std::string whole = text_of(kept[0]);
    const auto expect_mended = [&](const char* cause) {
        EXPECT_GT(build_cached(scene), 0U);
        expect_one_warning(kept[0], cause);
        EXPECT_TRUE(text_of(kept[0]) == whole);
        EXPECT_EQ(entries(), kept);
    };
    std::string flipped = whole;
    flipped[whole.size() / 2] ^= 1;
    for (const auto& [bytes, cause] :
         {std::pair(flipped, "checksum"), std::pair(whole.substr(0, whole.size() / 2), "cut short"),
          std::pair(text_of(kept[1]), "foreign"), std::pair(std::string(), "cut short")}) {
        std::ofstream(kept[0], std::ios::binary) << bytes;
        expect_mended(cause);
    }

    // A link is replaced, and what it led to is left alone.
    fs::remove(kept[0]);
    fs::create_symlink(root / "scene.gltf", kept[0]);
    expect_mended("foreign");
    EXPECT_EQ(text_of(root / "scene.gltf"), kScene);
}

TEST_F(CachingCli, BuildsAndWarnsOnceIfItCannotWrite) {
    std::ofstream(here / "kept") << "no folder";
    EXPECT_GT(build_cached(scene_to_cache()), 0U);
    expect_one_warning(folder(), "cannot write");
}

TEST_F(CachingCli, ProcessesThatShareAFolderAndAreInterruptedLeaveOnlyWholeFiles) {
    const tools::Scene scene = scene_to_cache();
    build_cached(scene);
    const std::vector<fs::path> kept = entries();
    for (int round = 0; round < 10; ++round) {
        std::vector<pid_t> writers(3);
        testing::internal::CaptureStderr();
        for (pid_t& writer : writers) {
            writer = fork();
            if (writer != 0) continue;
            for (tools::ClusterCache cache(folder());; tools::build_clusters(scene, {nullptr, &cache}))
                fs::remove(kept[round % 2]);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        for (const pid_t writer : writers) {
            int status = 0;
            EXPECT_TRUE(writer > 0 && kill(writer, SIGTERM) == 0 && waitpid(writer, &status, 0) == writer);
            EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
        }
        EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
        build_cached(scene);
        EXPECT_EQ(err, "");
        ASSERT_EQ(entries(), kept);
    }
}

TEST_F(CachingCli, RenderKeepsItsClusters) {
    ASSERT_EQ(run("render" + kView + "--pool-pages 128 --mask m.png --cluster-cache kept/here"), 0) << err;
    EXPECT_EQ(err, "");
    EXPECT_EQ(png("m.png").on_floor_at(-1, 2), 0);
    EXPECT_EQ(entries().size(), 1U);
    expect_failure(2, "render" + kView + "--cluster-cache ''", "--cluster-cache");
}

TEST_F(CachingCli, BenchCountsNoLoadAsABuild) {
    EXPECT_GT(build_cached(tools::make_benchmark("instances-still", {}, {.population = 0.0002}).scene), 0U);
    ASSERT_EQ(run("bench instances-still --population 0.0002 --runs virtual --size 32x18 --frames 1 --warm-up 0 "
                  "--pool-pages 128 --stats s.json --cluster-cache kept/here"),
              0)
        << err;
    const Json benchmark = json("s.json").at("benchmarks").at(0);
    EXPECT_EQ(benchmark.at("triangles_built"), 0);
    EXPECT_TRUE(benchmark.at("triangles_built_a_core_second").is_null());
    EXPECT_NE(out.find("all clusters loaded"), std::string::npos) << out;
    EXPECT_GT(benchmark.at("runs").at(0).at("triangles_drawn").get<double>(), 0);
}

} // namespace
} // namespace gnomon::tests
