// A frame's lights and cameras, as shaders see them. An "offset" is a world position less a camera's eye, and a sun's
// "light space" is such offsets turned into its axes. Positions are the nearest floats and what those leave over.
#ifndef GNOMON_VIEWS_RECORDS_H
#define GNOMON_VIEWS_RECORDS_H

#include "base/numbers.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kMaxCameras = 64;
const uint kMaxLights = 4096;
const uint kMaxZooms = 512; // see zooms.glsl
const uint kMostCameraZooms = 16;
const uint kMaxSunMaps = 64; // one sun as one camera needs it: a clipmap or a set of cascades
const uint kMaxCascadeLayers = 256;
const uint kMaxCascades = 8;

const uint kNoLight = 0;
const uint kVirtualSun = 1;
const uint kCascadeSun = 2;
const uint kVarianceSun = 3;
const uint kLocalLight = 4;
const uint kLightKinds = 5;

// A lamp is a local light with a size.
const uint kSphere = 0;
const uint kRectangle = 1;
const uint kTube = 2;

struct LightRecord {
    vec4 axes[3];       // z is toward a sun, along a spot, or out of a rectangle
    vec4 half_edges[2]; // of a rectangle, or the first of a tube: in world axes, and over its size
    vec4 position_high;
    vec4 position_low;
    uint kind;
    uint sun;    // its number among the suns
    uint faces;  // of a local light: 1 or 6
    float focal; // one over the tangent of a face's half-angle
    float range;
    float least_cosine; // of the cone
    float size;         // the radius of a sphere round a lamp, or the tangent of a sun's
    float texel_scale;  // how many pixels wide a texel may be
    uint epoch;         // as in View, like the next two
    uint flags;
    uint caster_groups;
    uint index;         // as the host knows it
    uint parent;        // of a zoom: the light that it stands in for,
    float widest_pixel; // at pixels that are smaller than this
    uint shape;         // of a lamp,
    float narrowness;   // and its least half-width over its size
    uvec3 unused;
    uint busy_sides; // a bit for each face that sees a caster, once the frame has been drawn
};

// The light grid lists the local lights that reach each tile of a camera's pixels.
const int kGridTilePixels = 16;
const uint kPackedLights = 32; // of a tile's, at most this many are in the host's local mask

// A tile has a count, and then a bit for each light.
GNOMON_SHARED_FUNCTION uint grid_tile_words(uint light_words) {
    return 1 + light_words;
}

// Round all casters in their rest poses, as offsets and through to_ordered(). It starts as zeros, and bound_casters
// grows it only while the GPU places any.
struct CasterBox {
    uvec4 negated_low;
    uvec4 high;
};

struct CameraRecord {
    vec4 eye_high;
    vec4 eye_low;
    vec4 apex;    // the offset of the host's own eye: zero, unless it shares another camera's pages, and so its offsets
    vec4 rows[3]; // from an offset to (pixel x, pixel y, 1) times the clip-space w
    vec4 axis;    // unit length
    ivec4 viewport;
    CasterBox casters;
    uvec2 light_grid; // its address, for the library's passes
    uint tiles_across;
    uint light_words;  // 0: there is no grid
    float pixel_scale; // a pixel's size where the clip-space w is 1
    float least_w;     // the least clip-space w for a unit of distance, anywhere in view
    uint first_zoom;
    uint zoom_count;
    uvec2 unused;
    uint first_grid_word;       // where a host's shaders find it, among all cameras' grids
    uint frame_stamp;           // of the last frame that marked it
    uint sun_maps[kMaxSunMaps]; // for each sun, its clipmap or its set of cascades
};

struct Clipmap {
    uint finest_exponent; // of its first level's texel size, as in Anchor
    uint light;
    uint highest_caster; // in light space and through to_ordered(), so that bound_deformed can raise it atomically
    // The same along the normal of the side of the casters' box that the light comes in by. Over wide, flat ground that
    // is far lower.
    uint outermost_caster;
    vec4 outward;
};

const uint kCascadesCentred = 1;
const uint kCascadesPlainMoments = 2;

// The part of the camera's frustum that one cascade serves.
struct CascadeSlice {
    float blend_start; // distances from the camera
    float end;
    float middle_depth; // of its receivers, in texels
    float depth_reach;  // how far each way from that variance maps tell depths apart
};

// A slice's depth_reach is this share of its width: half, and a quarter of that again to spare.
const float kSliceDepthReach = 0.625F;

struct CascadeSet {
    CascadeSlice slices[kMaxCascades];
    uint first_moment_strip;
    uint first_view;
    uint count;
    uint flags;
    float bleed_clamp;
    // The least and the greatest distance of any pixel, through to_ordered(); the first is inverted, so that both start
    // at 0.
    uint nearest_pixel;
    uint furthest_pixel;
    uint highest_caster; // as in Clipmap
    float blur;          // of a variance map, in texels of the first cascade
    uint unused;
    uvec2 padding;
};

const uint kBiasesPerLevel = 4; // a resolution bias counts quarters of a level

// The CPU fills the first four fields, the stamp and the last for each frame, and the rest start as zeros.
struct FrameState {
    uint light_count; // holes included, but not zooms
    uint noise_seed;  // 0: the host wants clean shadows
    // Each rasteriser draws image layers into an image of its own. The hardware draws all of them or none.
    uint has_layer_attachments;
    uint busy_groups;     // about as many workgroups as keep the device busy
    uint resolution_bias; // that a full pool or budget added
    uint stamp;           // tells this frame from earlier ones, and is never 0
    uvec2 unused;
    int computed_layers[kMaxCascadeLayers / 32]; // a bit for each
    uint lit_tiles[kMaxCameras];                 // summed over the local lights
    // Along each camera's axis, the least and the greatest of a pixel in each lit tile of its light grid: through
    // to_ordered(), and with the first negated, so that both start at 0.
    uvec2 receiver_distances[kMaxCameras];
    Clipmap clipmaps[kMaxSunMaps];
    CascadeSet cascade_sets[kMaxSunMaps];
    uint light_slots[kMaxLights]; // by the host's index, the place of a light's record plus 1; 0: there is none
};

// Rows of workgroups take the clipmaps, and then the sets of cascades.
struct BoundDeformedParams {
    uint instance_count;
    uint clipmap_count;
};

#ifdef __cplusplus
static_assert(sizeof(CameraRecord) % 16 == 0 && sizeof(FrameState) % 16 == 0, "they are uploaded end to end");
} // namespace gnomon
#endif

#endif
