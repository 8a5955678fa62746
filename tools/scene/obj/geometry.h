// Reads an OBJ file's vertices and faces.
#pragma once

#include "scene/reading/limits.h"

#include <map>
#include <set>

namespace gnomon::tools::obj {

constexpr uint32_t kNoIndex = ~0U;

// The indices of a position, a UV and a normal, from 0. All are in range, or kNoIndex for the last two.
using Corner = glm::uvec3;

struct Faces {
    std::vector<Corner> corners;
    std::vector<uint32_t> sizes; // of each face, in corners
};

struct Geometry {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> colors; // sRGB; one for each position, or none
    std::vector<glm::vec3> uvs;
    std::vector<glm::vec3> normals;
    std::map<std::string, Faces> faces; // by material
    std::set<std::string> libraries;
};

Geometry read_geometry(const reading::Bytes& file, reading::Limits& limits, std::vector<std::string>& warnings);

} // namespace gnomon::tools::obj
