// Reads depths from any storage.
#ifndef GNOMON_MAPS_READ_DEPTHS_GLSL
#define GNOMON_MAPS_READ_DEPTHS_GLSL

#include "maps/depth_ranges.glsl"

layout(set = kLookUpSet, binding = kPoolBinding) uniform usampler2DArray pool;
layout(set = kLookUpSet, binding = kBaseMapsBinding) uniform usampler2DArray base_maps;
layout(set = kLookUpSet, binding = kLayersBinding) uniform usampler2DArray image_layers;
layout(set = kLookUpSet, binding = kAttachmentsBinding) uniform sampler2DArray layer_attachments;

// In place of a depth that the view does not hold.
const float kUnknownDepth = kHuge;

float fetch_depth(usampler2DArray map, ivec2 texel) {
    return from_ordered(texelFetch(map, ivec3(texel, 0), 0).r);
}

// Where textureGather() finds the 2 x 2 texels that start at `texel`.
vec3 gather_coordinate(ivec2 texel, ivec3 map_size, uint layer) {
    return vec3(vec2(texel + 1) / map_size.xy, layer);
}

// The only gather of integers, since SPIRV-Cross cannot translate one: cmake/translate_shader.cmake writes it in HLSL.
uvec4 gather_words(usampler2DArray map, vec3 coordinate) {
    return textureGather(map, coordinate);
}

// In the order of place_in_quad(), like all the quads below.
vec4 gather_depths(usampler2DArray map, ivec2 texel, uint layer) {
    return from_ordered(gather_words(map, gather_coordinate(texel, textureSize(map, 0), layer))).wzxy;
}

// A depth of 0 is how an attachment is cleared.
vec4 gather_attachment(ivec2 texel, uint layer) {
    const vec3 coordinate = gather_coordinate(texel, textureSize(layer_attachments, 0), layer);
    const vec4 depths = textureGather(layer_attachments, coordinate).wzxy;
    return mix(with_tags_of(vec4(0), depths * kAttachmentDepths), vec4(kNoCaster), equal(depths, vec4(0)));
}

// From a static page's depths to its view's.
vec4 offset_by(vec4 offsets, vec4 depths) {
    return with_tags_of(depths, depths + offsets);
}

float page_depth(uint entry, ivec2 texel) {
    const ivec2 within = texel_in_page(texel);
    float depth = offset_by(vec4(static_depth_offset(entry)),
                            vec4(fetch_depth(pool, pool_corner(pool_page(entry, kStaticLayer)) + within)))
                      .x;
    if (has_own_dynamic_page(entry))
        depth = max(depth, fetch_depth(pool, pool_corner(pool_page(entry, kDynamicLayer)) + within));
    return depth;
}

// Each texel has its own entry. No read waits for a branch, so all four are under way together.
vec4 page_depths(uint storage, uvec4 entries, ivec2 texels[4]) {
    vec4 depths = vec4(0);
    vec4 offsets = vec4(0);
    bvec4 has_dynamic = bvec4(false);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 corner = pool_corner(pool_page(entries[i], kStaticLayer));
        depths[i] = fetch_depth(pool, corner + texel_in_page(texels[i]));
        offsets[i] = static_depth_offset(entries[i]);
        has_dynamic[i] = has_own_dynamic_page(entries[i]);
    }
    // A face has only one depth origin.
    if (storage == kDensePages) depths = offset_by(offsets, depths);
    if (any(has_dynamic)) {
        [[unroll]] for (int i = 0; i < 4; ++i) {
            const float other = fetch_depth(pool, pool_corner(summarised_page(entries[i])) + texel_in_page(texels[i]));
            depths[i] = mix(depths[i], max(depths[i], other), has_dynamic[i]);
        }
    }
    return depths;
}

// Of four texels among some pages, and perhaps without their tags. Mostly they are in one, which takes far less work to
// find.
vec4 page_depths(uint storage, PageQuad pages, ivec2 texels[4]) {
    vec4 depths = vec4(0);
    if (pages.entries.x == pages.entries.w && !has_own_dynamic_page(pages.entries.x)) {
        const ivec2 shift = pool_corner(pool_page(pages.entries.x, kStaticLayer)) - pages.border;
        [[unroll]] for (int i = 0; i < 4; ++i) depths[i] = fetch_depth(pool, texels[i] + shift);
        if (storage == kDensePages) depths += static_depth_offset(pages.entries.x);
    } else {
        depths = page_depths(storage, entries_at(pages, texels), texels);
    }
    return depths;
}

// `within` counts from the page's corner. Those of the four that are outside it mean nothing.
vec4 page_quad(uint entry, ivec2 within) {
    vec4 depths = offset_by(vec4(static_depth_offset(entry)),
                            gather_depths(pool, pool_corner(pool_page(entry, kStaticLayer)) + within, 0));
    if (has_own_dynamic_page(entry))
        depths = max(depths, gather_depths(pool, pool_corner(pool_page(entry, kDynamicLayer)) + within, 0));
    return depths;
}

vec4 layer_quad(uint view, ivec2 texel) {
    const uint layer = image_layer_of(view);
    vec4 depths = vec4(kNoCaster);
    if (has_bit(frame.computed_layers[layer / 32], layer % 32)) depths = gather_depths(image_layers, texel, layer);
    if (frame.has_layer_attachments != 0) depths = max(depths, gather_attachment(texel, layer));
    return depths;
}

mat4 rows_of_quads(vec4 quads[4]) {
    return mat4(quads[0].xy, quads[1].xy, quads[0].zw, quads[1].zw, quads[2].xy, quads[3].xy, quads[2].zw, quads[3].zw);
}

// The rows of the 4 x 4 depths from `texel`, like the next two. A face's casters have depths over 0, whose words need
// only their sign turned; all other words come out as 0 or less, as if there were no caster.
mat4 gather_rows(uint storage, usampler2DArray map, ivec2 texel) {
    const vec2 per_texel = 1.0 / textureSize(map, 0).xy;
    vec4 quads[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const uvec4 words = gather_words(map, vec3((vec2(texel) + 1 + 2 * place_in_quad(i)) * per_texel, 0)).wzxy;
        quads[i] = storage == kHashedPages ? -uintBitsToFloat(words) : from_ordered(words);
    }
    return rows_of_quads(quads);
}

// `within` is as for page_quad().
mat4 page_rows(uint storage, uint entry, ivec2 within) {
    mat4 rows = gather_rows(storage, pool, pool_corner(pool_page(entry, kStaticLayer)) + within);
    if (storage == kDensePages && static_depth_offset(entry) != 0) {
        [[unroll]] for (int y = 0; y < 4; ++y) rows[y] = offset_by(vec4(static_depth_offset(entry)), rows[y]);
    }
    if (has_own_dynamic_page(entry)) {
        const mat4 dynamic = gather_rows(storage, pool, pool_corner(pool_page(entry, kDynamicLayer)) + within);
        [[unroll]] for (int y = 0; y < 4; ++y) rows[y] = max(rows[y], dynamic[y]);
    }
    return rows;
}

mat4 layer_rows(uint view, ivec2 texel) {
    vec4 quads[4];
    [[unroll]] for (int i = 0; i < 4; ++i) quads[i] = layer_quad(view, texel + 2 * place_in_quad(i));
    return rows_of_quads(quads);
}

// The depth of the caster nearest the light, or kUnknownDepth.
float depth_in(ViewType type, uint view, ivec2 texel, bool marked) {
    if (!in_map(type, view, texel)) return kUnknownDepth;
    if (type.storage == kImageLayer) return layer_quad(view, texel).x;
    if (is_base_map(type.storage, view)) return fetch_depth(base_maps, base_map_corner(view) + texel);
    const uint entry = complete_entry(type.storage, view, Rect(texel, texel), marked);
    return entry != 0 ? page_depth(entry, texel) : kUnknownDepth;
}

#endif
