// Which level of a clipmap or mip of a local light a point gets. Marking and looking up share this, and so agree.
#ifndef GNOMON_VIRTUAL_LEVELS_GLSL
#define GNOMON_VIRTUAL_LEVELS_GLSL

#include "raster/faces.glsl"

// How far from a receiver the filters read, in texels, with a little to spare.
const float kHardReach = 1.75;
const float kSoftTexels = 8; // a wider penumbra is read from a coarser level
const float kSoftReach = kSoftTexels + 1;

// A texel size is handled as the bits of its float, which are its logarithm near enough: the level, then a fraction
// that says how many of that level's texels the size is, from 1 to 2. A step of degrading adds a quarter of a level.
const uint kStepShift = kLevelShift - 2;

float texels_across(uint size) {
    return uintBitsToFloat(size & (1u << kLevelShift) - 1 | floatBitsToUint(1.0));
}

uint view_of_level(uint clipmap, uint level) {
    return clipmap * kClipmapViews + level % kLevels;
}

vec3 in_view(uint view, vec3 position) {
    const vec4 origin = views[view].camera;
    return fma(position, vec3(origin.w), origin.xyz);
}

bool fits_window(vec2 texel) {
    return largest(abs(texel - kViewTexels / 2)) < kViewTexels / 2 - 2 * kHardReach;
}

// The size that a point in light space gets, which is the one that it wants unless that level's window does not reach
// it. A level past the clipmap's last means that none does.
uint granted_size(uint clipmap, vec3 position, float wanted, out vec2 texel) {
    const uint finest = frame.clipmaps[clipmap].finest_level;
    uint size = clamp(floatBitsToUint(wanted), finest << kLevelShift, (finest + kLevels << kLevelShift) - 1);
    for (; size >> kLevelShift < finest + kLevels; size = (size >> kLevelShift) + 1 << kLevelShift) {
        texel = in_view(view_of_level(clipmap, size >> kLevelShift), position).xy;
        if (fits_window(texel)) break;
    }
    return size;
}

// Levels by which local lights are lowered before they are marked. So many pixels of light could never fit in a pool
// at full resolution, and their requests would not fit in the hash table.
uint crowding(uint camera_index) {
    const int roomy_bits = 19;
    return max(findMSB(frame.lit_tiles[camera_index]) - roomy_bits + 2, 0) / 2;
}

// The same for a point `z` along a face's axis; the level is the mip. A base map is two levels above the last paged
// mip, which serves the level between as well.
uint local_size(uint camera_index, uint light, float z, float pixel) {
    precise float texels = pixel * lights[light].texel_scale * mip_focal(light, 0) / z;
    const uint size = floatBitsToUint(max(texels, 1)) - floatBitsToUint(1.0) + (crowding(camera_index) << kLevelShift);
    return size >> kLevelShift == kBaseMip ? (kBaseMip << kLevelShift) - 1 : size;
}

#endif
