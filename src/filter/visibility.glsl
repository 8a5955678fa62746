// How much of a light reaches a surface, by the light's technique.
#ifndef GNOMON_FILTER_VISIBILITY_GLSL
#define GNOMON_FILTER_VISIBILITY_GLSL

#include "filter/hard_shadow.glsl"
#include "filter/soft_shadow.glsl"
#include "filter/variance.glsl"

// A probe, and the rung that it should be read from.
struct Aim {
    Probe probe;
    uint rung;
    float width; // of the texels that it wants, in those of the rung: from 1 to 2
    float share; // of the next cascade, or of no shadow after the last
};

Probe sun_probe(uint kind, uint camera_index, uint light, Surface surface) {
    const Footing footing = footing_of(surface, in_light_axes(light, surface.normal));
    const vec3 position = in_light_axes(light, surface.offset) + vec3(0, 0, footing.lift);
    return Probe(kind, cameras[camera_index].sun_maps[lights[light].sun], position, footing,
                 surface.marked && frame.step == 0);
}

Aim aim_at_clipmap(uint camera_index, uint light, Surface surface) {
    const Probe probe = sun_probe(kClipmapKind, camera_index, light, surface);
    const uint finest = frame.clipmaps[probe.family].finest_level;
    vec2 unused;
    uint size = granted_size(probe.family, probe.point, surface.pixel * lights[light].texel_scale, unused);
    if (size >> kLevelShift < finest + kLevels)
        size = min(size + (frame.step << kStepShift), (finest + kLevels << kLevelShift) - 1);
    return Aim(probe, (size >> kLevelShift) - finest, texels_across(size), 0);
}

Aim aim_at_face(uint camera_index, uint light, Surface surface) {
    const vec3 turned = in_light_axes(light, surface.offset - offset_of_light(camera_index, light));
    const uint face = face_toward(light, turned);
    const vec3 point = to_face(turned, face % kLightFaces);
    const vec3 normal = to_face(in_light_axes(light, surface.normal), face % kLightFaces);
    const Footing footing = footing_of(surface, vec3(normal.xy, -dot(normal, point) / point.z));
    const uint size = local_size(camera_index, light, point.z, surface.pixel) + (frame.step << kStepShift);
    const float depth = 1 / max(point.z - footing.lift, 0.5 * point.z);
    const uint mip = min(size >> kLevelShift, kBaseMip);
    return Aim(Probe(kLocalKind, face, vec3(point.xy / point.z, depth), footing, surface.marked && frame.step == 0),
               mip, mip == kBaseMip ? 1 : texels_across(size), 0);
}

// The filter keeps one width in a cascade, so a point keeps its value for as long as it stays there.
Aim aim_at_cascades(uint camera_index, uint light, Surface surface) {
    const float width = 1.33;
    const Probe probe = sun_probe(kCascadeKind, camera_index, light, surface);
    const bool centred = (frame.cascade_sets[probe.family].flags & kCascadesCentred) != 0;
    const float distance = centred ? length(surface.offset) : dot(cameras[camera_index].axis.xyz, surface.offset);
    // Counted, not searched for: lavapipe 22 gets the counter wrong when threads leave a loop in different turns.
    uint rung = 0;
    for (uint i = 0; i < rung_count(probe); ++i)
        rung += uint(distance >= frame.cascade_sets[probe.family].slices[i].end);
    const Slice slice = frame.cascade_sets[probe.family].slices[min(rung, rung_count(probe) - 1)];
    const bool blends = distance > slice.blend_start && distance < slice.end;
    return Aim(probe, rung, width, blends ? (distance - slice.blend_start) / (slice.end - slice.blend_start) : 0);
}

Aim aim_at(uint light_kind, uint camera_index, uint light, Surface surface) {
    if (light_kind == kVirtualSun) return aim_at_clipmap(camera_index, light, surface);
    if (light_kind == kLocalLight) return aim_at_face(camera_index, light, surface);
    return aim_at_cascades(camera_index, light, surface);
}

// Returns -1 if the map lacks the point.
float filter_soft(Probe probe, uint rung, uint light, Surface surface) {
    March march = March(probe, rung, spot_of(probe, rung), lights[light].size, mat2(1));
    if (depth_in(probe.kind, march.spot.view, texel_under(probe, march.spot), probe.marked) == kUnknown) return -1;
    float top;
    if (probe.kind == kLocalKind) {
        // The disc faces the receiver, so away from the face's axis the map sees it drawn out.
        const float widest_tangent = 0.5;
        const float squared = dot(probe.point.xy, probe.point.xy);
        const float longest = sqrt(1 + squared);
        march.stretch = (mat2(1) + outerProduct(probe.point.xy, probe.point.xy) / (1 + longest)) / longest;
        march.spread *= probe.point.z * longest;
        top = widest_tangent * march.spot.scale / march.spread;
    } else {
        const float highest =
            probe.kind == kClipmapKind ? frame.clipmaps[probe.family].top : frame.cascade_sets[probe.family].top;
        top = min(highest - probe.point.z, surface.canopy.base) * march.spot.scale;
    }
    return surface.canopy.visible * filter_soft(march, top, rays_under(surface.canopy, march, surface.noise));
}

float filter_rung(uint light_kind, bool soft, uint light, Surface surface, Probe probe, uint rung, float width) {
    if (light_kind == kVarianceSun) return filter_variance(probe, rung, surface.pixel);
    if (soft && lights[light].size > 0) return filter_soft(probe, rung, light, surface);
    return filter_hard(probe, spot_of(probe, rung), kBoxWidth * width);
}

// `light_kind` and `soft` are constants, so that a pass holds only the code that it needs.
float filter_light(uint light_kind, bool soft, uint camera_index, uint light, Surface surface) {
    const Aim aim = aim_at(light_kind, camera_index, light, surface);
    // Where a point's own page is missing, rounding may have marked it one level finer. Failing that, coarser ones do.
    const bool tries_finer = aim.probe.kind != kCascadeKind && aim.rung > 0;
    float visible = 0;
    float weight = 1;
    float share = aim.share;
    for (uint turn = 0; aim.rung + turn < rung_count(aim.probe) + uint(tries_finer); ++turn) {
        Probe probe = aim.probe;
        probe.marked = probe.marked && turn == 0;
        const uint rung = turn == 0 || !tries_finer ? aim.rung + turn : turn == 1 ? aim.rung - 1 : aim.rung + turn - 1;
        // The box is as wide as the size that the pixel wants, whichever level it lands in, so borders do not show.
        const float width = turn == 0 || probe.kind == kCascadeKind ? aim.width : rung < aim.rung ? 2 : 1;
        const float found = filter_rung(light_kind, soft, light, surface, probe, rung, width);
        if (found < 0) continue;
        visible += weight * (1 - share) * found;
        weight *= share;
        share = 0;
        if (weight == 0) break;
    }
    return visible + weight;
}

// Unit length; zero if the light does not reach the point.
vec3 toward_light(uint light_kind, uint camera_index, uint light, vec3 offset) {
    if (light_kind != kLocalLight) return lights[light].rows[2].xyz;
    const vec3 from_light = offset - offset_of_light(camera_index, light);
    return reaches(light, from_light) ? -normalize(from_light) : vec3(0);
}

#endif
