// The slabs that a soft shadow's rays cross, and how to read the casters' heights in one.
//
// Heights are counted from the receiver, in texels of its own map. At height h a ray is h * spread * (its place on the
// disc) to the side; that holds for local lights too, since their depths are 1 / z. Each slab is half as high as the
// one above, and is read from the map in which the disc is a few texels wide there.
#ifndef GNOMON_FILTER_SLAB_GLSL
#define GNOMON_FILTER_SLAB_GLSL

#include "filter/query.glsl"
#include "maps/read_depths.glsl"

const int kLowestSlab = -1;

struct March {
    ShadowQuery query;
    uint level;
    MapCoord coord; // in that level
    float spread;
    mat2 stretch; // of the disc, as the map sees it
};

struct Slab {
    float low;
    float high;
    uint level;
    MapCoord coord;
    float texel;     // its texels' width in the receiver's
    float per_depth; // heights for each of its depths
    Rect texels;     // under the disc
    uvec4 entries;   // of the pages at those texels' corners
    bool paged;      // otherwise each ray has to find its own map
};

uint storage_of(March march) {
    return march.query.group.type.storage;
}

// The lowest slab that reaches up to `height`.
int slab_of(float spread, float height) {
    return max(floor_log2(max(height * spread / kSoftTexels, 1e-3)) + 1, kLowestSlab);
}

float top_of_slab(March march, int number) {
    return kSoftTexels * exp2(number) / march.spread;
}

// Returns whether the level has all the pages under the disc.
bool find_pages(March march, inout Slab slab) {
    slab.coord = map_coord(march.query, slab.level);
    slab.texel = march.coord.scale / slab.coord.scale;
    slab.per_depth = is_perspective(march.query) ? 1 / march.coord.depth_per_texel : slab.texel;
    const float reach = slab.high * march.spread / slab.texel;
    if (!is_in_pool(storage_of(march), slab.coord.view)) return false;

    const vec2 centre = clamp(slab.coord.texel, -kViewTexels, 2 * kViewTexels);
    const float most = min(reach, kSoftTexels);
    slab.texels = Rect(ivec2(floor(centre - most)), ivec2(floor(centre + most)));
    slab.entries = corner_entries(march.query.group.type, slab.coord.view, slab.texels, march.query.marked);
    return reach < kSoftReach && all(notEqual(slab.entries, uvec4(0)));
}

Slab slab_at(March march, int number) {
    const uint storage = storage_of(march);
    const uint last_level = level_count(march.query.group) - 1;
    Slab slab;
    slab.high = top_of_slab(march, number);
    slab.low = number == kLowestSlab ? 0 : 0.5 * slab.high;
    slab.level = storage == kImageLayer ? march.level : min(march.level + max(number, 0), last_level);
    for (;; ++slab.level) {
        slab.paged = find_pages(march, slab) || (storage == kDensePages && slab.level == last_level);
        if (slab.paged || storage != kDensePages) return slab;
        march.query.marked = false;
    }
}

// The height of the caster `offset` texels to the side, read from `level` or else the next one that has it.
float height_at(March march, vec2 offset, uint level) {
    ShadowQuery query = march.query;
    query.point.xy += offset / march.coord.scale;
    float rescale = 1;
    if (is_perspective(query)) {
        const vec3 direction = from_face_axes(vec3(query.point.xy, 1), side_of_face(query.group.index));
        query.group.index = face_toward(light_of_face(query.group.index), direction);
        const vec3 turned = to_face_axes(direction, side_of_face(query.group.index));
        query.point.xy = turned.xy / turned.z;
        rescale = turned.z;
    }
    for (; level < level_count(query.group); ++level) {
        const MapCoord coord = map_coord(query, level);
        const float depth = depth_in(query.group.type, coord.view, texel_under(query, coord), query.marked);
        if (depth == kUnknownDepth) continue;
        if (is_perspective(query))
            return max(depth * rescale - coord.depth, -coord.depth) / march.coord.depth_per_texel;
        return max(depth - coord.depth, -1e9) * (march.coord.scale / coord.scale);
    }
    return kNoCaster;
}

bool is_paged(March march, Slab slab) {
    return storage_of(march) == kDensePages || (storage_of(march) == kHashedPages && slab.paged);
}

// These two are for paged slabs.
ivec2 sampled_texel(Slab slab, vec2 offset) {
    return clamp(ivec2(slab.coord.texel + offset / slab.texel), slab.texels.low, slab.texels.high);
}

vec2 sampled_offset(Slab slab, vec2 offset) {
    return (sampled_texel(slab, offset) + 0.5 - slab.coord.texel) * slab.texel;
}

float height_in(March march, Slab slab, vec2 offset) {
    if (!is_paged(march, slab)) return height_at(march, offset, slab.level);
    const ivec2 texel = sampled_texel(slab, offset);
    const bvec2 crosses = notEqual(page_of_texel(texel), page_of_texel(slab.texels.low));
    const uvec2 row = crosses.y ? slab.entries.zw : slab.entries.xy;
    const uint entry = crosses.x ? row.y : row.x;
    return max((entry != 0 ? page_depth(entry, texel) : kNoCaster) - slab.coord.depth, -1e9) * slab.per_depth;
}

// The least and the greatest height under the disc; the first exceeds the second if the map does not know them.
vec2 height_range(March march, Slab slab) {
    if (!is_paged(march, slab)) return kUnknownRange;
    const vec2 range = depth_range(slab.entries, slab.texels);
    return is_known(range) ? max(range - slab.coord.depth, -1e9) * slab.per_depth : range;
}

#endif
