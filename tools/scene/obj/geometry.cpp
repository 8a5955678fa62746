#include "scene/obj/geometry.h"

#include "scene/obj/statements.h"

namespace gnomon::tools::obj {
namespace {

using namespace reading;

constexpr size_t kMaxCorners = 4096;
constexpr const char* kIndexKinds[] = {"vertex", "texture coordinate", "normal"};

// Numbers that only colour a surface may be anything: what is not a finite number is 0.
glm::vec3 take_any_numbers(std::string_view& words) {
    glm::vec3 numbers;
    for (int i = 0; i < 3; ++i) numbers[i] = finite_number(take_word(words)).value_or(0);
    return numbers;
}

void add_position(std::string_view words, size_t line, Geometry& geometry) {
    glm::vec3& position = geometry.positions.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
        const std::string_view word = take_word(words);
        const std::optional<float> number = finite_number(word);
        if (!number) refuse("line {}: a vertex needs three finite numbers, and \"{:.40}\" is not one", line, word);
        position[axis] = *number;
    }
    // One number more is a weight.
    if (std::ranges::any_of(words, is_blank)) geometry.colors.push_back(take_any_numbers(words));
}

glm::i64vec3 list_sizes(const Geometry& geometry) {
    return {geometry.positions.size(), geometry.uvs.size(), geometry.normals.size()};
}

[[noreturn]] void refuse_index(int kind, int64_t index, int64_t count) {
    refuse("{} index {} is out of range: the file has {}", kIndexKinds[kind], index, count);
}

// An index that counts forward is checked later, since faces may come before their vertices.
Corner read_corner(std::string_view word, glm::i64vec3 sizes, size_t line) {
    Corner corner(kNoIndex);
    for (int kind = 0; kind < 3; ++kind) {
        const std::string_view part = word.substr(0, word.find('/'));
        word.remove_prefix(std::min(part.size() + 1, word.size()));
        if (part.empty() && kind != 0) continue;
        const int64_t index = whole_number(part).value_or(0);
        if (index == 0) refuse("line {}: \"{:.40}\" is not a {} index", line, part, kIndexKinds[kind]);
        if (index < -sizes[kind] || index >= kNoIndex) refuse_index(kind, index, sizes[kind]);
        corner[kind] = static_cast<uint32_t>(index < 0 ? sizes[kind] + index : index - 1);
    }
    return corner;
}

void add_face(std::string_view words, size_t line, glm::i64vec3 sizes, Faces& faces, Limits& limits) {
    uint32_t count = 0;
    for (; !words.empty() && count <= kMaxCorners; ++count)
        faces.corners.push_back(read_corner(take_word(words), sizes, line));
    if (count < 3 || count > kMaxCorners) refuse("line {}: a face needs from 3 to {} corners", line, kMaxCorners);
    limits.triangles.add(count - 2);
    faces.sizes.push_back(count);
}

void check_corners(Faces& faces, glm::i64vec3 sizes) {
    for (Corner& corner : faces.corners) {
        // Some exporters number texture coordinates that they never write.
        if (sizes.y == 0) corner.y = kNoIndex;
        for (int kind = 0; kind < 3; ++kind) {
            if (corner[kind] != kNoIndex && corner[kind] >= sizes[kind])
                refuse_index(kind, corner[kind] + 1, sizes[kind]);
        }
    }
}

} // namespace

Geometry read_geometry(const Bytes& file, Limits& limits, std::vector<std::string>& warnings) {
    Geometry geometry;
    std::string material;
    for_each_statement(file, [&](const Statement& statement) {
        const std::string_view keyword = statement.keyword;
        std::string_view numbers = trimmed(statement.rest.substr(0, statement.rest.find('#')));
        if (keyword == "v") add_position(numbers, statement.line, geometry);
        if (keyword == "vt") geometry.uvs.push_back(take_any_numbers(numbers));
        if (keyword == "vn") geometry.normals.push_back(take_any_numbers(numbers));
        if (keyword == "f") add_face(numbers, statement.line, list_sizes(geometry), geometry.faces[material], limits);
        if (keyword == "l" || keyword == "p") warn(warnings, "points and lines are left out");
        if (keyword == "usemtl") material = statement.rest;
        // The format allows a list here, but exporters write one name, with any spaces that it has.
        if (keyword == "mtllib") geometry.libraries.emplace(statement.rest);
    });
    if (geometry.positions.empty()) refuse("not an OBJ file: it has no vertices");
    if (geometry.colors.size() != geometry.positions.size()) geometry.colors.clear();
    for (auto& [name, faces] : geometry.faces) check_corners(faces, list_sizes(geometry));
    return geometry;
}

} // namespace gnomon::tools::obj
