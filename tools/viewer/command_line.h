// Options, turned back into flags.
#pragma once

#include "cli/options.h"

namespace gnomon::tools {

// A line for a POSIX shell that renders the same picture.
std::string render_command(const Options& options);

} // namespace gnomon::tools
