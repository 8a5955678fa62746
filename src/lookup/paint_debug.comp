#version 460
// The debug views.
#include "lookup/lone_pixel.glsl"
#include "lookup/outlines.glsl"
#include "lookup/resolve.glsl"
#include "raster/overdraw.glsl"
#include "virtual/records.h"

layout(push_constant) uniform Push {
    DebugParams params;
};
layout(set = kWorkSet, binding = kCacheBinding, std430) readonly buffer Cache {
    CacheHeader cache;
    PoolPage pool_pages[];
};
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D picture;

const bool kHasCascades = kLightKind == kCascadeSun || kLightKind == kVarianceSun;
const vec3 kSky = vec3(0.1, 0.12, 0.16);
const vec3 kNothing = vec3(0.35);

// Where a surface is looked up.
struct FoundTexel {
    bool found;
    uint level; // in a clipmap its exponent, which stays the same as the levels slide
    uint view;
    ivec2 texel;
    uint entry; // of the page table, if it has one
};

const FoundTexel kNoTexel = FoundTexel(false, 0, 0, ivec2(0), 0);

FoundTexel find_texel(Surface surface) {
    if (toward_light(kLightKind, params.camera, params.light, surface.offset) == vec3(0)) return kNoTexel;
    const LevelSelection selected = select_level(kLightKind, params.camera, params.light, surface);
    const ViewGroup group = selected.query.group;
    const uint first_level = kLightKind == kVirtualSun ? frame.clipmaps[group.index].finest_exponent : 0;
    for (uint level = selected.level + uint(surface.noise.x < selected.blend); level < level_count(group); ++level) {
        const MapCoord coord = map_coord(selected.query, level);
        const ivec2 texel = texel_under(selected.query, coord);
        if (depth_in(group.type, coord.view, texel, false) == kUnknownDepth) continue;
        const uint storage = group.type.storage;
        const uint entry =
            is_in_pool(storage, coord.view) ? page_table[slot_of(storage, coord.view, page_of_texel(texel))] : 0;
        return FoundTexel(true, first_level + level, coord.view, texel, entry);
    }
    return kNoTexel;
}

vec3 page_color(FoundTexel at) {
    const uvec2 page =
        uvec2(page_of_texel(at.texel) + (kLightKind == kVirtualSun ? views[at.view].first_page : ivec2(0)));
    const uint view = kHasCascades ? image_layer_of(at.view) : at.view;
    const bool border = any(lessThan(texel_in_page(at.texel), ivec2(2)));
    return hue(page.x * 7 + page.y * 13 + view * 3) * (border ? 0.3 : 1);
}

vec3 cache_color(FoundTexel at) {
    if (kHasCascades || page_to_draw(at.entry, kStaticLayer) != 0) return vec3(1, 0.3, 0.25);
    if (at.entry == 0) return kNothing;
    return pool_page(at.entry, kDynamicLayer) != 0 ? vec3(1, 0.9, 0.25) : vec3(0.35, 0.9, 0.4);
}

// In the texel's cell.
uint texels_drawn_at(FoundTexel at) {
    if (kHasCascades) {
        const uint page_index = layer_page_index(at.view, page_of_texel(at.texel), textureSize(image_layers, 0).x);
        return cell_texels[overdraw_in_layers(page_index, at.texel)];
    }
    uint texels = 0;
    if (at.entry != 0) texels = cell_texels[overdraw_in_pool(pool_page(at.entry, kStaticLayer), at.texel)];
    if (has_own_dynamic_page(at.entry))
        texels += cell_texels[overdraw_in_pool(pool_page(at.entry, kDynamicLayer), at.texel)];
    return texels;
}

vec3 overdraw_color(FoundTexel at) {
    const uint texels = texels_drawn_at(at);
    if (texels == 0) return kNothing;
    const float heat = clamp(log2(float(texels) / (kCellTexels * kCellTexels)) / 4, 0, 1);
    return clamp(1.5 - abs(4 * mix(0.125, 0.875, heat) - vec3(3, 2, 1)), 0, 1);
}

// Squares are a power of two wide and some dozens of pixels, so they are the same ones from wherever they are seen.
vec3 chequer_color(Surface surface) {
    const float side = exp2(ceil(log2(24 * surface.pixel_size)));
    const vec3 eye =
        fract(cameras[params.camera].eye_high.xyz / (2 * side)) * 2 + cameras[params.camera].eye_low.xyz / side;
    const vec3 odd = mod(floor(eye + surface.offset / side + 0.13), 2);
    return mix(vec3(0.25), vec3(0.95), odd);
}

// The inset shows `count` squares in rows, and `place` runs from 0 to 1 over it. Returns which square that is in.
uint inset_square(vec2 place, uint count, out vec2 in_square) {
    const float across = ceil(sqrt(float(count)));
    in_square = fract(place * across);
    return uint(floor(place.y * across) * across + floor(place.x * across));
}

vec3 cascades_inset_color(vec2 place) {
    const CascadeSet set = frame.cascade_sets[sun_map_of(params.camera, params.light)];
    vec2 in_square;
    const uint cascade = inset_square(place, set.count, in_square);
    if (cascade >= set.count) return vec3(0);
    const float depth = layer_quad(set.first_view + cascade, ivec2(in_square * views[set.first_view].side)).x;
    const CascadeSlice slice = set.slices[cascade];
    const float height = (depth - slice.middle_depth) / slice.depth_reach;
    return depth == kNoCaster ? kSky : hue(cascade) * clamp(0.55 + height, 0.15, 1);
}

bool is_in_use(uint index) {
    return index < pool_pages.length() && (pool_pages[index].epoch != 0 || pool_pages[index].last_used == cache.frame);
}

// Depths as contour bands, which need no range.
vec3 pool_inset_color(vec2 place) {
    const ivec2 pages = textureSize(pool, 0).xy / kPageTexels;
    vec2 in_square;
    const uint index = inset_square(place, pages.x * pages.y, in_square);
    if (!is_in_use(index)) return vec3(0);
    const float depth = fetch_depth(pool, pool_corner(index + 1) + ivec2(in_square * kPageTexels));
    return depth == kNoCaster ? kSky : vec3(0.3 + 0.7 * abs(2 * fract(asinh(depth)) - 1));
}

vec3 surface_color(Receiver receiver) {
    const Surface surface = receiver.surface;
    const float visible = visibility_on(params.camera, params.light, params.depths, receiver);
    if (params.debug_view == kDebugMask || params.debug_view == kDebugMaps) return vec3(visible);
    if (params.debug_view == kDebugPositions) return chequer_color(surface);
    const float shade = mix(0.4, 0.8, visible) + 0.2 * abs(dot(surface.normal, cameras[params.camera].axis.xyz));
    const FoundTexel at = find_texel(surface);
    if (!at.found) return kNothing * shade;
    if (params.debug_view == kDebugPages) return page_color(at) * shade;
    if (params.debug_view == kDebugCache) return cache_color(at) * shade;
    if (params.debug_view == kDebugOverdraw) return overdraw_color(at);
    return mix(hue(at.level), vec3(0.6), params.debug_view == kDebugBounds ? 0.6 : 0) * shade;
}

void main() {
    const ivec2 pixel = own_pixel(params.depths);
    if (is_past_viewport(params.depths, pixel)) return;
    const float depth = depth_at(params.depths, pixel);
    vec3 color = params.debug_view == kDebugMask ? vec3(1) : kSky;
    if (depth != kSkyDepth) color = surface_color(find_receiver(params.depths, pixel, depth));

    const ivec2 size = size_of(viewport_of(params.depths));
    const vec2 in_inset = 1 - (vec2(params.depths.viewport.zw - pixel) + 0.5) / (0.6 * min(size.x, size.y));
    if (params.debug_view == kDebugMaps && min(in_inset.x, in_inset.y) >= 0)
        color = kHasCascades ? cascades_inset_color(in_inset) : pool_inset_color(in_inset);
    if (params.debug_view == kDebugBounds)
        draw_outlines(ray_through(params.depths, pixel), kLightKind, params.camera, params.light, color);
    imageStore(picture, pixel, vec4(color, 1));
}
