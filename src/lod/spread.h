#pragma once

#include "base/glm.h"

namespace gnomon::lod {

// A point of the unit square. Any run of numbers spreads them evenly. Roberts, "The Unreasonable Effectiveness of
// Quasirandom Sequences".
inline glm::vec2 spread_point(uint32_t number) {
    return glm::vec2((glm::uvec2(0xc13fa9a9U, 0x91e10da5U) * (number + 1)) >> 8U) * 0x1p-24F;
}

} // namespace gnomon::lod
