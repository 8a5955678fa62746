// Reads depths from any kind of view.
#ifndef GNOMON_FILTER_MAPS_GLSL
#define GNOMON_FILTER_MAPS_GLSL

#include "raster/faces.glsl"

layout(set = kLookUpSet, binding = kPoolBinding) uniform usampler2DArray pool;
layout(set = kLookUpSet, binding = kBaseMapsBinding) uniform usampler2DArray base_maps;
layout(set = kLookUpSet, binding = kCascadesBinding) uniform usampler2DArray cascade_maps;
layout(set = kLookUpSet, binding = kAttachmentsBinding) uniform sampler2DArray cascade_attachments;

// In place of a depth that the view does not hold.
const float kUnknown = 3e38;

// A depth of 0 is how an attachment is cleared.
vec4 from_attachment(vec4 depths) {
    return mix(depths * kAttachmentDepths, vec4(kNoCaster), equal(depths, vec4(0)));
}

vec4 from_ordered(uvec4 ordered) {
    return vec4(from_ordered(ordered.xyz), from_ordered(ordered.w));
}

float fetch_depth(usampler2DArray map, ivec2 texel, uint layer) {
    return from_ordered(texelFetch(map, ivec3(texel, layer), 0).r);
}

// In the order (0, 0), (1, 0), (0, 1), (1, 1) from `texel`.
vec4 gather_depths(usampler2DArray map, ivec2 texel, uint layer) {
    return from_ordered(textureGather(map, vec3(vec2(texel + 1) / textureSize(map, 0).xy, layer))).wzxy;
}

bool has_own_dynamic_page(uint entry) {
    return pool_page(entry, kDynamicLayer) != 0 && pool_page(entry, kDynamicLayer) != pool_page(entry, kStaticLayer);
}

float page_depth(uint entry, ivec2 texel) {
    const ivec2 within = texel & kPageTexels - 1;
    const float depth = fetch_depth(pool, pool_corner(pool_page(entry, kStaticLayer)) + within, 0) +
                        origin_steps(entry) * kAnchorTexels;
    return has_own_dynamic_page(entry)
               ? max(depth, fetch_depth(pool, pool_corner(pool_page(entry, kDynamicLayer)) + within, 0))
               : depth;
}

// `within` counts from the page's corner. Those of the four that are outside it mean nothing.
vec4 page_quad(uint entry, ivec2 within) {
    const vec4 depths = gather_depths(pool, pool_corner(pool_page(entry, kStaticLayer)) + within, 0) +
                        origin_steps(entry) * kAnchorTexels;
    return has_own_dynamic_page(entry)
               ? max(depths, gather_depths(pool, pool_corner(pool_page(entry, kDynamicLayer)) + within, 0))
               : depths;
}

vec4 cascade_quad(uint layer, ivec2 texel) {
    vec4 depths = vec4(kNoCaster);
    if ((frame.cascade_sources & kDrawnByCompute) != 0) depths = gather_depths(cascade_maps, texel, layer);
    if ((frame.cascade_sources & kDrawnByHardware) != 0) {
        const vec3 place = vec3(vec2(texel + 1) / textureSize(cascade_attachments, 0).xy, layer);
        depths = max(depths, from_attachment(textureGather(cascade_attachments, place).wzxy));
    }
    return depths;
}

int side_of(uint kind, uint view) {
    if (kind == kClipmapKind) return kViewTexels;
    return kind == kLocalKind ? mip_texels(view % kFaceViews) : views[kFirstCascadeView + view].side;
}

bool in_map(uint kind, uint view, ivec2 texel) {
    return all(lessThan(uvec2(texel), uvec2(side_of(kind, view))));
}

// The entry of the page that holds `texels`, or 0 if it lacks casters there. Dynamic ones are drawn only in the cells
// that were marked, so unless the texels are known to have been, their cells are checked.
uint complete_entry(uint kind, uint view, Rect texels, bool marked) {
    const ivec2 page = texels.low >> kPageShift;
    const uint slot = slot_of(kind, view, page);
    const uint entry = page_table[slot];
    if (marked || pool_page(entry, kDynamicLayer) == 0) return entry;
    return (cells_under(texels, page) & ~receivers[slot]) == uvec2(0) ? entry : 0;
}

// The depth of the caster nearest the light, or kUnknown.
float depth_in(uint kind, uint view, ivec2 texel, bool marked) {
    if (!in_map(kind, view, texel)) return kUnknown;
    if (kind == kCascadeKind) return cascade_quad(view, texel).x;
    if (is_base_map(kind, view)) return fetch_depth(base_maps, base_map_corner(view / kFaceViews) + texel, 0);
    const uint entry = complete_entry(kind, view, Rect(texel, texel), marked);
    return entry != 0 ? page_depth(entry, texel) : kUnknown;
}

// Of a paged view; 0 outside it.
uint entry_at(uint kind, uint view, ivec2 texel) {
    return in_map(kind, view, texel) ? page_table[slot_of(kind, view, texel >> kPageShift)] : 0;
}

// The least and the greatest depth in a cell; the first exceeds the second if they are not known.
vec2 cell_range(uint entry, ivec2 cell) {
    if (entry == 0) return vec2(1, 0);
    const vec2 still = depth_ranges[range_index(pool_page(entry, kStaticLayer), cell)];
    const vec2 range = still + origin_steps(entry) * kAnchorTexels;
    if (!has_own_dynamic_page(entry)) return range;
    const vec2 moving = depth_ranges[range_index(pool_page(entry, kDynamicLayer), cell)];
    return moving.x > moving.y ? moving : max(range, moving);
}

#endif
