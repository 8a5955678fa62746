// A frame's lights and cameras, as shaders see them. An "offset" is a world position less a camera's eye.
#ifndef GNOMON_FRAME_RECORDS_H
#define GNOMON_FRAME_RECORDS_H

#include "gpu/shared.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kMaxCameras = 64;
const uint kMaxSunMaps = 64; // one sun as one camera needs it: a clipmap or a set of cascades
const uint kMaxCascades = 8;

const uint kNoLight = 0;
const uint kVirtualSun = 1;
const uint kCascadeSun = 2;
const uint kVarianceSun = 3;
const uint kLocalLight = 4;
const uint kLightKinds = 5;

struct LightRecord {
    vec4 rows[3];      // light_from_world, with z toward a sun or along a spot; w: the position's nearest floats
    vec4 position_low; // the rest of it; w: the range
    uint kind;
    uint sun;           // its number among the suns
    uint faces;         // of a local light: 1 or 6
    float focal;        // one over the tangent of a face's half-angle
    float least_cosine; // of the cone
    float size;         // a local light's radius, or the tangent of a sun's
    float texel_scale;  // how many pixels wide a texel may be
    uint epoch;         // as in View, like the next two
    uint flags;
    uint caster_groups;
    uint unused[2];
};

const int kTileSide = 16; // pixels that share a list of local lights

struct CameraRecord {
    vec4 eye_high; // w: a pixel's size where the clip-space w is 1
    vec4 eye_low;  // w: the least clip-space w for a unit of distance, anywhere in view
    vec4 rows[3];  // from an offset to (pixel x, pixel y, 1) times the clip-space w
    vec4 axis;     // unit length
    ivec4 viewport;
    uint64_t tiles; // for each, how many local lights reach it, then a bit for each light
    uint tiles_across;
    uint tile_words;
    uint sun_maps[kMaxSunMaps]; // for each sun, its clipmap or its set of cascades
};

struct ClipmapState {
    uint finest_level;
    uint light;
    uint soft_level; // the coarsest that soft shadows read
    float top;       // of the casters, in light space
};

const uint kCascadesCentred = 1;
const uint kCascadesPlainMoments = 2;

struct Slice {
    float blend_start; // distances from the camera
    float end;
    float middle; // of its receivers' depths, in texels
    float reach;  // of the depths that variance maps tell apart, each way from the middle
};

struct CascadeSet {
    Slice slices[kMaxCascades];
    uint64_t moments;
    uint first_layer;
    uint count;
    uint flags;
    float bleed_clamp;
    // The least and the greatest distance of any pixel, through to_ordered(); the first is inverted, so that both start
    // at 0.
    uint nearest;
    uint furthest;
    float top; // of the casters, in light space
    uint unused[3];
};

// Where cascades' depths are.
const uint kDrawnByCompute = 1;
const uint kDrawnByHardware = 2;

// The CPU fills the first four fields for each frame, and the rest start as zeros.
struct FrameState {
    uint light_count; // holes included
    uint noise_seed;  // 0: the host wants clean shadows
    uint cascade_sources;
    uint step;                   // of degrading
    uint lit_tiles[kMaxCameras]; // summed over the local lights
    ClipmapState clipmaps[kMaxSunMaps];
    CascadeSet cascade_sets[kMaxSunMaps];
};

const uint kCameraUnormDepth = 1;
const uint kCameraMirrored = 2;  // the cross product of steps right and down points away from the camera
const uint kCameraMarkedAll = 4; // every pixel's own look-up was marked
const uint kCameraHasNormals = 8;
const uint kCameraUnsignedNormals = 16;

// For every pass that reads a depth buffer.
struct CameraParams {
    // From (pixel x, pixel y, depth - far_depth, 1) to a homogeneous offset, with w = 1 / the clip-space w. Passes that
    // work for one sun get it in that sun's axes.
    mat4 point_from_pixel;
    ivec4 viewport; // the first and the last pixel
    float far_depth;
    float depth_step;  // of a UNORM format, or the relative step of a float one
    float pixel_scale; // a pixel's size where the clip-space w is 1
    uint flags;
    uint64_t extra; // the address of a sun's plan when marking, and of its canopy when resolving
    uint index;     // of the camera
    uint light;
    uint map;    // the light's clipmap or set of cascades
    uint choice; // a debug view, or the fit of cascades
};

// A sun's views are anchored to lattices this many texels apart, on all three axes. A level's number is the exponent
// field of its texel size as a float.
const int kAnchorTexels = 8192;
const uint kLevelShift = 23;
const uint kPlannedLevels = 48;

// The lattice point of one level that is nearest to the camera.
struct Anchor {
    vec4 world_high;
    vec4 world_low;
    vec4 camera; // from the anchor, in texels
    ivec4 cell;  // xyz: which lattice point, modulo 2^32; w: the level
};

#ifdef __cplusplus
static_assert(sizeof(LightRecord) == 112 && sizeof(CameraRecord) == 384 && sizeof(CameraParams) == 120);
static_assert(sizeof(CascadeSet) == 176 && sizeof(FrameState) % 16 == 0);
} // namespace gnomon
#endif

#endif
