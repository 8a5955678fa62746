// Cuts polygons into triangles. Corners may line up or repeat, as a floor plan's do.
#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace gnomon::tools::obj {

// Two triangles fewer than the face has corners, which must be three or more. They keep its winding, and cover it
// exactly unless it crosses itself.
void append_triangles(std::span<const uint32_t> face, std::span<const glm::vec3> positions,
                      std::vector<uint32_t>& indices);

} // namespace gnomon::tools::obj
