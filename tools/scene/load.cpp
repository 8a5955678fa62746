#include "scene/load.h"

#include "scene/gltf.h"
#include "scene/obj.h"

#include <cctype>

namespace gnomon::tools {

Scene load_scene(const std::filesystem::path& path, AlphaHandling alpha) {
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension == ".obj" ? load_obj(path, alpha) : load_gltf(path, alpha);
}

} // namespace gnomon::tools
