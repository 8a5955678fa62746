// The flags for lights, techniques and pictures. How good the shadows are is for the library's tests.
#include "fixture.h"

namespace gnomon::tests {
namespace {

// The same floor, with a pane of faint glass in place of the roof and the roof above that.
std::string glass_scene() {
    Json scene = Json::parse(kScene);
    scene.erase("animations");
    scene["materials"] = {
        {{"alphaMode", "BLEND"}, {"pbrMetallicRoughness", {{"baseColorFactor", {1, 0.2, 0.2, 0.4}}}}}};
    scene["meshes"].push_back({{"primitives", {{{"attributes", {{"POSITION", 0}}}, {"material", 0}}}}});
    scene["nodes"][1]["translation"] = {-1, 2, -2};
    scene["nodes"].push_back({{"mesh", 1}, {"translation", {0, 1, 0}}});
    scene["scenes"][0]["nodes"].push_back(2);
    return scene.dump();
}

TEST_F(Cli, EveryTechniqueAndRasteriserCastsTheShadow) {
    const std::string render = "render" + kView + "--cascade-size 256 --mask m.png --stats s.json ";
    for (const std::string flags :
         {"--raster hardware --no-lod --no-occlusion", "--raster mixed --resolution-bias -1",
          "--technique cascades --cascades 2 --fit box --splits log --blend 0 --layering pass-each",
          "--technique cascades --splits 8.5 --shadow-distance 20 --raster hardware --layering geometry-shader",
          "--technique variance --cascades 1 --split-mix 0 --blur 2 --moments plain --bleed-clamp 0"}) {
        SCOPED_TRACE(flags);
        expect_success(render + flags);
        EXPECT_LT(png("m.png").on_floor_at(-1, 2), 10);
        EXPECT_GT(png("m.png").on_floor_at(1, 2), 245);
        const Json frame = json("s.json").at("frames").at(0);
        EXPECT_EQ(frame.at("pages_requested") == 0, flags.starts_with("--technique"));
        EXPECT_EQ(frame.at("raster") == "hardware", flags.find("hardware") != std::string::npos);
    }
}

TEST_F(Cli, LightsAreNumberedSunsThenPointsThenSpots) {
    const std::string lights =
        "render" + kFromAbove + "--spot -1,2,0,0,-1,0,70 --point 0,2,0 --sun 0,1,-2 --light-range 4 --mask m.png ";
    for (const std::string technique : {"--technique virtual", "--technique raytraced"}) {
        SCOPED_TRACE(technique);
        expect_success(lights + technique + " --light 1 -o p.png");
        EXPECT_EQ(png("m.png").on_floor_at(-3, 0), 0);
        EXPECT_EQ(png("m.png").on_floor_at(0.5, 0), 255);
        EXPECT_EQ(png("m.png").on_floor_at(3.5, 3.5), 0); // out of range
        EXPECT_LT(png("p.png").on_floor_at(-2.5, -1), png("p.png").on_floor_at(1.5, -1));
    }
    expect_success(lights + "--technique raytraced --light 2");
    EXPECT_EQ(png("m.png").on_floor_at(-3.5, 0), 255);
    EXPECT_EQ(png("m.png").on_floor_at(0.5, 0), 0);
}

TEST_F(Cli, RectanglesAndTubesComeLastAndOnlyATubeTakesTheRadius) {
    const auto mask = [&](const std::string& flags) {
        EXPECT_EQ(run("render" + kFromAbove + "--tube -2,2,0,0,2,0 --rect -1,2,0,1,0,0,0,0,1 --point 0,2,0 " +
                      "--technique raytraced --mask m.png " + flags),
                  0)
            << err;
        return png("m.png");
    };
    const Png rect = mask("--light 1");
    EXPECT_NEAR(rect.on_floor_at(-1, 2), 255 * 9.0 / 16, 2); // the pixel is centred 1/16 past half shadow
    EXPECT_TRUE(mask("--light 1 --light-radius 0.5") == rect);
    EXPECT_FALSE(mask("--light 2 --light-radius 0.5") == mask("--light 2"));
}

TEST_F(Cli, RectanglesAndTubesGlowAndLightAFloorThatCutsThemInHalf) {
    const auto picture = [&](const std::string& light) {
        expect_success("render" + kFromAbove + "--technique raytraced -o p.png " + light);
        return png("p.png");
    };
    const Png window = picture("--rect 2,0,2,0,2,0,0,0,2");
    EXPECT_GT(window.on_floor_at(2.5, 2), window.on_floor_at(1.5, 2) + 80);
    const Png post = picture("--tube 2,-1,2,2,1,2");
    EXPECT_GT(post.on_floor_at(2.5, 2), window.on_floor_at(1.5, 2) + 80);

    // Off the floor's edge, against the sky.
    for (const char* light : {"--rect 4.5,1,0,0,0,2,0.5,0,0 --point 0,3,0 --light-radius 0.01",
                              "--tube 4.5,1,-1,4.5,1,1 --light-radius 0.2"}) {
        const Png glowing = picture(light);
        EXPECT_GT(glowing.on_floor_at(4.5, 0.75), glowing.on_floor_at(4.5, 3) + 50) << light;
    }
}

TEST_F(Cli, ALocalLightIsWellExposedInAnyUnit) {
    for (const double unit : {1e-3, 1e4}) {
        Json scene = Json::parse(kScene);
        scene["nodes"].push_back({{"children", {0, 1}}, {"scale", {unit, unit, unit}}});
        scene["scenes"][0]["nodes"] = {2};
        std::ofstream(root / "scaled.gltf") << scene;
        const auto times = [&](double number) { return std::to_string(number * unit); };
        expect_success("render ../scaled.gltf --size 80x64 -o p.png --target 0,0,0 --eye 0," + times(9) +
                       ",0 --ortho " + times(8) + " --point 0," + times(2) + ",0");
        EXPECT_NEAR(png("p.png").on_floor_at(1.5, 0), 215, 30) << unit;
        EXPECT_LT(png("p.png").on_floor_at(-3, 0), 80) << unit;
    }
}

TEST_F(Cli, SizesGivePenumbraeAndCompareMeasuresThem) {
    for (const char* light : {"--sun-size 11", "--point 0,2,0 --light-radius 0.3"}) {
        expect_success("compare" + kFromAbove + light + " --stats s.json");
        EXPECT_NE(out.find("penumbra error"), std::string::npos) << light;
        const Json error = json("s.json").at("frames").at(0).at("error");
        EXPECT_GT(error.at("penumbra_pixels").get<int>(), 20) << light;
        EXPECT_LT(error.at("penumbra_error").get<double>(), 0.15) << light;
    }
}

TEST_F(Cli, GlassIsSeenThroughAndReceivesShadows) {
    std::ofstream(root / "scene.gltf") << glass_scene();
    expect_success("render" + kView + "-o p.png --mask m.png");
    EXPECT_EQ(png("m.png").on_floor_at(0.5, 2), 255);
    const Png picture = png("p.png");
    EXPECT_LT(picture.on_floor_at(-0.5, 0), picture.on_floor_at(0.5, 0) - 5);
    EXPECT_GT(picture.on_floor_at(0.5, 0), 200);
}

TEST_F(Cli, ARoofThatFacesDownIsThereFromAboveUnlessItIsOneSided) {
    Json scene = Json::parse(kScene);
    scene["nodes"][1]["scale"] = {1, -1, 1};
    scene["meshes"].push_back({{"primitives", {{{"attributes", {{"POSITION", 0}}}, {"material", 0}}}}});
    scene["nodes"][1]["mesh"] = 1;
    scene["materials"] = {{{"pbrMetallicRoughness", {{"baseColorFactor", {0, 0, 0, 1}}}}}};
    std::ofstream(root / "scene.gltf") << scene;
    for (const bool one_sided : {false, true}) {
        expect_success("render" + kView + "-o p.png --mask m.png" + (one_sided ? " --one-sided --gpu-transforms" : ""));
        EXPECT_EQ(png("p.png").on_floor_at(-1, 0) > 50, one_sided);
        EXPECT_EQ(png("m.png").on_floor_at(-1, 2), one_sided ? 255 : 0);
    }
}

TEST_F(Cli, FogIsDarkerInAShadow) {
    // From the side, only sky is behind the air between the floor and the roof.
    expect_success(
        "render ../scene.gltf --eye 0,0,3 --target 0,0,0 --ortho 8 --size 80x64 --sun 0,1,0 --fog --fog-distance 4 -o "
        "p.png");
    EXPECT_LT(png("p.png").on_floor_at(-1, -0.5), png("p.png").on_floor_at(2, -0.5));
}

TEST_F(Cli, DebugViewsDiffer) {
    std::set<std::vector<uint8_t>> pictures;
    for (const char* name : {"levels", "overdraw"}) {
        expect_success("render" + kView + "-o p.png --debug " + name);
        EXPECT_TRUE(pictures.insert(png("p.png").bytes).second) << name;
    }
}

} // namespace
} // namespace gnomon::tests
