// The settings and the figures, in Dear ImGui.
#pragma once

#include "viewer/visit.h"

namespace gnomon::tools {

void show_panel(Visit& visit, Desk& desk);

} // namespace gnomon::tools
