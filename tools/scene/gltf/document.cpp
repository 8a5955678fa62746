#include "scene/gltf/document.h"

#include "scene/gltf/meshopt.h"
#include "scene/gltf/uri.h"

#include <algorithm>
#include <array>

namespace gnomon::tools::gltf {
namespace {

constexpr size_t kMaxListEntries = 1'000'000;

void check_required_extension(std::string_view name) {
    // A material or an image format that we cannot show still casts the right shadow.
    constexpr std::array kAccepted{"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_avif",
                                   "EXT_texture_webp",        "KHR_animation_pointer",   "KHR_draco_mesh_compression",
                                   "KHR_lights_punctual",     "KHR_mesh_quantization",   "KHR_meshopt_compression",
                                   "KHR_node_visibility",     "KHR_texture_basisu",      "KHR_texture_transform"};
    if (std::find(kAccepted.begin(), kAccepted.end(), name) == kAccepted.end() && !name.starts_with("KHR_materials_"))
        refuse("the required extension {:.200} is not supported", name);
}

} // namespace

Document::Document(Container container, std::filesystem::path folder, Limits& limits)
    : container_(std::move(container)), folder_(std::move(folder)), limits_(limits) {
    for (const Value& name : (*this)["extensionsRequired"].list()) check_required_extension(name.text());
    limits.nodes.add((*this)["nodes"].size());
    limits.buffer_bytes.add(container_.binary_chunk.size());
    for (const auto& list : container_.json.items())
        if (list.key() != "nodes" && list.value().size() > kMaxListEntries)
            refuse("the file has more than {} {:.40}", kMaxListEntries, list.key());
}

BufferView Document::view(int index) {
    const Value source = (*this)["bufferViews"].at(index, "buffer view");
    const size_t stride = source["byteStride"].amount();
    const Value compression = meshopt_compression(source);
    if (!compression) return {slice(source, index), stride};
    if (!decompressed_views_.contains(index))
        decompressed_views_[index] = decompress_meshopt(compression, slice(compression, index), index, limits_);
    return {decompressed_views_[index], stride};
}

std::vector<std::filesystem::path> Document::files() const {
    std::vector<std::filesystem::path> files;
    for (const char* list : {"buffers", "images"}) {
        for (const Value entry : (*this)[list].list())
            if (entry["uri"] && !is_data_uri(entry["uri"].text()))
                files.push_back(path_of_uri(entry["uri"].text(), folder_));
    }
    return files;
}

std::span<const unsigned char> Document::buffer(int index) {
    const Value source = (*this)["buffers"].at(index, "buffer");
    const std::string_view uri = source["uri"].text();
    if (!uri.empty() && !buffers_.contains(index)) {
        try {
            buffers_[index] = read_uri(uri, folder_);
        } catch (const std::runtime_error& error) {
            const std::string name = is_data_uri(uri) ? std::to_string(index) : std::string(uri);
            refuse("buffer {:.200} cannot be read: {}", name, error.what());
        }
        limits_.buffer_bytes.add(buffers_[index].size());
    }
    const std::span<const unsigned char> bytes = uri.empty() && index == 0 ? container_.binary_chunk : buffers_[index];
    // More is padding.
    const size_t length = source["byteLength"].amount();
    if (bytes.size() < length) refuse("buffer {} is truncated: it has {} of {} bytes", index, bytes.size(), length);
    return bytes.first(length);
}

std::span<const unsigned char> Document::slice(Value range, int view) {
    const std::span<const unsigned char> bytes = buffer(range["buffer"].integer());
    const size_t offset = range["byteOffset"].amount(), length = range["byteLength"].amount();
    if (offset > bytes.size() || length > bytes.size() - offset)
        refuse("buffer view {} reaches past the end of its buffer", view);
    return bytes.subspan(offset, length);
}

} // namespace gnomon::tools::gltf
