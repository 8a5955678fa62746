// A built mesh, read back as a shader would read it.
#pragma once

#include "lod/clusters.h"
#include "lod/records.h"
#include "scene/scene.h"

#include <array>
#include <functional>
#include <span>

namespace gnomon::tests {

// What moves a vertex.
struct Binding {
    // Of a mesh that deforms: the vertex is at anchor + growth * (source - anchor).
    uint32_t source = 0;
    uint32_t anchor = 0;
    float growth = 1;
    // Of a skinned one.
    glm::uvec4 joints{0};
    glm::vec4 weights{0};
};

struct Face {
    std::array<glm::vec3, 3> corners;
    std::array<glm::vec2, 3> uvs;
    std::array<Binding, 3> bindings;
};

using Faces = std::vector<Face>;

struct Decoded {
    ClusteredMesh mesh;
    std::vector<Box> boxes; // of all tiers, like the spheres
    std::vector<LodSpheres> spheres;
    std::vector<Faces> clusters; // one of splats has none

    // What is drawn when `allowed` gives the error allowed at a sphere.
    Faces cut(const std::function<double(vec4)>& allowed) const;
    Faces cut(double allowed) const;
    // Level 0, even where a lossless level hides it.
    Faces finest(size_t triangles) const;
};

// With UVs and joints if the mesh has them.
ClusteredMesh build(const tools::Mesh& mesh, uint32_t flags = 0);
Decoded decode(ClusteredMesh mesh);

Faces faces_of(const tools::Mesh& mesh);

// As a shader would place them, given the host's buffer of positions or its joints' matrices.
Faces deformed(Faces faces, std::span<const glm::vec3> positions);
Faces skinned(Faces faces, std::span<const glm::mat4> joint_matrices);

double area_of(const Faces& faces);

// Each edge is run as often one way as the other.
bool is_closed(const Faces& faces);

// The furthest that any of about `samples` points on `from` is from `to`.
double distance_between(const Faces& from, const Faces& to, size_t samples);

} // namespace gnomon::tests
