// The command line's contract.
#include "fixture.h"

#include <unistd.h>

#include <csignal>

namespace gnomon::tests {
namespace {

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
    expect_failure(2, "render --spot 0,1,0,0,0,0,30", "--spot");
    expect_failure(2, "render --spot 0,1,0,0,-1,0,200", "--spot");
    expect_failure(2, "render --rect 0,1,0,1,0,0", "--rect");
    expect_failure(2, "render --rect 0,1,0,1,0,0,0,0,0", "--rect");
    expect_failure(2, "compare --rect 0,1,0,1,0,0,-2,0,0", "--rect");
    expect_failure(2, "bench --rect 0,1,0,1,0,0,0,0,nan", "--rect");
    expect_failure(2, "render --tube 0,1,0,0,1,0", "--tube");
    expect_failure(2, "render --tube 0,1,0,inf,1,0", "--tube");
    expect_failure(2, "render --sun-size 12", "--sun-size");
    expect_failure(2, "render --light-radius -1", "--light-radius");
    expect_failure(2, "render --splits 3,2", "--splits");
    expect_failure(2, "render --splits 2,3 --cascades 4", "--cascades");
    expect_failure(2, "render --debug pages --technique raytraced", "--debug");
    expect_failure(2, "render ../scene.gltf --night", "--night");
    expect_failure(2, "bench --runs virtual,magic", "--runs");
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

TEST_F(Cli, NoOutputOverwritesAFileOfTheScene) {
    fs::create_symlink(root / "scene.gltf", here / "link.png");
    for (const char* output : {"-o ../scene.gltf", "--stats ../work/../scene.bin", "--mask link.png"})
        expect_failure(1, "render" + kView + output, "not overwritten");
    EXPECT_EQ(text_of(root / "scene.gltf"), kScene);
    EXPECT_EQ(fs::file_size(root / "scene.bin"), sizeof kSceneData);

    std::ofstream(here / "a.obj") << "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n";
    std::ofstream(here / "a.mtl") << "newmtl unused\nmap_Bump -bm 2 bumps1.png\n";
    std::ofstream(here / "bumps1.png") << "precious";
    for (const char* output : {"--stats a.mtl", "--mask bumps%d.png"})
        expect_failure(1, std::string("render a.obj --size 8x8 --frames 2 --technique raytraced ") + output,
                       "not overwritten");
    EXPECT_EQ(text_of(here / "bumps1.png"), "precious");
}

TEST_F(Cli, AnInterruptedRunLeavesNothingBehind) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const std::string line = "cd '" + here.string() + "' && exec '" GNOMON_PROGRAM "' render" + kView +
                                 "--technique raytraced --frames 100000 --mask m%d.png";
        const pid_t child = fork();
        if (child == 0) {
            std::signal(signal, SIG_DFL);
            execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
            _exit(1);
        }
        int status = 0;
        while (files().size() < 3) ASSERT_EQ(waitpid(child, &status, WNOHANG), 0);
        kill(child, signal);
        waitpid(child, &status, 0);
        EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal) << status;
        EXPECT_EQ(files(), Names{});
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
    EXPECT_EQ(error.at("blemish_percent"), 0);
    EXPECT_NEAR(error.at("shadow_lost_percent").get<double>(), 0, 4); // the roof hides some of its shadow's blur
}

// Shadows end before the floor. The roof's is 16 pixels square, and the outer two are excused by the light beside them.
TEST_F(Cli, CompareSeesAShadowThatIsLost) {
    ASSERT_EQ(run("compare" + kView + "--technique cascades --cascade-size 256 --shadow-distance 4 --stats s.json"), 0)
        << err;
    EXPECT_NE(out.find("blemished 3.516%  shadow lost 100.00%"), std::string::npos) << out;
    const Json error = json("s.json").at("frames").at(0).at("error");
    EXPECT_DOUBLE_EQ(error.at("blemish_percent").get<double>(), 100.0 * 12 * 12 / (64 * 64));
    EXPECT_EQ(error.at("shadow_lost_percent"), 100);
}

TEST_F(Cli, RendersTheDemoWithNoSceneAndNoOutputNamed) {
    ASSERT_EQ(run("render --size 48x27"), 0) << err;
    EXPECT_EQ(files(), Names{"gnomon.png"});
    const Png picture = png("gnomon.png");
    EXPECT_GT(std::set(picture.bytes.begin(), picture.bytes.end()).size(), 50U);
}

} // namespace
} // namespace gnomon::tests
