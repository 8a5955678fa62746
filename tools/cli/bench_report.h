// What `bench` says of its results. The tables and the plot are made from the JSON, so they cannot disagree with it.
#pragma once

#include "cli/bench_runs.h"

#include <nlohmann/json.hpp>

#include <span>

namespace gnomon::tools {

using Json = nlohmann::ordered_json;

// The last frame is the one that counted texels, and its times are left out.
Json summarise(const Run& run, std::span<const FrameResult> frames);

std::string benchmark_table(const Json& benchmark);
std::string overview_table(const Json& benchmarks);
std::string plot_svg(const Json& report);

// Each once, in the order in which they first come.
std::vector<std::string> runs_among(const Json& benchmarks);

} // namespace gnomon::tools
