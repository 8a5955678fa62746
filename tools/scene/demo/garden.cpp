#include "scene/demo/garden.h"

#include "scene/demo/random.h"

#include <array>

namespace gnomon::tools::demo {
namespace {

constexpr Color kLimestone{0.64f, 0.56f, 0.44f};
constexpr Color kMortar{0.3f, 0.27f, 0.21f};
constexpr Color kBronze{0.36f, 0.19f, 0.05f};
constexpr Color kIron{0.03f, 0.035f, 0.035f};
constexpr Color kOak{0.33f, 0.19f, 0.09f};
constexpr Color kFencePaint{0.85f, 0.84f, 0.8f};

// A paving stone on its bed of mortar. The corners run counter-clockwise from above.
void add_flagstone(Model& model, const std::array<glm::vec3, 4>& corners, Random& random) {
    const glm::vec3 centre = (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0f;
    const Color hue = glm::mix(Color(0.5f, 0.44f, 0.37f), Color(0.57f, 0.45f, 0.31f), random.between(0, 1));
    const Color color = hue * random.between(0.88f, 1.08f);
    std::vector<glm::vec3> bed, top;
    for (const glm::vec3& corner : corners) {
        bed.push_back(corner + (kPavingHeight - 0.004f) * kUp);
        top.push_back(corner + 0.011f * glm::normalize(centre - corner) + kPavingHeight * kUp);
    }
    model.polygon(top, color);
    for (size_t i = 0; i < 4; ++i) model.polygon({bed[i], bed[(i + 1) % 4], top[(i + 1) % 4], top[i]}, kMortar);
}

// Each point of the profile is a radius and a height.
void add_turned(Model& model, glm::vec3 base, const std::vector<glm::vec2>& profile, Color color, uint32_t segments) {
    for (size_t i = 1; i < profile.size(); ++i)
        model.cone(base + profile[i - 1].y * kUp, {profile[i - 1].x, profile[i].x}, profile[i].y - profile[i - 1].y,
                   color, segments);
}

void add_hoop(Model& model, glm::vec3 centre, glm::vec3 axis_u, glm::vec3 axis_v, float wire_radius, Color color) {
    constexpr int kPieces = 48;
    const auto point = [&](int i) {
        const glm::vec3 turn = heading(360.0f * static_cast<float>(i) / kPieces);
        return centre + turn.x * axis_u + turn.z * axis_v;
    };
    for (int i = 0; i < kPieces; ++i) model.rod(point(i), point(i + 1), glm::vec2(wire_radius), color, 4);
}

} // namespace

Mesh sundial_mesh() {
    constexpr float kFace = 0.92f, kRadius = 0.72f;
    Model model;
    model.cone({0, 0, 0}, {0.85f, 0.85f}, 0.14f, 0.9f * kLimestone, 64);
    add_turned(model, {0, 0, 0},
               {{0.46f, 0.14f},
                {0.46f, 0.22f},
                {0.26f, 0.28f},
                {0.2f, 0.33f},
                {0.28f, 0.44f},
                {0.27f, 0.52f},
                {0.17f, 0.7f},
                {0.3f, 0.78f},
                {kRadius, 0.86f},
                {kRadius, kFace}},
               kLimestone, 64);

    const glm::vec3 face = kFace * kUp;
    for (const float radius : {0.5f, 0.68f}) add_hoop(model, face, {radius, 0, 0}, {0, 0, radius}, 0.005f, kBronze);
    for (int quarter = 0; quarter < 96; ++quarter) {
        const glm::vec3 outward = heading(3.75f * static_cast<float>(quarter));
        const bool hour = quarter % 4 == 0;
        model.beam(face + (hour ? 0.5f : 0.63f) * outward, face + 0.68f * outward, {hour ? 0.014f : 0.005f, 0.004f},
                   0.4f * kBronze);
    }

    const glm::vec3 foot = face + glm::vec3(0, 0, 0.36f), heel = face + glm::vec3(0, 0, -0.16f);
    const glm::vec3 tip = face + glm::vec3(0, 0.56f, -0.36f);
    model.beam(foot, tip, {0.025f, 0.06f}, kBronze);
    model.beam(foot, heel, {0.02f, 0.04f}, kBronze);
    model.beam(heel, glm::mix(foot, tip, 0.72f), {0.018f, 0.025f}, kBronze);
    model.polygon({foot, heel, glm::mix(foot, tip, 0.72f)}, kBronze);
    model.ball(tip, 0.03f, kBronze);
    return std::move(model.mesh);
}

Mesh terrace_mesh() {
    constexpr int kRings = 9;
    constexpr float kInnerRadius = 0.6f, kRingWidth = (kTerraceRadius - kInnerRadius) / kRings;
    Random random(5);
    Model model;
    model.cone({0, 0, 0}, glm::vec2(kTerraceRadius), kPavingHeight - 0.005f, kMortar, 64);
    for (int ring = 0; ring < kRings; ++ring) {
        const float inner = kInnerRadius + kRingWidth * static_cast<float>(ring), outer = inner + kRingWidth;
        const int stones = 16 + 5 * ring;
        const float twist = random.between(0, 360), span = 360 / static_cast<float>(stones);
        for (int stone = 0; stone < stones; ++stone) {
            const float angle = twist + span * static_cast<float>(stone);
            const glm::vec3 from = heading(angle), to = heading(angle + span);
            add_flagstone(model, {(inner + 0.01f) * from, outer * from, outer * to, (inner + 0.01f) * to}, random);
        }
    }
    return std::move(model.mesh);
}

Mesh lane_mesh(const std::vector<glm::vec3>& centre_line) {
    constexpr float kHalfWidth = 1.7f;
    Random random(6);
    Model model;
    for (size_t row = 1; row < centre_line.size(); ++row) {
        const glm::vec3 start = centre_line[row - 1], end = centre_line[row];
        for (float left = -kHalfWidth; left < kHalfWidth;) {
            const float reach = left + random.between(0.45f, 0.8f);
            const float right = reach > kHalfWidth - 0.25f ? kHalfWidth : reach;
            const glm::vec3 to_left(left, 0, 0), to_right(right, 0, 0);
            add_flagstone(model, {start + to_left, start + to_right, end + to_right, end + to_left}, random);
            left = right;
        }
    }
    return std::move(model.mesh);
}

Mesh fence_panel_mesh() {
    constexpr int kPickets = 12;
    Model model;
    model.box({0, 0, 0}, {0.1f, 1.25f, 0.1f}, kFencePaint);
    model.cone(1.25f * kUp, {0.085f, 0}, 0.1f, kFencePaint, 4);
    for (const float y : {0.25f, 0.8f})
        model.box({-0.02f, y, kFencePanelLength / 2}, {0.03f, 0.06f, kFencePanelLength}, kFencePaint);
    for (int picket = 1; picket < kPickets; ++picket) {
        const float along = static_cast<float>(picket) / kPickets;
        const float z = along * kFencePanelLength, top = 1.15f - 0.6f * along * (1 - along);
        model.box({0, 0, z}, {0.018f, top, 0.075f}, kFencePaint);
        model.polygon({{0, top, z + 0.0375f}, {0, top, z - 0.0375f}, {0, top + 0.07f, z}}, kFencePaint);
    }
    return std::move(model.mesh);
}

Mesh pergola_mesh() {
    const glm::vec3 half = kPergolaSize / 2.0f;
    const float top = kPergolaSize.y - 0.3f;
    Model model;
    for (const float x : {-half.x, half.x}) {
        for (const float along : {-1.0f, -0.5f, 0.0f, 0.5f, 1.0f}) {
            const glm::vec3 foot(x, 0, along * half.z);
            model.box(foot, {0.4f, 0.2f, 0.4f}, kLimestone);
            add_turned(model, foot, {{0.18f, 0.2f}, {0.135f, 0.3f}, {0.11f, top - 0.2f}, {0.17f, top - 0.08f}},
                       kLimestone, 20);
            model.box(foot + (top - 0.08f) * kUp, {0.36f, 0.08f, 0.36f}, kLimestone);
        }
        model.box({x, top, 0}, {0.12f, 0.18f, kPergolaSize.z + 1}, kOak);
    }
    for (int rafter = -10; rafter <= 10; ++rafter)
        model.box({0, top + 0.18f, half.z * static_cast<float>(rafter) / 10}, {kPergolaSize.x + 1, 0.12f, 0.05f}, kOak);
    return std::move(model.mesh);
}

Mesh lantern_mesh(bool lit) {
    constexpr float kLamp = 2.75f;
    Model model;
    add_turned(model, {0, 0, 0}, {{0.13f, 0}, {0.08f, 0.15f}, {0.07f, 0.7f}, {0.04f, 0.8f}, {0.028f, kLamp}}, kIron,
               10);
    model.rod({0, kLamp - 0.3f, -0.3f}, {0, kLamp - 0.3f, 0.3f}, {0.012f, 0.012f}, kIron);
    for (const float z : {-0.11f, 0.11f})
        add_hoop(model, {0, kLamp - 0.39f, z}, {0, 0.08f, 0}, {0, 0, 0.08f}, 0.007f, kIron);
    model.cone(kLamp * kUp, {0.06f, 0.14f}, 0.04f, kIron, 6);
    if (!lit) model.ball((kLamp + 0.2f) * kUp, 0.085f, {1, 0.8f, 0.45f});
    for (int bar = 0; bar < 6; ++bar) {
        const glm::vec3 outward = heading(60 * static_cast<float>(bar));
        model.rod((kLamp + 0.04f) * kUp + 0.13f * outward, (kLamp + 0.44f) * kUp + 0.21f * outward, {0.01f, 0.01f},
                  kIron, 4);
    }
    add_turned(model, kLamp * kUp, {{0.26f, 0.44f}, {0.06f, 0.6f}, {0, 0.76f}}, kIron, 6);
    return std::move(model.mesh);
}

Mesh bench_mesh() {
    Model model;
    for (const float x : {-0.8f, 0.8f}) {
        model.box({x, 0, 0.22f}, {0.06f, 0.64f, 0.06f}, kOak);
        model.box({x, 0, -0.25f}, {0.06f, 0.95f, 0.06f}, kOak);
        model.box({x, 0.64f, 0}, {0.08f, 0.035f, 0.58f}, kOak);
        model.box({x, 0.37f, 0}, {0.04f, 0.06f, 0.5f}, kOak);
    }
    for (const float z : {-0.18f, -0.06f, 0.06f, 0.18f}) model.box({0, 0.43f, z}, {1.62f, 0.025f, 0.09f}, kOak);
    for (const float y : {0.5f, 0.88f}) model.box({0, y, -0.25f}, {1.6f, 0.06f, 0.035f}, kOak);
    for (int slat = -5; slat <= 5; ++slat)
        model.box({0.135f * static_cast<float>(slat), 0.55f, -0.25f}, {0.05f, 0.34f, 0.02f}, kOak);
    return std::move(model.mesh);
}

} // namespace gnomon::tools::demo
