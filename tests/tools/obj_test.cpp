#include "files.h"
#include "scene/png.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

class Obj : public FileTest {
protected:
    Scene load(const std::string& text, AlphaHandling alpha = AlphaHandling::as_authored) const {
        return load_scene(write("a.OBJ", text), alpha);
    }

    Scene load_with_material(const std::string& lines, AlphaHandling alpha = AlphaHandling::as_authored) const {
        write("my ❤.mtl", "newmtl paint\n" + lines);
        return load("mtllib my ❤.mtl\n" + points + "vt 0.25 0.125\nusemtl paint\nf 1/1 2/1 3/1\n", alpha);
    }

    const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
};

TEST_F(Obj, CutsAConcavePolygonIntoTrianglesThatShareCorners) {
    const Mesh mesh = load("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 -2 -1\n").meshes.at(0);
    EXPECT_EQ(mesh.positions.size(), 6u);
    EXPECT_EQ(area_of(mesh), 3);
    EXPECT_TRUE(mesh.normals.empty() && mesh.colors.empty());
}

TEST_F(Obj, CutsAConcaveQuadAlongItsInnerDiagonal) {
    for (const char* face : {"f 1 2 3 4", "f 2 3 4 1", "f 4 3 2 1"})
        EXPECT_EQ(area_of(load(std::string("v 0 3 -2\nv -1 3 2\nv 0 3 0\nv 1 3 2\n") + face).meshes.at(0)), 2) << face;
}

// Outlines of bar charts, with a corner at every step along the base, started anywhere and run either way.
TEST_F(Obj, CoversPolygonsWhoseCornersLineUpOrRepeat) {
    std::mt19937 random(1);
    std::string text;
    int area = 0;
    for (int polygon = 0; polygon < 300; ++polygon) {
        const int bars = 2 + polygon % 6;
        std::vector<glm::ivec2> outline;
        for (int x = 0; x <= bars; ++x) outline.emplace_back(x, 0);
        for (int x = bars; x > 0; --x) {
            const int height = 1 + static_cast<int>(random() % 4);
            outline.insert(outline.end(), {{x, height}, {x - 1, height}});
            area += height;
        }
        std::rotate(outline.begin(), outline.begin() + static_cast<int>(random() % outline.size()), outline.end());
        if (random() % 2) std::reverse(outline.begin(), outline.end());
        std::string face = "f";
        for (size_t i = 0; i < outline.size(); ++i) {
            text += fmt::format("v {} {} {}\n", outline[i].x, polygon, outline[i].y);
            face += fmt::format(" -{}", outline.size() - i);
        }
        text += face + '\n';
    }
    EXPECT_EQ(area_of(load(text).meshes.at(0)), area);
}

TEST_F(Obj, JoinsContinuedLines) {
    for (const char* face : {"f 1 2 \\\n3\n", "f 1\\\r\n2 \\ \r\n  3", "# from C:\\models\\\nf 1 2 3"})
        EXPECT_EQ(area_of(load(points + face).meshes.at(0)), 0.5f) << face;
}

TEST_F(Obj, ALineMayEndInAComment) {
    write("a.mtl", "newmtl red # a colour\nKd 1 0 0 # 2\n");
    const Scene scene =
        load("mtllib a.mtl # here\nv 9 9 9 # 1 of 4\n" + points + "usemtl red #\nf 2 3 4 # a roof\nf 2 3 4#5");
    EXPECT_EQ(area_of(scene.meshes.at(0)), 1);
    EXPECT_EQ(scene.materials.at(0).base_color, glm::vec3(1, 0, 0));
}

TEST_F(Obj, ReadsDecimalCommas) {
    write("a.png", encode_png(Picture({1, 1})));
    write("a.mtl", "newmtl paint\nd 0,75\nmap_Kd -o 0,25 a.png\n");
    const Scene scene = load("mtllib a.mtl\nv 1,5 -0,5 ,25\n" + points + "vt 0,5 0,25\nusemtl paint\nf 1/1 2/1 3/1\n");
    EXPECT_EQ(scene.meshes.at(0).positions.at(0), glm::vec3(1.5, -0.5, 0.25));
    EXPECT_EQ(scene.meshes[0].uvs.at(0), glm::vec2(0.75, 0.75));
    EXPECT_EQ(scene.materials.at(0).alpha, 0.75f);
}

TEST_F(Obj, AMaterialsNameIsItsWholeLine) {
    write("a.mtl", "newmtl Material #24\n\tKd 1 0 0\nnewmtl Material #25\n\tKd 0 1 0\n");
    EXPECT_EQ(load(points + "usemtl Material #25\nf 1 2 3\nmtllib a.mtl\n").materials.at(0).base_color,
              glm::vec3(0, 1, 0));
}

TEST_F(Obj, AMapsNameStartsFromItsMtlFilesFolder) {
    std::filesystem::create_directory(folder / "materials");
    write("a.png", encode_png(Mask({1, 1}, 10)));
    write("materials/a.png", encode_png(Mask({1, 1}, 20)));
    write("materials/a.mtl", "newmtl leaf\nmap_d a.png\n");
    EXPECT_EQ(load("mtllib materials\\a.mtl\n" + points + "usemtl leaf\nf 1 2 3\n").textures.at(0).texels.at(0).a, 20);
}

TEST_F(Obj, DissolveOverrulesTransparency) {
    EXPECT_EQ(load_with_material("Tr 0.25\n").materials.at(0).alpha, 0.75f);
    EXPECT_FALSE(load_with_material("d 1\nTr 1\n").materials.at(0).blended);
    EXPECT_FALSE(load_with_material("Tr 1\nd 1\n").materials.at(0).blended);
}

TEST_F(Obj, KeepsNormalsAndColoursOnlyIfAllHaveThem) {
    const std::string vertices = "v 0 0 0 1 1 1 1\nv 1 0 0 1\nv 0 1 0 1 1 1\nvn -1.#IND00 0 1\n";
    const Mesh mixed = load(vertices + "f 1//1 2//1 3//1\ng other\nf 1 2 3\n").meshes.at(0);
    EXPECT_EQ(area_of(mixed), 1);
    EXPECT_TRUE(mixed.normals.empty() && mixed.colors.empty());
    EXPECT_EQ(load(vertices + "f 1/1/1 2/2/1 3/3/1\n").meshes.at(0).normals.size(), 3u);
}

TEST_F(Obj, ReadsNormalsAndVertexColours) {
    const Mesh mesh = load("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nvn 0 0 4\nf 1//1 2//1 3//1\n").meshes.at(0);
    EXPECT_EQ(mesh.normals.at(2), glm::vec3(0, 0, 1));
    EXPECT_NEAR(mesh.colors.at(1).g, 1, 1e-6);
    EXPECT_EQ(mesh.colors[1].r, 0);
}

TEST_F(Obj, AByteOrderMarkAndOtherSpacingChangeNothing) {
    const Mesh plain = load(points + "f 1 2 3\n").meshes.at(0);
    for (const char* text :
         {"\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n", "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3",
          " v\t0  0 0 \n\nv +1e0 0 0\nv 0 1. .0\nf\t1  2 3 \n"})
        EXPECT_EQ(load(text).meshes.at(0).positions, plain.positions);
}

TEST_F(Obj, GivesEachMaterialOneMesh) {
    write("a.mtl", "\xef\xbb\xbfnewmtl red\r\nKd 1 0 0\r\nnewmtl glass\r\nKd 0 0 1\r\nd 0.25\r\n");
    const std::string text =
        "mtllib a.mtl\n" + points + "usemtl red\nf 1 2 3\nusemtl glass\nf 1 2 3\no other\nusemtl red\nf 3 2 1\n";
    const Scene scene = load(text);
    ASSERT_EQ(scene.instances.size(), 1u);
    const Mesh& red = scene.meshes.at(scene.instances[0].mesh);
    EXPECT_EQ(red.indices.size(), 6u);
    EXPECT_EQ(scene.materials.at(red.material).base_color, glm::vec3(1, 0, 0));
    EXPECT_EQ(scene.materials.at(scene.meshes.at(scene.faint_instances.at(0).mesh).material).alpha, 0.25f);
    EXPECT_EQ(load(text, AlphaHandling::opaque).instances.size(), 2u);
}

TEST_F(Obj, JoinsColourAndOpacityMapsIntoOneTexture) {
    std::filesystem::create_directory(folder / "maps");
    write("maps/a b.png", encode_png(Picture({1, 1}, {10, 20, 30, 40})));
    Mask mask({2, 1});
    mask.pixels = {0, 200};
    write("maps/mask.png", encode_png(mask));
    const std::string maps = "map_Kd maps\\a b.png\nmap_d -clamp on -s 2 2 1 maps/mask.png\n";

    const Scene scene = load_with_material(maps);
    EXPECT_TRUE(scene.warnings.empty());
    EXPECT_EQ(scene.textures.at(0).texels, (std::vector<glm::u8vec4>{{10, 20, 30, 0}, {10, 20, 30, 200}}));
    EXPECT_EQ(scene.textures[0].wrap_u, Wrap::clamp);
    EXPECT_EQ(scene.materials.at(0).alpha_cutoff, 0.5f);
    EXPECT_EQ(scene.meshes.at(0).uvs.at(0), glm::vec2(0.5, 0.75));
    EXPECT_FALSE(load_with_material(maps, AlphaHandling::opaque).materials.at(0).alpha_cutoff);
    EXPECT_EQ(load_with_material("map_d maps/a b.png\n").textures.at(0).texels.at(0), glm::u8vec4(255, 255, 255, 40));
}

TEST_F(Obj, WarnsOfWhatItLeavesOut) {
    EXPECT_TRUE(load_with_material("map_Kd lost.png\n").warnings.at(0).starts_with("image lost.png is left out"));
    EXPECT_TRUE(
        load("mtllib lost.mtl\n" + points + "f 1 2 3\n").warnings.at(0).starts_with("the materials in lost.mtl"));
    EXPECT_EQ(load(points + "l 1 2\n").warnings,
              (std::vector<std::string>{"points and lines are left out", "the scene has no triangles"}));

    std::string many = points;
    for (int i = 0; i < 50; ++i) many += fmt::format("mtllib {}.mtl\n", i);
    EXPECT_EQ(load(many + "f 1 2 3\n").warnings.size(), 11u);
}

TEST_F(Obj, RefusesBadContentsByLineOrName) {
    expect_refused(write("a.obj", ""), "empty");
    expect_refused(write("a.obj", "<html></html>"), "not an OBJ file");
    for (const char* vertex : {"v 0 nan 0", "v 0 0 1e39", "v 1,5,0 0 0", "v 0 0"})
        expect_refused(write("a.obj", points + vertex), "line 4: a vertex needs three finite numbers");
    for (const char* face : {"f 1 2 4", "f 1 2 -4", "f 1 2 3 4", "f 1 2 3 4 5", "f 1//1 2//1 3//1"})
        expect_refused(write("a.obj", points + face), "out of range");
    expect_refused(write("a.obj", points + "f 0 1 2"), "line 4");
    expect_refused(write("a.obj", points + "f 1 2"), "line 4: a face needs");

    write("a.mtl", std::string(8'000'001, '#'));
    expect_refused(write("a.obj", "mtllib a.mtl\nmtllib ./a.mtl\n" + points), "bytes of MTL files");

    std::string huge = points + "f";
    for (int corner = 0; corner < 4097; ++corner) huge += " 1";
    expect_refused(write("a.obj", huge), "4096 corners");
}

} // namespace
} // namespace gnomon::tools
