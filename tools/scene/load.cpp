#include "scene/load.h"

#include "scene/gltf.h"
#include "scene/obj.h"
#include "scene/obj/text.h"

namespace gnomon::tools {

Scene load_scene(const std::filesystem::path& path, AlphaHandling alpha) {
    Scene scene = obj::lower_case(path.extension().string()) == ".obj" ? load_obj(path, alpha) : load_gltf(path, alpha);
    scene.files.push_back(path);
    return scene;
}

} // namespace gnomon::tools
