// At every level of detail, what is shut stays shut and what is a third open stays a third open.
#include "decoded.h"
#include "models.h"
#include "roofs.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace gnomon::tests {
namespace {

// Turns a model, scales it, and takes it up to 50 times its size from the origin.
struct Placement {
    double scale;
    glm::dmat4 object_from_model;

    explicit Placement(Random& random) : scale(std::pow(10.0, between(random, -4, 4))) {
        const glm::dvec3 offset = in_cube(random, random() % 2 == 0 ? 0 : 100);
        const glm::dvec3 axis = in_cube(random, 1);
        const glm::dmat4 moved = glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(scale)), offset);
        object_from_model = glm::rotate(moved, double{between(random, 0, 6)}, axis);
    }

    Decoded built(tools::Mesh mesh) const {
        for (glm::vec3& position : mesh.positions) position = object_from_model * glm::dvec4(position, 1);
        return decode(build(mesh));
    }

    Faces in_model(Faces faces) const {
        const glm::dmat4 model_from_object = glm::inverse(object_from_model);
        for (Face& face : faces) {
            for (glm::vec3& corner : face.corners) corner = model_from_object * glm::dvec4(corner, 1);
        }
        return faces;
    }
};

// One for each level, or each few whose errors are alike, up to `most_error`.
std::vector<double> errors_of_cuts(const Decoded& built, double most_error) {
    std::vector<double> errors{0};
    for (size_t i = 0; i < built.clusters.size(); ++i) errors.push_back(built.boxes[i].own_error);
    std::ranges::sort(errors);
    std::vector<double> chosen{0};
    for (const double error : errors) {
        if (error > 1.5 * chosen.back() && error < most_error) chosen.push_back(error);
    }
    chosen.push_back(most_error);
    return chosen;
}

// The share that the faces stop of the rays along `toward`, through the square of that half side round the origin.
double cover_of(const Faces& faces, glm::dvec3 toward, double half_side) {
    constexpr int kRays = 300;
    // Askew, so that the rays keep step with no pattern.
    const glm::dmat2 turn(0.9397, 0.342, -0.342, 0.9397);
    const auto cross = [](glm::dvec2 a, glm::dvec2 b) { return a.x * b.y - a.y * b.x; };
    std::vector<bool> stopped(size_t{kRays} * kRays);
    for (const Face& face : faces) {
        std::array<glm::dvec2, 3> at{};
        for (size_t i = 0; i < 3; ++i) {
            const glm::dvec3 level = glm::dvec3(face.corners[i]) - toward * (face.corners[i].y / toward.y);
            at[i] = (turn * glm::dvec2(level.x, level.z) / half_side + 1.0) * (kRays / 2.0) - 0.37;
        }
        const glm::ivec2 low = glm::max(glm::ceil(glm::min(at[0], glm::min(at[1], at[2]))), 0.0);
        const glm::ivec2 high = glm::min(glm::floor(glm::max(at[0], glm::max(at[1], at[2]))), kRays - 1.0);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::dvec2 ray(x, y);
                const glm::dvec3 sides(cross(at[0] - ray, at[1] - ray), cross(at[1] - ray, at[2] - ray),
                                       cross(at[2] - ray, at[0] - ray));
                if (std::min({sides.x, sides.y, sides.z}) >= 0 || std::max({sides.x, sides.y, sides.z}) <= 0)
                    stopped[y * kRays + x] = true;
            }
        }
    }
    return static_cast<double>(std::count(stopped.begin(), stopped.end(), true)) / (kRays * kRays);
}

glm::dvec3 toward_a_high_light(Random& random) {
    return glm::vec3(0, 1, 0) + glm::vec3(1, 0, 1) * in_cube(random, 0.7F);
}

// Cuts some triangles into four, but not their neighbours.
tools::Mesh with_t_junctions(Random& random, tools::Mesh mesh) {
    for (size_t first = 0, end = mesh.indices.size(); first < end; first += 3) {
        if (random() % 3 != 0) continue;
        const std::array corners{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]};
        const auto middle = static_cast<uint32_t>(mesh.positions.size());
        for (uint32_t i = 0; i < 3; ++i) {
            mesh.positions.push_back(0.5F * (mesh.positions[corners[i]] + mesh.positions[corners[(i + 1) % 3]]));
            mesh.indices[first + i] = middle + i;
            mesh.indices.insert(mesh.indices.end(), {corners[i], middle + i, middle + (i + 2) % 3});
        }
    }
    return mesh;
}

// A closed surface has no crack for any ray, from any side.
TEST(Cover, EveryCutOfAShutMeshIsClosedWhetherItWasWeldedOrNot) {
    for_seeds(16, [](Random& random) {
        tools::Mesh mesh = ring(random, 6 + random() % 30);
        if (random() % 2 == 0) mesh = with_t_junctions(random, mesh);
        if (random() % 4 != 0) mesh = roofs::as_soup(mesh, std::pow(10.0F, between(random, -6, -4)));
        const Placement placement(random);
        const Decoded built = placement.built(mesh);
        for (const double error : errors_of_cuts(built, 0.1 * placement.scale)) RC_ASSERT(is_closed(built.cut(error)));
        RC_ASSERT(built.cut(0.1 * placement.scale).size() < 1000U);
    });
}

TEST(Cover, ThePolesAndTheSeamOfASphereClose) {
    // In floats the sine of pi is not 0, so no two vertices of the lower pole are alike.
    tools::Mesh sphere;
    roofs::for_cells(40, 20, [&](glm::ivec2 cell) {
        roofs::add_cell(sphere, [&](glm::vec2 at) {
            const glm::vec2 angle = (glm::vec2(cell) + at) * (glm::pi<float>() / 20);
            return glm::vec3(glm::sin(angle.y) * glm::vec2(glm::cos(angle.x), glm::sin(angle.x)), glm::cos(angle.y));
        });
    });
    for (const tools::Mesh& mesh : {sphere, roofs::as_soup(sphere, 1e-6F)}) {
        const Decoded built = decode(build(mesh));
        for (const double error : errors_of_cuts(built, 0.3)) EXPECT_TRUE(is_closed(built.cut(error))) << error;
    }
}

TEST(Cover, ClosingASeamCountsAsErrorAndKeepsTheMask) {
    // The right half has three times as many cells along the seam, and lies a little further off.
    tools::Mesh mesh = tools::grid_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 2});
    append(mesh, tools::grid_mesh({1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 6}), {0, 0, 2e-6F});
    for (size_t i = 0; i < mesh.uvs.size(); ++i) mesh.uvs[i] = glm::vec2(mesh.positions[i]) + (i < 9 ? 0.0F : 5.0F);
    const Decoded built = decode(build(mesh));
    EXPECT_GE(built.mesh.position_error, 2e-6F);
    EXPECT_EQ(built.clusters[0].size(), mesh.indices.size() / 3 + 4);
    for (const Face& face : built.clusters[0]) {
        const float shift = face.corners[0].x + face.corners[1].x + face.corners[2].x < 3 ? 0 : 5;
        for (size_t i = 0; i < 3; ++i) EXPECT_LT(glm::distance(face.uvs[i], glm::vec2(face.corners[i]) + shift), 1e-5);
    }
}

TEST(Cover, ASlitThatWasMeantStaysOpen) {
    tools::Mesh mesh = tools::grid_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    append(mesh, tools::grid_mesh({1.0001F, 0, 0}, {1, 0, 0}, {0, 1, 0}));
    EXPECT_EQ(build(mesh).position_error, 0);
}

TEST(Cover, EveryCutOfARoofOfPartsStopsEveryRay) {
    for_seeds(12, [](Random& random) {
        const auto cells = static_cast<int>(16 + random() % 40);
        const float size = random() % 3 == 0 ? 1 : between(random, 1.05F, 2.5F);
        const float height = size == 1 ? 0 : between(random, 0, 0.4F);
        const float thickness = between(random, 0.02F, 0.2F);
        const tools::Mesh mesh =
            random() % 2 == 0 ? roofs::shingles(cells, size, height) : roofs::bricks(cells / 2, size, thickness);
        const Placement placement(random);
        const Decoded built = placement.built(mesh);
        const glm::dvec3 toward = toward_a_high_light(random);
        // Where parts merely abut, rounding leaves hairlines in the finest level too.
        const double least = size == 1 ? 0.999 : 1;
        for (const double error : errors_of_cuts(built, 0.25 * placement.scale))
            RC_ASSERT(cover_of(placement.in_model(built.cut(error)), toward, 1.1) >= least);
    });
}

// Down to where the whole mesh is about a dozen texels across.
void expect_cover_kept(Random& random, const tools::Mesh& mesh) {
    const Placement placement(random);
    const Decoded built = placement.built(mesh);
    const glm::dvec3 toward = toward_a_high_light(random);
    const double cover = cover_of(faces_of(mesh), toward, 3);
    for (const double error : errors_of_cuts(built, 0.2 * placement.scale))
        RC_ASSERT(std::abs(cover_of(placement.in_model(built.cut(error)), toward, 3) / cover - 1) < 0.05);
}

TEST(Cover, EveryCutOfAPerforatedSheetKeepsItsCover) {
    for_seeds(6, [](Random& random) {
        const auto period = static_cast<int>(2 + random() % 6);
        expect_cover_kept(random, roofs::sieve(20 * period, period, random() % 2 == 0 ? 0 : 0.5F));
    });
}

TEST(Cover, EveryCutOfCablesKeepsTheirCover) {
    for_seeds(6, [](Random& random) {
        const auto sides = static_cast<int>(5 + random() % 12);
        expect_cover_kept(random, roofs::cables(30, sides, static_cast<int>(4 + random() % 20)));
    });
}

TEST(Cover, EveryCutOfSpacedCardsOrOfARoughSoupKeepsItsCover) {
    for_seeds(4, [](Random& random) {
        expect_cover_kept(random, roofs::shingles(40, between(random, 0.6F, 0.95F), 0.5F));
        expect_cover_kept(random, roofs::as_soup(roofs::sieve(40, 1, 0.5F), between(random, 3e-4F, 5e-3F)));
    });
}

TEST(Cover, SievesAndCablesStillGetSimple) {
    for (const tools::Mesh& mesh : {roofs::sieve(150, 3, 0), roofs::cables(30, 12, 20)})
        EXPECT_LT(decode(build(mesh)).cut(0.35).size(), mesh.indices.size() / 3 / 5);
}

} // namespace
} // namespace gnomon::tests
