// The planned range holds the casters. But their shadows can run on over receivers that do not cast, as flat ground
// often does not, and only the depth buffer shows those. Like the first split, an extension is kept from frame to
// frame.
#ifndef GNOMON_CASCADES_EXTENSION_GLSL
#define GNOMON_CASCADES_EXTENSION_GLSL

#include "cascades/plan.glsl"

// Receivers go on past the last sample, and shadows fade toward the end.
const float kExtensionHeadroom = 1.5;

// How far samples that may be in shadow lie before the casters' range and past it, as the bits of floats.
shared uint most_before;
shared uint most_past;

// `distance` is as the splits measure it, and `spacing` is that of the samples there.
void measure_overshoot(PlanAt plan, vec3 point, float distance, float spacing) {
    const vec2 overshoot = vec2(plan.it.caster_start - distance, distance - plan.it.caster_end);
    const float aside = largest(vec4(plan.it.caster_area.xy - point.xy, point.xy - plan.it.caster_area.zw));
    if (!(largest(overshoot) > 0 && aside < spacing && point.z < plan.it.highest_caster)) return;
    atomicMax(most_before, floatBitsToUint(max(overshoot.x, 0)));
    atomicMax(most_past, floatBitsToUint(max(overshoot.y, 0)));
}

// A power of two, and not a small part of the range, so that it seldom changes.
float extension_for(uint overshoot_bits, float range) {
    const float least = max(kExtensionHeadroom * uintBitsToFloat(overshoot_bits), range / 8);
    return overshoot_bits == 0 ? 0 : power_of(exponent_of(min(least, 1e30)) + 1);
}

// For one thread, after all samples. Returns how far the range is extended before its start and past its end.
vec2 update_extension(inout Extension kept, uint camera, float range) {
    vec2 wanted = vec2(extension_for(most_before, range), extension_for(most_past, range));
    const vec2 had = vec2(kept.before, kept.past);
    if (largest(wanted) >= largest(had)) {
        wanted = max(wanted, had);
    } else if (travel_since(camera, kept.eye_high, kept.eye_low) < largest(had)) {
        return max(wanted, had);
    }
    kept = Extension(cameras[camera].eye_high.xyz, wanted.x, cameras[camera].eye_low.xyz, wanted.y);
    return wanted;
}

#endif
