#include "lod/consistency.h"

#include "base/failure.h"
#include "lod/records.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

namespace gnomon::lod {
namespace {

constexpr uint32_t kWidestAxisBits = 21;   // load_point() reads a vertex as 64 bits
constexpr uint32_t kWidestPlaceBits = 16;  // blend_joints() reads a place and a weight as 32
constexpr uint32_t kWidestSourceBits = 31; // low_bits() shifts by it
constexpr double kSplatSteps = 255;

// What a refusal names. One that is the only one of its kind has no number.
struct Subject {
    const char* name = nullptr;
    uint64_t number = 0;

    [[noreturn]] void refuse(const char* fault) const {
        if (!name) fail(GNOMON_BAD_DATA, "the saved clusters are inconsistent: %s", fault);
        fail(GNOMON_BAD_DATA, "the saved clusters are inconsistent: in %s %u, %s", name, static_cast<uint32_t>(number),
             fault);
    }

    void require(bool holds, const char* fault) const {
        if (!holds) refuse(fault);
    }
};

// These are all false of NaN.
bool fits_a_float(double value) {
    return std::abs(value) <= FLT_MAX;
}

bool fits_floats(glm::dvec3 point) {
    return fits_a_float(point.x) && fits_a_float(point.y) && fits_a_float(point.z);
}

bool is_a_length(float value) {
    return value >= 0 && value <= FLT_MAX;
}

bool are_lengths(vec3 values) {
    return is_a_length(values.x) && is_a_length(values.y) && is_a_length(values.z);
}

bool is_ordered(glm::dvec3 low, glm::dvec3 high) {
    return low.x <= high.x && low.y <= high.y && low.z <= high.z;
}

// A GPU may take a subnormal step for 0, and would then read floats where there are only a few bits.
bool is_grid_step(float step) {
    const uint32_t bits = floatBitsToUint(step);
    return is_a_length(step) && bits % (1U << kFractionBits) == 0;
}

// Where a mesh's tables start, in words.
struct MeshLayout {
    explicit MeshLayout(const ClusteredMesh& mesh) {
        for (uint32_t tier = 0; tier < kTiers; ++tier)
            node_count += divide_up(mesh.cluster_count, 1U << (kNodeShift * tier));
        spheres = boxes + node_count * (kBoxBytes / 4);
        clusters = spheres + node_count * (kLodSpheresBytes / 4);
        joint_boxes = clusters + size_t{mesh.cluster_count} * (kClusterBytes / 4);
        data = joint_boxes + size_t{mesh.joint_count} * (kBoxBytes / 4);
    }

    size_t node_count = 0;
    size_t boxes = kMeshHeaderBytes / 4;
    size_t spheres = 0;
    size_t clusters = 0;
    size_t joint_boxes = 0;
    size_t data = 0;
};

template <typename Record>
Record record_at(const ClusteredMesh& mesh, size_t table, size_t index = 0) {
    Record record;
    std::memcpy(static_cast<void*>(&record), &mesh.words[table + index * (sizeof record / 4)], sizeof record);
    return record;
}

// Like a shader it reads a word or two past the bits that it wants, which the mesh's padding allows.
class BitReader {
public:
    BitReader(const ClusteredMesh& mesh, size_t first_word) : words_(&mesh.words[first_word]) {}

    uint32_t read(uint32_t width) {
        const uint64_t pair = words_[bit_ / 32] | (uint64_t{words_[bit_ / 32 + 1]} << 32);
        const uint64_t value = (pair >> (bit_ % 32)) & ((uint64_t{1} << width) - 1);
        bit_ += width;
        return static_cast<uint32_t>(value);
    }

    float read_float() { return std::bit_cast<float>(read(32)); }

private:
    const uint32_t* words_;
    size_t bit_ = 0;
};

// Undoes pack_bindings().
struct BindingFormat {
    explicit BindingFormat(uint32_t word)
        : index_bits(word & 0xff), influences((word >> 8) & 0xff), table_words(word >> 16) {}

    bool has_anchors() const { return influences != 1; }

    uint32_t index_bits;
    uint32_t influences;
    uint32_t table_words;
};

struct Sources {
    uint64_t end = 0; // past the greatest
    bool growths_are_finite = true;
};

Sources sources_of(const ClusteredMesh& mesh, const Cluster& cluster) {
    const BindingFormat format(mesh.words[cluster.bindings]);
    BitReader reader(mesh, size_t{cluster.bindings} + 2);
    Sources sources;
    uint32_t greatest = 0;
    for (uint32_t vertex = 0; vertex < vertex_count(cluster); ++vertex) {
        greatest = std::max(greatest, reader.read(format.index_bits));
        if (!format.has_anchors()) continue;
        greatest = std::max(greatest, reader.read(format.index_bits));
        if (!fits_a_float(reader.read_float())) sources.growths_are_finite = false;
    }
    sources.end = uint64_t{mesh.words[size_t{cluster.bindings} + 1]} + greatest + 1;
    return sources;
}

// Each part of the clusters' data must start where the last one ended. So none overlap, and each is read once.
class ClusterChecker {
public:
    ClusterChecker(const ClusteredMesh& mesh, const MeshLayout& layout, uint32_t host_vertices)
        : mesh_(mesh), layout_(layout), host_vertices_(host_vertices), next_word_(layout.data) {}

    size_t words_left() const { return mesh_.words.size() - kMeshPaddingWords - next_word_; }

    void check(uint32_t number, const Cluster& cluster) {
        subject_ = {"cluster", number};
        const auto box = record_at<Box>(mesh_, layout_.boxes, number);
        require(!mesh_.deforms || kind_of(cluster) == kSurfaceCluster || kind_of(cluster) == kLeafCluster,
                "kind is cards or splats, which cannot deform");
        require(cluster.triangles == next_word_, "triangles is not where the data before it ends");
        require(holds(box, cluster.grid_corner), "grid_corner is outside its box or the bounds");
        if (kind_of(cluster) == kSplatCluster) {
            check_splats(cluster, box);
        } else {
            check_triangles(cluster);
            check_positions(cluster, box);
            if (cluster.uvs != 0) check_uvs(cluster);
        }
        require(cluster.bindings == next_word_, "bindings is not where the data before it ends");
        if (mesh_.deforms) check_sources(cluster);
        if (mesh_.joint_count != 0) check_joints(cluster);
    }

private:
    void require(bool condition, const char* fault) const { subject_.require(condition, fault); }

    BitReader take_bits(uint32_t count) {
        const uint32_t words = divide_up(count, 32);
        require(words <= words_left(), "the data goes past the end of the words");
        return {mesh_, std::exchange(next_word_, next_word_ + words)};
    }

    // Foliage is drawn with no clipping, because its box says that it is small.
    bool holds(const Box& box, glm::dvec3 point) const {
        return is_ordered(glm::abs(point - glm::dvec3(box.centre)), box.half_size) &&
               is_ordered(mesh_.bounds.low, point) && is_ordered(point, mesh_.bounds.high);
    }

    void check_splats(const Cluster& cluster, const Box& box) {
        const uint32_t count = splat_count(cluster);
        require(count != 0 && count <= kClusterSplats && cluster.sizes == pack_sizes(kSplatCluster, 1, 1, count),
                "sizes has a wrong count of splats");
        require(cluster.uvs == 0, "uvs is set, but splats have none");
        // A step to spare, for rounding.
        const double side = 2.0 * std::max({box.half_size.x, box.half_size.y, box.half_size.z});
        require(is_a_length(cluster.grid_step) && cluster.grid_step <= side / (kSplatSteps - 1) + FLT_MIN,
                "grid_step puts splats outside its box");
        BitReader reader = take_bits(32 * (kSplatAreaWords + count));
        for (uint32_t i = 0; i < kSplatAreaWords; ++i)
            require(is_a_length(reader.read_float()), "the splats' area is negative or not finite");
    }

    void check_triangles(const Cluster& cluster) {
        const uint32_t triangles = triangle_count(cluster);
        if (kind_of(cluster) == kCardCluster) {
            require(triangles % 2 == 0 && vertex_count(cluster) == 2 * triangles, "sizes is not that of whole cards");
            return;
        }
        constexpr uint32_t kCornerMask = (1U << kCornerBits) - 1;
        BitReader reader = take_bits(3 * kCornerBits * triangles);
        uint32_t greatest = 0;
        for (uint32_t i = 0; i < triangles; ++i) {
            const uint32_t corners = reader.read(3 * kCornerBits);
            greatest = std::max(greatest, corners & kCornerMask);
            greatest = std::max(greatest, (corners >> kCornerBits) & kCornerMask);
            greatest = std::max(greatest, corners >> (2 * kCornerBits));
        }
        require(greatest < vertex_count(cluster), "a triangle's vertex number is past its vertices");
    }

    Bounds take_floats(uint32_t count) {
        BitReader reader = take_bits(3 * 32 * count);
        vec3 low(FLT_MAX);
        vec3 high(-FLT_MAX);
        for (uint32_t i = 0; i < count; ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                const float value = reader.read_float();
                require(fits_a_float(value), "a position or a UV is not finite");
                low[axis] = std::min(low[axis], value);
                high[axis] = std::max(high[axis], value);
            }
        }
        return {low, high};
    }

    // Returns a box round them.
    Bounds take_points(const Cluster& cluster, glm::dvec3 corner, float step, uint32_t packed_widths) {
        const uint32_t count = kind_of(cluster) == kCardCluster ? vertex_count(cluster) / 4 * 3 : vertex_count(cluster);
        constexpr uint32_t kWidthMask = (1U << kWidthBits) - 1;
        const uvec3 widths(packed_widths & kWidthMask, (packed_widths >> kWidthBits) & kWidthMask,
                           packed_widths >> (2 * kWidthBits));
        require(is_grid_step(step), "a grid's step is neither 0 nor a power of two");
        require(std::max({widths.x, widths.y, widths.z}) <= (step == 0 ? 0 : kWidestAxisBits),
                "a grid's widths have too many bits");
        if (step == 0) return take_floats(count);

        BitReader reader = take_bits((widths.x + widths.y + widths.z) * count);
        uvec3 greatest(0);
        for (uint32_t i = 0; i < count; ++i) {
            greatest.x = std::max(greatest.x, reader.read(widths.x));
            greatest.y = std::max(greatest.y, reader.read(widths.y));
            greatest.z = std::max(greatest.z, reader.read(widths.z));
        }
        return {corner, corner + glm::dvec3(greatest) * double{step}};
    }

    void check_positions(const Cluster& cluster, const Box& box) {
        const Bounds points = take_points(cluster, cluster.grid_corner, cluster.grid_step, position_widths(cluster));
        require(holds(box, points.low) && holds(box, points.high), "a position is outside its box or the bounds");
    }

    void check_uvs(const Cluster& cluster) {
        require(mesh_.has_uvs || mesh_.has_alphas, "uvs is set, but flags says that the mesh has none");
        require(cluster.uvs == next_word_, "uvs is not where the data before it ends");
        take_bits(32 * kUvGridWords);
        const auto grid = record_at<UvGrid>(mesh_, cluster.uvs);
        const glm::dvec3 corner(grid.u, grid.v, grid.t);
        require(fits_floats(corner) && fits_floats(take_points(cluster, corner, grid.step, grid.widths).high),
                "the UVs' grid is not finite");
    }

    void check_sources(const Cluster& cluster) {
        const BindingFormat format(take_bits(32).read(32));
        require(format.index_bits <= kWidestSourceBits, "the bindings' index_bits is too large");
        require(format.influences == 1 || format.influences == 2, "the bindings' influences is neither 1 nor 2");
        require(format.table_words == 1, "the bindings' table_words is not 1");
        take_bits(32 + vertex_count(cluster) * (format.has_anchors() ? 2 * format.index_bits + 32 : format.index_bits));
        const Sources sources = sources_of(mesh_, cluster);
        require(sources.end <= host_vertices_, "a source is past vertex_count");
        require(sources.growths_are_finite, "a vertex's growth is not finite");
    }

    void check_joints(const Cluster& cluster) {
        const uint32_t points = std::max(vertex_count(cluster), splat_count(cluster));
        const uint32_t records = kind_of(cluster) == kCardCluster ? points / 4 : points;
        const BindingFormat format(take_bits(32).read(32));
        require(format.index_bits <= kWidestPlaceBits, "the bindings' index_bits is too large");
        require(format.influences != 0 && format.influences <= kMostInfluences,
                "the bindings' influences is not from 1 to 4");
        require(format.table_words != 0 && format.table_words <= kMostInfluences * points,
                "the bindings' table_words is 0, or more than its vertices can use");

        BitReader table = take_bits(32 * format.table_words);
        for (uint32_t i = 0; i < format.table_words; ++i) {
            const uint32_t joint = table.read(32);
            require(joint < mesh_.joint_count, "a joint is past joint_count");
            require(record_at<Box>(mesh_, layout_.joint_boxes, joint).half_size.x >= 0, "a joint has an empty box");
        }
        BitReader reader = take_bits(records * (format.influences * (format.index_bits + kWeightBits) - kWeightBits));
        for (uint32_t record = 0; record < records; ++record) {
            uint32_t weight = 0;
            for (uint32_t i = 1; i <= format.influences; ++i) {
                require(reader.read(format.index_bits) < format.table_words, "a vertex's joint is past its table");
                if (i != format.influences) weight += reader.read(kWeightBits);
            }
            require(weight <= kWholeWeight, "a vertex's weights come to more than 1");
        }
    }

    const ClusteredMesh& mesh_;
    const MeshLayout& layout_;
    uint32_t host_vertices_;
    size_t next_word_;
    Subject subject_;
};

void check_description(const ClusteredMesh& mesh, uint32_t host_vertices) {
    const Subject whole;
    whole.require(mesh.cluster_count <= kMaxMeshClusters, "cluster_count is over the limit");
    whole.require(mesh.joint_count <= GNOMON_MAX_JOINTS, "joint_count is over the limit");
    whole.require(mesh.joint_count == 0 || !mesh.deforms, "joint_count is set, but flags says that the mesh deforms");
    whole.require(host_vertices <= 3 * GNOMON_MAX_MESH_TRIANGLES, "vertex_count is over the limit");
    whole.require(host_vertices == 0 || mesh.deforms, "vertex_count is set, but the mesh does not deform");
    whole.require(is_a_length(mesh.position_error), "position_error is negative or not finite");
    const Bounds& bounds = mesh.bounds;
    whole.require(fits_floats(bounds.low) && fits_floats(bounds.high), "bounds are not finite");
    whole.require(mesh.cluster_count == 0 ? bounds == Bounds{} : is_ordered(bounds.low, bounds.high),
                  "bounds are empty although there are clusters, or the other way round");
    if (!mesh.cut) return;
    whole.require(mesh.has_uvs, "flags has a cutout but no UVs");
    whole.require(mesh.cut->cutoff > 0 && mesh.cut->cutoff <= 1, "cutoff is not in (0, 1]");
}

void check_mesh_header(const ClusteredMesh& mesh) {
    const Subject whole;
    const auto header = record_at<MeshHeader>(mesh, 0);
    whole.require(header.alpha_mask == 0, "the mesh header's alpha_mask is not 0");
    whole.require(floatBitsToUint(header.alpha_cutoff) == 0, "the mesh header's alpha_cutoff is not 0");
    whole.require(header.position_error == mesh.position_error, "the mesh header has another position_error");
    whole.require(is_a_length(header.least_error), "the mesh header's least_error is negative or not finite");
    whole.require(header.joint_count == mesh.joint_count, "the mesh header has another joint_count");
    whole.require(is_a_length(header.part_width), "the mesh header's part_width is negative or not finite");
    whole.require(header.unused == 0, "the mesh header's unused word is not 0");
}

void check_box(const Subject& owner, const Box& box, bool may_be_empty) {
    owner.require(fits_floats(box.centre), "the box's centre is not finite");
    owner.require(are_lengths(box.half_size) || (may_be_empty && box.half_size == vec3(-1)),
                  "the box's half_size is negative or not finite");
    owner.require(is_a_length(box.own_error) && is_a_length(box.coarser_error), "an error is negative or not finite");
}

void check_boxes_and_spheres(const ClusteredMesh& mesh, const MeshLayout& layout) {
    for (size_t i = 0; i < layout.node_count; ++i) {
        const Subject node{"node", i};
        check_box(node, record_at<Box>(mesh, layout.boxes, i), false);
        const auto spheres = record_at<LodSpheres>(mesh, layout.spheres, i);
        for (const vec4 sphere : {spheres.own, spheres.coarser})
            node.require(fits_floats(vec3(sphere)) && is_a_length(sphere.w), "a sphere is negative or not finite");
    }
    for (size_t i = 0; i < mesh.joint_count; ++i)
        check_box({"joint", i}, record_at<Box>(mesh, layout.joint_boxes, i), true);
}

} // namespace

void check_consistency(const ClusteredMesh& mesh, uint32_t vertex_count) {
    check_description(mesh, vertex_count);
    const Subject whole;
    const MeshLayout layout(mesh);
    whole.require(layout.data + kMeshPaddingWords <= mesh.words.size(),
                  "there are too few words for cluster_count and joint_count");
    check_mesh_header(mesh);
    check_boxes_and_spheres(mesh, layout);

    ClusterChecker checker(mesh, layout, vertex_count);
    bool has_foliage = false;
    bool has_splats = false;
    for (uint32_t i = 0; i < mesh.cluster_count; ++i) {
        const auto cluster = record_at<Cluster>(mesh, layout.clusters, i);
        checker.check(i, cluster);
        has_foliage = has_foliage || kind_of(cluster) != kSurfaceCluster;
        has_splats = has_splats || kind_of(cluster) == kSplatCluster;
    }
    whole.require(checker.words_left() == 0, "there are words that no cluster owns");
    for (const uint32_t word : std::span(mesh.words).last(kMeshPaddingWords))
        whole.require(word == 0, "the padding is not 0");
    // They choose which passes run, and how far a footprint spreads.
    whole.require(has_foliage == mesh.has_foliage, "flags is wrong about foliage");
    whole.require(has_splats == mesh.has_splats, "flags is wrong about splats");
}

uint32_t host_vertex_count(const ClusteredMesh& mesh) {
    if (!mesh.deforms) return 0;
    const MeshLayout layout(mesh);
    uint64_t end = 0;
    for (uint32_t i = 0; i < mesh.cluster_count; ++i)
        end = std::max(end, sources_of(mesh, record_at<Cluster>(mesh, layout.clusters, i)).end);
    return static_cast<uint32_t>(end);
}

} // namespace gnomon::lod
