#include "scene/demo/terrain.h"

#include "scene/demo/model.h"
#include "scene/demo/random.h"

namespace gnomon::tools::demo {
namespace {

// Turning each octave hides the noise's square lattice.
glm::vec2 next_octave(glm::vec2 point) {
    return glm::mat2(1.6f, 1.2f, -1.2f, 1.6f) * point + 7.3f;
}

float rolling(glm::vec2 point) {
    return 0.75f * noise(point) + 0.25f * noise(next_octave(point));
}

float ridged(glm::vec2 point) {
    float sum = 0, weight = 0.55f;
    for (int octave = 0; octave < 5; ++octave) {
        const float ridge = 1 - glm::abs(2 * noise(point) - 1);
        sum += weight * ridge * ridge;
        weight *= 0.45f;
        point = next_octave(point);
    }
    return sum;
}

float height_at(glm::vec2 point) {
    const float distance = glm::length(point);
    const float mill_hill = 11 * (1 - glm::smoothstep(0.0f, 68.0f, glm::distance(point, kMillHill)));
    const float fields = 16 * rolling(point / 130.0f) * glm::smoothstep(90.0f, 260.0f, distance);
    const float hills = 150 * rolling(point / 520.0f + 3.1f) * glm::smoothstep(200.0f, 1200.0f, distance);
    const float mountains = 1250 * ridged(point / 2300.0f + 5.4f) * glm::smoothstep(1500.0f, 4600.0f, distance);
    return mill_hill + fields + hills + mountains;
}

Color color_at(glm::vec3 position, glm::vec3 normal) {
    const glm::vec2 point(position.x, position.z);
    const float distance = glm::length(point);
    Color color = glm::mix(Color(0.1f, 0.18f, 0.04f), Color(0.24f, 0.28f, 0.07f), rolling(point / 5.0f));
    const float ripe = glm::smoothstep(0.5f, 0.6f, noise(point / 70.0f + 11.0f));
    color = glm::mix(color, Color(0.5f, 0.4f, 0.11f), ripe * glm::smoothstep(90.0f, 170.0f, distance));
    color = glm::mix(color, Color(0.045f, 0.1f, 0.04f), woodland(point));

    const float altitude = position.y + 160 * noise(point / 170.0f);
    color = glm::mix(color, Color(0.25f, 0.23f, 0.22f), glm::smoothstep(400.0f, 600.0f, altitude));
    return glm::mix(color, Color(0.9f), glm::smoothstep(1080.0f, 1160.0f, altitude + 300 * normal.y));
}

} // namespace

glm::vec3 on_ground(glm::vec2 point) {
    return {point.x, height_at(point), point.y};
}

float woodland(glm::vec2 point) {
    return glm::smoothstep(0.5f, 0.6f, rolling(point / 150.0f + 23.0f)) *
           glm::smoothstep(150.0f, 220.0f, glm::length(point));
}

Mesh terrain_mesh() {
    // Cells grow with distance, and are narrowest toward -Z, where the camera looks.
    constexpr glm::uvec2 kCells{300, 220};
    constexpr float kRadius = 6500;
    Mesh mesh = grid_mesh({-1, 0, 0}, {2, 0, 0}, {0, 0, -1}, kCells);
    mesh.uvs.clear();
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        const float around = mesh.positions[i].x == 1 ? -1 : mesh.positions[i].x;
        const float outward = -mesh.positions[i].z;
        const float distance = kRadius * outward * glm::mix(0.02f, 1.0f, outward * outward * outward);
        const glm::vec3 direction = heading(180 - 180 * around * glm::mix(0.3f, 1.0f, around * around));
        const glm::vec2 point = distance * glm::vec2(direction.x, direction.z);

        const glm::vec2 step(0.5f + distance / 150, 0);
        const glm::vec2 step_z(0, step.x);
        mesh.positions[i] = on_ground(point);
        mesh.normals[i] = glm::normalize(glm::cross(on_ground(point + step_z) - on_ground(point - step_z),
                                                    on_ground(point + step) - on_ground(point - step)));
        mesh.colors.push_back(color_at(mesh.positions[i], mesh.normals[i]));
    }
    return mesh;
}

} // namespace gnomon::tools::demo
