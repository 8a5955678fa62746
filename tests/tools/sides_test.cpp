#include "scene/sides.h"

#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tools {
namespace {

TEST(Sides, ByDefaultOnlyBlackInsideOutShellsAreOneSided) {
    Mesh shell = box_mesh({1, 2, 3});
    for (size_t i = 0; i < shell.indices.size(); i += 3) std::swap(shell.indices[i], shell.indices[i + 1]);
    const Material black{.base_color = glm::vec3(0), .single_sided = true};
    Scene scene;
    add_mesh(scene, shell, black);
    add_mesh(scene, shell, {.single_sided = true}); // a room
    add_mesh(scene, box_mesh({1, 2, 3}), black);
    add_mesh(scene, grid_mesh({0, 5, 0}, {1, 0, 0}, {0, 0, 1}), black);
    add_mesh(scene, shell, {.base_color = glm::vec3(0)});
    const auto chosen = [&](Sides sides) {
        choose_sides(scene, sides);
        std::string flags;
        for (const Mesh& mesh : scene.meshes) flags += mesh.one_sided ? '1' : '0';
        return flags;
    };
    EXPECT_EQ(chosen(Sides::automatic), "10000");
    EXPECT_EQ(chosen(Sides::as_authored), "11110");
    EXPECT_EQ(chosen(Sides::both), "00000");
}

} // namespace
} // namespace gnomon::tools
