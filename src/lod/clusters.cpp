#include "lod/clusters.h"

#include "lod/hierarchy.h"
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

} // namespace

ClusteredMesh build_clusters(const GnomonGeometryDesc& desc) {
    ClusteredMesh mesh{.has_uvs = desc.uvs != nullptr,
                       .has_alphas = desc.alphas != nullptr,
                       .deforms = (desc.flags & GNOMON_GEOMETRY_DEFORMS) != 0};
    const bool has_uvts = lod::is_alpha_tested(desc);
    lod::Triangles triangles = lod::read_triangles(desc);
    const double moved = triangles.moved;
    std::vector<LooseCluster> clusters = lod::build_hierarchy(std::move(triangles), has_uvts, !mesh.deforms);
    assert(clusters.size() <= kMaxMeshClusters);
    mesh.cluster_count = static_cast<uint32_t>(clusters.size());
    const lod::Grids grids = mesh.deforms ? lod::Grids{} : lod::choose_grids(clusters, has_uvts);
    const std::vector<Item> order = tree_order(clusters);

    std::vector<TreeNode> nodes;
    for (const Item& item : order) {
        LooseCluster& cluster = clusters[item.index];
        mesh.position_error = std::max(mesh.position_error, rounded_up(moved + lod::snap_to_grids(cluster, grids)));
        mesh.bounds.add(cluster.bounds);
        nodes.push_back({cluster.bounds, cluster.own_error, cluster.coarser_error, cluster.spheres});
    }
    add_higher_tiers(nodes);

    std::vector<uint32_t>& words = mesh.words;
    append(words, MeshHeader{});
    for (const TreeNode& node : nodes) append(words, box_of(node));
    for (const TreeNode& node : nodes) append(words, node.spheres);
    const size_t first_record = words.size();
    words.resize(first_record + clusters.size() * sizeof(Cluster) / 4);
    for (size_t i = 0; i < order.size(); ++i) {
        const Cluster record = lod::pack_cluster(clusters[order[i].index], grids, has_uvts, mesh.deforms, words);
        std::memcpy(&words[first_record + i * sizeof record / 4], &record, sizeof record);
        clusters[order[i].index] = {};
    }
    words.resize(words.size() + kMeshPaddingWords);
    words.shrink_to_fit();
    return mesh;
}

} // namespace gnomon
