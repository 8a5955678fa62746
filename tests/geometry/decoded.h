// A built mesh, read back as a shader would read it.
#pragma once

#include "lod/clusters.h"
#include "lod/records.h"
#include "scene/scene.h"

#include <array>
#include <functional>

namespace gnomon::tests {

struct Face {
    std::array<glm::vec3, 3> corners;
    std::array<glm::vec2, 3> uvs;
    std::array<uint32_t, 3> sources;
};

using Faces = std::vector<Face>;

struct Decoded {
    ClusteredMesh mesh;
    std::vector<Box> boxes; // of all tiers, like the spheres
    std::vector<LodSpheres> spheres;
    std::vector<Faces> clusters;

    // What is drawn when `allowed` gives the error allowed at a sphere.
    Faces cut(const std::function<double(vec4)>& allowed) const;
    Faces cut(double allowed) const;
    // Level 0, even where a lossless level hides it.
    Faces finest(size_t triangles) const;
};

// With UVs if the mesh has them.
ClusteredMesh build(const tools::Mesh& mesh, uint32_t flags = 0);
Decoded decode(ClusteredMesh mesh);

Faces faces_of(const tools::Mesh& mesh);
double area_of(const Faces& faces);

// Each edge is run as often one way as the other.
bool is_closed(const Faces& faces);

// The furthest that any of about `samples` points on `from` is from `to`.
double distance_between(const Faces& from, const Faces& to, size_t samples);

} // namespace gnomon::tests
