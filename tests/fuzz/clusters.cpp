#include "scene/shapes.h"
#include "target.h"

#include <gnomon/gnomon.h>

namespace gnomon::tools::fuzz {
namespace {

Outcome build(const GnomonGeometryDesc& desc) {
    GnomonClusters* clusters = nullptr;
    GnomonError error{};
    const GnomonResult result = gnomon_build_clusters(&desc, &clusters, &error);
    const bool built = clusters != nullptr;
    gnomon_free_clusters(clusters);
    require(built || (result == GNOMON_BAD_ARGUMENT && error.message[0] != '\0'), "a refusal says why");
    return built ? Outcome::accepted : Outcome::refused;
}

// Large enough for several clusters, which a few thousand bytes could not spell out, and then damaged.
Mesh choose_mesh(Choices& choices) {
    const glm::ivec2 cells{1 + choices.below(24), 1 + choices.below(24)};
    Mesh mesh = choices.flip() ? sphere_mesh(1, 3 + cells.x) : grid_mesh({0, 0, 0}, {8, 0, 0}, {0, 0, 8}, cells);
    const float scale = choices.one_of({1.0f, 0.0f, 1e-20f, 1e-40f, 1e20f, 3e37f});
    const float offset = choices.one_of({0.0f, 1e4f, -1e9f});
    for (glm::vec3& position : mesh.positions) position = scale * position + offset;

    const auto vertices = static_cast<int>(mesh.positions.size());
    for (int left = choices.below(64); left > 0; --left) {
        const int vertex = choices.below(vertices);
        mesh.positions[vertex] = {choices.number(), choices.number(), choices.number()};
        mesh.uvs[vertex] = {choices.number(), choices.number()};
    }
    for (int left = choices.below(256); left > 0; --left)
        mesh.indices[choices.below(static_cast<int>(mesh.indices.size()))] = choices.usually(choices.below(vertices));
    return mesh;
}

// With no padding after the last element, so that reading any is caught.
template <typename Element>
std::vector<uint8_t> strided(const std::vector<Element>& elements, size_t stride) {
    std::vector<uint8_t> bytes((elements.size() - 1) * stride + sizeof(Element));
    for (size_t i = 0; i < elements.size(); ++i) std::memcpy(&bytes[i * stride], &elements[i], sizeof(Element));
    return bytes;
}

} // namespace

Outcome build_clusters(Choices& choices) {
    GnomonGeometryDesc desc{.size = sizeof desc,
                            .flags = choices.flip() ? uint32_t{GNOMON_GEOMETRY_DEFORMS} : 0,
                            .position_stride = choices.one_of({12u, 13u, 32u}),
                            .uv_stride = choices.one_of({8u, 10u, 32u}),
                            .index_size = choices.one_of({4u, 2u})};
    const bool with_uvs = choices.flip(), indexed = choices.below(8) != 7;
    const Mesh mesh = choose_mesh(choices);
    const std::vector<uint8_t> positions = strided(mesh.positions, desc.position_stride);
    const std::vector<uint8_t> uvs = strided(mesh.uvs, desc.uv_stride);
    const std::vector<uint16_t> short_indices(mesh.indices.begin(), mesh.indices.end());

    desc.vertex_count = static_cast<uint32_t>(mesh.positions.size());
    desc.positions = positions.data();
    if (with_uvs) desc.uvs = uvs.data();
    if (indexed) {
        desc.index_count = static_cast<uint32_t>(mesh.indices.size() - choices.rarely());
        desc.indices = desc.index_size == 2 ? static_cast<const void*>(short_indices.data()) : mesh.indices.data();
    }
    return build(desc);
}

void build_clusters_of(const Mesh& mesh) {
    const Outcome outcome = build({.size = sizeof(GnomonGeometryDesc),
                                   .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
                                   .index_count = static_cast<uint32_t>(mesh.indices.size()),
                                   .positions = mesh.positions.data(),
                                   .indices = mesh.indices.data()});
    require(outcome == Outcome::accepted, "the library takes any mesh that the loader does");
}

} // namespace gnomon::tools::fuzz
