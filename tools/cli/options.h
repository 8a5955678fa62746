// The command line, parsed.
#pragma once

#include "bench/benchmarks.h"
#include "cli/cluster_cache.h"
#include "renderer/frame.h"

#include <filesystem>
#include <stdexcept>

namespace gnomon::tools {

// Ends the program with status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class Command { render, compare, bench, view, devices };

constexpr glm::vec3 kSunColor(1, 0.95F, 0.87F);
constexpr double kWidestSunDegrees = 11.45;

struct Options {
    Command command = Command::render;
    std::filesystem::path scene; // empty: the demo
    bool opaque = false;
    bool one_sided = false;
    bool night = false;

    std::optional<glm::dvec3> eye;
    std::optional<glm::dvec3> target;
    std::optional<Lens> lens;
    std::optional<uint32_t> camera;
    glm::uvec2 size{0};             // zero: each benchmark's own
    std::vector<Light> lights;      // in the order of their types
    std::optional<double> sun_size; // radians
    std::optional<double> light_radius;
    std::optional<double> light_range;
    bool fog = false;
    std::optional<double> fog_distance;

    bool raytraced = false;
    LightOptions shadows;
    GnomonRaster raster = GNOMON_RASTER_AUTO;
    GnomonLayering layering = GNOMON_LAYERING_ONE_PASS;
    bool noisy = false;
    bool no_lod = false;
    bool no_occlusion = false;
    uint32_t samples = 1;
    bool two_sided = false;
    bool no_prepass = false;
    float frustum_distance = 0;
    std::optional<GnomonDebugView> debug;
    std::optional<uint32_t> device;
    uint32_t pool_pages = 0;
    uint32_t work_capacity = 0;
    uint32_t page_budget = 0;
    uint32_t mark_stride = 1;
    uint32_t frames_in_flight = 2;
    bool gpu_transforms = false;
    bool no_cache = false;
    bool validate = false;
    std::shared_ptr<ClusterCache> cluster_cache;

    double time = 0;
    uint32_t frames = 0;
    double fps = 30;

    std::string picture_file;
    std::string mask_file;
    std::string stats_file;
    uint32_t light = 0;

    std::vector<std::string> benchmarks;
    std::filesystem::path models;
    BenchmarkParameters parameters;
    std::vector<std::string> runs;
    uint32_t hardware_frames = 0;
    std::optional<uint32_t> warm_up;
    bool check = false;
    std::string plot_file;
};

// Nothing: it has printed the help or the version, and the program is done.
std::optional<Options> parse_options(int argc, const char* const* argv);

} // namespace gnomon::tools
