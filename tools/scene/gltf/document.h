// A glTF file's JSON, and the bytes that it names.
#pragma once

#include "scene/gltf/container.h"

#include <map>
#include <span>

namespace gnomon::tools::gltf {

struct BufferView {
    std::span<const unsigned char> bytes;
    size_t stride = 0; // 0: tightly packed
};

// Buffers are read, and views decompressed, when first asked for. So a fallback buffer, which is for readers that
// cannot decompress and usually has no data, is never opened.
class Document {
public:
    // Refuses a file that requires an unknown extension, or whose lists are too long. URIs start from `folder`.
    Document(Container container, std::filesystem::path folder, Limits& limits);

    Value operator[](std::string_view name) const { return Value(&container_.json, "the file")[name]; }
    const std::filesystem::path& folder() const { return folder_; }
    std::vector<std::filesystem::path> files() const; // of its buffers and images

    // Its bytes last as long as the document.
    BufferView view(int index);

private:
    std::span<const unsigned char> buffer(int index);
    std::span<const unsigned char> slice(Value range, int view);

    Container container_;
    std::filesystem::path folder_;
    Limits& limits_;
    std::map<int, Bytes> buffers_;
    std::map<int, Bytes> decompressed_views_;
};

} // namespace gnomon::tools::gltf
