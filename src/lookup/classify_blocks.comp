#version 460
// A thread for each block of a mask. Most of a pixel's cost is in finding its plane and filtering, and in the sky or
// deep in a shadow it needs neither, so such blocks are written here. The others are listed by what they need.
#include "lookup/corners.glsl"

// In texels. A larger block is seldom one surface, and marking does not take it as one.
const int kWidestBlock = (kSoft ? 3 : 2) * kCellTexels;

const float kReliefWeight = 3;

// In place of a list.
const uint kSettled = kBlockLists;

shared uint settled_blocks[kGroupThreads];
shared uint group_counts[kSettled + 1];
shared uint group_firsts[kBlockLists];

struct Verdict {
    uint list;
    uint level;  // of one that is upsampled; of one that is settled, its visibility
    float width; // as in kBlocksArray
};

const Verdict kDark = Verdict(kSettled, 0, 0);
const Verdict kSky = Verdict(kSettled, 1, 0);
const Verdict kUnsure = Verdict(kResolvedList, 0, 0);

bool has_ranges() {
    return kLightKind == kVirtualSun || (kLightKind == kCascadeSun && kSoft);
}

// It gives points in the sun's light space, where a box round them is tightest.
DepthBuffer depths_in_light_space() {
    DepthBuffer depths = params.depths;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        depths.point_from_pixel[i].xyz = in_light_axes(params.light, depths.point_from_pixel[i].xyz);
    }
    return depths;
}

// How far toward a hard sun, in texels, casters cover all that the filter reads; negative if that is not certain.
float cover_distance(MapCoord coord, vec2 extent) {
    const Rect texels =
        Rect(ivec2(floor(coord.texel - extent - kPcfReach)), ivec2(floor(coord.texel + extent + kPcfReach)));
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

// For a block under casters at this distance toward the sun, which a terminator bias could reach past.
Verdict dark_if_beyond_terminator(ivec2 corner, PointBounds box, float distance) {
    const bool is_beyond =
        distance > greatest_terminator_bias(params.depths, box.high.pixel_size) ||
        !may_need_terminator_bias(params.depths, Rect(corner, corner + kMaskBlock - 1), toward_sun(params.light));
    return is_beyond ? kDark : kUnsure;
}

// `margin` is in texels toward the sun: casters within it are not certain to shadow all of the block.
Verdict judge_soft(ivec2 corner, PointBounds box, March march, float margin, float width) {
    Verdict upsampled = Verdict(kUpsampledList, march.level, 0);
    FarBands bands = FarBands(1, 1);
    [[dont_unroll]] while (bands.busy != 0) {
        const uint number = findLSB(bands.busy);
        const Band band = band_among(march, bands, number);
        if (!can_be_read(march, band) || (number == 0 && !band.is_whole)) return kUnsure;
        const Survey found = survey_band(march, band);
        if (is_covered(march, band, found, margin))
            return dark_if_beyond_terminator(corner, box, (found.all.x / march.spread - margin) / march.coord.scale);
        if (!is_empty(found.blockers)) upsampled.width = width;
        bands.busy = without_lowest_bit(bands.busy);
        if (number == 0) bands = far_bands(march, band);
    }
    return upsampled;
}

// Interpolating makes up for a pixel's distance from the corners only along their plane. What stands off that, such as
// a rail between them, shifts the shadow in full, and so counts as a wider block.
float width_of_relief(ivec2 corner, mat4 rows) {
    const vec2 faces = plate_round(rows).faces;
    const float relief = distance_across_light(unproject(params.depths, corner, faces.x).position,
                                               unproject(params.depths, corner, faces.y).position);
    return max(kReliefWeight * relief, 1e-30); // 0 would say that it needs no rays
}

// As in ReceiverPlane, but for its sign: a survey of a box asks only how steep it is.
vec2 slope_of_block(ivec2 corner, mat4 rows) {
    const Plate plate = plate_round(rows);
    const int last = kMaskBlock - 1;
    const DepthBuffer depths = depths_in_light_space();
    const vec3 first = unproject(depths, corner, plate.faces.x).position;
    const vec3 right = unproject(depths, corner + ivec2(last, 0), plate.faces.x + plate.slope.x * last).position;
    const vec3 down = unproject(depths, corner + ivec2(0, last), plate.faces.x + plate.slope.y * last).position;
    const vec3 normal = normalize(cross(right - first, down - first));
    return normal.xy / max(abs(normal.z), kLeastFacing);
}

// The query is for the middle of the box's underside. False unless all its points get one level, with no blend.
bool select_for_box(PointBounds box, out LevelSelection selected) {
    const vec3 point = vec3(centre_of(box).xy, box.low.position.z);
    if (kLightKind == kCascadeSun)
        return select_cascade_for_ball(params.camera, params.light, point, 2 * radius_of(box), selected);
    const bool marked = (params.depths.flags & kDepthsMarked) != 0;
    return select_level_for_sizes(params.camera, params.light, point, vec2(box.low.pixel_size, box.high.pixel_size),
                                  marked, selected);
}

Verdict classify(ivec2 place) {
    const ivec2 corner = pixel_of_corner(place);
    const mat4 rows = load_block(params.depths, corner, 1);
    if (depth_magnitudes(rows).y == kSkyDepth) return kSky;
    PointBounds box;
    LevelSelection selected;
    if (!has_ranges() || !bound_block(depths_in_light_space(), corner, 1, rows, box) || !select_for_box(box, selected))
        return kUnsure;

    const MapCoord coord = map_coord(selected.query, selected.level);
    const vec3 size = (box.high.position - box.low.position) * coord.scale;
    if (largest(size.xy) > kWidestBlock) return kUnsure;
    const float margin =
        size.z + (position_error(params.depths, corner, rows[0][0]) + box.high.pixel_size) * coord.scale;
    if (kSoft) {
        March march = start_march(selected.query, selected.level, params.light);
        march.extent = 0.5 * size.xy;
        march.query.plane.slope = slope_of_block(corner, rows);
        return judge_soft(corner, box, march, margin, width_of_relief(corner, rows));
    }
    const float distance = cover_distance(coord, 0.5 * size.xy) - margin;
    return distance > kLeastBlockerTexels ? dark_if_beyond_terminator(corner, box, distance / coord.scale) : kUnsure;
}

// Threads take a pixel each, since writes that are not side by side are several times as slow.
void write_settled_blocks() {
    const ivec2 offset = params.depths.viewport.xy + place_in_block(gl_LocalInvocationIndex, ivec2(kMaskBlock));
    for (uint i = gl_LocalInvocationIndex / kPixelsPerBlock; i < group_counts[kSettled]; i += kGroupBlocks) {
        const ListedBlock block = unpack_block(settled_blocks[i]);
        const ivec2 pixel = block.place * kMaskBlock + offset;
        if (!is_past_viewport(params.depths, pixel)) imageStore(mask, pixel, vec4(block.level));
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread <= kSettled) group_counts[thread] = 0;
    barrier();
    const ivec2 place = own_place();
    const bool exists = all(lessThan(place, corner_count() - 1));
    const Verdict verdict = exists ? classify(place) : kSky;
    if (exists && kSoft && has_ranges()) blocks().words[word_of(kBlocksArray, place)] = floatBitsToUint(verdict.width);
    if (kSoft && verdict.list != kSettled) blocks().words[word_of(kDoubtsArray, place)] = 0;

    uint rank = 0;
    [[unroll]] for (uint list = 0; list <= kSettled; ++list) {
        if (list != kRefinedList && exists && verdict.list == list) rank = atomicAdd(group_counts[list], 1);
    }
    const uint word = pack_block(ListedBlock(place, verdict.level, verdict.width != 0));
    if (exists && verdict.list == kSettled) settled_blocks[rank] = word;
    barrier();
    if (thread < kBlockLists && group_counts[thread] != 0)
        group_firsts[thread] = reserve_blocks(thread, group_counts[thread]);
    write_settled_blocks();
    barrier();
    if (verdict.list != kSettled) blocks().words[word_in_list(verdict.list, group_firsts[verdict.list] + rank)] = word;
}
