#version 460
// The debug views. `camera.choice` is a GnomonDebugView.
#include "debug/outlines.glsl"
#include "debug/views.h"
#include "filter/resolve.glsl"
#include "raster/overdraw.glsl"
#include "virtual/records.h"

layout(set = kWorkSet, binding = kCacheBinding, std430) readonly buffer Cache {
    CacheHeader cache;
    PoolPage pool_pages[];
};

layout(constant_id = 0) const uint kLightKind = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D picture;

const uint kViewKind = kLightKind == kVirtualSun ? kClipmapKind : kLightKind == kLocalLight ? kLocalKind : kCascadeKind;
const vec3 kSky = vec3(0.1, 0.12, 0.16);
const vec3 kNothing = vec3(0.35);

// Where a surface is looked up.
struct Place {
    bool found;
    uint level;
    uint view;
    ivec2 texel;
    uint entry; // of the page table, if it has one
};

Place find_place(Surface surface) {
    if (toward_light(kLightKind, camera.index, camera.light, surface.offset) == vec3(0))
        return Place(false, 0, 0, ivec2(0), 0);
    const Aim aim = aim_at(kLightKind, camera.index, camera.light, surface);
    for (uint rung = aim.rung + uint(surface.noise.x < aim.share); rung < rung_count(aim.probe); ++rung) {
        const Spot spot = spot_of(aim.probe, rung);
        const ivec2 texel = texel_under(aim.probe, spot);
        if (depth_in(kViewKind, spot.view, texel, false) == kUnknown) continue;
        const bool paged = kViewKind != kCascadeKind && !is_base_map(kViewKind, spot.view);
        const uint level = kViewKind == kClipmapKind ? frame.clipmaps[aim.probe.family].finest_level + rung : rung;
        return Place(true, level, spot.view, texel,
                     paged ? page_table[slot_of(kViewKind, spot.view, texel >> kPageShift)] : 0);
    }
    return Place(false, 0, 0, ivec2(0), 0);
}

vec3 page_color(Place place) {
    const uvec2 page =
        uvec2((place.texel >> kPageShift) + (kViewKind == kClipmapKind ? views[place.view].first_page : ivec2(0)));
    const bool border = any(lessThan(place.texel & kPageTexels - 1, ivec2(2)));
    return hue((page.x * 7 + page.y * 13 + place.view * 3) % 89) * (border ? 0.3 : 1);
}

vec3 cache_color(Place place) {
    if (kViewKind == kCascadeKind || target_page(place.entry, kStaticLayer) != 0) return vec3(1, 0.3, 0.25);
    if (place.entry == 0) return kNothing;
    return pool_page(place.entry, kDynamicLayer) != 0 ? vec3(1, 0.9, 0.25) : vec3(0.35, 0.9, 0.4);
}

vec3 overdraw_color(Place place) {
    uint texels = 0;
    if (kViewKind == kCascadeKind)
        texels = cell_texels[overdraw_of_cascade(place.view, place.texel, textureSize(cascade_maps, 0).x)];
    if (place.entry != 0)
        texels = cell_texels[range_index(pool_page(place.entry, kStaticLayer), place.texel / kCellTexels)];
    if (has_own_dynamic_page(place.entry))
        texels += cell_texels[range_index(pool_page(place.entry, kDynamicLayer), place.texel / kCellTexels)];
    if (texels == 0) return kNothing;
    const float heat = clamp(log2(float(texels) / (kCellTexels * kCellTexels)) / 4, 0, 1);
    return clamp(1.5 - abs(4 * mix(0.125, 0.875, heat) - vec3(3, 2, 1)), 0, 1);
}

// Squares are a power of two wide and some dozens of pixels, so they are the same ones from wherever they are seen.
vec3 chequer_color(Surface surface) {
    const float side = exp2(ceil(log2(24 * surface.pixel)));
    const vec3 eye =
        fract(cameras[camera.index].eye_high.xyz / (2 * side)) * 2 + cameras[camera.index].eye_low.xyz / side;
    const vec3 odd = mod(floor(eye + surface.offset / side + 0.13), 2);
    return mix(vec3(0.25), vec3(0.95), odd);
}

bool is_in_use(uint page) {
    return page <= pool_pages.length() &&
           (pool_pages[page - 1].epoch != 0 || pool_pages[page - 1].last_used == cache.frame);
}

// Depths as contour bands, which need no range. `place` runs from 0 to 1 over the inset.
vec3 inset_color(vec2 place) {
    float depth;
    if (kViewKind == kCascadeKind) {
        const CascadeSet set = frame.cascade_sets[camera.map];
        const float across = ceil(sqrt(float(set.count)));
        const uint cascade = uint(floor(place.y * across) * across + floor(place.x * across));
        if (cascade >= set.count) return vec3(0);
        depth = cascade_quad(set.first_layer + cascade,
                             ivec2(fract(place * across) * side_of(kCascadeKind, set.first_layer)))
                    .x;
        const Slice slice = set.slices[cascade];
        return depth == kNoCaster ? kSky : hue(cascade) * clamp(0.55 + (depth - slice.middle) / slice.reach, 0.15, 1);
    }
    const ivec2 pages = textureSize(pool, 0).xy / kPageTexels;
    const float across = ceil(sqrt(float(pages.x * pages.y)));
    const uint page = uint(floor(place.y * across) * across + floor(place.x * across)) + 1;
    if (!is_in_use(page)) return vec3(0);
    depth = fetch_depth(pool, pool_corner(page) + ivec2(fract(place * across) * kPageTexels), 0);
    return depth == kNoCaster ? kSky : vec3(0.3 + 0.7 * abs(2 * fract(asinh(depth)) - 1));
}

vec3 surface_color(Receiver receiver) {
    const bool faces = may_be_lit(kLightKind, camera.light, receiver);
    const Surface surface = receiver.surface;
    const float visible = faces ? filter_light(kLightKind, true, camera.index, camera.light, surface) : 0;
    if (camera.choice == kDebugMask || camera.choice == kDebugMaps) return vec3(visible);
    if (camera.choice == kDebugPositions) return chequer_color(surface);
    const float shade = mix(0.4, 0.8, visible) + 0.2 * abs(dot(surface.normal, cameras[camera.index].axis.xyz));
    const Place place = find_place(surface);
    if (!place.found) return kNothing * shade;
    if (camera.choice == kDebugPages) return page_color(place) * shade;
    if (camera.choice == kDebugCache) return cache_color(place) * shade;
    if (camera.choice == kDebugOverdraw) return overdraw_color(place);
    return mix(hue(place.level), vec3(0.6), camera.choice == kDebugBounds ? 0.6 : 0) * shade;
}

void main() {
    const ivec2 pixel = own_pixel();
    if (any(greaterThan(pixel, camera.viewport.zw))) return;
    const float depth = depth_at(pixel);
    vec3 color = camera.choice == kDebugMask ? vec3(1) : kSky;
    if (depth != 0) color = surface_color(find_receiver(pixel, depth));

    const ivec2 size = camera.viewport.zw - camera.viewport.xy + 1;
    const vec2 in_inset = 1 - (vec2(camera.viewport.zw - pixel) + 0.5) / (0.6 * min(size.x, size.y));
    if (camera.choice == kDebugMaps && min(in_inset.x, in_inset.y) >= 0) color = inset_color(in_inset);
    if (camera.choice == kDebugBounds) draw_outlines(kViewKind, pixel, color);
    imageStore(picture, pixel, vec4(color, 1));
}
