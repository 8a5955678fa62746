#version 460
// A soft sun's blocks, where its penumbra is only a few pixels wide.
#include "lookup/resolve_blocks.glsl"

Shadow filter_from(LevelSelection selected, uint attempt, uint light, Surface surface) {
    return soft_shadow_from(selected, attempt, light, surface);
}
