// Joints that sway a broadleaf tree: its root, its crown, and boughs all round that.
#pragma once

#include "scene/demo/plants.h"

namespace gnomon::tools::demo {

void bind_to_joints(Tree& tree);

// From the rest pose, which they have at time 0. Trees of another `temper`, from 0 to 1, sway at another pace.
std::vector<glm::mat4> swayed_joints(double seconds, double temper);

// The same as nodes and channels, for a tree that stands at `place`. Returns the skin.
uint32_t add_swaying_skin(Scene& scene, const Node& place, double temper);

} // namespace gnomon::tools::demo
