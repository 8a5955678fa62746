#version 460
// A soft sun's visibility at the pixels that need no rays of their own. Each filters the casters next to it, and takes
// what the high ones do from its block's corners.
#include "lookup/blocks.glsl"

Openness openness_between_corners(ivec2 place, ivec2 pixel) {
    const ivec2 first = pixel_of_corner(place);
    const vec2 along = vec2(pixel - first) / max(pixel_of_corner(place + 1) - first, 1);
    vec2 corners[4];
    [[unroll]] for (int i = 0; i < 4; ++i) corners[i] = load_openness(kSmoothedArray, place + place_in_quad(i));
    const vec2 open = mix(mix(corners[0], corners[1], along.x), mix(corners[2], corners[3], along.x), along.y);
    return Openness(open.x, open.y);
}

float pixel_visibility(ListedBlock block, ivec2 pixel) {
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return 1;
    const bool has_corners = blocks().words[word_of(kWidthsArray, block.place)] != 0;
    const Openness open = has_corners ? openness_between_corners(block.place, pixel) : Openness(1, 1);
    if (open.if_clear == 0) return 0;
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    if (!may_be_lit(params.depths, toward_sun(params.light), receiver)) return 0;
    const uint storage = kLightKind == kVirtualSun ? kDensePages : kImageLayer;
    const ViewGroup group = ViewGroup(ViewType(kOrthographic, storage), sun_map_of(params.camera, params.light));
    // Its block has found the pages complete.
    const ShadowQuery query = sun_query(group, params.light, receiver.surface, true);
    const March march = start_march(query, block.level, params.light);
    Band band = place_band(march, 0, 0);
    band.is_whole = true;
    if (storage == kDensePages) find_page_quad(group.type, band.coord.view, texels_within(march, band, 0.5), true, band.pages);
    const Contact contact = filter_contact(march, band, contact_height_of(block.contact_steps));
    return soft_visibility(contact, open);
}

void main() {
    ListedBlock block;
    ivec2 pixel;
    if (take_listed_pixel(kUpsampledList, block, pixel)) imageStore(mask, pixel, vec4(pixel_visibility(block, pixel)));
}
