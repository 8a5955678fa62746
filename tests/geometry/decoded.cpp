#include "decoded.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>

namespace gnomon::tests {
namespace {

using Words = std::vector<uint32_t>;

template <typename Record>
std::vector<Record> read_records(const Words& words, size_t& word, size_t count) {
    std::vector<Record> records(count);
    for (Record& record : records) {
        std::memcpy(static_cast<void*>(&record), &words.at(word), sizeof record);
        word += sizeof record / 4;
    }
    return records;
}

uint32_t read_bits(const Words& words, size_t& bit, uint32_t width) {
    const uint64_t pair = words.at(bit / 32) | uint64_t{words.at(bit / 32 + 1)} << 32;
    const uint64_t value = (pair >> (bit % 32)) & ((uint64_t{1} << width) - 1);
    bit += width;
    return static_cast<uint32_t>(value);
}

std::vector<glm::vec3> read_points(const Words& words, size_t word, const Cluster& cluster, vec4 grid,
                                   uint32_t widths) {
    std::vector<glm::vec3> points(vertex_count(cluster), glm::vec3(0));
    size_t bit = 32 * word;
    for (size_t i = 0; i < points.size(); ++i) {
        glm::vec3& point = points[i];
        if (kind_of(cluster) == kCardCluster && i % 4 == 3) {
            point = points[i - 2] - points[i - 3] + points[i - 1];
            continue;
        }
        for (int axis = 0; axis < 3; ++axis) {
            const uint32_t value = read_bits(words, bit, grid.w == 0 ? 32 : (widths >> (kWidthBits * axis)) & 31);
            point[axis] = grid.w == 0 ? std::bit_cast<float>(value) : static_cast<float>(value) * grid.w + grid[axis];
        }
    }
    return points;
}

std::vector<Binding> read_bindings(const ClusteredMesh& mesh, const Cluster& cluster) {
    std::vector<Binding> bindings(vertex_count(cluster) / (kind_of(cluster) == kCardCluster ? 4 : 1));
    if (!mesh.deforms && mesh.joint_count == 0) return bindings;
    const Words& words = mesh.words;
    size_t bit = size_t{32} * cluster.bindings;
    const uint32_t index_bits = read_bits(words, bit, 8);
    const auto influences = static_cast<int>(read_bits(words, bit, 8));
    const size_t table_words = read_bits(words, bit, 16);
    const size_t table = bit / 32;
    bit += 32 * table_words;
    for (Binding& binding : bindings) {
        if (mesh.deforms) {
            binding.anchor = binding.source = words.at(table) + read_bits(words, bit, index_bits);
            if (influences == 1) continue;
            binding.anchor = words.at(table) + read_bits(words, bit, index_bits);
            binding.growth = std::bit_cast<float>(read_bits(words, bit, 32));
            continue;
        }
        uint32_t left = kWholeWeight;
        for (int i = 0; i < influences; ++i) {
            binding.joints[i] = words.at(table + read_bits(words, bit, index_bits));
            const uint32_t weight = i + 1 < influences ? read_bits(words, bit, kWeightBits) : left;
            binding.weights[i] = static_cast<float>(weight) / kWholeWeight;
            left -= weight;
        }
    }
    return bindings;
}

Faces read_faces(const ClusteredMesh& mesh, const Cluster& cluster) {
    if (splat_count(cluster) != 0) return {};
    const Words& words = mesh.words;
    const bool has_cards = kind_of(cluster) == kCardCluster;
    const size_t vertices = vertex_count(cluster);
    Faces faces(triangle_count(cluster));
    const auto positions = read_points(words, first_position_word(cluster), cluster,
                                       vec4(cluster.grid_corner, cluster.grid_step), position_widths(cluster));
    std::vector<glm::vec3> uvs(vertices, glm::vec3(0));
    if (cluster.uvs != 0) {
        size_t word = cluster.uvs;
        const UvGrid grid = read_records<UvGrid>(words, word, 1)[0];
        uvs = read_points(words, word, cluster, {grid.u, grid.v, grid.t, grid.step}, grid.widths);
    }
    const std::vector<Binding> bindings = read_bindings(mesh, cluster);
    size_t bit = size_t{32} * cluster.triangles;
    for (size_t number = 0; number < faces.size(); ++number) {
        Face& face = faces[number];
        for (size_t i = 0; i < 3; ++i) {
            const size_t vertex =
                has_cards ? number / 2 * 4 + (number % 2 == 0 ? i : 3 - i) : read_bits(words, bit, kCornerBits);
            face.corners[i] = positions.at(vertex);
            face.uvs[i] = uvs[vertex];
            face.bindings[i] = bindings[has_cards ? vertex / 4 : vertex];
        }
    }
    return faces;
}

double distance_to(const Face& face, glm::dvec3 point) {
    const auto corner = [&](size_t i) { return glm::dvec3(face.corners[i % 3]); };
    const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    bool is_inside = true;
    double nearest = 1e300;
    for (size_t i = 0; i < 3; ++i) {
        const glm::dvec3 edge = corner(i + 1) - corner(i);
        const glm::dvec3 offset = point - corner(i);
        is_inside = is_inside && glm::dot(glm::cross(edge, offset), normal) > 0;
        const double along = std::clamp(glm::dot(offset, edge) / (glm::dot(edge, edge) + 1e-300), 0.0, 1.0);
        nearest = std::min(nearest, glm::distance(offset, along * edge));
    }
    return is_inside ? std::abs(glm::dot(point - corner(0), glm::normalize(normal))) : nearest;
}

} // namespace

Faces Decoded::cut(const std::function<double(vec4)>& allowed) const {
    Faces faces;
    for (size_t i = 0; i < clusters.size(); ++i) {
        if (boxes[i].own_error <= allowed(spheres[i].own) && boxes[i].coarser_error > allowed(spheres[i].coarser))
            faces.insert(faces.end(), clusters[i].begin(), clusters[i].end());
    }
    return faces;
}

Faces Decoded::cut(double allowed) const {
    return cut([=](vec4) { return allowed; });
}

Faces Decoded::finest(size_t triangles) const {
    Faces faces;
    for (size_t i = 0; i < clusters.size() && faces.size() < triangles && boxes[i].own_error == 0; ++i)
        faces.insert(faces.end(), clusters[i].begin(), clusters[i].end());
    return faces;
}

ClusteredMesh build(const tools::Mesh& mesh, uint32_t flags) {
    uint32_t joint_count = 0;
    for (const glm::uvec4 joints : mesh.joints)
        joint_count = std::max(joint_count, 1 + std::max({joints.x, joints.y, joints.z, joints.w}));
    return build_clusters({.size = sizeof(GnomonGeometryDesc),
                           .flags = flags,
                           .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
                           .index_count = static_cast<uint32_t>(mesh.indices.size()),
                           .positions = mesh.positions.data(),
                           .uvs = mesh.uvs.empty() ? nullptr : mesh.uvs.data(),
                           .indices = mesh.indices.data(),
                           .position_stride = 12,
                           .uv_stride = 8,
                           .index_size = 4,
                           .joints = joint_count == 0 ? nullptr : mesh.joints.data(),
                           .weights = joint_count == 0 ? nullptr : mesh.joint_weights.data(),
                           .joint_count = joint_count,
                           .joint_size = 2,
                           .joint_stride = 8,
                           .weight_stride = 16});
}

Decoded decode(ClusteredMesh mesh) {
    size_t nodes = 0;
    for (uint32_t shift = 0; shift < kTiers * kNodeShift; shift += kNodeShift)
        nodes += (mesh.cluster_count + (1U << shift) - 1) >> shift;
    Decoded decoded;
    size_t word = kMeshHeaderBytes / 4;
    decoded.boxes = read_records<Box>(mesh.words, word, nodes);
    decoded.spheres = read_records<LodSpheres>(mesh.words, word, nodes);
    for (const Cluster& cluster : read_records<Cluster>(mesh.words, word, mesh.cluster_count))
        decoded.clusters.push_back(read_faces(mesh, cluster));
    decoded.mesh = std::move(mesh);
    return decoded;
}

Faces faces_of(const tools::Mesh& mesh) {
    Faces faces(mesh.indices.size() / 3);
    for (size_t i = 0; i < mesh.indices.size(); ++i) {
        const uint32_t index = mesh.indices[i];
        faces[i / 3].corners[i % 3] = mesh.positions[index];
        faces[i / 3].uvs[i % 3] = mesh.uvs.empty() ? glm::vec2(0) : mesh.uvs[index];
        Binding& binding = faces[i / 3].bindings[i % 3];
        binding.anchor = binding.source = index;
        if (mesh.joints.empty()) continue;
        binding.joints = mesh.joints[index];
        binding.weights = mesh.joint_weights[index];
    }
    return faces;
}

Faces deformed(Faces faces, std::span<const glm::vec3> positions) {
    for (Face& face : faces) {
        for (size_t i = 0; i < 3; ++i) {
            const Binding& binding = face.bindings[i];
            const glm::vec3 anchor = positions[binding.anchor];
            face.corners[i] = anchor + binding.growth * (positions[binding.source] - anchor);
        }
    }
    return faces;
}

Faces skinned(Faces faces, std::span<const glm::mat4> joint_matrices) {
    for (Face& face : faces) {
        for (size_t i = 0; i < 3; ++i) {
            const Binding& binding = face.bindings[i];
            glm::mat4 blend(0);
            for (int j = 0; j < 4; ++j) blend += binding.weights[j] * joint_matrices[binding.joints[j]];
            face.corners[i] = blend * glm::vec4(face.corners[i], 1);
        }
    }
    return faces;
}

double area_of(const Faces& faces) {
    double area = 0;
    for (const Face& face : faces)
        area += 0.5 * glm::length(glm::cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[0]));
    return area;
}

bool is_closed(const Faces& faces) {
    std::vector<std::array<float, 6>> forward;
    std::vector<std::array<float, 6>> backward;
    for (const Face& face : faces) {
        for (size_t i = 0; i < 3; ++i) {
            const glm::vec3 a = face.corners[i];
            const glm::vec3 b = face.corners[(i + 1) % 3];
            forward.push_back({a.x, a.y, a.z, b.x, b.y, b.z});
            backward.push_back({b.x, b.y, b.z, a.x, a.y, a.z});
        }
    }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    return !faces.empty() && forward == backward;
}

double distance_between(const Faces& from, const Faces& to, size_t samples) {
    std::vector<std::array<glm::vec3, 2>> boxes;
    boxes.reserve(to.size());
    for (const Face& face : to) {
        const auto& [a, b, c] = face.corners;
        boxes.push_back({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))});
    }
    std::mt19937 random(1);
    double furthest = 0;
    for (size_t sample = 0; sample < samples; ++sample) {
        // Whole weights put many of the points on corners and edges.
        const glm::dvec3 weights = glm::dvec3(random() % 3, random() % 3, random() % 3) + 1e-9;
        const auto& [a, b, c] = from[random() % from.size()].corners;
        const glm::dvec3 point = glm::dmat3(a, b, c) * weights / (weights.x + weights.y + weights.z);
        double nearest = 1e300;
        for (size_t i = 0; i < to.size() && nearest > furthest; ++i) {
            const glm::vec3 gap = glm::clamp(glm::vec3(point), boxes[i][0], boxes[i][1]) - glm::vec3(point);
            if (glm::dot(gap, gap) < nearest * nearest) nearest = std::min(nearest, distance_to(to[i], point));
        }
        furthest = std::max(furthest, nearest);
    }
    return furthest;
}

} // namespace gnomon::tests
