// Materials as MTL has them: a diffuse colour and an opacity, each of which may be a picture.
#pragma once

#include "scene/load.h"
#include "scene/reading/limits.h"

#include <map>

namespace gnomon::tools::obj {

// For a surface that the file gives no colour.
constexpr glm::vec3 kGrey{0.6f};

struct Map {
    std::string name;             // as the file spells it; empty: there is no map
    std::filesystem::path folder; // where the name starts from
    glm::vec2 scale{1};
    glm::vec2 offset{0};
    Wrap wrap = Wrap::repeat;
};

struct Surface {
    glm::vec3 color = kGrey;
    float opacity = 1;
    Map color_map;
    Map opacity_map;

    // The two maps become one texture, so this one's placing and wrap mode serve for both.
    const Map& leading_map() const { return opacity_map.name.empty() ? color_map : opacity_map; }
};

// Adds textures to a scene as materials first ask for them.
class MaterialReader {
public:
    MaterialReader(AlphaHandling alpha, reading::Limits& limits, Scene& scene)
        : alpha_(alpha), limits_(limits), scene_(scene) {}

    Material read(const Surface& surface);

private:
    using MapKey = std::pair<std::filesystem::path, std::string>; // its folder and name

    struct Maps {
        std::optional<uint32_t> texture;
        bool colored = false;
        bool masked = false;
    };

    Maps read_maps(const Surface& surface);
    std::optional<Texture> read_image(const Map& map);

    AlphaHandling alpha_;
    reading::Limits& limits_;
    Scene& scene_;
    std::map<std::tuple<MapKey, MapKey, Wrap>, Maps> maps_; // by colour and opacity map
};

// Where a name in a file leads. Files written on Windows have backslashes.
std::filesystem::path path_from_name(const std::filesystem::path& folder, std::string name);

} // namespace gnomon::tools::obj
