#include "scene/gltf/material.h"

#include "scene/gltf/uri.h"
#include "scene/reading/materials.h"

#include <algorithm>

namespace gnomon::tools::gltf {
namespace {

// A sampler's settings are OpenGL's numbers.
constexpr int kNearest = 9728, kClampToEdge = 33071, kMirroredRepeat = 33648;

Wrap wrap_mode(Value mode) {
    if (mode.integer() == kClampToEdge) return Wrap::clamp;
    return mode.integer() == kMirroredRepeat ? Wrap::mirror : Wrap::repeat;
}

glm::vec2 pair_or(Value value, float otherwise) {
    const std::vector<double> pair = value.numbers();
    return pair.size() == 2 ? glm::vec2(pair[0], pair[1]) : glm::vec2(otherwise);
}

glm::mat3x2 texture_from_uv(Value transform) {
    const glm::vec2 scale = pair_or(transform["scale"], 1);
    const auto angle = static_cast<float>(transform["rotation"].number(0));
    return {scale.x * glm::vec2(glm::cos(angle), -glm::sin(angle)),
            scale.y * glm::vec2(glm::sin(angle), glm::cos(angle)), pair_or(transform["offset"], 0)};
}

struct BaseColor {
    Value factor;
    Value texture;
};

// Beside specular and glossiness, the core's colour is only a fallback.
BaseColor base_color_of(Value material) {
    if (const Value glossy = material.extension("KHR_materials_pbrSpecularGlossiness"))
        return {glossy["diffuseFactor"], glossy["diffuseTexture"]};
    const Value metallic = material["pbrMetallicRoughness"];
    return {metallic["baseColorFactor"], metallic["baseColorTexture"]};
}

// The least alpha at which the surface exists.
double least_alpha(Value material) {
    if (material["alphaMode"].text() == "MASK") return material["alphaCutoff"].number(0.5);
    return material["alphaMode"].text() == "BLEND" ? kBlendCutoff : 0;
}

} // namespace

const MaterialUse& MaterialReader::use(int material) {
    if (!uses_.contains(material)) uses_.emplace(material, read_material(material));
    return uses_.at(material);
}

MaterialUse MaterialReader::read_material(int index) {
    MaterialUse use{.material = static_cast<uint32_t>(scene_.materials.size())};
    Material& material = scene_.materials.emplace_back();
    material.single_sided = true;
    if (index == kAbsent) return use;

    const Value source = document_["materials"].at(index, "material");
    material.single_sided = !source["doubleSided"].flag(false);
    const BaseColor base = base_color_of(source);
    const std::vector<double> factor = base.factor.numbers();
    const glm::dvec4 color =
        factor.size() == 4 ? glm::dvec4(factor[0], factor[1], factor[2], factor[3]) : glm::dvec4(1);
    material.base_color = glm::clamp(color, 0.0, 1.0);

    if (const int texture = base.texture["index"].integer(); texture != kAbsent) {
        const Value transform = base.texture.extension("KHR_texture_transform");
        material.texture = read_texture(texture);
        use.uv_set = transform["texCoord"].integer(base.texture["texCoord"].integer(0));
        use.texture_from_uv = texture_from_uv(transform);
    }

    const double cutoff = alpha_ == AlphaHandling::opaque ? 0 : least_alpha(source);
    if (cutoff <= 0) return use;
    material.blended = source["alphaMode"].text() == "BLEND";
    material.alpha = static_cast<float>(glm::clamp(color.a, 0.0, 1.0));
    if (is_faint(material) && material.alpha > 0) return use;
    use.invisible = color.a < cutoff;
    if (use.invisible)
        warn(scene_.warnings, fmt::format("material {} is transparent, so its triangles are left out", index));
    else
        material.alpha_cutoff = static_cast<float>(cutoff / color.a);
    return use;
}

std::optional<uint32_t> MaterialReader::read_texture(int index) {
    const Value source = document_["textures"].at(index, "texture");
    const int image_index = source.extension("EXT_texture_webp")["source"].integer(source["source"].integer());
    const int sampler_index = source["sampler"].integer();
    if (image_index == kAbsent) {
        warn(scene_.warnings, fmt::format("texture {} is left out: it has no PNG, JPEG or WebP image", index));
        return std::nullopt;
    }
    const auto [entry, is_new] = textures_.try_emplace({image_index, sampler_index});
    if (!is_new) return entry->second;

    const Value image = document_["images"].at(image_index, "image");
    const Value sampler = sampler_index == kAbsent ? Value() : document_["samplers"].at(sampler_index, "sampler");
    const std::string_view uri = image["uri"].text();
    std::span<const unsigned char> embedded;
    if (uri.empty()) embedded = document_.view(image["bufferView"].integer()).bytes;
    try {
        Texture texture = uri.empty() ? decode_image(embedded, limits_.texels)
                                      : decode_image(read_uri(uri, document_.folder()), limits_.texels);
        texture.wrap_u = wrap_mode(sampler["wrapS"]);
        texture.wrap_v = wrap_mode(sampler["wrapT"]);
        texture.filter = sampler["magFilter"].integer() == kNearest ? Filter::nearest : Filter::linear;
        entry->second = static_cast<uint32_t>(scene_.textures.size());
        scene_.textures.push_back(std::move(texture));
    } catch (const std::runtime_error& error) {
        const std::string name = uri.empty() || is_data_uri(uri) ? std::to_string(image_index) : std::string(uri);
        warn(scene_.warnings, fmt::format("image {:.200} is left out: {}", name, error.what()));
    }
    return entry->second;
}

} // namespace gnomon::tools::gltf
