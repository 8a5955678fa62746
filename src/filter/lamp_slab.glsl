// What a lamp's maps show over its rays, at one ratio.
#ifndef GNOMON_FILTER_LAMP_SLAB_GLSL
#define GNOMON_FILTER_LAMP_SLAB_GLSL

#include "filter/lamp_bands.glsl"
#include "filter/light_shape.glsl"

// Where a batch's rays end, in units of the half-edges.
mat4x2 points_on_lamp(LampRays rays, int batch) {
    return rays.is_round ? points_on_disc(1, batch, rays.noise, false) : points_on_square(batch, rays.noise);
}

// A direction in the face that shows it. A face whose last mip is missing has its base map.
struct CubePlace {
    uint face;
    uint entry;
    float focal;
    vec3 direction;
    ivec2 texel;
};

// `direction` is in the light's axes. The texel is at least `margin` from the far edges.
CubePlace place_in_cube(uint light, vec3 direction, int margin) {
    const uint face = face_toward(light, direction);
    const uint entry = page_table[slot_of_last_mip(face)];
    const float side = entry != 0 ? kPageTexels : kBaseTexels;
    const float focal = lights[light].focal * 0.5 * side;
    direction = to_face_axes(direction, side_of_face(face));
    const vec2 texel = direction.xy * (focal / max(direction.z, 1e-9)) + 0.5 * side;
    return CubePlace(face, entry, focal, direction, ivec2(clamp(texel, 0, side - 1 - margin)));
}

// Its depth, times the direction's z.
float caster_in_cube(uint light, vec3 direction) {
    const CubePlace place = place_in_cube(light, direction, 0);
    const float depth = place.entry != 0
                            ? page_depth(place.entry, place.texel)
                            : fetch_depth(base_maps, base_map_corner(view_of_mip(place.face, kBaseMip)) + place.texel);
    return max(depth, 0) * place.direction.z;
}

// A bit for each ray.
struct LampSamples {
    uint under;  // a caster over `low`
    uint hidden; // one over `high`
    uint over;   // one between `low` and the receiver
    uint grazes; // one over `last_low`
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
    const mat2x3 edges =
        mat2x3(from_face_axes(rays.edges[0], own_side), from_face_axes(rays.edges[1], own_side)) * slab.middle;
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
            [[unroll]] for (int i = 0; i < kBatchRays; ++i)
                found[i] = caster_in_cube(light_of_face(rays.face), origin + edges * points[i]);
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
        samples.grazes = with_batch(samples.grazes, greaterThan(ratios, max(own, slab.last_low)));
        samples.hidden = with_batch(samples.hidden, greaterThan(ratios, vec4(slab.high)));
        samples.over = with_batch(samples.over, greaterThan(ratios, max(own, own_error) + bump));
    } while (++batch < rays.batches);
    samples.hidden &= samples.under;
    samples.over &= ~samples.under;
    return samples;
}

// The ratio at which a ray meets the plane of the caster that it is over at the ratio `middle`. It is negative if the
// receiver is in front of that plane, as a floor is of a wall. `bit` is the ray's.
float meeting_beneath(LampRays rays, LampBand band, float middle, int bit) {
    const mat4x2 points = points_on_lamp(rays, rays.batches - 1 - bit / kBatchRays);
    vec3 end = rays.edges * (points * vec4(equal(ivec4(bit % kBatchRays), ivec4(0, 1, 2, 3))));
    vec3 origin = origin_of(rays);
    CubePlace place;
    if (band.is_cube) {
        origin = from_face_axes(origin, side_of_face(rays.face));
        end = from_face_axes(end, side_of_face(rays.face));
        place = place_in_cube(light_of_face(rays.face), origin + middle * end, 1);
        origin = to_face_axes(origin, side_of_face(place.face));
        end = to_face_axes(end, side_of_face(place.face));
    } else {
        const vec3 direction = origin + middle * end;
        // The quad lies on the far side from the receiver, where what hid the ray is least likely to be.
        const ivec2 texel = ivec2(direction.xy * (band.focal / direction.z) + band.middle);
        const ivec2 first = texel - ivec2(lessThan(end.xy, origin.xy * end.z));
        const ivec2 corner = page_corner(texel);
        place = CubePlace(rays.face, entry_at(band.pages, texel), band.focal, direction,
                          clamp(first, max(corner, band.texels.low), min(corner + kPageTexels - 1, band.texels.high) - 1));
    }
    const vec4 quad =
        max(place.entry != 0 ? page_quad(place.entry, texel_in_page(place.texel))
                             : gather_depths(base_maps, base_map_corner(view_of_mip(place.face, kBaseMip)) + place.texel, 0),
            0) / rays.point.z;
    const float view_middle = !band.is_cube ? band.middle : 0.5 * (place.entry != 0 ? kPageTexels : kBaseTexels);
    const bool is_planar = abs(dot(quad, vec4(1, -1, -1, 1))) * place.focal < kMostTwist * quad.x &&
                           largest(abs(quad.yz - quad.x)) * place.focal < kCliffTexels * quad.x;
    const vec3 plane = is_planar ? plane_through((place.texel + 0.5 - view_middle) / place.focal, quad.x, (quad.yz - quad.x) * place.focal)
                                 : vec3(0, 0, smallest(quad));
    return (dot(plane, origin) - 1) / max(1 - dot(plane, end), 0.05);
}

#endif
