#include "scene/reading/materials.h"

#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <memory>

namespace gnomon::tools::reading {
namespace {

constexpr int kMaxTextureSide = 16384;

} // namespace

Texture decode_image(std::span<const unsigned char> bytes, Tally& texels) {
    const auto size = static_cast<int>(bytes.size());
    int width = 0, height = 0, channels = 0;
    const bool webp = WebPGetInfo(bytes.data(), bytes.size(), &width, &height) != 0;
    if (!webp && !stbi_info_from_memory(bytes.data(), size, &width, &height, &channels))
        refuse("it is not a PNG, JPEG or WebP image");
    if (std::max(width, height) > kMaxTextureSide) refuse("it is more than {} texels across", kMaxTextureSide);
    texels.add(std::max(width, 0), std::max(height, 0));

    const std::unique_ptr<uint8_t, void (*)(void*)> rgba(
        webp ? WebPDecodeRGBA(bytes.data(), bytes.size(), &width, &height)
             : stbi_load_from_memory(bytes.data(), size, &width, &height, &channels, 4),
        webp ? WebPFree : stbi_image_free);
    if (!rgba || width <= 0 || height <= 0) refuse("it cannot be decoded");

    Texture texture{.width = static_cast<uint32_t>(width), .height = static_cast<uint32_t>(height)};
    const auto* first = reinterpret_cast<const glm::u8vec4*>(rgba.get());
    texture.texels.assign(first, first + size_t{texture.width} * texture.height);
    return texture;
}

} // namespace gnomon::tools::reading
