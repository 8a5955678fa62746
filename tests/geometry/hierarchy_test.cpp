// What the levels of detail promise to the shaders that choose among them.
#include "decoded.h"
#include "models.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <set>
#include <span>

namespace gnomon::tests {
namespace {

constexpr double kCoarsest = 1e29;

bool contains(vec4 outer, vec4 inner) {
    return glm::distance(glm::dvec3(outer), glm::dvec3(inner)) + inner.w <= outer.w;
}

bool contains(const Box& box, glm::dvec3 point, double slack = 0) {
    return glm::all(glm::lessThanEqual(glm::abs(point - glm::dvec3(box.centre)), glm::dvec3(box.half_size) + slack));
}

tools::Mesh opaque(tools::Mesh mesh) {
    mesh.uvs.clear();
    return mesh;
}

// The greatest distance between a posed cut and the posed mesh, as a multiple of the error that the cut allows.
double worst_posed_error(const tools::Mesh& mesh, const Decoded& built, double least_error,
                         const std::function<Faces(Faces)>& posed) {
    const Faces original = posed(faces_of(mesh));
    double worst = 0;
    std::set<double> errors{least_error};
    for (size_t i = 0; i < built.clusters.size(); ++i)
        errors.insert(std::max<double>(built.boxes[i].own_error, least_error));
    for (const double error : errors) {
        const Faces faces = posed(built.cut(error));
        worst = std::max(
            {worst, distance_between(original, faces, 500) / error, distance_between(faces, original, 500) / error});
    }
    return worst;
}

// Open at both ends, from y = -1 to 1. Its upper half follows joint 1, and the two blend from -`blend` to `blend`.
tools::Mesh skinned_tube(float blend) {
    constexpr uint32_t kSides = 24;
    tools::Mesh mesh = opaque(tools::grid_mesh({0, -1, 0}, {kSides, 0, 0}, {0, 2, 0}, {kSides, 100}));
    for (glm::vec3& position : mesh.positions) {
        const float angle = glm::two_pi<float>() * std::fmod(std::round(position.x), float{kSides}) / kSides;
        position = {0.1F * std::cos(angle), position.y, 0.1F * std::sin(angle)};
        const float upper = glm::smoothstep(-blend, blend, position.y);
        mesh.joints.emplace_back(0, 1, 0, 0);
        mesh.joint_weights.emplace_back(1 - upper, upper, 0, 0);
    }
    return mesh;
}

TEST(Hierarchy, EveryCutOfAClosedMeshIsClosed) {
    for_seeds(3, [](Random& random) {
        const tools::Mesh mesh = ring(random, 50 + random() % 30);
        const Decoded built = decode(build(mesh));
        const double area = area_of(faces_of(mesh));
        for (int step = 0; step < 12; ++step) {
            const double error = 2e-4 * std::pow(1.8, step);
            const glm::dvec3 light = in_cube(random, 3);
            const auto in_perspective = [&](vec4 sphere) {
                return 4 * error * std::max(glm::distance(glm::dvec3(sphere), light) - sphere.w, 0.0);
            };
            for (const Faces& faces : {built.cut(error), built.cut(in_perspective)}) {
                RC_ASSERT(is_closed(faces));
                RC_ASSERT(std::abs(area_of(faces) / area - 1) < 0.01 + 2 * error);
            }
        }
    });
}

TEST(Hierarchy, ErrorsRiseAndSpheresNest) {
    for_seeds(4, [](Random& random) {
        tools::Mesh mesh = ring(random, 20 + random() % 50);
        append(mesh, opaque(foliage(random, static_cast<int>(random() % 3000), 0.2F)));
        const Decoded built = decode(build(mesh));
        for (size_t i = 0; i < built.clusters.size(); ++i) {
            const float coarser_error = built.boxes[i].coarser_error;
            RC_ASSERT(built.boxes[i].own_error <= coarser_error);
            RC_ASSERT(contains(built.spheres[i].coarser, built.spheres[i].own));
            bool has_heir = coarser_error == kNoCoarser;
            for (size_t j = i + 1; j < built.clusters.size() && !has_heir; ++j)
                has_heir =
                    built.boxes[j].own_error == coarser_error && built.spheres[j].own == built.spheres[i].coarser;
            RC_ASSERT(has_heir);
        }
    });
}

TEST(Hierarchy, NodesBoundWhatIsBelowThem) {
    Random random(1);
    const Decoded built = decode(build(ring(random, 140)));
    ASSERT_GT(built.clusters.size(), kNodeChildren * kNodeChildren);
    for (size_t i = 0; i < built.clusters.size(); ++i) {
        for (const Face& face : built.clusters[i]) {
            for (const glm::vec3 corner : face.corners) ASSERT_TRUE(contains(built.boxes[i], corner));
        }
    }
    size_t first = 0;
    size_t count = built.clusters.size();
    for (uint32_t tier = 1; tier < kTiers; ++tier) {
        for (size_t i = 0; i < count; ++i) {
            const size_t parent = first + count + i / kNodeChildren;
            const Box& box = built.boxes[first + i];
            EXPECT_LE(built.boxes[parent].own_error, box.own_error);
            EXPECT_GE(built.boxes[parent].coarser_error, box.coarser_error);
            EXPECT_TRUE(contains(built.boxes[parent], box.centre - box.half_size, 1e-6));
            EXPECT_TRUE(contains(built.boxes[parent], box.centre + box.half_size, 1e-6));
            EXPECT_TRUE(contains(built.spheres[parent].own, built.spheres[first + i].own));
            EXPECT_TRUE(contains(built.spheres[parent].coarser, built.spheres[first + i].coarser));
        }
        first += count;
        count = (count + kNodeChildren - 1) / kNodeChildren;
    }
}

TEST(Hierarchy, RunsOfClustersAreCompact) {
    const Decoded built = decode(build(opaque(tools::grid_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {256, 128}))));
    const size_t runs = 2 * 256 * 128 / kClusterTriangles / kNodeChildren;
    double area = 0;
    for (const Box& box : std::span(built.boxes).subspan(built.clusters.size(), runs))
        area += 4 * box.half_size.x * box.half_size.y;
    EXPECT_LT(area, 1.3);
}

TEST(Hierarchy, TheStatedErrorIsAboutTheTrueDistance) {
    for_seeds(3, [](Random& random) {
        tools::Mesh mesh = ring(random, 48);
        if (random() % 2 == 0) mesh.indices.resize(mesh.indices.size() / 9 * 6);
        const Faces original = faces_of(mesh);
        const Decoded built = decode(build(mesh));
        float last = 0;
        for (size_t i = 0; i < built.clusters.size(); ++i) {
            const float error = built.boxes[i].own_error;
            if (error <= 2 * last) continue;
            last = error;
            const Faces faces = built.cut(error);
            const double distance =
                std::max(distance_between(original, faces, 2000), distance_between(faces, original, 500));
            // Only vertices are measured, and the middle of an edge can be further off.
            RC_ASSERT(distance < 1.5 * error);
            RC_ASSERT(distance > 0.5 * error);
        }
    });
}

TEST(Hierarchy, ADenserMeshDrawsHardlyMoreAndEndsInOneSmallCluster) {
    Random random(2);
    Random same = random;
    const Decoded sparse = decode(build(ring(random, 50)));
    const Decoded dense = decode(build(ring(same, 158)));
    for (const double error : {0.01, 0.02, 0.04, 0.08}) {
        // Over an octave, since a level may begin just before or after any one error.
        size_t sparse_count = 0;
        size_t dense_count = 0;
        for (const double scale : {1.0, 1.2, 1.4, 1.7}) {
            sparse_count += sparse.cut(scale * error).size();
            dense_count += dense.cut(scale * error).size();
        }
        EXPECT_LE(2 * dense_count, 3 * sparse_count) << error;
    }
    EXPECT_LT(dense.cut(0.02).size(), 2500U);
    EXPECT_EQ(dense.cut(kCoarsest).size(), dense.clusters.back().size());
    EXPECT_LE(dense.clusters.back().size(), 64U);
}

TEST(Hierarchy, AFlatWallSimplifiesForNothing) {
    const tools::Mesh wall = tools::grid_mesh({1, 2, 3}, {3, 0, 4}, {0, 2, 0}, {90, 70});
    for (const tools::Mesh& mesh : {wall, opaque(wall)}) {
        const Faces faces = decode(build(mesh)).cut(2e-5);
        EXPECT_LE(faces.size(), 64U);
        EXPECT_NEAR(area_of(faces), 10, 1e-3);
    }
}

TEST(Hierarchy, ASheetWithTwoSidesKeepsItsOutline) {
    // The sides are cut along different diagonals, so no triangle repeats and no edge has only one.
    tools::Mesh mesh;
    for (const glm::vec3 corner : {glm::vec3(0, 0, 0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)}) {
        append(mesh, opaque(tools::grid_mesh(corner, {1, 0, 0}, {0, 1, 0}, {8, 8})));
        append(mesh, opaque(tools::grid_mesh(corner + glm::vec3(1, 0, 0), {0, 1, 0}, {-1, 0, 0}, {8, 8})));
    }
    const Faces faces = decode(build(mesh)).cut(0.01);
    EXPECT_LT(distance_between(faces, faces_of(mesh), 500), 0.013);
    EXPECT_LT(distance_between(faces_of(mesh), faces, 500), 0.013);
}

TEST(Hierarchy, FoliageThinsOutAndKeepsItsArea) {
    for_seeds(3, [](Random& random) {
        const float side = between(random, 0.1F, 0.2F);
        // With UVs and no cutout it keeps its triangles; opaque, it would turn into splats.
        const tools::Mesh mesh = foliage(random, 6000, side);
        const Decoded built = decode(build(mesh));
        const Faces original = faces_of(mesh);
        RC_ASSERT(built.cut(0.25 * side).size() == original.size());
        RC_ASSERT(built.cut(8 * side).size() < original.size() / 8);
        RC_ASSERT(built.cut(kCoarsest).size() <= 64U);
        const auto corner_area = [](Faces faces) {
            std::erase_if(faces, [](const Face& face) { return face.corners[0].x < 0 || face.corners[0].y < 0; });
            return area_of(faces);
        };
        for (const float error : {side, 2 * side, 4 * side}) {
            RC_ASSERT(std::abs(area_of(built.cut(error)) / area_of(original) - 1) < 0.02);
            RC_ASSERT(std::abs(corner_area(built.cut(error)) / corner_area(original) - 1) < 0.15);
        }
    });
}

TEST(Hierarchy, ThinThingsOutlastTheirThickness) {
    const float thickness = 0.02F;
    tools::Mesh fence;
    for (int i = 0; i < 200; ++i) {
        const tools::Mesh picket =
            i % 2 == 0 ? tools::box_mesh({thickness, 1, thickness}) : tools::cone_mesh(thickness / 2, 0.002F, 1, 24);
        append(fence, opaque(picket), {0.1 * i, 0, 0});
    }
    const Decoded built = decode(build(fence));
    const Faces original = faces_of(fence);
    EXPECT_LT(built.cut(thickness / 4).size(), original.size() / 2);
    EXPECT_GT(area_of(built.cut(thickness / 4)), 0.85 * area_of(original));
    EXPECT_GT(area_of(built.cut(5 * thickness)), 0.7 * area_of(original));
    EXPECT_LT(distance_between(original, built.cut(thickness), 2000), 1.3 * thickness);
}

TEST(Hierarchy, TinyMeshesStayWhole) {
    for (const tools::Mesh& mesh : {tools::box_mesh({1, 2, 3}), tools::grid_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0})})
        EXPECT_EQ(decode(build(mesh)).cut(kCoarsest).size(), mesh.indices.size() / 3);
}

TEST(Hierarchy, AFlatSheetThatDeformsKeepsEnoughVerticesToWave) {
    const tools::Mesh mesh = opaque(tools::grid_mesh({0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {64, 64}));
    const Decoded built = decode(build(mesh, GNOMON_GEOMETRY_DEFORMS));
    for (const float radians_per_unit : {3.0F, 10.0F, 30.0F}) {
        std::vector<glm::vec3> waved = mesh.positions;
        // The slope is at most 1.
        for (glm::vec3& position : waved)
            position.z = std::sin(radians_per_unit * (0.8F * position.x + 0.6F * position.y)) / radians_per_unit;
        const auto wave = [&](Faces faces) { return deformed(std::move(faces), waved); };
        EXPECT_LT(worst_posed_error(mesh, built, 0.005, wave), 1.5);
    }
    EXPECT_LT(built.cut(0.2).size(), mesh.indices.size() / 3 / 10);
}

TEST(Hierarchy, AStraightTubeThatIsSkinnedKeepsEnoughVerticesToBend) {
    const std::array joints{glm::mat4(1), glm::rotate(glm::mat4(1), glm::radians(60.0F), {0, 0, 1})};
    const auto bend = [&](Faces faces) { return skinned(std::move(faces), joints); };
    for (const float blend : {0.01F, 0.1F, 0.5F}) {
        const tools::Mesh mesh = skinned_tube(blend);
        const Decoded built = decode(build(mesh));
        EXPECT_LT(worst_posed_error(mesh, built, 0.002, bend), 2.5);
        EXPECT_LT(built.cut(0.05).size(), mesh.indices.size() / 3 / 10);
    }
}

TEST(Hierarchy, AMaskNeitherSlidesNorCrossesASeam) {
    // Flat, so that only the UVs hold it back. Each half has its own warped piece of the mask.
    const auto uv_at = [](glm::vec3 p, bool right) { return glm::vec2(p.x + (right ? 10.0F : 0.0F), p.y + p.y * p.y); };
    tools::Mesh mesh;
    for (const bool right : {false, true}) {
        tools::Mesh half = tools::grid_mesh({right ? 1 : 0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {64, 64});
        for (size_t i = 0; i < half.uvs.size(); ++i) half.uvs[i] = uv_at(half.positions[i], right);
        append(mesh, half);
    }
    const Decoded built = decode(build(mesh));
    EXPECT_LT(built.cut(0.02).size(), 1000U);
    for (const double error : {0.001, 0.005, 0.02}) {
        for (const Face& face : built.cut(error)) {
            const glm::vec3 middle = (face.corners[0] + face.corners[1] + face.corners[2]) / 3.0F;
            const glm::vec2 uv = (face.uvs[0] + face.uvs[1] + face.uvs[2]) / 3.0F;
            const glm::vec2 slide = (uv - uv_at(middle, middle.x > 1)) / glm::vec2(1, 1 + 2 * middle.y);
            ASSERT_LT(glm::length(slide), 1.3 * error);
        }
    }
}

// Its sliver has next to no area, and a box of a million texels each way when the splats are sized.
TEST(Hierarchy, FoliageWithAStrayVertexStillGetsSplats) {
    Random random(5); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    tools::Mesh mesh = foliage(random, 2000, 0.02F);
    mesh.uvs.clear();
    mesh.positions[0] = {300, 400, 500};
    mesh.positions[1] = mesh.positions[2] + 1e-3F;
    EXPECT_TRUE(build(mesh).has_splats);
}

} // namespace
} // namespace gnomon::tests
