#include "scene/gltf.h"

#include "scene/gltf/nodes.h"

namespace gnomon::tools {

Scene load_gltf(const std::filesystem::path& path, AlphaHandling alpha) {
    return reading::read_or_refuse(path, [&] {
        reading::Limits limits;
        gltf::Container container = gltf::open_container(reading::read_file(path));
        gltf::Document document(std::move(container), path.parent_path(), limits);
        Scene scene = gltf::read_scene(document, alpha, limits);
        scene.files = document.files();
        return scene;
    });
}

} // namespace gnomon::tools
