// Roofs of many parts, 4 across and round the origin. The library's tests use them too.
#pragma once

#include "scene/shapes.h"

#include <glm/gtc/constants.hpp>

#include <random>

namespace gnomon::tests::roofs {

using tools::Mesh;

// The point of a dome at `place`, which runs from 0 to 1 each way.
inline glm::vec3 on_dome(glm::vec2 place, float height) {
    const glm::vec2 rise = glm::sin(glm::pi<float>() * place);
    return {4 * place.x - 2, height * rise.x * rise.y, 4 * place.y - 2};
}

// Adds the two triangles of a cell, with corners of their own.
template <typename PointAt>
void add_cell(Mesh& mesh, PointAt point_at) {
    for (const glm::vec2 corner : {glm::vec2(0, 0), {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}}) {
        mesh.indices.push_back(static_cast<uint32_t>(mesh.positions.size()));
        mesh.positions.push_back(point_at(corner));
    }
}

template <typename Visit>
void for_cells(int columns, int rows, Visit visit) {
    for (int cell = 0; cell < columns * rows; ++cell) visit(glm::ivec2(cell % columns, cell / columns));
}

// Of each `period` x `period` cells, only the first row and column are solid.
inline Mesh sieve(int cells, int period, float height) {
    Mesh mesh;
    for_cells(cells, cells, [&](glm::ivec2 cell) {
        if (cell.x % period != 0 && cell.y % period != 0) return;
        add_cell(mesh,
                 [&](glm::vec2 at) { return on_dome((glm::vec2(cell) + at) / static_cast<float>(cells), height); });
    });
    return mesh;
}

// Gives each triangle its own corners, each moved by up to `jitter` along each axis.
inline Mesh as_soup(const Mesh& mesh, float jitter) {
    std::mt19937 random(1);
    const auto shift = [&] { return jitter * (static_cast<float>(random() % 2001) / 1000 - 1); };
    Mesh soup;
    for (const uint32_t index : mesh.indices) {
        soup.indices.push_back(static_cast<uint32_t>(soup.positions.size()));
        soup.positions.push_back(mesh.positions[index] + glm::vec3{shift(), shift(), shift()});
    }
    return soup;
}

// Cards `size` times as wide as their spacing, in staggered rows.
inline Mesh shingles(int cells, float size, float height) {
    Mesh mesh;
    for_cells(cells, cells, [&](glm::ivec2 cell) {
        const glm::vec2 start = glm::vec2(cell) + glm::vec2(cell.y % 2 == 0 ? 0 : 0.5F, 0);
        add_cell(mesh, [&](glm::vec2 at) { return on_dome((start + size * at) / static_cast<float>(cells), height); });
    });
    return mesh;
}

// Closed boxes `size` times as wide as their spacing, in staggered rows.
inline Mesh bricks(int cells, float size, float thickness) {
    const glm::vec3 spacing = glm::vec3(4, 0, 2) / static_cast<float>(cells);
    const Mesh brick = tools::box_mesh(size * spacing + glm::vec3(0, thickness, 0));
    Mesh mesh;
    for_cells(cells, 2 * cells, [&](glm::ivec2 cell) {
        const glm::vec3 centre = spacing * glm::vec3(cell.x + 0.5 * (cell.y % 2), 0, cell.y) - glm::vec3(2, 0, 2);
        for (const uint32_t index : brick.indices) {
            mesh.indices.push_back(static_cast<uint32_t>(mesh.positions.size()));
            mesh.positions.push_back(centre + brick.positions[index]);
        }
    });
    return mesh;
}

// Sagging side by side, each a third as thick as their spacing.
inline Mesh cables(int count, int sides, int segments) {
    const float spacing = 4 / static_cast<float>(count);
    Mesh mesh;
    for (int cable = 0; cable < count; ++cable) {
        for_cells(sides, segments, [&](glm::ivec2 cell) {
            add_cell(mesh, [&](glm::vec2 at) {
                const glm::vec2 share =
                    glm::mod(glm::vec2(cell) + at, glm::vec2(sides, segments + 1)) / glm::vec2(sides, segments);
                const float angle = glm::two_pi<float>() * share.x;
                return on_dome({0.5F, share.y}, -0.4F) + glm::vec3(spacing * static_cast<float>(cable) - 2, 0, 0) +
                       spacing / 6 * glm::vec3(glm::cos(angle), glm::sin(angle), 0);
            });
        });
    }
    return mesh;
}

} // namespace gnomon::tests::roofs
