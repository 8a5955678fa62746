#include "scene/gltf/document.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

namespace gnomon::tools::gltf {
namespace {

using Json = nlohmann::json;

constexpr ptrdiff_t kMaxJsonValues = 16'000'000;
constexpr size_t kMaxListEntries = 1'000'000;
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
                                   "KHR_texture_basisu", "KHR_texture_transform",   kMeshoptExtension};
    if (std::find(kAccepted.begin(), kAccepted.end(), name) == kAccepted.end() && !name.starts_with("KHR_materials_"))
        refuse("the required extension {} is not supported", name);
}

Json parse_json(std::span<const unsigned char> text) {
    // Parsed, a value takes a hundred times the two bytes that it can be written in.
    const auto precedes_value = [](unsigned char c) { return c == ',' || c == '[' || c == '{'; };
    if (std::count_if(text.begin(), text.end(), precedes_value) > kMaxJsonValues)
        refuse("the JSON has more than {} values", kMaxJsonValues);
    Json root = Json::parse(text.begin(), text.end(), nullptr, /*allow_exceptions=*/false);
    if (root.is_discarded()) refuse("not a glTF file, or a truncated one: it is not valid JSON");
    check_depth(root);
    const Json version = root.contains("asset") && root["asset"].is_object() ? root["asset"]["version"] : Json();
    if (!version.is_string() || !version.get<std::string>().starts_with("2.")) refuse("not a glTF 2 file");
    for (const Json& name : root["extensionsRequired"]) check_required_extension(name.get<std::string>());
    return root;
}

// They exist only inside the Draco data.
void drop_draco_indices(Json& root) {
    for (Json& mesh : root["meshes"])
        for (Json& primitive : mesh["primitives"])
            if (primitive.contains("extensions") && primitive["extensions"].contains(kDracoExtension))
                primitive.erase("indices");
}

// A buffer that only meshopt's views lie in is for readers that cannot decode them, and usually has no data at all.
void empty_fallback_buffers(Json& root) {
    std::set<size_t> fallbacks, needed;
    for (Json& view : root["bufferViews"]) {
        const bool compressed = view.contains("extensions") && view["extensions"].contains(kMeshoptExtension);
        if (compressed) fallbacks.insert(view.at("buffer").get<size_t>());
        needed.insert((compressed ? view["extensions"][kMeshoptExtension] : view).at("buffer").get<size_t>());
    }
    for (const size_t buffer : fallbacks)
        if (!needed.contains(buffer))
            root["buffers"].at(buffer) = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
}

// tinygltf knows few media types, and takes a plus sign in a file's name for a space.
void respell_uris(Json& list) {
    for (Json& entry : list) {
        if (!entry.contains("uri")) continue;
        auto& uri = entry["uri"].get_ref<std::string&>();
        if (uri.starts_with("data:")) {
            uri.replace(0, uri.find(';'), "data:application/octet-stream");
        } else {
            std::string spelt;
            for (const char letter : uri) spelt += letter == '+' ? "%2B" : std::string(1, letter);
            uri = spelt;
        }
    }
}

// tinygltf spends kilobytes on an empty material.
void tally_lists(Json& root, Limits& limits) {
    for (const Json& buffer : root["buffers"]) limits.buffer_bytes.add(buffer.at("byteLength").get<uint64_t>());
    limits.nodes.add(root["nodes"].size());
    for (const auto& list : root.items())
        if (list.key() != "nodes" && list.value().size() > kMaxListEntries)
            refuse("the file has more than {} {:.40}", kMaxListEntries, list.key());
}

// Rewrites the valid things that tinygltf refuses.
std::string json_for_tinygltf(std::span<const unsigned char> text, Limits& limits) {
    try {
        Json root = parse_json(text);
        drop_draco_indices(root);
        empty_fallback_buffers(root);
        respell_uris(root["buffers"]);
        respell_uris(root["images"]);
        tally_lists(root, limits);
        return root.dump();
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        refuse("not a valid glTF file:{:.300}", cause.substr(cause.find(']') + 1));
    }
}

Bytes glb_for_tinygltf(std::span<const unsigned char> file, Limits& limits) {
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

    std::string json = json_for_tinygltf(file.subspan(sizeof header, header.json_bytes), limits);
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

// tinygltf also looks in the working directory, where a file of the same name is some other scene's.
bool is_in_folder(const std::string& path, void*) {
    std::error_code ignored;
    return std::filesystem::path(path).is_absolute() && std::filesystem::is_regular_file(path, ignored);
}

std::string unexpanded(const std::string& path, void*) {
    return path;
}

bool read_buffer(Bytes* bytes, std::string* cause, const std::string& path, void*) {
    try {
        *bytes = read_file(path);
        return true;
    } catch (const std::runtime_error& error) {
        *cause = error.what();
        return false;
    }
}

} // namespace

tinygltf::Model parse_document(const std::filesystem::path& path, Limits& limits) {
    Bytes file = read_file(path);
    const std::string folder = std::filesystem::absolute(path).parent_path().string();
    tinygltf::TinyGLTF parser;
    parser.SetImageLoader(keep_encoded, nullptr);
    parser.SetFsCallbacks({.FileExists = is_in_folder, .ExpandFilePath = unexpanded, .ReadWholeFile = read_buffer});

    tinygltf::Model model;
    std::string error, ignored;
    bool parsed = false;
    if (file.size() >= 4 && std::memcmp(file.data(), "glTF", 4) == 0) {
        file = glb_for_tinygltf(file, limits);
        parsed = parser.LoadBinaryFromMemory(&model, &error, &ignored, file.data(), file.size(), folder);
    } else {
        const std::string json = json_for_tinygltf(file, limits);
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

} // namespace gnomon::tools::gltf
