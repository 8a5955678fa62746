#version 460
// A thread for each block of a mask. Most of a pixel's cost is in finding its plane and filtering, and in the sky or
// deep in a shadow it needs neither, so such blocks are written here. The others are listed by what they need.
#include "lookup/blocks.glsl"

bool has_ranges() {
    return kLightKind == kVirtualSun || (kLightKind == kCascadeSun && kSoft);
}

// In texels. A larger block is seldom one surface, and marking does not take it as one.
const int kWidestBlock = (kSoft ? 3 : 2) * kCellTexels;

// The rays of a block's corners serve its pixels if the light's radius is this many times its width at every caster.
const float kLeastUpsampledWidth = 1;

const uint kSettled = kBlockLists; // in place of a list

shared uint group_counts[kBlockLists];
shared uint group_firsts[kBlockLists];

struct Verdict {
    uint list;
    uint level;
    uint contact_steps;
    float width; // as in kWidthsArray
};

const Verdict kDark = Verdict(kSettled, 0, 0, 0);
const Verdict kUnsure = Verdict(kResolvedList, 0, 0, 0);

// It gives points in the sun's light space, where a box round them is tightest.
DepthBuffer depths_in_light_space() {
    DepthBuffer depths = params.depths;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        depths.point_from_pixel[i].xyz = in_light_axes(params.light, depths.point_from_pixel[i].xyz);
    }
    return depths;
}

// Whether all points of a box get one level, with no blend. The query is for the middle of its underside.
bool select_for_box(PointBounds box, out LevelSelection selected) {
    const vec3 centre = centre_of(box);
    const vec3 offset = mat3(light_axis(params.light, 0), light_axis(params.light, 1), light_axis(params.light, 2)) * centre;
    const bool marked = (params.depths.flags & kDepthsMarked) != 0;
    const vec3 outward = kLightKind == kCascadeSun ? radius_of(box) * toward_further_cascades(params.camera, params.light, offset) : vec3(0);
    selected = select_level(kLightKind, params.camera, params.light, point_in_air(offset - outward, box.low.pixel_size, 0, marked));
    const LevelSelection furthest =
        select_level(kLightKind, params.camera, params.light, point_in_air(offset + outward, box.high.pixel_size, 0, marked));
    selected.query.point = vec3(centre.xy, box.low.position.z);
    const uint levels = kLightKind == kVirtualSun ? kClipmapLevels : level_count(selected.query.group);
    return selected.level == furthest.level && furthest.blend == 0 && selected.level < levels;
}

// How far toward a hard sun, in texels, casters cover all that the filter reads; negative if that is not certain.
float cover_distance(ShadowQuery query, MapCoord coord, vec2 extent) {
    const Rect texels = Rect(ivec2(floor(coord.texel - extent - kPcfReach)), ivec2(floor(coord.texel + extent + kPcfReach)));
    PageQuad pages;
    // A cell that was not marked has no known range, so the receiver masks need no check.
    if (!find_page_quad(kClipmapView, coord.view, texels, true, pages)) return -1;
    const Rect cells = Rect(texels.low / kCellTexels, texels.high / kCellTexels);
    float lowest = -kNoCaster;
    [[dont_unroll]] for (ivec2 cell = cells.low; cell.y <= cells.high.y; cell = next_in(cells, cell)) {
        const vec2 range = whole_range(cell_ranges(entry_at(pages, cell * kCellTexels), cell));
        lowest = min(lowest, is_empty(range) ? kNoCaster : range.x);
    }
    return lowest - coord.depth;
}

// Whether casters at this distance toward the sun are beyond any terminator bias in the block.
bool clears_terminator(ivec2 place, PointBounds box, float distance) {
    const Rect pixels = Rect(pixel_of_corner(place), pixel_at(params.depths, (place + 1) * kMaskBlock - 1));
    return distance > greatest_terminator_bias(params.depths, box.high.pixel_size) ||
           !may_need_terminator_bias(params.depths, pixels, toward_sun(params.light));
}

// For a block that only high casters shadow. `nearest` is the least height of those, as a length.
Verdict upsample_if_wide(DepthBuffer depths, ivec2 place, PointBounds box, Verdict verdict, float nearest) {
    bool any_sky = false;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = pixel_of_corner(place + place_in_quad(i));
        const float depth = depth_at(depths, pixel);
        any_sky = any_sky || depth == kSkyDepth;
        add_point(box, unproject(depths, pixel, depth));
    }
    const vec3 size = box.high.position - box.low.position;
    const float width = nearest / (largest(size.xy) + size.z * lights[params.light].size);
    LevelSelection selected;
    const bool serves = !any_sky && width >= kLeastUpsampledWidth && select_for_box(box, selected);
    verdict.width = width;
    return serves ? verdict : kUnsure;
}

// What a block's pixels come to, in light space.
struct BlockPoints {
    PointBounds box;
    mat2x3 diagonals; // between its corners' pixels
    float depth;      // of any that is not sky
};

// Zero if the block shows no plane.
vec2 slope_of(BlockPoints points) {
    const float steepest = 1e4;
    const vec3 normal = cross(points.diagonals[0], points.diagonals[1]);
    return largest(abs(normal.xy)) < steepest * abs(normal.z) ? -normal.xy / normal.z : vec2(0);
}

// `margin` is in texels toward the sun: casters within it are not certain to shadow all of the block.
Verdict judge_soft(DepthBuffer depths, ivec2 place, PointBounds box, March march, float margin) {
    Verdict upsampled = Verdict(kUpsampledList, march.level, 0, 0);
    float nearest = kHuge; // of the blockers, in heights
    bool is_known = true;
    FarBands bands = FarBands(1, 1);
    [[dont_unroll]] while (bands.busy != 0) {
        const uint number = findLSB(bands.busy);
        const Band band = band_among(march, bands, number);
        if (!can_be_read(march, band)) return kUnsure;
        const Survey found = survey_band(march, band);
        if (is_covered(march, band, found, margin))
            return clears_terminator(place, box, (found.all.x / march.spread - margin) / march.coord.scale) ? kDark : kUnsure;
        is_known = is_known && found.is_known;
        if (!is_empty(found.blockers)) nearest = min(nearest, found.blockers.x);
        bands.busy = without_lowest_bit(bands.busy);
        if (number != 0) continue;
        bands = far_bands(march, band);
        upsampled.contact_steps = uint(ceil((found.contact - kContactHeight) / kContactStep));
    }
    if (!is_known) return kUnsure;
    return nearest == kHuge ? upsampled : upsample_if_wide(depths, place, box, upsampled, nearest / march.coord.scale);
}

Verdict judge(DepthBuffer depths, ivec2 place, BlockPoints points) {
    const PointBounds box = points.box;
    LevelSelection selected;
    if (!has_ranges() || !select_for_box(box, selected)) return kUnsure;
    const MapCoord coord = map_coord(selected.query, selected.level);
    const vec3 size = (box.high.position - box.low.position) * coord.scale;
    if (largest(size.xy) > kWidestBlock) return kUnsure;
    const float margin = size.z + (position_error(depths, pixel_of_corner(place), points.depth) + box.high.pixel_size) * coord.scale;
    if (!kSoft) {
        const float distance = cover_distance(selected.query, coord, 0.5 * size.xy) - margin;
        return distance > kLeastBlockerTexels && clears_terminator(place, box, distance / coord.scale) ? kDark : kUnsure;
    }

    March march = start_march(selected.query, selected.level, params.light);
    march.extent = 0.5 * size;
    march.query.plane.slope = slope_of(points);
    return judge_soft(depths, place, box, march, margin);
}

Verdict classify(ivec2 place) {
    const DepthBuffer depths = depths_in_light_space();
    BlockPoints points = BlockPoints(kNoPoints, mat2x3(0), kSkyDepth);
    uint sky = 0;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const ivec2 pixel = pixel_at(depths, place * kMaskBlock + place_in_block(i, ivec2(kMaskBlock)));
        const float depth = depth_at(depths, pixel);
        const PixelPoint point = unproject(depths, pixel, depth);
        if (depth == kSkyDepth) {
            sky |= 1u << i;
        } else {
            add_point(points.box, point);
            points.depth = depth;
        }
        if (i == 0 || i == kBlockPixels - 1) points.diagonals[0] = point.position - points.diagonals[0];
        if (i == kMaskBlock - 1 || i == kBlockPixels - kMaskBlock) points.diagonals[1] = point.position - points.diagonals[1];
    }
    if (sky != 0) points.diagonals = mat2x3(0);
    const Verdict verdict = sky == low_bits(kBlockPixels) ? kDark : judge(depths, place, points);
    if (verdict.list != kSettled) return verdict;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const ivec2 pixel = depths.viewport.xy + place * kMaskBlock + place_in_block(i, ivec2(kMaskBlock));
        if (!is_past_viewport(depths, pixel)) imageStore(mask, pixel, vec4(has_bit(sky, i)));
    }
    return verdict;
}

// Returns the first.
uint reserve_blocks(uint list, uint count) {
    const uint first = atomicAdd(blocks().lists[list].count, count);
    const uint rows = rows_after_growth(first, first + count, kGroupBlocks);
    if (rows != 0) {
        blocks().lists[list].groups_x = kGroupsPerRow;
        blocks().lists[list].groups_z = 1;
        atomicMax(blocks().lists[list].groups_y, rows);
    }
    return first;
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread < kBlockLists) group_counts[thread] = 0;
    barrier();
    const ivec2 place = own_place();
    Verdict verdict = kDark;
    if (all(lessThan(place, corner_count() - 1))) {
        verdict = classify(place);
        if (kSoft && has_ranges()) blocks().words[word_of(kWidthsArray, place)] = floatBitsToUint(verdict.width);
    }
    uint rank = 0;
    [[unroll]] for (uint list = 0; list < kBlockLists; ++list) {
        if (verdict.list == list) rank = atomicAdd(group_counts[list], 1);
    }
    barrier();
    if (thread < kBlockLists && group_counts[thread] != 0) group_firsts[thread] = reserve_blocks(thread, group_counts[thread]);
    barrier();
    if (verdict.list == kSettled) return;
    blocks().words[word_in_list(verdict.list, group_firsts[verdict.list] + rank)] =
        pack_block(ListedBlock(place, verdict.level, verdict.contact_steps));
}
