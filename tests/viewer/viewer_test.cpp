// Drives the viewer's window as a user would.
#include "../cli/fixture.h"

namespace gnomon::tests {
namespace {

// Newer versions of GLFW try Wayland first, whose library complains if it has no folder to look in.
const std::string kNoWayland = "-u WAYLAND_DISPLAY XDG_RUNTIME_DIR=\"$PWD\"";

// The word after a flag; empty if the command lacks it.
std::string value_of(const std::string& command, const std::string& flag) {
    const size_t at = command.find(" " + flag + " ");
    std::string value;
    if (at != std::string::npos) std::istringstream(command.substr(at + flag.size() + 2)) >> value;
    return value;
}

void expect_alike(const Png& shown, const Png& again) {
    ASSERT_EQ(shown.bytes.size(), again.bytes.size());
    size_t differing = 0;
    for (size_t i = 0; i < shown.bytes.size(); ++i) differing += std::abs(shown.bytes[i] - again.bytes[i]) > 2;
    EXPECT_LT(differing, shown.bytes.size() / 1000);
}

class Viewer : public Cli {
protected:
    void TearDown() override {
        if (program_) quit();
        Cli::TearDown();
    }

    void start(const std::string& arguments) {
        const std::string line = "cd '" + here.string() + "' && env " + kNoWayland +
                                 " timeout 120 '" GNOMON_PROGRAM "' view " + arguments + " 2>&1";
        program_ = popen(line.c_str(), "r");
        act("search --sync --onlyvisible --name ^Gnomon$ windowmove 0 0 windowfocus --sync");
    }

    static void act(const std::string& actions) {
        ASSERT_EQ(std::system(("timeout 60 xdotool " + actions).c_str()), 0) << actions;
    }

    // Returns the line that the viewer prints in answer.
    std::string press(const std::string& key) {
        act("key " + key);
        std::string line;
        for (int letter = 0; (letter = std::fgetc(program_)) != EOF && letter != '\n';)
            line += static_cast<char>(letter);
        return line;
    }

    int quit() {
        EXPECT_EQ(press("Escape"), "");
        return pclose(std::exchange(program_, nullptr));
    }

private:
    FILE* program_ = nullptr;
};

TEST_F(Viewer, SaysThatThereIsNoDisplay) {
    environment = "env -u DISPLAY " + kNoWayland;
    expect_failure(1, "view ../scene.gltf", "no display");
}

TEST_F(Viewer, FollowsKeysAndMouseAndCopiesACommandForWhatItShows) {
    if (!std::getenv("GNOMON_OWN_DISPLAY")) GTEST_SKIP() << "it moves the mouse; ctest runs it under Xvfb";
    fs::copy(root / "scene.gltf", root / "it's $a scene.gltf");
    start(
        "\"../it's \\$a scene.gltf\" --size 200x120 --eye 0,5,6 --target 0,0,0 --pool-pages 128 --cascade-size 256 "
        "--validate");
    const std::string first = press("c");
    ASSERT_EQ(value_of(first, "--eye"), "0,5,6") << first;

    press("h c");
    act("mousemove 100 60 mousedown 1 mousemove 120 50 mouseup 1");
    const std::string turned = press("c");
    EXPECT_EQ(value_of(turned, "--eye"), "0,5,6");
    EXPECT_NE(value_of(turned, "--target"), "0,0,0");

    act("mousedown 3 mousemove 180 80 mouseup 3 key w 2");
    act("search --name ^Gnomon$ windowsize --sync 160 100");
    press("c");
    const std::string last = press("c");
    EXPECT_NE(value_of(last, "--eye"), "0,5,6");
    EXPECT_NE(value_of(last, "--sun"), "");
    EXPECT_EQ(value_of(last, "--technique"), "cascades");
    EXPECT_EQ(value_of(last, "--size"), "160x100");
    EXPECT_EQ(press("p"), "Wrote gnomon-1.png");

    EXPECT_EQ(value_of(press("1 f s c"), "--debug"), "bounds");
    EXPECT_EQ(press("p"), "Wrote gnomon-2.png");
    EXPECT_NE(value_of(press("f space c"), "--time"), "");
    EXPECT_EQ(quit(), 0);

    ASSERT_EQ(run(last.substr(last.find("render")) + " -o again.png"), 0) << err;
    expect_alike(png("gnomon-1.png"), png("again.png"));
    EXPECT_FALSE(png("gnomon-2.png") == png("gnomon-1.png"));
}

TEST_F(Viewer, ReshapesALightAndCopiesItsFlag) {
    if (!std::getenv("GNOMON_OWN_DISPLAY")) GTEST_SKIP() << "it types; ctest runs it under Xvfb";
    start("../scene.gltf --size 80x60 --pool-pages 128 --rect 0,3,0,2,0,0,0,0,1 --tube 1,2,3,1,2,4");
    const std::string first = press("c");
    EXPECT_EQ(value_of(first, "--rect"), "0,3,0,2,0,0,0,0,1");
    EXPECT_EQ(value_of(first, "--tube"), "1,2,3,1,2,4");

    // The choice follows the light as its type changes its number.
    const std::string tubes = press("l c");
    EXPECT_NE(tubes.find("--light 1 --tube 1,2,3,1,2,4 --tube -1,3,0,1,3,0"), std::string::npos) << tubes;
    EXPECT_EQ(value_of(press("l c"), "--point"), "0,3,0");
    const std::string last = press("l c");
    EXPECT_TRUE(value_of(last, "--rect").starts_with("0,3,0,")) << last;
    EXPECT_EQ(press("p"), "Wrote gnomon-1.png");
    EXPECT_EQ(quit(), 0);

    ASSERT_EQ(run(last.substr(last.find("render")) + " -o again.png"), 0) << err;
    expect_alike(png("gnomon-1.png"), png("again.png"));
}

TEST_F(Viewer, OpensAnotherFileAndOutlivesABadOne) {
    if (!std::getenv("GNOMON_OWN_DISPLAY")) GTEST_SKIP() << "it moves the mouse; ctest runs it under Xvfb";
    fs::copy(root / "scene.gltf", root / "other.gltf");
    start("../scene.gltf --size 360x120 --pool-pages 64");
    // The first frames make pipelines. Later ones are quick, and while the field has the keys only time can show one.
    for (int frame = 0; frame < 3; ++frame) press("c");
    const auto open = [&](const std::string& path) {
        act("mousemove 300 66 sleep 1 click 1 sleep 1 type " + path);
        return press("--delay 1000 End Return");
    };
    EXPECT_NE(open("../other").find("../other: "), std::string::npos);
    EXPECT_EQ(open(".gltf"), "Opened ../other.gltf");
    EXPECT_NE(press("c").find("other.gltf"), std::string::npos);
    EXPECT_EQ(quit(), 0);
}

} // namespace
} // namespace gnomon::tests
