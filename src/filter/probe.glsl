// A point among the maps of one light: the levels of a clipmap, the mips of a face or a set of cascades.
#ifndef GNOMON_FILTER_PROBE_GLSL
#define GNOMON_FILTER_PROBE_GLSL

#include "filter/maps.glsl"
#include "filter/surface.glsl"
#include "virtual/levels.glsl"

struct Probe {
    uint kind;
    uint family; // the clipmap, the face or the set
    vec3 point;  // a sun's light space; for a local light, the two tangents and 1 / z
    Footing footing;
    bool marked;
};

// The same point in one of those maps. They are counted in rungs, from the finest.
struct Spot {
    uint view;
    vec2 texel;
    float depth;
    float unit;  // the depth that is as long as a texel is wide
    float scale; // texels for each unit of Probe.point.xy
};

uint rung_count(Probe probe) {
    if (probe.kind == kCascadeKind) return frame.cascade_sets[probe.family].count;
    return probe.kind == kLocalKind ? kFaceViews : kClipmapViews;
}

Spot spot_of(Probe probe, uint rung) {
    if (probe.kind == kLocalKind) {
        const uint light = probe.family / kLightFaces;
        const float focal = mip_focal(light, rung);
        return Spot(probe.family * kFaceViews + rung, texel_of_tangent(light, rung, probe.point.xy), probe.point.z,
                    probe.point.z / focal, focal);
    }
    uint view = probe.family * kClipmapViews + rung;
    if (probe.kind == kCascadeKind) view = frame.cascade_sets[probe.family].first_layer + rung;
    if (probe.kind == kClipmapKind && rung < kLevels)
        view = view_of_level(probe.family, frame.clipmaps[probe.family].finest_level + rung);
    const uint listed = probe.kind == kCascadeKind ? kFirstCascadeView + view : view;
    const vec3 position = in_view(listed, probe.point);
    return Spot(view, position.xy, position.z, 1, views[listed].camera.w);
}

// The least and the greatest depth of the cells under `texels`, which span at most two each way. `entries` are of the
// pages at their corners. The first exceeds the second if the map does not know them.
vec2 depth_range(uvec4 entries, Rect texels) {
    vec2 range = vec2(-kNoCaster, kNoCaster);
    bool known = true;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const vec2 own = cell_range(entries[corner], corner_of(texels, corner) / kCellTexels);
        known = known && own.x <= own.y;
        range = vec2(min(range.x, own.x), max(range.y, own.y));
    }
    return known ? range : vec2(1, 0);
}

// Kept within the range of an int, and of the map where rounding put a point just outside its face.
ivec2 texel_under(Probe probe, Spot spot) {
    const float side = side_of(probe.kind, spot.view);
    return ivec2(floor(probe.kind == kLocalKind ? clamp(spot.texel, 0, side - 1) : clamp(spot.texel, -1, side)));
}

#endif
