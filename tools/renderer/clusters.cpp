#include "renderer/clusters.h"

#include "renderer/device.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <thread>

namespace gnomon::tools {
namespace {

UniqueClusters build(const Mesh& mesh, const Material& material) {
    const bool tested = material.alpha_cutoff.has_value();
    const bool can_deform = !mesh.joints.empty() || !mesh.morph_targets.empty();
    const GnomonGeometryDesc desc{.size = sizeof desc,
                                  .flags = can_deform ? uint32_t{GNOMON_GEOMETRY_DEFORMS} : 0,
                                  .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
                                  .index_count = static_cast<uint32_t>(mesh.indices.size()),
                                  .positions = mesh.positions.data(),
                                  .uvs = tested && material.texture ? mesh.uvs.data() : nullptr,
                                  .indices = mesh.indices.data(),
                                  .alphas = tested && !mesh.alphas.empty() ? mesh.alphas.data() : nullptr};
    GnomonClusters* clusters = nullptr;
    call(gnomon_build_clusters, &desc, &clusters);
    return UniqueClusters(clusters);
}

// A large mesh that started last would leave the other cores idle.
std::vector<size_t> largest_first(const Scene& scene) {
    std::vector<size_t> order(scene.meshes.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        return scene.meshes[a].indices.size() > scene.meshes[b].indices.size();
    });
    return order;
}

} // namespace

SceneClusters build_clusters(const Scene& scene, Progress progress) {
    SceneClusters built{std::vector<UniqueClusters>(scene.meshes.size())};
    for (const Mesh& mesh : scene.meshes) built.triangles += mesh.indices.size() / 3;

    const std::vector<size_t> order = largest_first(scene);
    std::atomic<size_t> next = 0;
    std::atomic<uint64_t> triangles_done = 0;
    const auto work = [&] {
        const auto start = std::chrono::steady_clock::now();
        for (size_t i = next++; i < order.size(); i = next++) {
            const Mesh& mesh = scene.meshes[order[i]];
            built.meshes[order[i]] = build(mesh, scene.materials[mesh.material]);
            triangles_done += mesh.indices.size() / 3;
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    std::vector<std::future<double>> workers(std::max(std::thread::hardware_concurrency(), 1U));
    for (std::future<double>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<double>& worker : workers) {
        while (progress && worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout)
            progress(static_cast<double>(triangles_done) / static_cast<double>(built.triangles + 1));
        built.core_seconds += worker.get();
    }
    if (progress) progress(1);
    return built;
}

} // namespace gnomon::tools
