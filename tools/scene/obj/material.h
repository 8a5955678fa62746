// MTL materials: diffuse colours, their textures and opacity.
#pragma once

#include "scene/load.h"
#include "scene/obj/document.h"

#include <map>

namespace gnomon::tools::obj {

// For a surface that the file gives no colour.
constexpr glm::vec3 kGrey{0.6f};

// Adds textures to a scene as materials first ask for them.
class MaterialReader {
public:
    MaterialReader(std::filesystem::path folder, AlphaHandling alpha, Limits& limits, Scene& scene)
        : folder_(std::move(folder)), alpha_(alpha), limits_(limits), scene_(scene) {}

    Material read(const tinyobj::material_t& source);

private:
    struct Maps {
        std::optional<uint32_t> texture;
        bool colored = false;
        bool masked = false;
    };

    Maps read_maps(const std::string& color_name, const std::string& mask_name, Wrap wrap);
    std::optional<Texture> read_image(const std::string& name);

    std::filesystem::path folder_;
    AlphaHandling alpha_;
    Limits& limits_;
    Scene& scene_;
    std::map<std::tuple<std::string, std::string, Wrap>, Maps> maps_; // by the arguments of read_maps
};

// Its scale and offset serve for both maps, which become one texture.
const tinyobj::texture_option_t& texture_options(const tinyobj::material_t& source);

} // namespace gnomon::tools::obj
