// Random numbers and noise that are the same everywhere, which the standard distributions are not.
#pragma once

#include <glm/glm.hpp>

#include <cstdint>

namespace gnomon::tools::demo {

// In [0, 1). The mixing is the finaliser of MurmurHash3.
inline float hash(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return static_cast<float>((x ^ (x >> 16)) >> 8) * 0x1p-24f;
}

inline float hash(glm::ivec2 cell) {
    return hash(static_cast<uint32_t>(cell.x) * 0x9e3779b9u + static_cast<uint32_t>(cell.y) * 0x7feb352du + 1);
}

// Smooth, in [0, 1), with features about one unit wide.
inline float noise(glm::vec2 point) {
    const glm::ivec2 cell{glm::floor(point)};
    const glm::vec2 t = glm::smoothstep(0.0f, 1.0f, point - glm::floor(point));
    const auto row = [&](int y) { return glm::mix(hash(cell + glm::ivec2(0, y)), hash(cell + glm::ivec2(1, y)), t.x); };
    return glm::mix(row(0), row(1), t.y);
}

// Draw once in an expression: compilers evaluate arguments in different orders.
class Random {
public:
    explicit Random(uint32_t seed) : state_(seed * 0x632be5abu) {}

    float between(float low, float high) { return glm::mix(low, high, hash(state_ += 0x9e3779b9u)); }

    glm::vec3 in_ball() {
        while (true) {
            const glm::vec3 point{between(-1, 1), between(-1, 1), between(-1, 1)};
            if (glm::dot(point, point) <= 1) return point;
        }
    }

private:
    uint32_t state_;
};

} // namespace gnomon::tools::demo
