// The part of its frustum in which a camera with no depth buffer is taken to have receivers.
#pragma once

#include "base/bounds.h"
#include "views/camera.h"
#include "views/frame_tables.h"

namespace gnomon {

// Of the texel sizes that are planned with no depths to go by. It leaves a clipmap a few levels for when the pool is
// full.
constexpr double kWidestPlannedRatio = 1 << (kClipmapLevels - 4);

struct FrustumModel {
    // `distance` is as in GnomonMarkDesc.
    FrustumModel(const CameraModel& whole, const Bounds& casters, double distance);

    // For a shader that includes frustum.glsl. Points come out turned by `rotation`.
    Frustum record(const glm::dmat3& rotation = glm::dmat3(1)) const;
    gpu::Groups cells() const;

    // Of offsets, turned likewise.
    Bounds bounds(const glm::dmat3& rotation) const;
    glm::dvec2 pixel_sizes() const; // the least and the greatest

    CameraModel camera;
    glm::dvec2 depths;  // of its two ends, relative to the far plane's
    double front_depth; // as in Frustum, like the next
    int front_slices;

private:
    glm::dvec4 corner(int index) const;
    int cell_pixels() const;
};

} // namespace gnomon
