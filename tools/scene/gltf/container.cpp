#include "scene/gltf/container.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace gnomon::tools::gltf {
namespace {

using Json = nlohmann::json;

constexpr ptrdiff_t kMaxJsonValues = 16'000'000;
constexpr int kMaxJsonDepth = 64;
constexpr uint32_t kBinaryChunk = 0x004e4942; // "BIN"

struct GlbHeader {
    uint32_t magic;
    uint32_t version;
    uint32_t file_bytes;
};

struct ChunkHeader {
    uint32_t bytes;
    uint32_t type;
};
static_assert(std::endian::native == std::endian::little, "glTF's binary data is read in place");

void check_depth(const Json& value, int depth) {
    if (depth > kMaxJsonDepth) refuse("the JSON is nested more than {} deep", kMaxJsonDepth);
    for (const Json& child : value)
        if (child.is_structured()) check_depth(child, depth + 1);
}

Json parse_json(std::string_view text) {
    // Parsed, a value takes many times the two bytes that it can be written in.
    const auto precedes_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
    if (std::count_if(text.begin(), text.end(), precedes_value) > kMaxJsonValues)
        refuse("the JSON has more than {} values", kMaxJsonValues);
    Json root = Json::parse(text.begin(), text.end(), nullptr, /*allow_exceptions=*/false);
    if (root.is_discarded()) refuse("not a glTF file, or a truncated one: it is not valid JSON");
    check_depth(root, 1);
    const Json::json_pointer version("/asset/version");
    if (!root.contains(version) || !root[version].is_string() || !root[version].get<std::string>().starts_with("2."))
        refuse("not a glTF 2 file");
    return root;
}

template <typename Header>
Header take_header(std::span<const unsigned char>& bytes) {
    Header header{};
    if (bytes.size() < sizeof header) refuse("the file is truncated");
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes = bytes.subspan(sizeof header);
    return header;
}

// The JSON comes first. Chunks of unknown types are for extensions, and are passed over.
Container open_glb(std::span<const unsigned char> file) {
    std::span<const unsigned char> rest = file;
    const auto header = take_header<GlbHeader>(rest);
    if (header.version != 2) refuse("not a glTF 2 file");
    if (header.file_bytes > file.size() || header.file_bytes < sizeof header + sizeof(ChunkHeader))
        refuse("the file is truncated: it has {} of {} bytes", file.size(), header.file_bytes);
    rest = rest.first(header.file_bytes - sizeof header);

    Container container;
    for (bool first = true; rest.size() >= sizeof(ChunkHeader) && container.binary_chunk.empty(); first = false) {
        const auto chunk = take_header<ChunkHeader>(rest);
        if (chunk.bytes > rest.size()) refuse("the {} chunk is longer than the file", first ? "JSON" : "binary");
        const std::span<const unsigned char> data = rest.first(chunk.bytes);
        if (first) container.json = parse_json(as_text(data));
        if (chunk.type == kBinaryChunk) container.binary_chunk.assign(data.begin(), data.end());
        rest = rest.subspan(chunk.bytes);
    }
    return container;
}

} // namespace

Container open_container(const Bytes& file) {
    return as_text(file).starts_with("glTF") ? open_glb(file) : Container{.json = parse_json(as_text(file))};
}

} // namespace gnomon::tools::gltf
