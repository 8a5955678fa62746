#version 460
// A hard light's blocks.
#include "lookup/resolve_blocks.glsl"

Shadow filter_from(LevelSelection selected, uint attempt, uint light, Surface surface) {
    return hard_shadow_from(selected, attempt);
}
