#include "scene/png.h"

#include <stb_image_write.h>

#include <stdexcept>

namespace gnomon::tools {
namespace {

template <typename Pixel>
std::string encode(const Image<Pixel>& image) {
    const auto append = [](void* png, void* data, int size) {
        static_cast<std::string*>(png)->append(static_cast<const char*>(data), size);
    };
    const glm::ivec2 size{image.size};
    std::string png;
    if (!stbi_write_png_to_func(append, &png, size.x, size.y, sizeof(Pixel), image.pixels.data(), 0))
        throw std::runtime_error("out of memory while encoding a PNG");
    return png;
}

} // namespace

std::string encode_png(const Mask& mask) {
    return encode(mask);
}

std::string encode_png(const Picture& picture) {
    return encode(picture);
}

} // namespace gnomon::tools
