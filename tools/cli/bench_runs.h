// The ways in which a benchmark's shadows can be made: the rows of its table.
#pragma once

#include "cli/options.h"

namespace gnomon::tools {

struct Run {
    const char* name;
    GnomonTechnique technique;
    GnomonRaster raster = GNOMON_RASTER_AUTO;
    GnomonLayering layering = GNOMON_LAYERING_ONE_PASS;
};

constexpr const char* kBaseline = "cascades";

std::vector<std::string> run_names();

// Those of --runs, or else --technique, the baseline and the hardware path. Without a sun, only virtual maps.
std::vector<Run> chosen_runs(const Options& options, bool sunlit);

} // namespace gnomon::tools
