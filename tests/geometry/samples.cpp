#include "samples.h"

#include "renderer/device.h"
#include "scene/shapes.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <random>

namespace gnomon::tests {
namespace {

// From x = -3 to 1, and from z = -1 to 2.
tools::Mesh sample_roof(uint32_t cells) {
    return tools::grid_mesh({-3, 5, -1}, {4, 0, 0}, {0, 0, 3}, {cells, cells});
}

// Enough triangles for a grid and for coarser levels.
tools::Mesh sample_vault() {
    tools::Mesh mesh = sample_roof(12);
    for (glm::vec3& position : mesh.positions) position.y -= 0.1F * (position.x * position.x + position.z * position.z);
    return mesh;
}

tools::Mesh fading_roof() {
    tools::Mesh mesh = sample_roof(2);
    for (const glm::vec2 uv : mesh.uvs) mesh.alphas.push_back(0.9F - 0.6F * uv.y);
    return mesh;
}

// Parallelograms, or the first triangle of each.
tools::Mesh sample_crown(uint32_t leaves, bool has_cards) {
    std::mt19937 random(1);
    const auto within = [&](float reach) {
        glm::vec3 point;
        for (int axis = 0; axis < 3; ++axis) point[axis] = reach * (static_cast<float>(random() % 129) / 64 - 1);
        return point;
    };
    tools::Mesh mesh;
    for (uint32_t leaf = 0; leaf < leaves; ++leaf) {
        const glm::vec3 corner = within(2) + glm::vec3(0, 5, 0);
        const glm::vec3 side_u = within(0.5F);
        const glm::vec3 side_v = within(0.5F);
        const auto first = static_cast<uint32_t>(mesh.positions.size());
        for (int i = 0; i < (has_cards ? 4 : 3); ++i) {
            const glm::vec2 uv = mesh.uvs.emplace_back(i % 2, i / 2);
            mesh.positions.push_back(corner + uv.x * side_u + uv.y * side_v);
        }
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
        if (has_cards) mesh.indices.insert(mesh.indices.end(), {first + 3, first + 2, first + 1});
    }
    return mesh;
}

// Joint 3 moves nothing. Each run of `alike` vertices has the same weights.
tools::Mesh with_joints(tools::Mesh mesh, size_t alike, bool blends) {
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::vec3 place = mesh.positions[i / alike * alike];
        const float share = (place.x + 4) / 8;
        mesh.joints.emplace_back(place.z < 0 ? 0 : 1, 2, 4, 5);
        mesh.joint_weights.push_back(blends ? glm::vec4(1 - share, share / 2, share / 4, share / 4)
                                            : glm::vec4(1, 0, 0, 0));
    }
    return mesh;
}

} // namespace

UniqueClusters SavedSample::build() const {
    const GnomonAlphaMaskDesc mask = sample_mask();
    GnomonCutout* cutout = nullptr;
    if (has_cutout) tools::call(gnomon_build_cutout, &mask, &cutout);
    const UniqueCutout owner(cutout);
    const GnomonGeometryDesc desc{.size = sizeof desc,
                                  .flags = flags,
                                  .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
                                  .index_count = static_cast<uint32_t>(mesh.indices.size()),
                                  .positions = mesh.positions.data(),
                                  .uvs = has_cutout ? mesh.uvs.data() : nullptr,
                                  .indices = mesh.indices.data(),
                                  .alphas = mesh.alphas.empty() ? nullptr : mesh.alphas.data(),
                                  .cutout = cutout,
                                  .joints = joint_count != 0 ? mesh.joints.data() : nullptr,
                                  .weights = joint_count != 0 ? mesh.joint_weights.data() : nullptr,
                                  .joint_count = joint_count};
    GnomonClusters* clusters = nullptr;
    tools::call(gnomon_build_clusters, &desc, &clusters);
    return UniqueClusters(clusters);
}

SavedBytes SavedSample::version_1_file() const {
    const std::filesystem::path path = std::filesystem::path(GNOMON_VERSION_1_FILES) / (name + ".clusters");
    SavedBytes bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

const std::vector<SavedSample>& saved_samples() {
    static const std::vector<SavedSample> samples{
        {.name = "empty"},
        {.name = "roof", .mesh = sample_roof(1)},
        {.name = "vault", .mesh = sample_vault()},
        {.name = "fading", .mesh = fading_roof(), .has_cutout = true},
        {.name = "cards", .mesh = sample_crown(130, true), .has_cutout = true},
        {.name = "skinned", .mesh = with_joints(sample_roof(3), 1, true), .joint_count = 6},
        {.name = "swaying", .mesh = with_joints(sample_crown(200, true), 4, false), .joint_count = 6},
        {.name = "deforming", .mesh = sample_crown(90, false), .flags = GNOMON_GEOMETRY_DEFORMS}};
    return samples;
}

const SavedSample& saved_sample(std::string_view name) {
    const std::vector<SavedSample>& samples = saved_samples();
    return samples.at(std::ranges::find(samples, name, &SavedSample::name) - samples.begin());
}

GnomonAlphaMaskDesc sample_mask() {
    static constexpr std::array<uint8_t, 16> kAlphas{255, 255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 255};
    return {.size = sizeof(GnomonAlphaMaskDesc),
            .width = 4,
            .height = 4,
            .alpha = kAlphas.data(),
            .wrap_u = GNOMON_WRAP_CLAMP,
            .wrap_v = GNOMON_WRAP_MIRROR,
            .filter = GNOMON_FILTER_NEAREST};
}

SavedBytes bytes_of(const GnomonClusters& clusters) {
    size_t size = 0;
    tools::call(gnomon_save_clusters, &clusters, nullptr, &size);
    SavedBytes bytes(size);
    tools::call(gnomon_save_clusters, &clusters, bytes.data(), &size);
    return bytes;
}

UniqueClusters clusters_from(std::span<const std::byte> bytes) {
    GnomonClusters* clusters = nullptr;
    tools::call(gnomon_load_clusters, bytes.data(), bytes.size(), &clusters);
    return UniqueClusters(clusters);
}

} // namespace gnomon::tests
