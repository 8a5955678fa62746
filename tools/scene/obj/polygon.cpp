#include "scene/obj/polygon.h"

#include <algorithm>

namespace gnomon::tools::obj {
namespace {

struct FlatCorner {
    uint32_t index;
    glm::dvec2 point;
};

// Seen along the axis that is nearest its normal, from the side on which it runs anticlockwise.
std::vector<FlatCorner> flattened(std::span<const uint32_t> face, std::span<const glm::vec3> positions) {
    const auto position = [&](size_t corner) { return glm::dvec3(positions[face[corner]]); };
    glm::dvec3 normal(0);
    for (size_t i = 2; i < face.size(); ++i)
        normal += glm::cross(position(i - 1) - position(0), position(i) - position(0));
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(u, v);

    std::vector<FlatCorner> ring(face.size());
    for (size_t i = 0; i < face.size(); ++i) ring[i] = {face[i], {position(i)[u], position(i)[v]}};
    return ring;
}

// Positive for a turn to the left at b.
double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Whether cutting b off leaves a simple polygon. Corners may coincide, as they do where a cut leads to a hole.
bool is_ear(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c, const std::vector<FlatCorner>& ring) {
    if (a == b || b == c || c == a) return true;
    return turn(a, b, c) > 0 && std::none_of(ring.begin(), ring.end(), [&](const FlatCorner& other) {
               const glm::dvec2 p = other.point;
               return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
           });
}

} // namespace

void append_triangles(std::span<const uint32_t> face, std::span<const glm::vec3> positions,
                      std::vector<uint32_t>& indices) {
    if (face.size() == 3) {
        indices.insert(indices.end(), face.begin(), face.end());
        return;
    }
    std::vector<FlatCorner> ring = flattened(face, positions);
    for (size_t before = 0, failures = 0; ring.size() > 3 && failures < ring.size(); before %= ring.size()) {
        const size_t tip = (before + 1) % ring.size();
        const FlatCorner a = ring[before], b = ring[tip], c = ring[(tip + 1) % ring.size()];
        if (is_ear(a.point, b.point, c.point, ring)) {
            indices.insert(indices.end(), {a.index, b.index, c.index});
            ring.erase(ring.begin() + static_cast<ptrdiff_t>(tip));
            failures = 0;
        } else {
            ++failures;
        }
        ++before;
    }
    // More than one triangle is left only of a polygon that has no area or crosses itself.
    for (size_t i = 2; i < ring.size(); ++i)
        indices.insert(indices.end(), {ring[0].index, ring[i - 1].index, ring[i].index});
}

} // namespace gnomon::tools::obj
