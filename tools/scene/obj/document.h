// An OBJ file and its MTL files, as tinyobjloader parses them.
#pragma once

#include "scene/reading/limits.h"

#include <tiny_obj_loader.h>

namespace gnomon::tools::obj {

using namespace reading;

// Polygons come as triangles. Their indices are not checked yet.
tinyobj::ObjReader parse_document(const std::filesystem::path& path, Limits& limits,
                                  std::vector<std::string>& warnings);

// Where a name in an OBJ or MTL file leads. Files written on Windows have backslashes.
std::filesystem::path path_from_name(const std::filesystem::path& folder, std::string name);

} // namespace gnomon::tools::obj
