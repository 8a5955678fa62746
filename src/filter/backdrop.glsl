// A map shows only the caster nearest the light. So where a ray comes out from under one and is then over another, its
// *backdrop*, that is taken to go on as a plane where it was hidden. This keeps a room shut behind its furniture.
#ifndef GNOMON_FILTER_BACKDROP_GLSL
#define GNOMON_FILTER_BACKDROP_GLSL

#include "filter/lamp_slab.glsl"

// 2 x 2 texels of a face.
struct FaceQuad {
    vec4 depths;
    vec2 tangent; // of the first
    float focal;
};

FaceQuad quad_in_cube(CubePlace place) {
    const uint mip = place.entry != 0 ? kLastMip : kBaseMip;
    const ivec2 first = min(place.entry != 0 ? place.texel : place.texel / kBaseTexelWidth, mip_texels(mip) - 2);
    const vec4 depths = place.entry != 0
                            ? page_quad(place.entry, first)
                            : gather_depths(base_maps, base_map_corner(view_of_mip(place.face, mip)) + first, 0);
    const float focal = mip_focal(light_of_face(place.face), mip);
    return FaceQuad(depths, (first + 0.5 - mip_texels(mip) / 2) / focal, focal);
}

// It lies on the far side of `tangent` from the receiver, where what hid a ray is least likely to be.
FaceQuad quad_in_band(LampRays rays, LampBand band, vec2 tangent) {
    const ivec2 texel = ivec2(tangent * band.focal + band.middle);
    const Rect known = part_in_page(band.texels, page_of_texel(texel));
    const ivec2 first = max(min(texel - ivec2(lessThan(tangent, rays.point.xy)), known.high - 1), page_corner(texel));
    return FaceQuad(page_quad(entry_at(band.pages, texel), texel_in_page(first)),
                    (first + 0.5 - band.middle) / band.focal, band.focal);
}

struct Backdrop {
    vec3 plane;    // as plane_through() gives it, in the axes of the receiver's face
    float error;   // a ratio
    float meeting; // the ratio at which the ray meets it: negative if the receiver is in front, as a floor is of a wall
};

// Of the ray with this `bit`, at the ratio `middle`.
Backdrop backdrop_of(LampRays rays, LampBand band, float middle, int bit) {
    const mat4x2 points = points_on_lamp(rays, rays.batches - 1 - bit / kBatchRays);
    const vec3 end = rays.edges * (points * vec4(equal(ivec4(bit % kBatchRays), ivec4(0, 1, 2, 3))));
    const vec3 direction = origin_of(rays) + middle * end;
    const uint own_side = side_of_face(rays.face);
    uint side = own_side;
    FaceQuad quad;
    if (band.is_cube) {
        const CubePlace place = place_in_cube(light_of_face(rays.face), from_face_axes(direction, own_side));
        side = side_of_face(place.face);
        quad = quad_in_cube(place);
    } else {
        quad = quad_in_band(rays, band, direction.xy / direction.z);
    }
    const vec4 depths = max(quad.depths, 0) / rays.point.z;
    const vec2 slope = (depths.yz - depths.x) * quad.focal;
    const float twist = dot(depths, vec4(1, -1, -1, 1)) * quad.focal;
    const bool is_planar = abs(twist) < kMostTwist * depths.x && largest(abs(slope)) < kCliffTexels * depths.x;
    const vec3 in_face = is_planar ? plane_through(quad.tangent, depths.x, slope) : vec3(0, 0, smallest(depths));
    const vec3 plane = to_face_axes(from_face_axes(in_face, side), own_side);
    const float meeting = (dot(plane, origin_of(rays)) - 1) / max(1 - dot(plane, end), 0.05);
    return Backdrop(plane, (0.5 + 0.6 * (abs(in_face.x) + abs(in_face.y))) / quad.focal, min(meeting, middle));
}

// Rays may have different backdrops, so a few of them are tried.
const int kBackdropTries = 3;

// Looks for one that any of `emerged` meets at a ratio over `least`.
bool find_backdrop(LampRays rays, LampBand band, float middle, uint emerged, float least, out Backdrop backdrop) {
    int tries = 0;
    do {
        const int bit = tries == 1 ? findMSB(emerged) : findLSB(emerged);
        emerged &= ~(1u << bit);
        backdrop = backdrop_of(rays, band, middle, bit);
    } while (backdrop.meeting < least && emerged != 0 && ++tries < kBackdropTries);
    return backdrop.meeting >= least;
}

// A nearer wall may be a part of what shuts the lamp in.
const float kLeastRoomRadii = 10;

// Whether it is the wall of a room that the receiver and the lamp are both in.
bool is_shared_wall(LampRays rays, Backdrop backdrop) {
    return backdrop.meeting < 0 && kLeastRoomRadii * rays.spread * length(backdrop.plane) < 1;
}

// A wall may bend away from its plane by this share of its distance.
const float kBackdropBend = 0.03;

// A slab in which rays are `under` a caster unless the map shows something behind the backdrop's plane.
LampSlab slab_behind(LampRays rays, Backdrop backdrop, float middle) {
    const vec3 plane = backdrop.plane * (1 - kBackdropBend);
    const vec3 floor = vec3(plane * rays.edges * middle, dot(plane, origin_of(rays)) - 1 - backdrop.error);
    return LampSlab(-kAnyRatio, kAnyRatio, middle, 0, floor);
}

#endif
