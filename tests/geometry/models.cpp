#include "models.h"

#include "scene/shapes.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

namespace gnomon::tests {

float between(Random& random, float low, float high) {
    return low + (high - low) * static_cast<float>(random() >> 8) / (1 << 24);
}

glm::vec3 in_cube(Random& random, float half_side) {
    return half_side * glm::vec3{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)};
}

tools::Mesh ring(Random& random, uint32_t sides) {
    const glm::vec3 broad = in_cube(random, 4);
    const glm::vec3 fine = in_cube(random, 12);
    const uint32_t segments = 2 * sides;
    const auto vertex = [&](uint32_t segment, uint32_t side) { return segment % segments * sides + side % sides; };
    tools::Mesh mesh;
    for (uint32_t i = 0; i < segments; ++i) {
        for (uint32_t j = 0; j < sides; ++j) {
            const glm::vec2 angle = glm::two_pi<float>() * glm::vec2(i, j) / glm::vec2(segments, sides);
            const glm::vec3 spine(glm::cos(angle.x), 0, glm::sin(angle.x));
            const glm::vec3 outward = spine * glm::cos(angle.y) + glm::vec3(0, glm::sin(angle.y), 0);
            const glm::vec3 plain = spine + 0.4F * outward;
            const float lump = 0.1F * glm::sin(glm::dot(plain, broad)) + 0.03F * glm::sin(glm::dot(plain, fine));
            mesh.positions.push_back(plain + lump * outward);
            mesh.indices.insert(mesh.indices.end(), {vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j),
                                                     vertex(i + 1, j + 1), vertex(i, j + 1)});
        }
    }
    return mesh;
}

tools::Mesh foliage(Random& random, int cards, float side) {
    tools::Mesh mesh;
    for (int i = 0; i < cards; ++i) {
        const glm::vec3 facing = glm::normalize(in_cube(random, 1));
        const glm::vec3 across = glm::normalize(glm::cross(facing, in_cube(random, 1)));
        const glm::vec3 side_u = side * between(random, 0.8F, 1.2F) * across;
        append(mesh, tools::grid_mesh(in_cube(random, 5), side_u, glm::cross(facing, side_u)));
    }
    return mesh;
}

void append(tools::Mesh& mesh, const tools::Mesh& part, glm::vec3 offset) {
    for (const uint32_t index : part.indices)
        mesh.indices.push_back(static_cast<uint32_t>(mesh.positions.size()) + index);
    for (const glm::vec3 position : part.positions) mesh.positions.push_back(position + offset);
    mesh.uvs.insert(mesh.uvs.end(), part.uvs.begin(), part.uvs.end());
}

void for_seeds(int cases, const std::function<void(Random&)>& property) {
    const auto with_seed = [&] {
        Random random(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>())));
        property(random);
    };
    rc::detail::TestParams params;
    params.seed = 1;
    params.maxSuccess = cases;
    rc::detail::TestListenerAdapter silence;
    const auto result = rc::detail::checkTestable(with_seed, rc::detail::TestMetadata{}, params, silence,
                                                  std::unordered_map<std::string, rc::detail::Reproduce>());
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

} // namespace gnomon::tests
