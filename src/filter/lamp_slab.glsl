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
    uvec4 entries;
    ivec2 texels[kBatchRays]; // as if all faces lay in a row, which saves a register for each
    vec4 distances;
    [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
        const CubePlace place = place_in_cube(light, directions[i]);
        entries[i] = place.entry;
        texels[i] = place.texel + ivec2(place.face * kPageTexels, 0);
        distances[i] = place.direction.z;
    }
    vec4 depths = page_depths(kHashedPages, max(entries, 1), texels);
    if (any(equal(entries, uvec4(0)))) {
        vec4 coarse;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            const ivec2 corner = base_map_corner(view_of_mip(page_of_texel(texels[i]).x, kBaseMip));
            coarse[i] = fetch_depth(base_maps, corner + texel_in_page(texels[i]) / kBaseTexelWidth);
        }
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
    bool sees_out;  // some ray has nothing over the floor
};

// All are ratios.
struct LampSlab {
    float low;
    float high;
    float middle; // where the rays are sampled
    float last_low;
    vec3 floor; // a plane that casters must be over: its dot product with a ray's point on the lamp and 1
};

// A caster rises more steeply than this from the receiver's plane, to be more than a bump in that, or else by this
// ratio.
const float kLeastLampBump = 0.4;
const float kHighestLampBump = 0.2;

// The receiver's own plane, and its error, as a floor for rays at the ratio `middle`.
vec3 own_floor(LampRays rays, LampBand band, float middle) {
    const float error =
        (rays.own_error + rays.slope_error) / band.focal + 1.5 * rays.slope_error * middle * rays.spread;
    return vec3(rays.own_rise * middle, error);
}

LampSamples sample_lamp_slab(LampRays rays, LampBand band, LampSlab slab) {
    const uint own_side = band.is_cube ? side_of_face(rays.face) : 0;
    const vec3 origin = from_face_axes(origin_of(rays), own_side);
    const mat2x3 edges = from_face_axes(rays.edges, own_side) * slab.middle;
    const float bump = kLeastLampBump * slab.middle * rays.spread + 1 / band.focal;
    const float z = 1 / rays.point.z;

    LampSamples samples = LampSamples(0, 0, 0, 0, false);
    float least_height = kAnyRatio;
    int batch = 0;
    do {
        const mat4x2 points = points_on_lamp(rays, batch);
        // Before the samples, so that the points need no registers meanwhile.
        const vec4 floors = slab.floor.xy * points + slab.floor.z;
        vec4 found = vec4(0);
        if (band.is_cube) {
            found = casters_in_cube(light_of_face(rays.face), mat4x3(origin, origin, origin, origin) + edges * points);
        } else {
            ivec2 texels[kBatchRays];
            [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
                const vec3 direction = origin + edges * points[i];
                texels[i] = ivec2(direction.xy * (band.focal / direction.z) + band.middle);
                found[i] = direction.z;
            }
            found *= page_depths(kHashedPages, band.pages, texels);
        }
        const vec4 ratios = found * z - 1;
        samples.under = with_batch(samples.under, greaterThan(ratios, max(floors, slab.low)));
        samples.just_over = with_batch(samples.just_over, greaterThan(ratios, max(floors, slab.last_low)));
        samples.hidden = with_batch(samples.hidden, greaterThan(ratios, vec4(slab.high)));
        samples.over = with_batch(samples.over, greaterThan(ratios, max(floors + bump, 1 / band.focal)));
        least_height = min(least_height, smallest(mix(ratios - floors, vec4(0), lessThanEqual(found, vec4(0)))));
    } while (++batch < rays.batches);
    samples.hidden &= samples.under;
    samples.over &= ~samples.under;
    samples.sees_out = least_height < min(bump, kHighestLampBump);
    return samples;
}

// A bit for each ray that ends over a horizon.
uint rays_over(LampRays rays, Horizon horizon) {
    uint over = bits_between(0, rays.batches * kBatchRays - 1);
    if (horizon.clearance < most_on_lamp(rays.is_round, horizon.tilt)) {
        over = 0;
        [[dont_unroll]] for (int batch = 0; batch < rays.batches; ++batch) over =
            with_batch(over, greaterThan(horizon.tilt * points_on_lamp(rays, batch), vec4(-horizon.clearance)));
    }
    return over;
}

#endif
