// Each throws on failure, and then leaves no file behind.
#pragma once

#include "cli/options.h"

namespace gnomon::tools {

// `render` and `compare`.
void run_frames(Options options);

void run_benchmarks(const Options& options);

void run_viewer(const Options& options);

} // namespace gnomon::tools
