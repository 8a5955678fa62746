// Feeds the project's own accessor, animation and cluster code. The parsers in front of it are other projects'.
#pragma once

#include "choices.h"
#include "scene/scene.h"

namespace gnomon::tools::fuzz {

enum class Outcome { refused, accepted };

// Each throws std::logic_error when a promise is broken.
Outcome load_and_pose(Choices& choices);
Outcome build_clusters(Choices& choices);

void require(bool condition, const char* promise);

// Must succeed: the mesh has passed the loader.
void build_clusters_of(const Mesh& mesh);

} // namespace gnomon::tools::fuzz
