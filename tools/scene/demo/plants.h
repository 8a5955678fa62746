// Trees and smaller plants, each standing on the origin.
#pragma once

#include "scene/demo/model.h"

namespace gnomon::tools::demo {

// A spray of pale leaves, for alpha-tested cards whose vertices give the colour.
Texture leaf_texture();

struct Tree {
    Mesh wood;
    Mesh leaves;
};

struct TreeShape {
    uint32_t seed;
    int boughs;
    int cards_per_bough;
    float card_size;
    Color color;
};

Tree broadleaf_tree(const TreeShape& shape); // about 9 m high

// Cards scattered through an ellipsoid, added to `leaves`.
void add_foliage(Mesh& leaves, glm::vec3 centre, glm::vec3 radii, int cards, float card_size, Color color);

Mesh conifer_mesh(int tiers, int points); // 14 m high
Mesh grass_mesh();
Mesh flowers_mesh(Color petals);

} // namespace gnomon::tools::demo
