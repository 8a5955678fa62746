#version 460
// A variance map's blocks.
#include "lookup/resolve_blocks.glsl"

Shadow filter_from(LevelSelection selected, uint attempt, uint light, Surface surface) {
    return variance_shadow_from(selected, attempt, surface.pixel_size);
}
