// What the keys and the mouse do.
#pragma once

#include "viewer/visit.h"
#include "viewer/window.h"

namespace gnomon::tools {

void press(int key, Visit& visit, Desk& desk);
void drag(const Input& input, Visit& visit);

// Returns whether a key of flight is held.
bool fly(const Window& window, double seconds, Visit& visit);

void toggle_freeze(Visit& visit);

} // namespace gnomon::tools
