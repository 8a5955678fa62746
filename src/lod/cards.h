// Spares the rasteriser what a cluster's alpha mask has settled already, and half of the work on its cards.
#pragma once

#include "lod/cutout.h"
#include "lod/motion.h"
#include "lod/split.h"

namespace gnomon::lod {

// Drops clear triangles, which may leave none, and finds whether the rest are all opaque.
void drop_clear_triangles(LooseCluster& cluster, const Cutout& cutout);

// If a cluster of leaves has nothing but cards, puts it in their order, and cuts their clear margins off.
void find_cards(LooseCluster& cluster, const Cutout* cutout, const Motion& motion, bool one_sided);

} // namespace gnomon::lod
