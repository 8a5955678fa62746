#include "scene/obj/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace gnomon::tools::obj {
namespace {

// Cutting a polygon into triangles takes time that grows with the square of its corners, or worse.
constexpr size_t kMaxCorners = 4096;

constexpr std::string_view kSpace = " \t";

std::string read_text(const std::filesystem::path& path) {
    const Bytes bytes = read_file(path);
    std::string text(bytes.begin(), bytes.end());
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    return text;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(kSpace));
    line = trimmed(line.substr(word.size()));
    return word;
}

bool is_finite_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && end == word.data() + word.size() &&
           std::abs(number) <= std::numeric_limits<float>::max();
}

// tinyobjloader reads a coordinate that is missing, or is not a number, as 0, and says nothing.
void check_position(std::string_view numbers, size_t line) {
    for (int axis = 0; axis < 3; ++axis)
        if (const std::string_view word = take_word(numbers); !is_finite_number(word))
            refuse("line {}: a vertex needs three finite numbers, and \"{:.40}\" is not one", line, word);
}

size_t count_corners(std::string_view corners, size_t line) {
    size_t count = 0;
    while (!take_word(corners).empty()) ++count;
    if (count < 3 || count > kMaxCorners)
        refuse("line {}: a face needs from 3 to {} corners, and this has {}", line, kMaxCorners, count);
    return count;
}

// Refuses what tinyobjloader would misread or take too long over. Returns the names of the MTL files.
std::set<std::string> check_lines(std::string_view text, Limits& limits) {
    std::set<std::string> libraries;
    for (size_t number = 1; !text.empty(); ++number) {
        const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\r' || c == '\n'; });
        std::string_view line = trimmed({text.begin(), end});
        text = {end, text.end()};
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));

        const std::string_view keyword = take_word(line);
        if (keyword == "v") check_position(line, number);
        if (keyword == "f") limits.triangles.add(count_corners(line, number) - 2);
        // The format allows a list here, but exporters write one name, with any spaces that it has.
        if (keyword == "mtllib") libraries.emplace(line);
    }
    return libraries;
}

} // namespace

std::filesystem::path path_from_name(const std::filesystem::path& folder, std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    return folder / std::u8string(name.begin(), name.end());
}

tinyobj::ObjReader parse_document(const std::filesystem::path& path, Limits& limits,
                                  std::vector<std::string>& warnings) {
    const std::string text = read_text(path);
    std::string materials;
    for (const std::string& name : check_lines(text, limits)) {
        std::string library;
        try {
            library = read_text(path_from_name(path.parent_path(), name)) + '\n';
        } catch (const std::runtime_error& error) {
            warn(warnings, fmt::format("the materials in {:.200} are left out: {}", name, error.what()));
        }
        limits.material_bytes.add(library.size());
        materials += library;
    }

    tinyobj::ObjReaderConfig config;
    config.vertex_color = false; // keeps them only if every vertex has one
    tinyobj::ObjReader document;
    if (!document.ParseFromString(text, materials, config)) refuse("{:.300}", document.Error());
    if (document.GetAttrib().vertices.empty()) refuse("not an OBJ file: it has no vertices");
    // It drops such a quad, and only warns.
    if (document.Warning().find("invalid vertex index") != std::string::npos) refuse("a vertex index is out of range");
    return document;
}

} // namespace gnomon::tools::obj
