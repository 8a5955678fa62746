// Scenes that are hard for lights with a size, in metres with Y up.
#pragma once

#include "scenes.h"

namespace gnomon::tests {

// It shines toward u x v.
Light rectangle_light(glm::dvec3 centre, glm::dvec3 u, glm::dvec3 v);
Light tube_light(glm::dvec3 first_end, glm::dvec3 last_end, double radius);

// Turns and moves a closed mesh round the origin, and swells it in waves by a share `swell` of its size. It stays
// closed.
void place_shell(Mesh& shell, glm::dvec3 centre, const glm::dmat3& turn, glm::dvec3 waves, double swell);

// A lamp of radius 10 cm all but touches a wall, and the camera sees the floor on both sides.
Setting lamp_by_a_wall();

// A bulb inside the open cone of a standing lamp.
Setting bulb_in_a_shade();

// A flame among eight bars, between two plates.
Setting lantern();

// A table, chairs and shelves in a room 3 m high, under a panel of 0.6 m that is flush with the ceiling.
Setting furnished_room();

} // namespace gnomon::tests
