#include "scene/gltf/document.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

namespace gnomon::tools::gltf {
namespace {

using Json = nlohmann::json;

constexpr uintmax_t kMaxFileBytes = INT32_MAX;
constexpr int kMaxJsonDepth = 64;

// The file's header and that of its first chunk.
struct GlbHeader {
    uint32_t magic;
    uint32_t version;
    uint32_t file_bytes;
    uint32_t json_bytes;
    uint32_t json_type;
};
static_assert(std::endian::native == std::endian::little, "glTF's binary data is read in place");

const tinygltf::Value kNull;

// tinygltf copies `extras` and `extensions` by recursion.
void check_depth(const Json& root) {
    std::vector<std::pair<const Json*, int>> pending{{&root, 1}};
    while (!pending.empty()) {
        const auto [value, depth] = pending.back();
        pending.pop_back();
        if (depth > kMaxJsonDepth) refuse("the JSON is nested more than {} deep", kMaxJsonDepth);
        for (const Json& child : *value)
            if (child.is_structured()) pending.emplace_back(&child, depth + 1);
    }
}

void check_required_extension(const std::string& name) {
    // A material or an image format that we cannot show still casts the right shadow.
    constexpr std::array kAccepted{kDracoExtension,      "EXT_mesh_gpu_instancing", "EXT_texture_avif",
                                   "EXT_texture_webp",   "KHR_lights_punctual",     "KHR_mesh_quantization",
                                   "KHR_texture_basisu", "KHR_texture_transform"};
    if (std::find(kAccepted.begin(), kAccepted.end(), name) == kAccepted.end() && !name.starts_with("KHR_materials_"))
        refuse("the required extension {} is not supported", name);
}

Json parse_json(std::span<const unsigned char> text) {
    Json root = Json::parse(text.begin(), text.end(), nullptr, /*allow_exceptions=*/false);
    if (root.is_discarded()) refuse("not a glTF file, or a truncated one: it is not valid JSON");
    check_depth(root);
    const Json version = root.is_object() ? root["asset"]["version"] : Json();
    if (!version.is_string() || !version.get<std::string>().starts_with("2.")) refuse("not a glTF 2 file");
    for (const Json& name : root["extensionsRequired"]) check_required_extension(name.get<std::string>());
    return root;
}

// Rewrites two valid things that tinygltf refuses: indices that exist only inside Draco data, and embedded images of a
// media type that it does not know, such as WebP.
std::string json_for_tinygltf(std::span<const unsigned char> text) {
    Json root = parse_json(text);
    for (Json& mesh : root["meshes"])
        for (Json& primitive : mesh["primitives"])
            if (primitive.contains("extensions") && primitive["extensions"].contains(kDracoExtension))
                primitive.erase("indices");
    for (Json& image : root["images"]) {
        if (!image.contains("uri")) continue;
        auto& uri = image["uri"].get_ref<std::string&>();
        if (uri.starts_with("data:image/")) uri.replace(0, uri.find(';'), "data:application/octet-stream");
    }
    return root.dump();
}

Bytes glb_for_tinygltf(std::span<const unsigned char> file) {
    GlbHeader header{};
    if (file.size() < sizeof header) refuse("the file is truncated");
    std::memcpy(&header, file.data(), sizeof header);
    if (header.version != 2) refuse("not a glTF 2 file");
    if (header.file_bytes > file.size())
        refuse("the file is truncated: it has {} of {} bytes", file.size(), header.file_bytes);
    const size_t json_end = sizeof header + header.json_bytes;
    if (json_end > header.file_bytes) refuse("the JSON chunk is longer than the file");

    const auto binary_chunk = file.subspan(json_end, header.file_bytes - json_end);
    if (uint32_t binary_bytes = 0; binary_chunk.size() >= sizeof binary_bytes) {
        std::memcpy(&binary_bytes, binary_chunk.data(), sizeof binary_bytes);
        if (size_t{binary_bytes} + 8 > binary_chunk.size()) refuse("the binary chunk is longer than the file");
    }

    std::string json = json_for_tinygltf(file.subspan(sizeof header, header.json_bytes));
    json.resize((json.size() + 3) / 4 * 4, ' ');
    header.json_bytes = static_cast<uint32_t>(json.size());
    header.file_bytes = static_cast<uint32_t>(sizeof header + json.size() + binary_chunk.size());

    Bytes glb(header.file_bytes);
    std::memcpy(glb.data(), &header, sizeof header);
    std::copy(binary_chunk.begin(), binary_chunk.end(), std::copy(json.begin(), json.end(), &glb[sizeof header]));
    return glb;
}

// An image in a buffer view is left there, because tinygltf passes it without checking its bounds.
bool keep_encoded(tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* bytes,
                  int size, void*) {
    if (image->bufferView == kAbsent) image->image.assign(bytes, bytes + size);
    return true;
}

} // namespace

Bytes read_file(const std::filesystem::path& path) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) refuse("{}", error.message());
    if (size == 0) refuse("the file is empty");
    if (size > kMaxFileBytes) refuse("the file is larger than 2 GiB");

    Bytes bytes(size);
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
        refuse("the file cannot be read");
    return bytes;
}

tinygltf::Model parse_document(const std::filesystem::path& path) {
    Bytes file = read_file(path);
    const std::string folder = path.parent_path().string();
    tinygltf::TinyGLTF parser;
    parser.SetImageLoader(keep_encoded, nullptr);

    tinygltf::Model model;
    std::string error, ignored;
    bool parsed = false;
    if (file.size() >= 4 && std::memcmp(file.data(), "glTF", 4) == 0) {
        file = glb_for_tinygltf(file);
        parsed = parser.LoadBinaryFromMemory(&model, &error, &ignored, file.data(), file.size(), folder);
    } else {
        const std::string json = json_for_tinygltf(file);
        parsed = parser.LoadASCIIFromString(&model, &error, &ignored, json.data(), json.size(), folder);
    }
    // tinygltf's messages can quote a whole embedded buffer.
    if (!parsed) refuse("{:.300}", error.empty() ? "not a valid glTF file" : error);
    return model;
}

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int buffer_view) {
    const tinygltf::BufferView& view = element(model.bufferViews, buffer_view, "buffer view");
    const Bytes& buffer = element(model.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
        refuse("buffer view {} reaches past the end of its buffer", buffer_view);
    return {buffer.data() + view.byteOffset, view.byteLength};
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    const auto found = extensions.find(name);
    return found == extensions.end() ? kNull : found->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
    return object.Has(name) ? object.Get(name) : kNull;
}

int index_of(const tinygltf::Value& value) {
    return value.IsNumber() ? static_cast<int>(std::clamp<double>(value.GetNumberAsDouble(), INT32_MIN, INT32_MAX))
                            : kAbsent;
}

void warn(std::vector<std::string>& warnings, std::string warning) {
    warning = on_one_line(std::move(warning));
    if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) warnings.push_back(std::move(warning));
}

std::string on_one_line(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

} // namespace gnomon::tools::gltf
