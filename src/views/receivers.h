// Where a camera's receivers are, as the library's passes see it: in a depth buffer, in its frustum, or in a list of
// the host's. None of this is in gnomon.glsl.
#ifndef GNOMON_VIEWS_RECEIVERS_H
#define GNOMON_VIEWS_RECEIVERS_H

#include "views/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kDepthsMirrored = 1; // the cross product of steps right and down points away from the camera
const uint kDepthsMarked = 2;   // every pixel's own look-up was marked
const uint kDepthsHaveNormals = 4;
const uint kDepthsUnsignedNormals = 8;
const uint kDepthsOctahedralNormals = 16;
const uint kDepthsTurnedNormals = 32;  // by normal_turn,
const uint kDepthsNegatedNormals = 64; // and then through the origin, for a mirrored view
const uint kDepthsTwoSided = 128;
const uint kDepthsAbsent = 256; // a stand-in of one pixel is bound

// How to read the host's images that are bound. Every pass over pixels has one among its parameters.
struct DepthBuffer {
    // From (pixel x, pixel y, depth - far_depth, 1) to a homogeneous offset, with w = 1 / the clip-space w.
    mat4 point_from_pixel;
    ivec4 viewport; // the first and the last pixel
    float far_depth;
    float depth_step;  // of a UNORM format; 0 for a float one
    float pixel_scale; // a pixel's size where the clip-space w is 1
    uint flags;
    vec4 normal_turn; // a quaternion, from the axes of the host's normals to the world's
};

// A multisampled pixel that shows more than one plane is an edge. Each tile of the light grid has a bit for each.
const uint kTilePixels = kGridTilePixels * kGridTilePixels;
const uint kTileWords = kTilePixels / 32;

struct SamplesParams {
    DepthBuffer depths;
    uint64_t edges;
    uint camera;
    uint light; // only for resolving
};

// For a camera with no depth buffer: a part of its frustum, cut into cells that are about as deep as they are wide.
struct Frustum {
    mat4 point_from_pixel; // as in DepthBuffer, like the next two
    ivec4 viewport;
    float pixel_scale;
    float near_depth; // these three are relative to the far plane's
    float far_depth;
    float front_depth; // where it is too long for a clipmap's levels, its front is no sharper than at near_depth
    int front_slices;
    int cell_pixels;
    uvec2 unused;
};

const uvec2 kFrustumThreads = uvec2(16, 8);

// A pass over the light grid's tiles gives each a row of threads.
const uint kGridTileThreads = 32;
const uint kGridTilesPerGroup = 4;

struct PlaceZoomsParams {
    vec3 origin; // the middle of the view is at origin + t * ray, at the distance t along the camera's axis
    uint camera;
    vec3 ray;
    float caster_reach; // no caster is further from the eye, unless the camera has a CasterBox
    uint first_zoom;
    uint capacity;
    uint leader; // the camera whose pages it shares, or itself
};

struct GridPassParams {
    DepthBuffer depths;
    uint camera;
};

// The host's, as in GnomonPointsDesc.
struct HostPoints {
    vec3 origin; // an offset
    uint camera;
    uint64_t positions;
    uint count;
    uint stride;
};

const uint kPointThreads = 128;

struct FrustumParams {
    Frustum frustum;
    uint camera;
};

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
