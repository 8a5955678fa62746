#include "lod/levels.h"

#include "lod/cards.h"
#include "lod/hierarchy.h"
#include "lod/splats.h"

#include <algorithm>
#include <iterator>

namespace gnomon::lod {
namespace {

// Triangles as far as the first splats, which then take over from all of them at once.
std::vector<LooseCluster> foliage_levels(Scatter scatter, const GnomonGeometryDesc& desc, const Motion& motion,
                                         const Cutout* cutout) {
    // Without the mask, nothing says where the leaves are. The host's positions have none for a splat, and a splat
    // has no front.
    std::vector<LooseCluster> splats;
    if (motion.kind != Motion::Kind::free && (cutout || !is_alpha_tested(desc)) && !is_one_sided(desc))
        splats = make_splats(scatter, cutout);
    const float end_error = splats.empty() ? kNoCoarser : splats[0].own_error;
    std::vector<LooseCluster> clusters = build_hierarchy(
        std::move(scatter.mesh), {motion.of_sources(scatter.sources), is_alpha_tested(desc), end_error});

    std::vector<glm::vec4> spheres;
    spheres.reserve(clusters.size());
    for (const LooseCluster& cluster : clusters) spheres.push_back(cluster.spheres.coarser);
    const glm::vec4 whole = sphere_round(spheres);
    for (LooseCluster& cluster : clusters) {
        // Only a surface can have alpha at its vertices.
        cluster.kind = desc.alphas ? kSurfaceCluster : kLeafCluster;
        cluster.part_width = static_cast<float>(scatter.part_width);
        if (cluster.coarser_error != kNoCoarser) continue;
        cluster.coarser_error = end_error;
        cluster.spheres.coarser = whole;
    }
    for (LooseCluster& cluster : splats) clusters.emplace_back(std::move(cluster)).spheres = {whole, whole};
    for (LooseCluster& cluster : clusters) {
        for (Vertex& vertex : cluster.vertices) vertex.source = scatter.sources[vertex.source];
    }
    return clusters;
}

} // namespace

std::vector<LooseCluster> build_levels(Triangles mesh, const GnomonGeometryDesc& desc, const Motion& motion,
                                       const Cutout* cutout) {
    std::vector<Scatter> scatters = take_scatters(mesh, motion, cutout, is_alpha_tested(desc));
    std::vector<LooseCluster> clusters = build_hierarchy(std::move(mesh), {motion, is_alpha_tested(desc)});
    for (Scatter& scatter : scatters)
        std::ranges::move(foliage_levels(std::move(scatter), desc, motion, cutout), std::back_inserter(clusters));

    for (LooseCluster& cluster : clusters) {
        cluster.is_opaque = cluster.is_opaque || !is_alpha_tested(desc);
        if (cutout && !cluster.is_opaque) drop_clear_triangles(cluster, *cutout);
        if (cluster.kind == kLeafCluster) find_cards(cluster, cutout, motion, is_one_sided(desc));
    }
    std::erase_if(clusters, [](const LooseCluster& cluster) { return cluster.vertices.empty(); });
    return clusters;
}

} // namespace gnomon::lod
