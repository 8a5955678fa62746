// A name for the clusters that a description would give.
#pragma once

#include <gnomon/gnomon.h>

#include <array>

namespace gnomon::tools {

using ClusterKey = std::array<unsigned char, 32>;

// The SHA-256 of the library's version and of all that the descriptions hold or point to. `cutout` is what the
// geometry's was built from. The geometry's arrays must be tightly packed, as the renderer's are.
ClusterKey cluster_key(const GnomonGeometryDesc& geometry, const GnomonAlphaMaskDesc* cutout);

} // namespace gnomon::tools
