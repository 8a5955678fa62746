#include "cli/commands.h"

namespace gnomon::tools {

void run_viewer(const Options& /*options*/) {
    throw std::runtime_error("this build has no viewer; configure it with -DGNOMON_WITH_VIEWER=ON");
}

} // namespace gnomon::tools
