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

shared uvec2 settled_blocks[kGroupThreads]; // each as in a list, and then its sky
shared uint group_counts[kSettled + 1];
shared uint group_firsts[kBlockLists];

struct Verdict {
    uint list;
    uint level;
    uint contact_steps;
    vec2 widths; // as in kWidthsArray
};

const Verdict kDark = Verdict(kSettled, 0, 0, vec2(0));
const Verdict kUnsure = Verdict(kResolvedList, 0, 0, vec2(0));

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
    vec3 corners[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = pixel_of_corner(place + place_in_quad(i));
        const float depth = depth_at(depths, pixel);
        const PixelPoint point = unproject(depths, pixel, depth);
        any_sky = any_sky || depth == kSkyDepth;
        add_point(box, point);
        corners[i] = point.position;
    }
    // A step toward the sun shifts a shadow's edge by this much of one to the side.
    const vec3 weights = vec3(1, 1, lights[params.light].size);
    const bool is_wide = nearest >= kLeastUpsampledWidth * largest((box.high.position - box.low.position) * weights);
    const vec3 across = max(abs(corners[1] - corners[0]), abs(corners[3] - corners[2])) * weights;
    const vec3 down = max(abs(corners[2] - corners[0]), abs(corners[3] - corners[1])) * weights;
    const float widest = 100;
    verdict.widths = nearest / max(vec2(length(across), length(down)), nearest / widest);
    LevelSelection selected;
    return !any_sky && is_wide && select_for_box(box, selected) ? verdict : kUnsure;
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
    Verdict upsampled = Verdict(kUpsampledList, march.level, 0, vec2(0));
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

// `sky` gets a bit for each such pixel, numbered by quads.
Verdict classify(ivec2 place, out uint sky) {
    const DepthBuffer depths = depths_in_light_space();
    const ivec2 corner = depths.viewport.xy + place * kMaskBlock;
    vec4 found[4];
    [[unroll]] for (int quad = 0; quad < 4; ++quad) found[quad] = depth_quad(depths, corner + place_by_quads(4 * quad));
    BlockPoints points = BlockPoints(kNoPoints, mat2x3(0), kSkyDepth);
    sky = 0;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        const float depth = found[i / 4][i % 4];
        const PixelPoint point = unproject(depths, corner + place_by_quads(i), depth);
        if (depth == kSkyDepth) {
            sky |= 1u << i;
        } else {
            add_point(points.box, point);
            points.depth = depth;
        }
        // Each quad's outermost pixel is a corner of the block.
        const int diagonal = i / 4 == 0 || i / 4 == 3 ? 0 : 1;
        if (i % 4 == i / 4) points.diagonals[diagonal] = point.position - points.diagonals[diagonal];
    }
    if (sky != 0) points.diagonals = mat2x3(0);
    return sky == low_bits(kBlockPixels) ? kDark : judge(depths, place, points);
}

// Threads take a pixel each, since writes that are not side by side are several times as slow.
void write_settled_blocks() {
    const uint pixel_number = gl_LocalInvocationIndex % kBlockPixels;
    const ivec2 offset = params.depths.viewport.xy + place_by_quads(pixel_number);
    for (uint i = gl_LocalInvocationIndex / kBlockPixels; i < group_counts[kSettled]; i += kGroupBlocks) {
        const uvec2 block = settled_blocks[i];
        const ivec2 pixel = unpack_block(block.x).place * kMaskBlock + offset;
        if (!is_past_viewport(params.depths, pixel)) imageStore(mask, pixel, vec4(has_bit(block.y, pixel_number)));
    }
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
    if (thread <= kSettled) group_counts[thread] = 0;
    barrier();
    const ivec2 place = own_place();
    const bool exists = all(lessThan(place, corner_count() - 1));
    Verdict verdict = kDark;
    uint sky;
    if (exists) verdict = classify(place, sky);
    if (exists && kSoft && has_ranges()) blocks().words[word_of(kWidthsArray, place)] = packHalf2x16(verdict.widths);
    uint rank = 0;
    [[unroll]] for (uint list = 0; list <= kSettled; ++list) {
        if (exists && verdict.list == list) rank = atomicAdd(group_counts[list], 1);
    }
    const uint word = pack_block(ListedBlock(place, verdict.level, verdict.contact_steps));
    if (exists && verdict.list == kSettled) settled_blocks[rank] = uvec2(word, sky);
    barrier();
    if (thread < kBlockLists && group_counts[thread] != 0)
        group_firsts[thread] = reserve_blocks(thread, group_counts[thread]);
    write_settled_blocks();
    barrier();
    if (verdict.list != kSettled) blocks().words[word_in_list(verdict.list, group_firsts[verdict.list] + rank)] = word;
}
