#include "cli/host.h"

#include "cli/names.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace gnomon::tools {

void show_progress(double share) {
    constexpr size_t kBarWidth = 30;
    constexpr int kStandardError = 2;
    if (isatty(kStandardError) == 0) return;
    const std::string bar(static_cast<size_t>(share * kBarWidth), '#');
    const std::string line = fmt::format("Building clusters [{:<{}}]", bar, kBarWidth);
    fmt::print(stderr, "\r{:{}}\r", share < 1 ? line : "", line.size());
}

Host::Host(const Options& options, const std::vector<const char*>& window_extensions)
    :      instance_(!options.validate ? std::function<void(const char*)>()
                                  : [this](const char* message) {
                                        if (first_message_.empty()) first_message_ = message;
                                    }, window_extensions),
      device_(instance_, instance_.choose(options.device), window_extensions.empty() ? std::vector<const char*>() : std::vector<const char*>{VK_KHR_SWAPCHAIN_EXTENSION_NAME}) {}

BuildOptions build_options(const Options& options) {
    return {show_progress, options.cluster_cache.get()};
}

RendererSettings renderer_settings(const Options& options) {
    return {.frames_in_flight = options.frames_in_flight,
            .pool_pages = options.pool_pages,
            .work_capacity = options.work_capacity,
            .compiles_in_parallel = true,
            .building = build_options(options)};
}

FrameRequest frame_request(const Options& options, Pose pose, Shot shot) {
    shot.samples = options.samples;
    return {.pose = std::move(pose),
            .shots = {shot},
            .other_lights = options.shadows,
            .gpu_transforms = options.gpu_transforms,
            .no_cache = options.no_cache,
            .page_budget = options.page_budget,
            .mark_stride = options.mark_stride,
            .raster = options.raster,
            .layering = options.layering,
            .noisy = options.noisy,
            .no_lod = options.no_lod,
            .no_occlusion = options.no_occlusion,
            .two_sided = options.two_sided,
            .no_prepass = options.no_prepass,
            .frustum_distance = options.frustum_distance,
            .masks = false};
}

void Host::check_validation() const {
    if (!first_message_.empty()) throw std::runtime_error(first_message_);
}

nlohmann::ordered_json to_json(const GnomonStatistics& statistics) {
    nlohmann::ordered_json times = nlohmann::ordered_json::object();
    for (const GnomonPassTime& pass : std::span(statistics.passes, statistics.pass_count))
        times[pass.name] = pass.milliseconds;
    return {{"raster", name_of(kRasters, statistics.raster)},
            {"pages_requested", statistics.pages_requested},
            {"pages_drawn", statistics.pages_drawn},
            {"pages_cached", statistics.pages_cached},
            {"pages_degraded", statistics.pages_degraded},
            {"static_pages_drawn", statistics.static_pages_drawn},
            {"resolution_bias", statistics.resolution_bias},
            {"clusters_drawn", statistics.clusters_drawn},
            {"splats_drawn", statistics.splats_drawn},
            {"triangles_drawn", statistics.triangles_drawn},
            {"work_overflows", statistics.work_overflows},
            {"gpu_bytes", statistics.gpu_bytes},
            {"geometry_bytes", statistics.geometry_bytes},
            {"alpha_mask_bytes", statistics.alpha_mask_bytes},
            {"gpu_ms", times}};
}

nlohmann::ordered_json to_json(const ShadowError& error) {
    return {{"wrong_percent", error.wrong_percent},     {"gross_percent", error.gross_percent},
            {"blemish_percent", error.blemish_percent}, {"shadow_lost_percent", error.shadow_lost_percent},
            {"mean_error", error.mean_error},           {"judged_pixels", error.judged_pixels},
            {"penumbra_error", error.penumbra_error},   {"penumbra_pixels", error.penumbra_pixels}};
}

std::string to_text(const nlohmann::ordered_json& json) {
    return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

} // namespace gnomon::tools
