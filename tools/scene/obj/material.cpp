#include "scene/obj/material.h"

#include "scene/reading/materials.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace gnomon::tools::obj {
namespace {

// An opacity map is either a picture with an alpha channel or a grey one.
Texture with_opacity(const Texture& color, Texture mask) {
    const bool has_alpha =
        std::any_of(mask.texels.begin(), mask.texels.end(), [](glm::u8vec4 texel) { return texel.a < 255; });
    for (size_t y = 0; y < mask.height; ++y) {
        const glm::u8vec4* color_row = &color.texels[y * color.height / mask.height * color.width];
        for (size_t x = 0; x < mask.width; ++x) {
            glm::u8vec4& texel = mask.texels[y * mask.width + x];
            texel = {glm::u8vec3(color_row[x * color.width / mask.width]), has_alpha ? texel.a : texel.g};
        }
    }
    return mask;
}

} // namespace

const tinyobj::texture_option_t& texture_options(const tinyobj::material_t& source) {
    return source.alpha_texname.empty() ? source.diffuse_texopt : source.alpha_texopt;
}

Material MaterialReader::read(const tinyobj::material_t& source) {
    const bool as_authored = alpha_ == AlphaHandling::as_authored;
    const Maps maps = read_maps(source.diffuse_texname, as_authored ? source.alpha_texname : "",
                                texture_options(source).clamp ? Wrap::clamp : Wrap::repeat);
    // Exporters write any Kd beside a map, and tinyobjloader gives black for a Kd that is not there.
    const glm::vec3 diffuse = glm::clamp(glm::make_vec3(source.diffuse), 0.0f, 1.0f);
    Material material{.base_color = diffuse == glm::vec3(0) ? kGrey : diffuse, .texture = maps.texture};
    if (maps.colored) material.base_color = glm::vec3(1);
    if (maps.masked) {
        material.alpha_cutoff = kBlendCutoff;
    } else if (as_authored && source.dissolve < 1) {
        material.blended = true;
        material.alpha = std::max(source.dissolve, 0.0f);
    }
    return material;
}

MaterialReader::Maps MaterialReader::read_maps(const std::string& color_name, const std::string& mask_name, Wrap wrap) {
    const auto [entry, is_new] = maps_.try_emplace({color_name, mask_name, wrap});
    if (!is_new) return entry->second;
    std::optional<Texture> color = read_image(color_name), mask = read_image(mask_name);
    if (!color && !mask) return {};

    entry->second = {static_cast<uint32_t>(scene_.textures.size()), color.has_value(), mask.has_value()};
    if (!color) color = Texture{1, 1, {glm::u8vec4(255)}};
    Texture& texture = scene_.textures.emplace_back(mask ? with_opacity(*color, std::move(*mask)) : std::move(*color));
    texture.wrap_u = texture.wrap_v = wrap;
    // OBJ gives a colour map's own alpha no meaning.
    if (!entry->second.masked)
        for (glm::u8vec4& texel : texture.texels) texel.a = 255;
    return entry->second;
}

std::optional<Texture> MaterialReader::read_image(const std::string& name) {
    if (name.empty()) return std::nullopt;
    try {
        return decode_image(read_file(path_from_name(folder_, name)), limits_.texels);
    } catch (const std::runtime_error& error) {
        warn(scene_.warnings, fmt::format("image {:.200} is left out: {}", name, error.what()));
        return std::nullopt;
    }
}

} // namespace gnomon::tools::obj
