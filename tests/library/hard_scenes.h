// Scenes in which the receiver is hard to get right, in metres with Y up.
#pragma once

#include "scenes.h"

namespace gnomon::tests {

// A terrain of few, flat-shaded triangles under a low sun.
Setting hills();

// Seen from inside, with a lamp 10 cm from one wall.
Setting empty_room();

// Shut rooms, seen from inside, with the sun outside: of single sheets, of walls 2 cm thick, and of finely rippled
// sheets.
Setting paper_room();
Setting thin_room();
Setting bowed_room();

// Thin bars stand against a sheet that has the sun behind it.
Setting lattice();

// A row of posts and two blocks, on a ground `side` wide.
Setting posts_and_blocks(const Light& light, float side = 40);

// A wall that the sun grazes, with small ledges on it.
Setting ledges();

// A cube and four tall, thin poles.
Setting poles();

// Leaves a few pixels wide that face every way. There is no ground.
Setting loose_leaves();

} // namespace gnomon::tests
