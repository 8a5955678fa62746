// The builder keeps the winding of one-sided meshes.
#include "decoded.h"
#include "models.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

constexpr double kSidedErrors[] = {0, 0.01, 0.1, 1, 100};

// What a light from `toward` sees of their fronts, overlaps included.
double front_area(const Faces& faces, glm::vec3 toward) {
    double area = 0;
    for (const Face& face : faces) {
        const auto [a, b, c] = face.corners;
        area += std::max(0.5F * glm::dot(glm::cross(b - a, c - a), toward), 0.0F);
    }
    return area;
}

TEST(Sides, OppositeTwinsBothStayAtEveryLevelButRepeatsGo) {
    tools::Mesh sheet = tools::grid_mesh({0, 0, 0}, {0, 0, 4}, {4, 0, 0}, {40, 40});
    sheet.uvs.clear();
    for (glm::vec3& position : sheet.positions) position.y = 0.1F * glm::sin(2 * position.x) * glm::sin(position.z);
    for (size_t i = 0, end = sheet.indices.size(); i < end; i += 3) {
        const uint32_t a = sheet.indices[i], b = sheet.indices[i + 1], c = sheet.indices[i + 2];
        sheet.indices.insert(sheet.indices.end(), {b, c, a, a, c, b, c, b, a});
    }
    const Decoded decoded = decode(build(sheet, GNOMON_GEOMETRY_ONE_SIDED));
    for (const double error : kSidedErrors) {
        for (const float up : {-1.0F, 1.0F}) EXPECT_NEAR(front_area(decoded.cut(error), {0, up, 0}), 16, 0.5) << error;
    }
    EXPECT_LT(decoded.cut(0.1).size(), decoded.cut(0).size() / 4);
}

TEST(Sides, CardsKeepTheWayThatEachTriangleFacesAndMakeNoSplats) {
    Random random(1);
    for (const bool twists : {false, true}) {
        tools::Mesh leaves = foliage(random, 3000, 0.2F);
        leaves.uvs.clear();
        // Each faces up, but the first of a twisted card down.
        for (size_t i = 0; i < leaves.indices.size(); i += 3) {
            const auto at = [&](size_t corner) { return leaves.positions[leaves.indices[i + corner]]; };
            if ((glm::cross(at(1) - at(0), at(2) - at(0)).y < 0) != (twists && i % 6 == 0))
                std::swap(leaves.indices[i], leaves.indices[i + 1]);
        }
        EXPECT_TRUE(build(leaves).has_splats);
        const Decoded decoded = decode(build(leaves, GNOMON_GEOMETRY_ONE_SIDED));
        EXPECT_FALSE(decoded.mesh.has_splats);
        const Faces given = faces_of(leaves);
        const double whole = area_of(given);
        for (const double error : {0.0, 0.3}) {
            for (const float up : {-1.0F, 1.0F}) {
                EXPECT_NEAR(front_area(decoded.cut(error), {0, up, 0}), front_area(given, {0, up, 0}),
                            (error == 0 ? 0.001 : 0.03) * whole)
                    << twists << ", " << error;
            }
        }
    }
}

} // namespace
} // namespace gnomon::tests
