// What a tile's corners have found of its lamps, and how a pixel takes its share from them. Tiles that meet send the
// same rays from their border, so no seam shows. Lengths here are in pixels' widths.
#ifndef GNOMON_LOOKUP_LAMP_CORNERS_GLSL
#define GNOMON_LOOKUP_LAMP_CORNERS_GLSL

const int kTileBlocks = kGridTilePixels / kMaskBlock; // along a side
const int kCornersAcross = kTileBlocks + 1;
const uint kCorners = kCornersAcross * kCornersAcross;

// The tile's own four corners have no neighbours to be averaged with, so they are traced twice.
const uint kCornerSamples = kCorners + 4;
const uint kCornerThreads = 32; // for each lamp

GNOMON_STATIC_ASSERT(kCornerSamples <= kCornerThreads);

shared uint tile_lights[kMostTileLights];
shared vec4 corner_points[kCorners]; // as to_vec4() gives them; all 0 in the sky

// A byte each: the share, the logarithm of the width, and the smoothed share. 0 is one that was not traced.
shared uint corner_words[kMostTileLights][kCornerThreads];

const float kWidthSteps = 8; // in an octave
const float kUnitWidth = 64; // the logarithm of 1

struct Corner {
    float share;
    float width; // the radius of the narrowest penumbra that it is in
    float smoothed;
};

ivec2 tile_origin() {
    return params.depths.viewport.xy + ivec2(gl_WorkGroupID.xy) * kGridTilePixels;
}

ivec2 place_of_corner(uint number) {
    return number < kCorners ? place_in_rows(number, kCornersAcross) * kMaskBlock
                             : place_in_quad(number - kCorners) * kGridTilePixels;
}

vec2 noise_of_corner(uint number) {
    const vec2 noise = noise_at((tile_origin() + place_of_corner(number)) / kMaskBlock);
    return number < kCorners ? noise : fract(noise + vec2(0.5 / kRays, 0.5));
}

void store_corner(uint rank, uint number, float share, float width) {
    const float steps = clamp(log2(max(width, 1e-9)) * kWidthSteps + kUnitWidth, 1, 255);
    corner_words[rank][number] = pack_bytes(uvec4(255 * share + 0.5, steps, 0, 0));
}

Corner unpack_corner(uint word) {
    const vec4 bytes = bytes_as_floats(word);
    return Corner(bytes.x / 255, word == 0 ? 0 : exp2((bytes.y - kUnitWidth) / kWidthSteps), bytes.z / 255);
}

// A barrier must follow.
void start_corners(uint lights) {
    const uint thread = gl_LocalInvocationIndex;
    for (uint i = thread; i < lights * kCornerThreads; i += kGroupThreads)
        corner_words[i / kCornerThreads][i % kCornerThreads] = 0;
    if (thread >= kCorners) return;
    const ivec2 pixel = clamp_to_viewport(params.depths, tile_origin() + place_of_corner(thread));
    const float depth = depth_at(params.depths, pixel);
    corner_points[thread] = depth == kSkyDepth ? vec4(0) : to_vec4(unproject(params.depths, pixel, depth));
}

// Neighbours count in full where the penumbra's radius is this many times their distance, and less where it is nearer.
const float kFullySmoothedCorner = 2.8;

// A long lamp's penumbra is narrow at edges that run along it. Where shares differ by less, there is no such edge.
const float kEvenShares = 0.15;

float smoothed_share(uint rank, uint number) {
    const Corner own = unpack_corner(corner_words[rank][number]);
    const ivec2 place = place_in_rows(number, kCornersAcross);
    const bvec2 is_inner = notEqual(place % kTileBlocks, ivec2(0));
    if (!any(is_inner)) {
        const uint again = kCorners + place.x / kTileBlocks + 2 * (place.y / kTileBlocks);
        return 0.5 * (own.share + unpack_corner(corner_words[rank][again]).share);
    }
    const vec4 point = corner_points[number];
    vec2 sums = vec2(own.share, 1);
    // In opposite pairs, so that a gradient shifts nothing.
    [[dont_unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 step = place_in_rows(i, 3) - 1;
        if ((step.x != 0 && !is_inner.x) || (step.y != 0 && !is_inner.y)) continue;
        const int apart = step.y * kCornersAcross + step.x;
        const Corner a = unpack_corner(corner_words[rank][number + apart]);
        const Corner b = unpack_corner(corner_words[rank][number - apart]);
        const float distance = max(distance(point.xyz, corner_points[number + apart].xyz),
                                   distance(point.xyz, corner_points[number - apart].xyz));
        const bool is_even = abs(a.share + b.share - 2 * own.share) < kEvenShares;
        const float width = min(own.width, min(a.width, b.width)) * (is_even ? 1 : lights[tile_lights[rank]].narrowness);
        const float weight = min(width * point.w / max(kFullySmoothedCorner * distance, 1e-30), 1);
        sums += weight * weight * vec2(a.share + b.share, 2);
    }
    return sums.x / sums.y;
}

void smooth_corners(uint lights) {
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < lights * kCornerThreads; i += kGroupThreads) {
        const uint rank = i / kCornerThreads;
        const uint number = i % kCornerThreads;
        if (number < kCorners && corner_words[rank][number] != 0)
            atomicOr(corner_words[rank][number], pack_bytes(uvec4(0, 0, 255 * smoothed_share(rank, number) + 0.5, 0)));
    }
}

// How a pixel mixes its block's corners, for all lamps alike.
struct Blend {
    uint first; // corner
    vec4 weights;
    float width; // the narrowest penumbra that this is good for
};

// A corner that is further off the pixel's plane is on something else.
const float kMostCornerRelief = 8;

// Corners that are further off may not meet a caster that the pixel's own mip leaves out.
const float kWidestBlend = 32;

// Mixing makes up for the corners' distances only as far as the pixel lies between them. What is left shifts the shadow.
const float kShiftWeight = 6;

Blend blend_for(ivec2 place, Surface surface) {
    const ivec2 block = place / kMaskBlock;
    const vec2 along = vec2(place % kMaskBlock) / kMaskBlock;
    Blend blend = Blend(block.y * kCornersAcross + block.x, vec4(0), 0);
    vec4 sums = vec4(0); // of the steps to them, and of their squares
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec4 point = corner_points[blend.first + i / 2 * kCornersAcross + i % 2];
        const vec3 step = (point.xyz - surface.offset) / surface.pixel_size;
        const vec2 weights = mix(1 - along, along, bvec2(place_in_quad(i))) + 0.001;
        const bool is_near = point.w != 0 && abs(dot(step, surface.normal)) < kMostCornerRelief;
        blend.weights[i] = is_near ? weights.x * weights.y : 0;
        sums += blend.weights[i] * vec4(step, dot(step, step));
    }
    const float total = max(dot(blend.weights, vec4(1)), 1e-9);
    blend.weights /= total;
    blend.width = max(kShiftWeight * length(sums.xyz) / total, sqrt(2 * sums.w / total));
    if (total == 1e-9 || sums.w > kWidestBlend * kWidestBlend * total) blend.width = kHuge;
    return blend;
}

struct Between {
    float share;
    float width;  // as in Corner
    bool is_wide; // enough for this to hold at the pixel
    bool is_dark; // at every corner
};

Between between_corners(Blend blend, uint rank) {
    vec4 shares;
    vec4 widths;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const Corner corner = unpack_corner(corner_words[rank][blend.first + i / 2 * kCornersAcross + i % 2]);
        shares[i] = corner.smoothed;
        widths[i] = corner.width;
    }
    const bvec4 counts = notEqual(blend.weights, vec4(0));
    const float share = dot(blend.weights, shares);
    const float width = smallest(mix(vec4(1e30), widths, counts));
    const bool is_even = largest(mix(vec4(0), abs(shares - share), counts)) < kEvenShares;
    const bool is_wide = width * (is_even ? 1 : lights[tile_lights[rank]].narrowness) > blend.width;
    return Between(share, width, is_wide, share == 0 && width != 0 && blend.width != kHuge);
}

#endif
