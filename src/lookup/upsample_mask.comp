#version 460
// A soft sun's visibility at the pixels that need no rays of their own. Each filters the casters next to it, and takes
// what the higher ones do from its block's corners. A block for which that will not do is left to resolve_mask.
#include "lookup/corners.glsl"

// Corners serve a pixel if the light's radius is this many times their distance, at every caster that they met.
const float kLeastUpsampledWidth = 1;

// A caster over the pixel that is under this share of those heights has slipped between them.
const float kLeastSeenHeight = 0.6;

const float kNeedsOwnRays = -1;

shared uint failed_blocks; // a bit for each of the workgroup's
shared uint first_failed;

// `is_wide` says whether it holds for the pixel.
Openness between_corners(ivec2 place, ivec2 pixel, out bool is_wide) {
    const ivec2 first = pixel_of_corner(place);
    const vec2 along = vec2(pixel - first) / max(pixel_of_corner(place + 1) - first, 1);
    Openness open = Openness(0, 0, kHuge);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const Openness corner = load_corner(kSmoothedArray, place + place_in_quad(i));
        const vec2 weights = mix(1 - along, along, bvec2(place_in_quad(i)));
        open.if_clear += weights.x * weights.y * corner.if_clear;
        open.if_hidden += weights.x * weights.y * corner.if_hidden;
        open.lowest = min(open.lowest, corner.lowest);
    }
    const float width = uintBitsToFloat(blocks().words[word_of(kBlocksArray, place)]);
    is_wide = open.lowest != 0 && open.lowest >= kLeastUpsampledWidth * width;
    return open;
}

float pixel_visibility(ListedBlock block, ivec2 pixel, inout bool is_in_doubt) {
    Openness open = Openness(1, 1, kHuge);
    bool is_wide = true;
    if (block.needs_rays) open = between_corners(block.place, pixel, is_wide);
    if (is_wide && open.if_clear == 0) return 0;
    Receiver receiver = find_receiver(params.depths, pixel, depth_at(params.depths, pixel));
    if (!may_be_lit(params.depths, toward_sun(params.light), receiver)) return 0;

    const uint storage = kLightKind == kVirtualSun ? kDensePages : kImageLayer;
    const ViewGroup group = ViewGroup(ViewType(kOrthographic, storage), sun_map_of(params.camera, params.light));
    // Its block has found the pages complete.
    const March march = start_march(sun_query(group, params.light, receiver.surface, true), block.level, params.light);
    if (is_edge_on(march.query.plane)) return 0;
    Band band = place_band(march, 0, 0);
    band.is_whole = true;
    if (storage == kDensePages)
        find_page_quad(group.type, band.coord.view, texels_within(march, band, 0.5), true, band.pages);
    const Contact contact = filter_contact(march, band, kContactHeight);
    if (contact.lit + contact.hidden == 0) return 0;
    is_in_doubt = contact.may_have_ceiling;
    if (length(march.query.plane.slope) * march.spread > kSteepestCorner) return kNeedsOwnRays;
    if (!block.needs_rays) return contact.lit + contact.hidden;
    if (!is_wide) return contact.lit + open.if_clear == 0 && open.lowest != 0 ? 0 : kNeedsOwnRays;
    const bool has_unseen_caster = contact.lowest < kLeastSeenHeight * open.lowest * march.coord.scale;
    return has_unseen_caster && open.if_hidden != 0 ? kNeedsOwnRays : soft_visibility(contact, open);
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) failed_blocks = 0;
    barrier();
    const uint own_bit = 1u << (thread / kPixelsPerBlock);
    ListedBlock block;
    ivec2 pixel;
    if (take_listed_pixel(kUpsampledList, block, pixel)) {
        bool is_in_doubt = false;
        const float visible = pixel_visibility(block, pixel, is_in_doubt);
        if (visible == kNeedsOwnRays) atomicOr(failed_blocks, own_bit);
        store_shadow(block, pixel, Shadow(visible, 0, is_in_doubt && visible > 0));
    }
    barrier();
    if (failed_blocks == 0) return;
    if (thread == 0) first_failed = reserve_blocks(kResolvedList, bitCount(failed_blocks));
    barrier();
    if (thread % kPixelsPerBlock == 0 && (failed_blocks & own_bit) != 0)
        blocks().words[word_in_list(kResolvedList, first_failed + bitCount(failed_blocks & (own_bit - 1)))] =
            pack_block(block);
}
