#version 460
// One light's visibility at each pixel of the blocks that need a whole look-up. For a soft light, those are where its
// penumbra is only a few pixels wide. A hard sun gets only a glance.
#include "filter/glance.glsl"
#include "lookup/blocks.glsl"

Shadow glance_at_pixel(ivec2 pixel, float depth) {
    const Glance glance = glance_at(params.depths, pixel, depth, toward_sun(params.light));
    if (glance.faces_away) return plain_shadow(0);

    const Shadow in_doubt = Shadow(0, 0, true);
    const LevelSelection selected = select_level(kLightKind, params.camera, params.light, glance.surface);
    const uint last = selected.level + uint(selected.blend != 0);
    if (last >= level_count(selected.query.group)) return in_doubt;
    const float visible = glance_at_level(glance, selected.query, selected.level);
    if (visible == kNotInMap) return in_doubt;
    return last == selected.level || glance_at_level(glance, selected.query, last) == visible ? plain_shadow(visible)
                                                                                              : in_doubt;
}

Shadow shadow_at(ivec2 pixel) {
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return plain_shadow(1);
    if (!kSoft && (kLightKind == kVirtualSun || kLightKind == kCascadeSun)) return glance_at_pixel(pixel, depth);
    return shadow_on(kLightKind, kSoft ? kAllSoft : kAllHard, params.camera, params.light, params.depths,
                     find_receiver(params.depths, pixel, depth));
}

void main() {
    ListedBlock block;
    ivec2 pixel;
    if (take_listed_pixel(kResolvedList, block, pixel)) store_shadow(block, pixel, shadow_at(pixel));
}
