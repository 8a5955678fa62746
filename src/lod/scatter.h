// Finds a mesh's foliage: many small parts that lie at random, be they cards, leaves, needles or blades.
#pragma once

#include "lod/cutout.h"
#include "lod/motion.h"

namespace gnomon::lod {

struct Scatter {
    Triangles mesh;                 // part by part, with neighbours next to each other
    std::vector<uint32_t> sources;  // its own sources' numbers in the whole mesh
    std::vector<float> areas;       // for each triangle; half in a shut part, whose back stops no more light
    std::vector<glm::vec3> normals; // for each triangle, of any length: those that its splats are to have
    double solid_share = 1;         // of the areas, under the mask
    double part_width = 0;          // their mean by area; 0 under a mask, which may cut them into any number
    double least_texel = 0;         // the width from which splats may stand for it
};

// Takes their triangles out of `mesh`. A wide field comes in several, so that a lamp in it can judge each by itself.
std::vector<Scatter> take_scatters(Triangles& mesh, const Motion& motion, const Cutout* cutout, bool has_uvts);

// A point of a triangle, and its UV and transparency. Consecutive numbers are spread evenly.
Vertex sample_triangle(const Triangles& mesh, size_t triangle, uint32_t number);

} // namespace gnomon::lod
