// The ways in which a benchmark's shadows can be made: the rows of its table.
#pragma once

#include "cli/options.h"
#include "renderer/frame.h"

namespace gnomon::tools {

// What a row makes of the benchmark's sun.
enum class Sky { as_given, real_sun, dusk };

struct Run {
    const char* name;
    GnomonTechnique technique;
    GnomonRaster raster = GNOMON_RASTER_AUTO;
    GnomonLayering layering = GNOMON_LAYERING_ONE_PASS;
    Sky sky = Sky::as_given;
};

constexpr const char* kBaseline = "cascades";

std::vector<std::string> run_names();

// Those of --runs, or else --technique, the baseline, the hardware path, the real sun and dusk. Without a sun, only
// virtual maps.
std::vector<Run> chosen_runs(const Options& options, bool sunlit);

// Turns a frame of the benchmark into the row's.
void apply_run(const Run& run, FrameRequest& request);

} // namespace gnomon::tools
