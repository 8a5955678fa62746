// Finds how large splats must be to cover as much as the foliage does, by drawing both from a few sides. Their area
// alone will not do: the needles of a twig hide one another, and the splats of one leaf can, though the leaf cannot.
#pragma once

#include "lod/cutout.h"
#include "lod/triangles.h"

#include <span>

namespace gnomon::lod {

struct Splat {
    Vertex vertex;
    glm::vec3 normal;
};

class SplatCover {
public:
    // `area` is about that of the foliage's solid parts.
    SplatCover(const Triangles& foliage, const Cutout* cutout, double area);

    // What the splats must have between them.
    double area_for(std::span<const Splat> splats) const;

private:
    double area_;
    double shadow_ = 0; // the mean area of the foliage's
};

} // namespace gnomon::lod
