// The alpha test. Masks are plain words in a buffer, which needs no descriptor indexing. A texel of a shadow map
// asks what a ray through its centre would hit, so distant foliage keeps its coverage. A soft shadow averages many
// texels, and there a pattern finer than they are would give bands; so it is dithered by its coverage instead.
#ifndef GNOMON_SCENE_ALPHA_MASK_GLSL
#define GNOMON_SCENE_ALPHA_MASK_GLSL

#include "scene/meshes.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer AlphaMaskAt {
    AlphaMaskHeader header;
    uint words[];
};

struct AlphaTest {
    uint64_t mask; // 0: opaque
    float cutoff;
    ivec2 size;
    bool has_micromap; // for this cutoff
};

const AlphaTest kNoAlphaTest = AlphaTest(0ul, 0, ivec2(0), false);

AlphaTest alpha_test_of(uint64_t mesh) {
    const uint64_t mask = MeshAt(mesh).header.alpha_mask;
    if (mask == 0) return kNoAlphaTest;
    const float cutoff = MeshAt(mesh).header.alpha_cutoff;
    return AlphaTest(mask, cutoff, AlphaMaskAt(mask).header.size, AlphaMaskAt(mask).header.micromap_cutoff == cutoff);
}

AlphaTest alpha_test_of(Instance instance, Cluster cluster) {
    return cluster.uvs != 0 ? alpha_test_of(instance.mesh) : kNoAlphaTest;
}

bool is_opaque(AlphaTest test) {
    return test.mask == 0;
}

// Where the vertices' alpha is less, the mask's must be more.
AlphaTest with_transparency(AlphaTest test, float transparency) {
    if (transparency > 0) test.cutoff /= max(1 - transparency, 1e-30);
    return test;
}

vec2 wrapped(AlphaTest test, vec2 uv) {
    const uvec2 wraps = unpack_bytes(AlphaMaskAt(test.mask).header.sampler_bytes).xy;
    if (wraps == uvec2(kWrapRepeat)) return fract(uv);
    const vec2 mirrored = 1 - abs(2 * fract(0.5 * uv) - 1);
    return mix(mix(uv, fract(uv), equal(wraps, uvec2(kWrapRepeat))), mirrored, equal(wraps, uvec2(kWrapMirror)));
}

// What can be taken from the UVs near `uv`, to no effect.
vec2 whole_tiles_at(AlphaTest test, vec2 uv) {
    const uvec2 wraps = unpack_bytes(AlphaMaskAt(test.mask).header.sampler_bytes).xy;
    return mix(vec2(0), floor(uv), equal(wraps, uvec2(kWrapRepeat)));
}

// In the rest, `uv` is from 0 to 1.
uvec2 mask_cell_at(AlphaTest test, vec2 uv) {
    return nearest_whole(uv * test.size);
}

// The cell's state is in the lowest bits.
uint micromap_at(AlphaTest test, vec2 uv) {
    const uvec2 cell = mask_cell_at(test, uv);
    const uint index = cell.y * (test.size.x + 1) + cell.x;
    return AlphaMaskAt(test.mask).words[index / kCellsPerWord] >> (2 * index % 32);
}

// Two that are side by side, in the lowest bytes.
uint alpha_pair(AlphaTest test, uint first_byte) {
    AlphaMaskAt mask = AlphaMaskAt(test.mask);
    const uint word = mask.header.first_alpha_word + first_byte / 4;
    return bits_across(mask.words[word], mask.words[word + 1], 8 * first_byte % 32);
}

bool is_solid_at_point(AlphaTest test, vec2 uv) {
    const uvec2 cell = mask_cell_at(test, uv);
    vec2 weight = uv * test.size + 0.5 - cell;
    if (unpack_bytes(AlphaMaskAt(test.mask).header.sampler_bytes).z == kFilterNearest) weight = step(0.5, weight);
    const uint first = cell.y * (test.size.x + 2) + cell.x;
    const vec2 upper = bytes_as_floats(alpha_pair(test, first)).xy;
    const vec2 lower = bytes_as_floats(alpha_pair(test, first + test.size.x + 2)).xy;
    // Not mix(), which may round equal neighbours to just under a cutoff of 1.
    const vec2 columns = upper + (lower - upper) * weight.y;
    return columns.x + (columns.y - columns.x) * weight.x >= test.cutoff;
}

// How one triangle's texels are tested. Most ask only the micromap.
struct AlphaSampler {
    bool wraps;        // its UVs go past 0 or 1
    uint unsure_cells; // the states for which the micromap will not do
    bool has_micromap;
    int coverage_mip; // that it is dithered by; negative if it is not
    uint dither_seed;
};

// A triangle's style is a seed for dithering, or 0 for none, and these.
const uint kDitherSeedBits = 17;
const uint kWrappingStyle = 1u << kDitherSeedBits;
const uint kTranslucentStyle = 2u << kDitherSeedBits; // its vertices have alpha
const uint kFoliageStyle = 4u << kDitherSeedBits;     // the only one that an opaque triangle can have

// Thresholds repeat after this many texels, as pages do, and take as many values.
const int kDitherPeriod = 128;

// Where a shadow map's texel spans more than this many of the mask's, an edge's place within one of those does not
// show.
const float kLeastGuessedTexels = 1.25;

ivec2 finest_coverage_shift(AlphaTest test) {
    return max(findMSB(test.size) - kCoverageBlockShift, 0);
}

// `uv_steps` are for one texel along x and along y. Triangles that overlap should have different seeds.
AlphaSampler sampler_of(AlphaTest test, mat2 uv_steps, uint style) {
    const vec2 reach = max(abs(uv_steps[0]), abs(uv_steps[1]));
    const uint seed = style & low_bits(kDitherSeedBits);
    int mip = -1;
    if (seed != 0) {
        const ivec2 shift = finest_coverage_shift(test);
        mip = min(floor_log2(largest(reach * (ivec2(1) << shift))) + 1, min(shift.x, shift.y));
        if (mip < AlphaMaskAt(test.mask).header.first_fine_mip) mip = -1;
    }
    const bool guesses = all(greaterThanEqual(reach * test.size, vec2(kLeastGuessedTexels)));
    return AlphaSampler((style & kWrappingStyle) != 0, guesses ? 0 : kEdgeCell,
                        test.has_micromap && mip < 0 && (style & kTranslucentStyle) == 0, mip, seed);
}

vec2 in_mask(AlphaTest test, AlphaSampler alpha, vec2 uv) {
    if (alpha.wraps) uv = wrapped(test, uv);
    return clamp(uv, 0, 1);
}

bool is_dithered_solid(AlphaTest test, AlphaSampler alpha, vec2 uv, ivec2 texel) {
    const ivec2 finest = ivec2(1) << finest_coverage_shift(test);
    const ivec2 blocks = finest >> alpha.coverage_mip;
    const uint first_word =
        AlphaMaskAt(test.mask).header.coverage_origin + first_coverage_word(finest.x * finest.y, alpha.coverage_mip);
    const uvec2 block = min(nearest_whole(max(uv * blocks - 0.5, 0)), blocks - 1);
    const vec4 bytes = bytes_as_floats(AlphaMaskAt(test.mask).words[first_word + block.y * blocks.x + block.x]);
    // The share that reaches the cutoff is taken to be linear in it. Both sides are times the block's range of alphas.
    const float range = bytes.y - bytes.x;
    const float over_least = test.cutoff - bytes.x;
    const float share = bytes.z * range + (bytes.w - bytes.z) * (2 * over_least - 0.5 * range);
    // Roberts's R2 sequence, turned or mirrored.
    const ivec2 steps = ivec2(97, has_bit(alpha.dither_seed, 7) ? 73 : -73);
    const ivec2 terms = (has_bit(alpha.dither_seed, 8) ? steps : steps.yx) * texel;
    const int step = (terms.x + terms.y + int(alpha.dither_seed)) & (kDitherPeriod - 1);
    const float threshold = (step + 0.5) * (255.0 / kDitherPeriod) * range;
    return any(bvec2(over_least <= 0, all(bvec2(over_least <= range, threshold < share))));
}

// Where the micromap is unsure, or there is none. `texel` is the shadow map's, in its page.
bool is_solid(AlphaTest test, AlphaSampler alpha, vec2 uv, ivec2 texel) {
    return alpha.coverage_mip < 0 ? is_solid_at_point(test, uv) : is_dithered_solid(test, alpha, uv, texel);
}

#endif
