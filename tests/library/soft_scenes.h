// Scenes that are hard for soft shadows, in metres with Y up. In each, instance 0 is the ground.
#pragma once

#include "scenes.h"

namespace gnomon::tests {

constexpr double kRealSunDegrees = 0.53;

// A plate that its morph target raises by 20 m, so that it is far from its rest pose.
Setting lifted_plate();

// The camera is under a solid roof 2 m high. The edge of a plate at 12 m is straight above it.
Setting eave();

// The shadow of a fence runs into the penumbra of a tower.
Setting fence_behind_a_tower();

// Rods of 3 cm, 8 m above the ground.
Setting pergola();

// A cut-out whose wires are a quarter of a texel wide.
Setting net();

// Returns the instance.
uint32_t add_block(Scene& scene, glm::dvec3 centre, glm::dvec3 size);

} // namespace gnomon::tests
