#include "scene/gltf/material.h"

#include "scene/reading/materials.h"

#include <algorithm>
#include <charconv>

namespace gnomon::tools::gltf {
namespace {

std::filesystem::path path_from_uri(std::string_view uri) {
    std::u8string path;
    for (size_t i = 0; i < uri.size(); ++i) {
        auto byte = static_cast<uint8_t>(uri[i]);
        if (uri[i] == '%' && i + 2 < uri.size() &&
            std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ec == std::errc{})
            i += 2;
        path.push_back(byte);
    }
    return path;
}

Wrap wrap_mode(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

float number_or(const tinygltf::Value& value, float otherwise) {
    return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : otherwise;
}

glm::vec2 pair_or(const tinygltf::Value& value, float otherwise) {
    if (value.ArrayLen() != 2) return glm::vec2(otherwise);
    return {number_or(value.Get(0), otherwise), number_or(value.Get(1), otherwise)};
}

glm::mat3x2 texture_from_uv(const tinygltf::Value& transform) {
    const glm::vec2 scale = pair_or(member(transform, "scale"), 1);
    const float angle = number_or(member(transform, "rotation"), 0);
    return {scale.x * glm::vec2(glm::cos(angle), -glm::sin(angle)),
            scale.y * glm::vec2(glm::sin(angle), glm::cos(angle)), pair_or(member(transform, "offset"), 0)};
}

// The least alpha at which the surface exists.
double least_alpha(const tinygltf::Material& material) {
    if (material.alphaMode == "MASK") return material.alphaCutoff;
    return material.alphaMode == "BLEND" ? kBlendCutoff : 0;
}

} // namespace

const MaterialUse& MaterialReader::use(int material) {
    if (!uses_.contains(material)) uses_.emplace(material, read_material(material));
    return uses_.at(material);
}

MaterialUse MaterialReader::read_material(int index) {
    MaterialUse use{.material = static_cast<uint32_t>(scene_.materials.size())};
    Material& material = scene_.materials.emplace_back();
    if (index == kAbsent) return use;

    const tinygltf::Material& source = element(model_.materials, index, "material");
    const std::vector<double>& factor = source.pbrMetallicRoughness.baseColorFactor;
    const glm::dvec4 color =
        factor.size() == 4 ? glm::dvec4(factor[0], factor[1], factor[2], factor[3]) : glm::dvec4(1);
    material.base_color = glm::clamp(color, 0.0, 1.0);

    if (const tinygltf::TextureInfo& info = source.pbrMetallicRoughness.baseColorTexture; info.index != kAbsent) {
        const tinygltf::Value& transform = extension(info.extensions, "KHR_texture_transform");
        material.texture = read_texture(info.index);
        use.uv_set = transform.Has("texCoord") ? index_of(transform.Get("texCoord")) : info.texCoord;
        use.texture_from_uv = texture_from_uv(transform);
    }

    material.ink = !source.doubleSided && !material.texture && glm::length(material.base_color) < 0.03F;

    const double cutoff = alpha_ == AlphaHandling::opaque ? 0 : least_alpha(source);
    if (cutoff <= 0) return use;
    material.blended = source.alphaMode == "BLEND";
    material.alpha = static_cast<float>(glm::clamp(color.a, 0.0, 1.0));
    if (is_faint(material) && material.alpha > 0) return use;
    use.invisible = color.a < cutoff;
    if (use.invisible)
        warn(scene_.warnings, fmt::format("material {} is transparent, so its triangles are left out", index));
    else if (material.texture)
        material.alpha_cutoff = static_cast<float>(cutoff / color.a);
    return use;
}

std::optional<uint32_t> MaterialReader::read_texture(int index) {
    const tinygltf::Texture& source = element(model_.textures, index, "texture");
    const int webp = index_of(member(extension(source.extensions, "EXT_texture_webp"), "source"));
    const int image_index = webp == kAbsent ? source.source : webp;
    if (image_index == kAbsent) {
        warn(scene_.warnings, fmt::format("texture {} is left out: it has no PNG, JPEG or WebP image", index));
        return std::nullopt;
    }
    const auto [entry, is_new] = textures_.try_emplace({image_index, source.sampler});
    if (!is_new) return entry->second;

    const tinygltf::Image& image = element(model_.images, image_index, "image");
    const tinygltf::Sampler sampler =
        source.sampler == kAbsent ? tinygltf::Sampler{} : element(model_.samplers, source.sampler, "sampler");
    const std::span<const unsigned char> embedded =
        image.bufferView == kAbsent ? std::span(image.image) : view_bytes(model_, image.bufferView);
    try {
        Texture texture = image.uri.empty()
                              ? decode_image(embedded, limits_.texels)
                              : decode_image(read_file(folder_ / path_from_uri(image.uri)), limits_.texels);
        texture.wrap_u = wrap_mode(sampler.wrapS);
        texture.wrap_v = wrap_mode(sampler.wrapT);
        entry->second = static_cast<uint32_t>(scene_.textures.size());
        scene_.textures.push_back(std::move(texture));
    } catch (const std::runtime_error& error) {
        const std::string name = image.uri.empty() ? std::to_string(image_index) : image.uri;
        warn(scene_.warnings, fmt::format("image {:.200} is left out: {}", name, error.what()));
    }
    return entry->second;
}

} // namespace gnomon::tools::gltf
