// What a lamp's maps show over its rays, at one ratio.
#ifndef GNOMON_FILTER_LAMP_SLAB_GLSL
#define GNOMON_FILTER_LAMP_SLAB_GLSL

#include "filter/lamp_bands.glsl"

mat2x3 from_face_axes(mat2x3 pair, uint side) {
    return mat2x3(from_face_axes(pair[0], side), from_face_axes(pair[1], side));
}

// Where a batch's rays end, in units of the half-edges.
mat4x2 points_on_lamp(LampRays rays, int batch) {
    return rays.is_round ? points_on_disc(1, batch, rays.noise, false) : points_on_square(batch, rays.noise);
}

// A direction in the last mip of the face that shows it. A face that lacks that has its base map.
struct CubePlace {
    uint face;
    uint entry;
    vec3 direction;
    ivec2 texel;
};

const int kBaseTexelWidth = kPageTexels / kBaseTexels; // in those of the last mip

// `direction` is in the light's axes.
CubePlace place_in_cube(uint light, vec3 direction) {
    const uint side = side_toward(light, direction);
    const uint face = face_of_side(light, side);
    direction = to_face_axes(direction, side);
    const vec2 texel = direction.xy * (mip_focal(light, kLastMip) / max(direction.z, 1e-9)) + kPageTexels / 2;
    return CubePlace(face, page_table[slot_of_last_mip(face)], direction, ivec2(clamp(texel, 0, kPageTexels - 1)));
}

// Their depths, each times its direction's z.
vec4 casters_in_cube(uint light, mat4x3 directions) {
    uvec4 faces;
    uvec4 entries;
    ivec2 texels[kBatchRays];
    vec4 distances;
    [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
        const CubePlace place = place_in_cube(light, directions[i]);
        faces[i] = place.face;
        entries[i] = place.entry;
        texels[i] = place.texel;
        distances[i] = place.direction.z;
    }
    vec4 depths = page_depths(max(entries, 1), texels);
    if (any(equal(entries, uvec4(0)))) {
        vec4 coarse;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) coarse[i] =
            fetch_depth(base_maps, base_map_corner(view_of_mip(faces[i], kBaseMip)) + texels[i] / kBaseTexelWidth);
        depths = mix(depths, coarse, equal(entries, uvec4(0)));
    }
    return max(depths, 0) * distances;
}

// A bit for each ray.
struct LampSamples {
    uint under;     // a caster over `low`
    uint hidden;    // one over `high`
    uint over;      // one between `low` and the receiver
    uint just_over; // one over `last_low`
};

// All are ratios.
struct LampSlab {
    float low;
    float high;
    float middle; // where the rays are sampled
    float last_low;
};

// A caster rises more steeply than this from the receiver's plane, to be more than a bump in that.
const float kLeastLampBump = 0.4;

LampSamples sample_lamp_slab(LampRays rays, LampBand band, LampSlab slab) {
    const uint own_side = band.is_cube ? side_of_face(rays.face) : 0;
    const vec3 origin = from_face_axes(origin_of(rays), own_side);
    const mat2x3 edges = from_face_axes(rays.edges, own_side) * slab.middle;
    const vec2 own_rise = rays.own_rise * slab.middle;
    const float radius = slab.middle * rays.spread;
    const float own_error = (rays.own_error + rays.slope_error) / band.focal + 1.5 * rays.slope_error * radius;
    const float bump = kLeastLampBump * radius + 1 / band.focal;
    const float z = 1 / rays.point.z;

    LampSamples samples = LampSamples(0, 0, 0, 0);
    int batch = 0;
    do {
        const mat4x2 points = points_on_lamp(rays, batch);
        vec4 found;
        if (band.is_cube) {
            found = casters_in_cube(light_of_face(rays.face), mat4x3(origin, origin, origin, origin) + edges * points);
        } else {
            ivec2 texels[kBatchRays];
            [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
                const vec3 direction = origin + edges * points[i];
                texels[i] = ivec2(direction.xy * (band.focal / direction.z) + band.middle);
                found[i] = direction.z;
            }
            found *= page_depths(band.pages, texels);
        }
        const vec4 ratios = found * z - 1;
        const vec4 own = own_rise * points + own_error;
        samples.under = with_batch(samples.under, greaterThan(ratios, max(own, slab.low)));
        samples.just_over = with_batch(samples.just_over, greaterThan(ratios, max(own, slab.last_low)));
        samples.hidden = with_batch(samples.hidden, greaterThan(ratios, vec4(slab.high)));
        samples.over = with_batch(samples.over, greaterThan(ratios, max(own, own_error) + bump));
    } while (++batch < rays.batches);
    samples.hidden &= samples.under;
    samples.over &= ~samples.under;
    return samples;
}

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

// The ratio at which a ray meets the plane of the caster that it is over at the ratio `middle`. It is negative if the
// receiver is in front of that plane, as a floor is of a wall. `bit` is the ray's.
float meeting_beneath(LampRays rays, LampBand band, float middle, int bit) {
    const mat4x2 points = points_on_lamp(rays, rays.batches - 1 - bit / kBatchRays);
    const vec2 point = points * vec4(equal(ivec4(bit % kBatchRays), ivec4(0, 1, 2, 3)));
    mat2x3 ends = mat2x3(origin_of(rays), rays.edges * point);
    FaceQuad quad;
    if (band.is_cube) {
        ends = from_face_axes(ends, side_of_face(rays.face));
        const CubePlace place = place_in_cube(light_of_face(rays.face), ends * vec2(1, middle));
        ends = mat2x3(to_face_axes(ends[0], side_of_face(place.face)), to_face_axes(ends[1], side_of_face(place.face)));
        quad = quad_in_cube(place);
    } else {
        const vec3 direction = ends * vec2(1, middle);
        quad = quad_in_band(rays, band, direction.xy / direction.z);
    }
    const vec4 depths = max(quad.depths, 0) / rays.point.z;
    const vec2 slope = (depths.yz - depths.x) * quad.focal;
    const float twist = dot(depths, vec4(1, -1, -1, 1)) * quad.focal;
    const bool is_planar = abs(twist) < kMostTwist * depths.x && largest(abs(slope)) < kCliffTexels * depths.x;
    const vec2 at_ends =
        (is_planar ? plane_through(quad.tangent, depths.x, slope) : vec3(0, 0, smallest(depths))) * ends;
    return (at_ends.x - 1) / max(1 - at_ends.y, 0.05);
}

#endif
