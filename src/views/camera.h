// A host's camera, with its conventions worked out. No GPU is involved.
#pragma once

#include "base/bounds.h"
#include "views/receivers.h"

#include <gnomon/gnomon.h>

namespace gnomon {

struct CameraModel {
    glm::dvec3 eye;     // world; the centre of projection, if there is one,
    glm::dvec3 apex{0}; // unless that is this offset from it
    // From (pixel x, pixel y, depth - far_depth, 1) to the homogeneous offset from the eye, with w = 1 / clip-space w.
    glm::dmat4 offset_from_pixel;
    glm::ivec4 viewport; // the first and the last pixel
    float near_depth;
    float far_depth;
    float depth_step; // of a UNORM format; 0 for a float one
    bool perspective;
    bool mirrored; // the cross product of steps right and down points away from the camera

    // The width of a pixel in world units, where the clip-space w is 1.
    double pixel_scale() const;

    // The homogeneous offset of one of the viewport's four corners.
    glm::dvec4 corner(int index, float depth) const;

    // The unit normal of the planes of equal depth, away from the camera.
    glm::dvec3 axis() const;

    // Along that axis, from the eye.
    double near_distance() const;

    // The same camera, with its offsets taken from another point.
    CameraModel with_eye(const glm::dvec3& other) const;

    // The furthest from it that a camera may be and share its pages.
    double sharing_distance(const Bounds& casters) const;
    bool can_share_with(const CameraModel& follower, const Bounds& casters) const;

    // Without the flags for marks and normals. Points come out turned by `rotation`.
    DepthBuffer depth_buffer(const glm::dmat3& rotation = glm::dmat3(1)) const;

    // Without its light grid and its maps.
    CameraRecord record() const;
};

// Of a description with its defaults filled in. Fails on a matrix that cannot be inverted, an unknown format, or an
// order of depths that cannot be told.
CameraModel model_camera(const GnomonDepthDesc& desc);

// Says how the host's normals are stored. `depth` is the description that `depths` came from.
void describe_normals(DepthBuffer& depths, const GnomonDepthDesc& depth, const GnomonResolveDesc& desc);

// How much smaller a sharing camera's pixels may be, or its view wider.
constexpr double kMostLensRatio = 1.05;

} // namespace gnomon
