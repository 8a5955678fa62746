#include "cli/bench_report.h"

#include "bench/percentiles.h"
#include "cli/host.h"
#include "cli/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

// The median over the frames of every number in their statistics.
Json medians(const std::vector<Json>& frames) {
    Json result = frames.back().flatten();
    for (const auto& [key, value] : result.items()) {
        if (!value.is_number()) continue;
        const Json::json_pointer place(key);
        std::vector<double> values;
        values.reserve(frames.size());
        for (const Json& frame : frames) values.push_back(frame.value(place, 0.0));
        const double median = percentiles_of(values).median;
        value = value.is_number_float() ? Json(median) : Json(static_cast<uint64_t>(median));
    }
    return result.unflatten();
}

std::string rounded(double count) {
    if (count >= 1e9) return fmt::format("{:.2f} G", count / 1e9);
    if (count >= 1e6) return fmt::format("{:.2f} M", count / 1e6);
    return count >= 1e4 ? fmt::format("{:.0f} k", count / 1e3) : fmt::format("{:.0f}", count);
}

std::string precise(double value) {
    return fmt::format("{:.3f}", value);
}

std::string mebibytes(double bytes) {
    return fmt::format("{:.0f}", bytes / (1 << 20));
}

// The first column is flush left, and the rest flush right.
std::string aligned(const std::vector<std::vector<std::string>>& rows) {
    std::vector<size_t> widths(rows[0].size());
    for (const std::vector<std::string>& row : rows) {
        for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        text += fmt::format("  {:<{}}", row[0], widths[0]);
        for (size_t i = 1; i < row.size(); ++i) text += fmt::format("{:>{}}", row[i], widths[i] + 3);
        text += '\n';
    }
    return text;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

const Json* run_named(const Json& benchmark, const std::string& name) {
    for (const Json& run : benchmark["runs"]) {
        if (run["name"] == name) return &run;
    }
    return nullptr;
}

} // namespace

Json summarise(const Run& run, std::span<const FrameResult> frames) {
    std::vector<Json> statistics;
    std::vector<double> totals;
    std::vector<double> recording;
    for (const FrameResult& frame : frames.first(frames.size() - 1)) {
        double& total = totals.emplace_back();
        for (const GnomonPassTime& pass : std::span(frame.statistics.passes, frame.statistics.pass_count))
            total += pass.milliseconds;
        recording.push_back(frame.record_milliseconds);
        statistics.push_back(to_json(frame.statistics));
    }
    const Percentiles times = percentiles_of(totals);
    Json summary{{"name", run.name},
                 {"technique", name_of(kTechniques, run.technique)},
                 {"layering", name_of(kLayerings, run.layering)},
                 {"frames", totals.size()},
                 {"median_ms", times.median},
                 {"p99_ms", times.p99},
                 {"record_ms", percentiles_of(recording).median},
                 {"texels_drawn", frames.back().statistics.texels_drawn}};
    summary.update(medians(statistics));
    return summary;
}

std::string benchmark_table(const Json& benchmark) {
    const auto number = [&](const char* key) { return benchmark[key].get<double>(); };
    std::string building = "all clusters loaded";
    if (number("triangles_built") != 0)
        building = rounded(number("triangles_built_a_core_second")) + " triangles built a second a core";
    std::string text =
        fmt::format("{}, {:.0f}x{:.0f}{}\n  {} triangles in {} instances; {:.1f} bytes a source triangle; {}\n",
                    benchmark["name"].get<std::string>(), number("width"), number("height"),
                    benchmark["stand_in"].get<bool>() ? " (generated stand-in: not the benchmark's own models)" : "",
                    rounded(number("placed_triangles")), rounded(number("instances")),
                    number("geometry_bytes_a_triangle"), building);

    std::vector<std::vector<std::string>> rows{{""}, {"rasteriser"}};
    std::vector<std::string> passes;
    for (const Json& run : benchmark["runs"]) {
        rows[0].push_back(run["name"]);
        rows[1].push_back(run["raster"]);
        for (const auto& pass : run["gpu_ms"].items()) add_once(passes, pass.key());
    }
    const auto add = [&](const std::string& label, const std::string& path, std::string (*write)(double)) {
        const Json::json_pointer place(path);
        std::vector<std::string>& row = rows.emplace_back(1, label);
        for (const Json& run : benchmark["runs"]) row.push_back(run.contains(place) ? write(run[place]) : "-");
    };
    add("frames", "/frames", rounded);
    add("median, ms", "/median_ms", precise);
    add("99th percentile, ms", "/p99_ms", precise);
    add("CPU to record, ms", "/record_ms", precise);
    add("pages requested", "/pages_requested", rounded);
    add("pages drawn", "/pages_drawn", rounded);
    add("pages degraded", "/pages_degraded", rounded);
    add("triangles drawn", "/triangles_drawn", rounded);
    add("splats drawn", "/splats_drawn", rounded);
    add("texels drawn", "/texels_drawn", rounded);
    add("work overflows", "/work_overflows", rounded);
    add("memory, MiB", "/gpu_bytes", mebibytes);
    if (benchmark["runs"][0].contains("error")) {
        add("wrong pixels, %", "/error/wrong_percent", precise);
        add("gross pixels, %", "/error/gross_percent", precise);
        add("blemished pixels, %", "/error/blemish_percent", precise);
        add("shadow lost, %", "/error/shadow_lost_percent", precise);
        add("penumbra error", "/error/penumbra_error", precise);
    }
    for (const std::string& pass : passes) add("  " + pass, "/gpu_ms/" + pass, precise);
    return text + aligned(rows);
}

std::vector<std::string> runs_among(const Json& benchmarks) {
    std::vector<std::string> names;
    for (const Json& benchmark : benchmarks) {
        for (const Json& run : benchmark["runs"]) add_once(names, run["name"]);
    }
    return names;
}

std::string overview_table(const Json& benchmarks) {
    const std::vector<std::string> names = runs_among(benchmarks);
    const bool has_ratio = names[0] != kBaseline && std::ranges::find(names, kBaseline) != names.end();
    std::vector<std::vector<std::string>> rows{{""}};
    rows[0].insert(rows[0].end(), names.begin(), names.end());
    if (has_ratio) rows[0].push_back(fmt::format("{} / {}", names[0], kBaseline));
    for (const Json& benchmark : benchmarks) {
        std::vector<std::string>& row = rows.emplace_back(1, benchmark["name"].get<std::string>());
        for (const std::string& name : names) {
            const Json* const run = run_named(benchmark, name);
            row.push_back(run ? fmt::format("{:.3f} ({:.3f})", run->value("median_ms", 0.0), run->value("p99_ms", 0.0))
                              : "-");
        }
        const Json* const first = run_named(benchmark, names[0]);
        const Json* const baseline = run_named(benchmark, kBaseline);
        if (has_ratio)
            row.push_back(first && baseline ? fmt::format("{:.2f}", first->value("median_ms", 0.0) /
                                                                        baseline->value("median_ms", 0.0))
                                            : "-");
    }
    return "Median (99th percentile), ms\n" + aligned(rows);
}

} // namespace gnomon::tools
