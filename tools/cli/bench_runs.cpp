#include "cli/bench_runs.h"

#include "cli/names.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

// Where one leaves the rasteriser or the layering at its default, the flags choose.
constexpr Run kRuns[] = {
    {"virtual", GNOMON_TECHNIQUE_VIRTUAL},
    {kBaseline, GNOMON_TECHNIQUE_CASCADES},
    {"variance", GNOMON_TECHNIQUE_VARIANCE},
    {"hardware", GNOMON_TECHNIQUE_VIRTUAL, GNOMON_RASTER_HARDWARE},
    {"mixed", GNOMON_TECHNIQUE_VIRTUAL, GNOMON_RASTER_MIXED},
    {"cascades-hardware", GNOMON_TECHNIQUE_CASCADES, GNOMON_RASTER_HARDWARE},
    {"cascades-mixed", GNOMON_TECHNIQUE_CASCADES, GNOMON_RASTER_MIXED},
    {"variance-hardware", GNOMON_TECHNIQUE_VARIANCE, GNOMON_RASTER_HARDWARE},
    {"pass-each", GNOMON_TECHNIQUE_CASCADES, GNOMON_RASTER_COMPUTE, GNOMON_LAYERING_PASS_EACH},
    {"pass-each-hardware", GNOMON_TECHNIQUE_CASCADES, GNOMON_RASTER_HARDWARE, GNOMON_LAYERING_PASS_EACH},
    {"geometry-shader", GNOMON_TECHNIQUE_CASCADES, GNOMON_RASTER_HARDWARE, GNOMON_LAYERING_GEOMETRY_SHADER},
    {.name = "real-sun", .technique = GNOMON_TECHNIQUE_VIRTUAL, .sky = Sky::real_sun},
    {.name = "dusk", .technique = GNOMON_TECHNIQUE_VIRTUAL, .sky = Sky::dusk},
    {.name = "cascades-real-sun", .technique = GNOMON_TECHNIQUE_CASCADES, .sky = Sky::real_sun}};

constexpr double kRealSunDegrees = 0.53;
constexpr glm::dvec3 kTowardDusk(1, 0.12, 0.3);

} // namespace

std::vector<std::string> run_names() {
    std::vector<std::string> names;
    for (const Run& run : kRuns) names.emplace_back(run.name);
    return names;
}

std::vector<Run> chosen_runs(const Options& options, bool sunlit) {
    std::vector<std::string> names = options.runs;
    if (names.empty() && sunlit)
        names = {name_of(kTechniques, options.shadows.technique), kBaseline, "hardware", "real-sun", "dusk"};
    if (names.empty()) names = {"virtual"};

    std::vector<Run> runs;
    for (const std::string& name : names) {
        Run run = *std::ranges::find(kRuns, name, &Run::name);
        if (run.raster == GNOMON_RASTER_AUTO) run.raster = options.raster;
        if (run.raster == GNOMON_RASTER_AUTO && name == kBaseline) run.raster = GNOMON_RASTER_COMPUTE;
        if (run.layering == GNOMON_LAYERING_ONE_PASS) run.layering = options.layering;
        const bool repeats = std::ranges::find(runs, name, &Run::name) != runs.end();
        if (!repeats && (sunlit || (run.technique == GNOMON_TECHNIQUE_VIRTUAL && run.sky == Sky::as_given)))
            runs.push_back(run);
    }
    return runs;
}

void apply_run(const Run& run, FrameRequest& request) {
    request.other_lights.technique = run.technique;
    request.raster = run.raster;
    request.layering = run.layering;
    // The sun stands still at dusk, yet every page is drawn, as when it sets.
    request.no_cache = request.no_cache || run.sky == Sky::dusk;
    for (Light& light : request.pose.lights) {
        if (light.type != Light::Type::sun) continue;
        if (run.sky != Sky::as_given) light.size = glm::radians(kRealSunDegrees);
        if (run.sky == Sky::dusk) light.toward = glm::normalize(kTowardDusk);
    }
}

} // namespace gnomon::tools
