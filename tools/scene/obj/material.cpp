#include "scene/obj/material.h"

#include "scene/reading/materials.h"

#include <algorithm>

namespace gnomon::tools::obj {
namespace {

using namespace reading;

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

std::filesystem::path path_from_name(const std::filesystem::path& folder, std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    return folder / std::u8string(name.begin(), name.end());
}

Material MaterialReader::read(const Surface& surface) {
    const Maps maps = read_maps(surface);
    // Exporters write any colour beside a map, and black for none.
    const glm::vec3 diffuse = glm::clamp(surface.color, 0.0f, 1.0f);
    Material material{.base_color = diffuse == glm::vec3(0) ? kGrey : diffuse, .texture = maps.texture};
    if (maps.colored) material.base_color = glm::vec3(1);
    if (maps.masked) {
        material.alpha_cutoff = kBlendCutoff;
    } else if (alpha_ == AlphaHandling::as_authored && surface.opacity < 1) {
        material.blended = true;
        material.alpha = std::max(surface.opacity, 0.0f);
    }
    return material;
}

MaterialReader::Maps MaterialReader::read_maps(const Surface& surface) {
    const auto key_of = [](const Map& map) { return std::pair(map.folder, map.name); };
    const Wrap wrap = surface.leading_map().wrap;
    const auto [entry, is_new] = maps_.try_emplace({key_of(surface.color_map), key_of(surface.opacity_map), wrap});
    if (!is_new) return entry->second;
    std::optional<Texture> color = read_image(surface.color_map), mask;
    if (alpha_ == AlphaHandling::as_authored) mask = read_image(surface.opacity_map);
    if (!color && !mask) return {};

    entry->second = {static_cast<uint32_t>(scene_.textures.size()), color.has_value(), mask.has_value()};
    if (!color) color = Texture{1, 1, {glm::u8vec4(255)}};
    Texture& texture = scene_.textures.emplace_back(mask ? with_opacity(*color, std::move(*mask)) : std::move(*color));
    texture.wrap_u = texture.wrap_v = wrap;
    // A colour map's own alpha has no meaning.
    if (!entry->second.masked)
        for (glm::u8vec4& texel : texture.texels) texel.a = 255;
    return entry->second;
}

std::optional<Texture> MaterialReader::read_image(const Map& map) {
    if (map.name.empty()) return std::nullopt;
    try {
        return decode_image(read_file(path_from_name(map.folder, map.name)), limits_.texels);
    } catch (const std::runtime_error& error) {
        warn(scene_.warnings, fmt::format("image {:.200} is left out: {}", map.name, error.what()));
        return std::nullopt;
    }
}

} // namespace gnomon::tools::obj
