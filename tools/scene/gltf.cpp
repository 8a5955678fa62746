#include "scene/gltf.h"

#include "scene/gltf/nodes.h"

namespace gnomon::tools {

Scene load_gltf(const std::filesystem::path& path, AlphaHandling alpha) {
    return reading::read_or_refuse(path, [&] {
        reading::Limits limits;
        return gltf::read_scene(gltf::parse_document(path, limits), path.parent_path(), alpha, limits);
    });
}

} // namespace gnomon::tools
