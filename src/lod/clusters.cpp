#include "lod/clusters.h"

#include "lod/hierarchy.h"
#include "lod/levels.h"
#include "lod/packing.h"
#include "lod/partition.h"

#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace gnomon {
namespace {

using lod::Item;
using lod::LooseCluster;

struct TreeNode {
    Bounds bounds;
    float own_error = kNoCoarser;
    float coarser_error = 0;
    LodSpheres spheres{};
};

// Cuts where the tree's nodes end, those of the highest tier first. `first` is the number that items[0] will have.
void order_for_tree(std::span<Item> items, size_t first) {
    const size_t last = first + items.size() - 1;
    for (uint32_t shift = kNodeShift * (kTiers - 1); shift != 0; shift -= kNodeShift) {
        if ((first >> shift) == (last >> shift)) continue;
        const size_t cut = (((first >> shift) + (last >> shift) + 1) / 2) << shift;
        lod::bisect(items, cut - first);
        order_for_tree(items.first(cut - first), first);
        order_for_tree(items.subspan(cut - first), cut);
        return;
    }
}

// Level by level. Clusters that were made together have one sphere and one error, and so stay together.
std::vector<Item> tree_order(const std::vector<LooseCluster>& clusters) {
    std::vector<Item> items;
    items.reserve(clusters.size());
    size_t first = 0;
    for (uint32_t i = 0; i < clusters.size(); ++i) {
        items.push_back({clusters[i].spheres.own, i});
        if (i + 1 < clusters.size() && clusters[i + 1].level == clusters[i].level) continue;
        order_for_tree(std::span(items).subspan(first), first);
        first = items.size();
    }
    return items;
}

TreeNode parent_of(std::span<const TreeNode> children) {
    TreeNode parent;
    std::vector<vec4> spheres;
    for (const TreeNode& child : children) {
        parent.bounds.add(child.bounds);
        parent.own_error = std::min(parent.own_error, child.own_error);
        parent.coarser_error = std::max(parent.coarser_error, child.coarser_error);
        spheres.push_back(child.spheres.coarser);
    }
    parent.spheres.own = parent.spheres.coarser = lod::sphere_round(spheres);
    return parent;
}

void add_higher_tiers(std::vector<TreeNode>& nodes) {
    size_t first = 0;
    for (uint32_t tier = 1; tier < kTiers; ++tier) {
        for (const size_t end = nodes.size(); first < end;) {
            const size_t count = std::min<size_t>(kNodeChildren, end - first);
            nodes.push_back(parent_of(std::span(nodes).subspan(first, count)));
            first += count;
        }
    }
}

float rounded_up(double value) {
    const auto nearest = static_cast<float>(std::min(value, double{FLT_MAX}));
    return nearest < value ? std::nextafter(nearest, FLT_MAX) : nearest;
}

Box box_of(const TreeNode& node) {
    const glm::dvec3 centre = split(0.5 * (node.bounds.low + node.bounds.high)).high;
    const glm::dvec3 reach = glm::max(node.bounds.high - centre, centre - node.bounds.low);
    return {.centre = centre,
            .own_error = node.own_error,
            .half_size = {rounded_up(reach.x), rounded_up(reach.y), rounded_up(reach.z)},
            .coarser_error = node.coarser_error};
}

template <typename Record>
void append(std::vector<uint32_t>& words, const Record& record) {
    words.resize(words.size() + sizeof record / 4);
    std::memcpy(&words[words.size() - sizeof record / 4], &record, sizeof record);
}

MeshHeader header_of(const ClusteredMesh& mesh, const std::vector<LooseCluster>& clusters) {
    MeshHeader header{
        .position_error = mesh.position_error, .least_error = kNoCoarser, .joint_count = mesh.joint_count};
    for (const LooseCluster& cluster : clusters) {
        header.least_error = std::min(header.least_error, cluster.coarser_error);
        header.part_width = std::max(header.part_width, cluster.part_width);
    }
    return header;
}

std::vector<Bounds> joint_bounds(const std::vector<LooseCluster>& clusters, const lod::Motion& motion, uint32_t count) {
    std::vector<Bounds> bounds(count);
    for (const LooseCluster& cluster : std::span(clusters).first(count != 0 ? clusters.size() : 0)) {
        for (const lod::Vertex& vertex : cluster.vertices) {
            for (const uint16_t joint : motion.influences[vertex.source].joints) bounds[joint].add(vertex.position);
        }
    }
    return bounds;
}

} // namespace

ClusteredMesh build_clusters(const GnomonGeometryDesc& desc, const lod::Cutout* cutout) {
    lod::Motion motion = lod::read_motion(desc);
    ClusteredMesh mesh{.has_uvs = desc.uvs != nullptr,
                       .has_alphas = desc.alphas != nullptr,
                       .deforms = motion.kind == lod::Motion::Kind::free,
                       .one_sided = lod::is_one_sided(desc),
                       .joint_count = desc.joint_count};
    if (cutout) mesh.cut = {cutout->fingerprint(), cutout->cutoff()};
    lod::Triangles triangles = lod::read_triangles(desc, motion);
    if (mesh.deforms) motion.find_anchors(triangles);
    const double moved = triangles.moved;
    std::vector<LooseCluster> clusters = lod::build_levels(std::move(triangles), desc, motion, cutout);
    assert(clusters.size() <= kMaxMeshClusters);
    mesh.cluster_count = static_cast<uint32_t>(clusters.size());
    const lod::Grids grids = lod::choose_grids(clusters, motion);
    const std::vector<Item> order = tree_order(clusters);

    std::vector<TreeNode> nodes;
    for (const Item& item : order) {
        LooseCluster& cluster = clusters[item.index];
        mesh.position_error = std::max(mesh.position_error, rounded_up(moved + lod::snap_to_grids(cluster, grids)));
        mesh.bounds.add(cluster.bounds);
        mesh.has_foliage = mesh.has_foliage || cluster.kind != kSurfaceCluster;
        mesh.has_splats = mesh.has_splats || cluster.kind == kSplatCluster;
        nodes.push_back({cluster.bounds, cluster.own_error, cluster.coarser_error, cluster.spheres});
    }
    add_higher_tiers(nodes);

    std::vector<uint32_t>& words = mesh.words;
    append(words, header_of(mesh, clusters));
    for (const TreeNode& node : nodes) append(words, box_of(node));
    for (const TreeNode& node : nodes) append(words, node.spheres);
    const size_t first_record = words.size();
    words.resize(first_record + clusters.size() * sizeof(Cluster) / 4);
    for (const Bounds& bounds : joint_bounds(clusters, motion, mesh.joint_count))
        append(words, bounds.empty() ? Box{.half_size = vec3(-1)} : box_of({bounds}));
    for (size_t i = 0; i < order.size(); ++i) {
        const Cluster record = lod::pack_cluster(clusters[order[i].index], grids, motion, words);
        std::memcpy(&words[first_record + i * sizeof record / 4], &record, sizeof record);
        clusters[order[i].index] = {};
    }
    words.resize(words.size() + kMeshPaddingWords);
    words.shrink_to_fit();
    return mesh;
}

} // namespace gnomon
