#include "renderer/clusters.h"

#include "renderer/device.h"
#include "scene/pose.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <numeric>
#include <thread>

namespace gnomon::tools {
namespace {

GnomonWrap wrap_of(Wrap wrap) {
    return wrap == Wrap::clamp ? GNOMON_WRAP_CLAMP : wrap == Wrap::mirror ? GNOMON_WRAP_MIRROR : GNOMON_WRAP_REPEAT;
}

GnomonAlphaMaskDesc cutout_desc_of(const Texture& texture, float cutoff) {
    return {.size = sizeof(GnomonAlphaMaskDesc),
            .width = texture.width,
            .height = texture.height,
            .texel_stride = 4,
            .alpha = &texture.texels[0].a,
            .wrap_u = wrap_of(texture.wrap_u),
            .wrap_v = wrap_of(texture.wrap_v),
            .filter = texture.filter == Filter::nearest ? GNOMON_FILTER_NEAREST : GNOMON_FILTER_LINEAR,
            .cutoff = cutoff};
}

UniqueCutout build(const GnomonAlphaMaskDesc& desc) {
    GnomonCutout* cutout = nullptr;
    call(gnomon_build_cutout, &desc, &cutout);
    return UniqueCutout(cutout);
}

GnomonGeometryDesc geometry_desc_of(const Mesh& mesh, const Material& material, const GnomonCutout* cutout) {
    const uint32_t joints = joint_count(mesh);
    return {.size = sizeof(GnomonGeometryDesc),
            .flags = (mesh.morph_targets.empty() ? 0 : uint32_t{GNOMON_GEOMETRY_DEFORMS}) |
                     (mesh.one_sided ? uint32_t{GNOMON_GEOMETRY_ONE_SIDED} : 0),
            .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
            .index_count = static_cast<uint32_t>(mesh.indices.size()),
            .positions = mesh.positions.data(),
            .uvs = cutout ? mesh.uvs.data() : nullptr,
            .indices = mesh.indices.data(),
            .alphas = material.alpha_cutoff && !mesh.alphas.empty() ? mesh.alphas.data() : nullptr,
            .cutout = cutout,
            .joints = joints != 0 ? mesh.joints.data() : nullptr,
            .weights = joints != 0 ? mesh.joint_weights.data() : nullptr,
            .joint_count = joints};
}

UniqueClusters build(const GnomonGeometryDesc& desc) {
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

// Calls job(i) for each i under `count`, and `waiting` now and then.
void on_every_core(size_t count, const auto& job, const auto& waiting) {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t i = next++; i < count; i = next++) job(i);
    };
    std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1U));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) waiting();
        worker.get();
    }
}

// One for each pair of a texture and a cutoff that a mesh has. Returns what each was built from.
std::vector<GnomonAlphaMaskDesc> build_cutouts(const Scene& scene, SceneClusters& built) {
    std::vector<std::pair<uint32_t, float>> pairs;
    for (const Mesh& mesh : scene.meshes) {
        const Material& material = scene.materials[mesh.material];
        std::optional<size_t>& number = built.cutout_of.emplace_back();
        if (!material.alpha_cutoff || !material.texture) continue;
        const std::pair pair(*material.texture, *material.alpha_cutoff);
        number = std::ranges::find(pairs, pair) - pairs.begin();
        if (number == pairs.size()) pairs.push_back(pair);
    }
    built.cutouts.resize(pairs.size());
    std::vector<GnomonAlphaMaskDesc> descs;
    descs.reserve(pairs.size());
    for (const auto& [texture, cutoff] : pairs) descs.push_back(cutout_desc_of(scene.textures[texture], cutoff));
    const auto job = [&](size_t i) { built.cutouts[i] = build(descs[i]); };
    on_every_core(pairs.size(), job, [] {});
    return descs;
}

} // namespace

SceneClusters build_clusters(const Scene& scene, const BuildOptions& options) {
    SceneClusters built{std::vector<UniqueClusters>(scene.meshes.size())};
    for (const Mesh& mesh : scene.meshes) built.triangles += mesh.indices.size() / 3;
    const std::vector<GnomonAlphaMaskDesc> cutout_descs = build_cutouts(scene, built);

    const std::vector<size_t> order = largest_first(scene);
    std::atomic<uint64_t> triangles_done = 0;
    std::mutex totals;
    const auto job = [&](size_t i) {
        const Mesh& mesh = scene.meshes[order[i]];
        const std::optional<size_t> cutout = built.cutout_of[order[i]];
        const GnomonGeometryDesc desc =
            geometry_desc_of(mesh, scene.materials[mesh.material], cutout ? built.cutouts[*cutout].get() : nullptr);
        const auto timed_build = [&] {
            const auto start = std::chrono::steady_clock::now();
            UniqueClusters clusters = build(desc);
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            const std::scoped_lock lock(totals);
            built.core_seconds += taken.count();
            built.built_triangles += mesh.indices.size() / 3;
            return clusters;
        };
        built.meshes[order[i]] =
            options.store ? options.store->find_or_build(desc, cutout ? &cutout_descs[*cutout] : nullptr, timed_build)
                          : timed_build();
        triangles_done += mesh.indices.size() / 3;
    };
    on_every_core(order.size(), job, [&] {
        if (options.progress)
            options.progress(static_cast<double>(triangles_done) / static_cast<double>(built.triangles + 1));
    });
    if (options.progress) options.progress(1);
    return built;
}

} // namespace gnomon::tools
