#include "scene/demo/plants.h"

#include "scene/demo/random.h"

namespace gnomon::tools::demo {
namespace {

constexpr Color kBark{0.13f, 0.085f, 0.05f};
constexpr Color kStem{0.16f, 0.27f, 0.04f};

void paint_leaf(Texture& texture, glm::vec2 stalk, glm::vec2 tip, float shade) {
    const glm::vec2 axis = (tip - stalk) / glm::dot(tip - stalk, tip - stalk);
    const auto side = static_cast<float>(texture.width);
    for (uint32_t y = 0; y < texture.height; ++y) {
        for (uint32_t x = 0; x < texture.width; ++x) {
            const glm::vec2 offset = (glm::vec2(x, y) + 0.5f) / side - stalk;
            const float along = glm::dot(offset, axis);
            const float across = offset.x * axis.y - offset.y * axis.x;
            const float inside_texels = (1.15f * along * (1 - along) - glm::abs(across)) * side / glm::length(axis);
            // A ramp and not a step, so that the bilinear outline is smooth.
            const auto alpha = static_cast<uint8_t>(255 * glm::clamp(0.5f + inside_texels / 2, 0.0f, 1.0f));
            glm::u8vec4& texel = texture.texels[y * texture.width + x];
            if (alpha > texel.a) texel = glm::u8vec4(glm::vec3(shade * (across > 0 ? 255.0f : 235.0f)), alpha);
        }
    }
}

} // namespace

Texture leaf_texture() {
    constexpr uint32_t kSide = 128;
    Texture texture{kSide, kSide, std::vector(size_t{kSide} * kSide, glm::u8vec4(225, 225, 225, 0)), Wrap::clamp,
                    Wrap::clamp};
    Random random(1);
    for (int leaf = 0; leaf < 17; ++leaf) {
        const auto turn = static_cast<float>(leaf);
        const glm::vec3 outward = heading(137.5f * turn);
        const glm::vec3 lean = heading(137.5f * turn + random.between(-40, 40));
        const glm::vec2 stalk = 0.5f + 0.07f * glm::sqrt(turn) * glm::vec2(outward.x, outward.z);
        paint_leaf(texture, stalk, stalk + 0.2f * glm::vec2(lean.x, lean.z), random.between(0.8f, 1));
    }
    return texture;
}

void add_foliage(Mesh& leaves, glm::vec3 centre, glm::vec3 radii, int cards, float card_size, Color color) {
    Random random(static_cast<uint32_t>(leaves.positions.size()));
    for (int i = 0; i < cards; ++i) {
        const glm::vec3 offset = random.in_ball();
        const glm::vec3 facing = glm::normalize(offset + 0.6f * random.in_ball());
        const glm::vec3 side_u = card_size * glm::normalize(glm::cross(facing, random.in_ball()));
        const glm::vec3 side_v = glm::cross(facing, side_u);
        const Mesh card = grid_mesh(centre + offset * radii - (side_u + side_v) / 2.0f, side_u, side_v);
        const Color tint = color * glm::mix(Color(0.7f, 0.8f, 0.9f), Color(1.3f, 1.15f, 1), random.between(0, 1));

        for (const uint32_t index : card.indices)
            leaves.indices.push_back(static_cast<uint32_t>(leaves.positions.size()) + index);
        leaves.positions.insert(leaves.positions.end(), card.positions.begin(), card.positions.end());
        leaves.normals.insert(leaves.normals.end(), card.normals.begin(), card.normals.end());
        leaves.uvs.insert(leaves.uvs.end(), card.uvs.begin(), card.uvs.end());
        leaves.colors.resize(leaves.positions.size(), tint);
    }
}

Tree broadleaf_tree(const TreeShape& shape) {
    Random random(shape.seed);
    Model wood;
    Mesh leaves;
    const glm::vec3 fork(0.15f, 2.8f, 0.1f);
    wood.rod(-kUp, fork, {0.3f, 0.18f}, kBark);
    for (int bough = 0; bough < shape.boughs; ++bough) {
        const float rise = (static_cast<float>(bough) + 0.5f) / static_cast<float>(shape.boughs);
        const float reach = random.between(2.2f, 3.2f) * glm::sqrt(1 - rise * rise);
        const glm::vec3 tip = fork + reach * heading(137.5f * static_cast<float>(bough)) + (1.2f + 4.4f * rise) * kUp;
        wood.rod(fork - 0.3f * kUp, tip, {0.12f, 0}, kBark, 3);
        add_foliage(leaves, tip, {1.45f, 1.05f, 1.45f}, shape.cards_per_bough, shape.card_size, shape.color);
    }
    return {std::move(wood.mesh), std::move(leaves)};
}

Mesh conifer_mesh(int tiers, int points) {
    Random random(2);
    Model model;
    model.rod(-2.0f * kUp, 8.0f * kUp, {0.3f, 0}, kBark, 3);
    const float spacing = 11.5f / static_cast<float>(tiers);
    for (int tier = 0; tier < tiers; ++tier) {
        const float height = 1.2f + spacing * static_cast<float>(tier);
        const glm::vec3 apex = glm::min(height + 2.2f * spacing, 14.0f) * kUp;
        const float twist = random.between(0, 360);
        const auto rim = [&](int point) {
            const float radius = (14 - height) * (point % 2 == 0 ? 0.25f : 0.15f);
            const float angle = twist + 180 * static_cast<float>(point) / static_cast<float>(points);
            return radius * heading(angle) + (height + (point % 2 == 0 ? 0 : 0.4f * spacing)) * kUp;
        };
        for (int point = 0; point < 2 * points; ++point)
            model.polygon({apex, rim(point), rim(point + 1)}, Color(0.04f, 0.11f, 0.045f) * random.between(0.8f, 1.3f));
    }
    return std::move(model.mesh);
}

Mesh grass_mesh() {
    Random random(3);
    Model model;
    for (int blade = 0; blade < 22; ++blade) {
        const glm::vec3 root = random.in_ball() * glm::vec3(0.2f, 0, 0.2f);
        const glm::vec3 tip = 1.5f * root + 0.13f * kUp + 0.06f * random.in_ball();
        const glm::vec3 side = 0.009f * heading(random.between(0, 360));
        model.polygon({root - side, root + side, tip}, Color(0.24f, 0.33f, 0.06f) * random.between(0.8f, 1.3f));
    }
    return std::move(model.mesh);
}

Mesh flowers_mesh(Color petals) {
    Random random(4);
    Model model;
    for (int stem = 0; stem < 14; ++stem) {
        const glm::vec3 lean = random.in_ball() * glm::vec3(0.28f, 0.14f, 0.28f);
        const glm::vec3 head = lean + 0.42f * kUp;
        model.rod({lean.x / 3, 0, lean.z / 3}, head, {0.008f, 0}, kStem, 3);
        model.add(sphere_mesh(0.033f, 6), placed_at(head - 0.02f * kUp), petals * random.between(0.7f, 1.1f));
    }
    return std::move(model.mesh);
}

} // namespace gnomon::tools::demo
