#include "shader_walk.h"

#include "lod/records.h"

#include <cfloat>
#include <cmath>
#include <stdexcept>

namespace gnomon::tools::fuzz {
namespace {

void promise(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

uint low_bits(uint count) {
    promise(count < 32, "a shift is by less than a word");
    return (1U << count) - 1;
}

uint bits_across(uint low, uint high, uint shift) {
    promise(shift < 64, "a shift is by less than two words");
    return static_cast<uint>((low | (uint64_t{high} << 32)) >> shift);
}

float finite(float value) {
    promise(std::isfinite(value), "a number is finite");
    return value;
}

struct Walker {
    struct Points {
        uint first_word;
        uint widths;
        vec3 corner;
        float step;
    };

    struct Bindings {
        uint index_bits;
        uint influences;
        uint table_words;
        uint table;
    };

    uint word(uint64_t index) const {
        promise(index < mesh.words.size(), "a read is within the mesh");
        return mesh.words[index];
    }

    float number(uint64_t index) const { return finite(std::bit_cast<float>(word(index))); }
    vec3 vector(uint64_t index) const { return {number(index), number(index + 1), number(index + 2)}; }

    void load_point(const Points& points, uint index) const {
        // As on a GPU that flushes subnormal numbers.
        if (std::abs(points.step) < FLT_MIN) {
            vector(points.first_word + 3 * index);
            return;
        }
        const uvec3 widths = (uvec3(points.widths) >> uvec3(0, kWidthBits, 2 * kWidthBits)) & low_bits(kWidthBits);
        const uint bit = index * (widths.x + widths.y + widths.z);
        const uint64_t first = points.first_word + bit / 32;
        const uint low = bits_across(word(first), word(first + 1), bit % 32);
        const uint high = bits_across(word(first + 1), word(first + 2), bit % 32);
        const uvec3 steps(low, bits_across(low, high, widths.x), bits_across(low, high, widths.x + widths.y));
        for (int axis = 0; axis < 3; ++axis) {
            const double along = (steps[axis] & low_bits(widths[axis])) * double{points.step};
            promise(std::abs(along + points.corner[axis]) <= FLT_MAX, "a point is finite");
        }
    }

    void load_vertex(const Cluster& cluster, const Points& points, uint vertex) const {
        if (kind_of(cluster) != kCardCluster) return load_point(points, vertex);
        for (uint side = 0; side < 3; ++side) load_point(points, 3 * (vertex / 4) + side);
    }

    uvec3 load_triangle(const Cluster& cluster, uint triangle) const {
        if (kind_of(cluster) == kCardCluster)
            return 4 * (triangle / 2) + (triangle % 2 == 0 ? uvec3(0, 1, 2) : uvec3(3, 2, 1));
        const uint bit = 3 * kCornerBits * triangle;
        const uint64_t first = cluster.triangles + bit / 32;
        const uint corners = bits_across(word(first), word(first + 1), bit % 32);
        return (uvec3(corners) >> uvec3(0, kCornerBits, 2 * kCornerBits)) & low_bits(kCornerBits);
    }

    Bindings load_bindings(const Cluster& cluster) const {
        const uint packed = word(cluster.bindings);
        return {packed & 0xff, (packed >> 8) & 0xff, packed >> 16, cluster.bindings + 1};
    }

    uint record_bits(const Bindings& bindings, uint bit) const {
        const uint64_t first = bindings.table + bindings.table_words + bit / 32;
        return bits_across(word(first), word(first + 1), bit % 32);
    }

    void load_joint(uint table_word) const { promise(word(table_word) < mesh.joint_count, "a joint is the mesh's"); }

    void blend_joints(const Bindings& bindings, uint record) const {
        const uint field_bits = bindings.index_bits + kWeightBits;
        uint bit = record * (bindings.influences * field_bits - kWeightBits);
        for (uint i = 1, left = kWholeWeight; left != 0; ++i, bit += field_bits) {
            promise(i <= kMostInfluences, "a blend ends");
            const uint field = record_bits(bindings, bit);
            load_joint(bindings.table + (field & low_bits(bindings.index_bits)));
            left -= i == bindings.influences ? left : (field >> bindings.index_bits) & kWholeWeight;
        }
    }

    void load_host_position(const Bindings& bindings, uint bit) const {
        const uint source = word(bindings.table) + (record_bits(bindings, bit) & low_bits(bindings.index_bits));
        promise(source < host_vertices, "a source is one of the host's positions");
    }

    void load_deformed_position(const Bindings& bindings, uint vertex) const {
        const bool has_anchors = bindings.influences != 1;
        const uint bit = vertex * (has_anchors ? 2 * bindings.index_bits + 32 : bindings.index_bits);
        load_host_position(bindings, bit);
        if (!has_anchors) return;
        finite(std::bit_cast<float>(record_bits(bindings, bit + 2 * bindings.index_bits)));
        load_host_position(bindings, bit + bindings.index_bits);
    }

    void draw_splats(const Cluster& cluster) const {
        promise(mesh.has_splats && !mesh.deforms, "splats are announced, and refit_clusters meets none");
        promise(splat_count(cluster) != 0, "an area is shared among some splats");
        for (uint i = 0; i < kSplatAreaWords; ++i) number(uint64_t{cluster.triangles} + i);
        word(uint64_t{cluster.triangles + kSplatAreaWords} + splat_count(cluster));
        for (uint i = 0; mesh.joint_count != 0 && i < splat_count(cluster); ++i)
            blend_joints(load_bindings(cluster), i);
    }

    void draw_triangles(const Cluster& cluster) const {
        const Points positions{first_position_word(cluster), position_widths(cluster), cluster.grid_corner,
                               cluster.grid_step};
        const uint64_t grid = cluster.uvs;
        for (uint vertex = 0; vertex < vertex_count(cluster); ++vertex) {
            load_vertex(cluster, positions, vertex);
            if (grid != 0)
                load_vertex(cluster, {cluster.uvs + kUvGridWords, word(grid + 4), vector(grid), number(grid + 3)},
                            vertex);
            if (mesh.deforms) load_deformed_position(load_bindings(cluster), vertex);
            if (mesh.joint_count != 0)
                blend_joints(load_bindings(cluster), kind_of(cluster) == kCardCluster ? vertex / 4 : vertex);
        }
        for (uint triangle = 0; triangle < triangle_count(cluster); ++triangle) {
            promise(glm::all(glm::lessThan(load_triangle(cluster, triangle), uvec3(vertex_count(cluster)))),
                    "a triangle's vertices have been projected");
        }
    }

    void draw(const Cluster& cluster) const {
        promise(kind_of(cluster) == kSurfaceCluster || mesh.has_foliage, "foliage is announced");
        if (mesh.joint_count != 0) {
            const Bindings bindings = load_bindings(cluster);
            for (uint i = 0; i < bindings.table_words; ++i) load_joint(bindings.table + i);
        }
        kind_of(cluster) == kSplatCluster ? draw_splats(cluster) : draw_triangles(cluster);
    }

    void walk() const {
        promise(word(0) == 0 && word(1) == 0, "the header has no address");
        promise(word(5) == mesh.joint_count, "pose_instances writes as many joints as it has room for");
        for (const uint index : {2, 3, 4, 6}) number(index);
        uint nodes = 0;
        for (uint shift = 0; shift < kNodeShift * kTiers; shift += kNodeShift)
            nodes += (mesh.cluster_count + low_bits(shift)) >> shift;
        const uint64_t clusters = (kMeshHeaderBytes + (kBoxBytes + kLodSpheresBytes) * nodes) / 4;
        for (uint64_t i = kMeshHeaderBytes / 4; i < clusters; ++i) number(i);
        const uint64_t joint_boxes = clusters + kClusterBytes * mesh.cluster_count / 4;
        for (uint64_t i = 0; i < uint64_t{mesh.joint_count} * kBoxBytes / 4; ++i) number(joint_boxes + i);
        for (uint64_t i = 0; i < mesh.cluster_count; ++i) {
            const uint64_t at = clusters + i * kClusterBytes / 4;
            draw({vector(at), number(at + 3), word(at + 4), word(at + 5), word(at + 6), word(at + 7)});
        }
    }

    const ClusteredMesh& mesh;
    uint32_t host_vertices;
};

} // namespace

void walk_as_shaders_do(const ClusteredMesh& mesh, uint32_t host_vertices) {
    Walker{mesh, host_vertices}.walk();
}

} // namespace gnomon::tools::fuzz
