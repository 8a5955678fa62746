#include "bench/benchmarks.h"
#include "cli/commands.h"
#include "cli/host.h"
#include "cli/outputs.h"
#include "scene/png.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace gnomon::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint32_t kWarmUpFrames = 20;

double percentile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values[static_cast<size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1];
}

// The median over the frames of every number in their statistics.
Json medians(const std::vector<Json>& frames) {
    Json result = frames.back().flatten();
    for (const auto& [key, value] : result.items()) {
        const Json::json_pointer place(key);
        std::vector<double> values;
        values.reserve(frames.size());
        for (const Json& frame : frames) values.push_back(frame.value(place, 0.0));
        const double median = percentile(values, 0.5);
        value = value.is_number_float() ? Json(median) : Json(static_cast<uint64_t>(median));
    }
    return result.unflatten();
}

std::vector<FrameResult> play(const Host& host, const Options& options, const Benchmark& benchmark) {
    Renderer renderer(host.device(), benchmark.scene, host.settings());
    const Bounds bounds = world_bounds(benchmark.scene, benchmark.pose(0));
    std::vector<FrameResult> results;
    const uint32_t count = kWarmUpFrames + options.frames;
    for (uint32_t frame = 0; frame < count; ++frame) {
        Pose pose = benchmark.pose(frame / options.fps);
        const Shot shot = shot_of(pose.cameras[0], options.size, bounds);
        FrameRequest request = host.request(std::move(pose), shot);
        request.pictures = frame + 1 == count && !options.picture_file.empty();
        if (std::optional<FrameResult> result = renderer.submit(request)) results.push_back(std::move(*result));
    }
    for (FrameResult& result : renderer.finish()) results.push_back(std::move(result));
    results.erase(results.begin(), results.begin() + kWarmUpFrames);
    return results;
}

Json summarise(const std::vector<FrameResult>& results) {
    std::vector<Json> frames;
    std::vector<double> totals;
    std::vector<double> recording;
    for (const FrameResult& result : results) {
        double& total = totals.emplace_back();
        for (const GnomonPassTime& pass : std::span(result.statistics.passes, result.statistics.pass_count))
            total += pass.milliseconds;
        recording.push_back(result.record_milliseconds);
        frames.push_back(to_json(result.statistics));
    }
    Json summary{{"median_ms", percentile(totals, 0.5)},
                 {"p99_ms", percentile(totals, 0.99)},
                 {"record_ms", percentile(recording, 0.5)}};
    summary.update(medians(frames));
    return summary;
}

void print(const Json& run) {
    const auto count = [&](const char* key) { return run[key].get<uint64_t>(); };
    fmt::print("\n{}{}: median {:.3f} ms, 99th percentile {:.3f} ms, {:.3f} ms of CPU to record\n",
               run["name"].get<std::string>(),
               run["stand_in"].get<bool>() ? " (generated stand-in: not the benchmark's own models)" : "",
               run["median_ms"].get<double>(), run["p99_ms"].get<double>(), run["record_ms"].get<double>());
    fmt::print("  {} pages requested, {} drawn, {} degraded; {} triangles; {} MiB\n", count("pages_requested"),
               count("pages_drawn"), count("pages_degraded"), count("triangles_drawn"), count("gpu_bytes") >> 20);
    for (const auto& [pass, time] : run["gpu_ms"].items()) fmt::print("  {:<20}{:8.3f}\n", pass, time.get<double>());
    std::fflush(stdout);
}

} // namespace

void run_benchmarks(const Options& options) {
    const std::vector<std::string> names = options.benchmarks.empty() ? benchmark_names() : options.benchmarks;
    if (names.size() > 1 && !options.picture_file.empty() && options.picture_file.find("%s") == std::string::npos) {
        throw UsageError("with several benchmarks, -o needs %s for their names");
    }
    const Host host(options);
    fmt::print("{}, {}x{}, {} frames\n", host.name(), options.size.x, options.size.y, options.frames);
    Outputs outputs;
    Json runs = Json::array();
    for (const std::string& name : names) {
        const Benchmark benchmark = make_benchmark(name, options.models);
        const std::vector<FrameResult> results = play(host, options, benchmark);
        Json& run = runs.emplace_back(Json{{"name", name}, {"stand_in", benchmark.stand_in}});
        run.update(summarise(results));
        print(run);
        if (!options.picture_file.empty())
            outputs.add(fill_in(options.picture_file, "%s", name), encode_png(results.back().shots[0].picture));
    }
    host.check_validation();
    if (!options.stats_file.empty()) {
        outputs.add(options.stats_file, to_text({{"device", host.name()},
                                                 {"width", options.size.x},
                                                 {"height", options.size.y},
                                                 {"benchmarks", runs}}));
    }
    outputs.commit();
}

} // namespace gnomon::tools
