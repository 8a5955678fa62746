// What comes back out of a mesh's words, and how many there are.
#include "decoded.h"
#include "models.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

namespace gnomon::tests {
namespace {

bool is_near(const Face& a, const Face& b, double distance) {
    for (size_t i = 0; i < 3; ++i) {
        if (glm::distance(glm::dvec3(a.corners[i]), glm::dvec3(b.corners[i])) > distance) return false;
        if (glm::distance(a.uvs[i], b.uvs[i]) > 3e-5) return false;
    }
    return true;
}

bool holds_the_input(const Decoded& built, const tools::Mesh& mesh) {
    const Faces original = faces_of(mesh);
    Faces finest = built.finest(original.size());
    const auto first_x = [](const Face& face) { return double{face.corners[0].x}; };
    std::ranges::sort(finest, {}, first_x);
    const double error = built.mesh.position_error;
    return finest.size() == original.size() && std::ranges::all_of(original, [&](const Face& face) {
               return std::any_of(std::ranges::lower_bound(finest, first_x(face) - error, {}, first_x),
                                  std::ranges::upper_bound(finest, first_x(face) + error, {}, first_x),
                                  [&](const Face& other) { return is_near(face, other, error); });
           });
}

std::vector<std::array<uint32_t, 3>> sorted_sources(const Faces& faces) {
    std::vector<std::array<uint32_t, 3>> sources;
    for (const Face& face : faces)
        sources.push_back({face.bindings[0].source, face.bindings[1].source, face.bindings[2].source});
    std::ranges::sort(sources);
    return sources;
}

double bytes_per_triangle(const tools::Mesh& mesh) {
    return 12.0 * static_cast<double>(build(mesh).words.size()) / static_cast<double>(mesh.indices.size());
}

TEST(Storage, TheFinestLevelIsTheInput) {
    for_seeds(20, [](Random& random) {
        tools::Mesh mesh = random() % 2 == 0 ? ring(random, 4 + random() % 30)
                                             : foliage(random, static_cast<int>(1 + random() % 1000), 0.3F);
        const float scale = std::pow(10.0F, between(random, -6, 6));
        const glm::vec3 offset = in_cube(random, random() % 2 == 0 ? 0 : 1000);
        for (glm::vec3& position : mesh.positions) position = scale * (position + offset);
        const float uv_scale = std::pow(10.0F, between(random, -1, 3));
        for (glm::vec2& uv : mesh.uvs) uv = in_cube(random, uv_scale);

        const Decoded built = decode(build(mesh));
        RC_ASSERT(holds_the_input(built, mesh));
        RC_ASSERT(built.mesh.position_error < 5e-4 * scale);
    });
}

TEST(Storage, SmallFeaturesOfAVastMeshStayExact) {
    Random random(1);
    tools::Mesh mesh = ring(random, 20);
    EXPECT_GT(build(mesh).position_error, 0);
    append(mesh, ring(random, 4), {1e5, 0, 0});
    const Decoded built = decode(build(mesh));
    EXPECT_EQ(built.mesh.position_error, 0);
    EXPECT_TRUE(holds_the_input(built, mesh));
}

TEST(Storage, ADeformingMeshHasItsSourcesAndMakesNoVertexOfItsOwn) {
    Random random(1);
    const tools::Mesh surface = ring(random, 20);
    const tools::Mesh cards = foliage(random, 1000, 0.3F);
    for (const tools::Mesh* mesh : {&surface, &cards}) {
        const Decoded built = decode(build(*mesh, GNOMON_GEOMETRY_DEFORMS));
        const size_t triangles = mesh->indices.size() / 3;
        EXPECT_TRUE(holds_the_input(built, *mesh));
        EXPECT_EQ(sorted_sources(built.finest(triangles)), sorted_sources(faces_of(*mesh)));
        EXPECT_LT(built.cut(1e29).size(), triangles / 10);
        bool has_grown = false;
        for (const Faces& faces : built.clusters) {
            const Faces from_host = deformed(faces, mesh->positions);
            for (size_t i = 0; i < faces.size(); ++i) {
                ASSERT_TRUE(is_near(faces[i], from_host[i], built.mesh.position_error + 1e-5));
                for (const Binding& binding : faces[i].bindings) has_grown = has_grown || binding.growth != 1;
            }
        }
        EXPECT_EQ(has_grown, mesh == &cards);
    }
}

TEST(Storage, AllLevelsTakeAtMost24BytesATriangle) {
    Random random(1);
    EXPECT_LE(bytes_per_triangle(ring(random, 70)), 20);
    EXPECT_LE(bytes_per_triangle(foliage(random, 5000, 0.6F)), 24);
}

TEST(Storage, BackFacesAreNotStored) {
    Random random(1);
    tools::Mesh mesh = ring(random, 10);
    const ClusteredMesh one_sided = build(mesh);
    const std::vector<uint32_t> back(mesh.indices.rbegin(), mesh.indices.rend());
    mesh.indices.insert(mesh.indices.end(), back.begin(), back.end());
    EXPECT_EQ(build(mesh).words, one_sided.words);
}

TEST(Storage, AnyFiniteInputBuildsTheSameTwice) {
    for_seeds(60, [](Random& random) {
        tools::Mesh mesh = random() % 2 == 0 ? ring(random, 3 + random() % 16)
                                             : foliage(random, static_cast<int>(1 + random() % 300), 0.3F);
        const std::array scales{1.0F, 1.0F, 1.0F, 0.0F, 1e-42F, 1e-25F, 1e20F, 1e30F, 5e37F};
        const auto any_scale = [&] { return scales.at(random() % scales.size()); };
        const float scale = any_scale();
        for (glm::vec3& position : mesh.positions) position *= random() % 500 == 0 ? any_scale() : scale;
        for (glm::vec2& uv : mesh.uvs) uv *= random() % 500 == 0 ? any_scale() : 1;
        const size_t odds = 1 + random() % 30;
        const size_t hubs = 1 + random() % mesh.positions.size();
        for (uint32_t& index : mesh.indices) index = random() % odds == 0 ? random() % hubs : index;

        const Decoded built = decode(build(mesh));
        RC_ASSERT(build(mesh).words == built.mesh.words);
        RC_ASSERT(built.cut(1e29).empty() == built.clusters.empty());
        for (size_t i = 0; i < built.boxes.size(); ++i) {
            const Box& box = built.boxes[i];
            for (const vec4 numbers :
                 {vec4(box.centre, box.own_error), vec4(box.half_size, box.coarser_error), built.spheres[i].coarser})
                RC_ASSERT(!glm::any(glm::isnan(numbers)) && !glm::any(glm::isinf(numbers)));
            RC_ASSERT(box.own_error <= box.coarser_error);
        }
    });
}

} // namespace
} // namespace gnomon::tests
