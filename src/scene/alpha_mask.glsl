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
    AlphaMaskHeader header;
};

AlphaTest alpha_test_of(uint64_t mesh) {
    const uint64_t mask = MeshAt(mesh).header.alpha_mask;
    AlphaTest test = AlphaTest(mask, MeshAt(mesh).header.alpha_cutoff, AlphaMaskHeader(ivec2(0), 0, 0));
    if (mask != 0) test.header = AlphaMaskAt(mask).header;
    return test;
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
    const uvec2 wraps = unpack_bytes(test.header.sampler_bytes).xy;
    if (wraps == uvec2(kWrapClamp)) return clamp(uv, 0, 1);
    if (wraps == uvec2(kWrapRepeat)) return fract(uv);
    const vec2 mirrored = 1 - abs(2 * fract(0.5 * uv) - 1);
    return clamp(mix(mix(uv, fract(uv), equal(wraps, uvec2(kWrapRepeat))), mirrored, equal(wraps, uvec2(kWrapMirror))),
                 0, 1);
}

// `uv` is wrapped.
bool is_solid_at_point(AlphaTest test, vec2 uv) {
    const vec2 position = uv * test.header.size;
    const uvec2 corner = min(nearest_whole(position), test.header.size);
    vec2 weight = position + 0.5 - corner;
    if (unpack_bytes(test.header.sampler_bytes).z == kFilterNearest) weight = step(0.5, weight);
    const vec4 alphas = bytes_as_floats(AlphaMaskAt(test.mask).words[corner.y * (test.header.size.x + 1) + corner.x]);
    // Not mix(), which may round equal neighbours to just under a cutoff of 1.
    const vec2 rows = alphas.xz + (alphas.yw - alphas.xz) * weight.x;
    return rows.x + (rows.y - rows.x) * weight.y >= test.cutoff;
}

// How one triangle's texels are dithered.
struct Dither {
    ivec2 blocks; // of its coverage mip; 0 if it is not
    uint first_word;
    ivec3 pattern; // the threshold's steps along x and y, and its value at a page's corner
};

const uint kNoDitherSeed = 0;

// Thresholds repeat after this many texels, as pages do, and take as many values.
const int kDitherPeriod = 128;

// `uv_steps` are for one texel along x and along y. Triangles that overlap should have different seeds.
Dither dither_of(AlphaTest test, mat2 uv_steps, uint seed) {
    const ivec2 finest_shift = max(findMSB(test.header.size) - kCoverageBlockShift, 0);
    const ivec2 finest = ivec2(1) << finest_shift;
    const float blocks_across = largest(max(abs(uv_steps[0]), abs(uv_steps[1])) * finest);
    const int mip = min(floor_log2(blocks_across) + 1, min(finest_shift.x, finest_shift.y));
    if (seed == kNoDitherSeed || mip < test.header.first_fine_mip) return Dither(ivec2(0), 0, ivec3(0));
    const uint first_word =
        (test.header.size.x + 1) * (test.header.size.y + 1) + first_coverage_word(finest.x * finest.y, mip);
    // Roberts's R2 sequence, turned or mirrored.
    const ivec2 steps = ivec2(97, has_bit(seed, 7) ? 73 : -73);
    return Dither(finest >> mip, first_word, ivec3(has_bit(seed, 8) ? steps : steps.yx, seed));
}

// `texel` is the shadow map's, in its page.
bool is_solid(AlphaTest test, Dither dither, vec2 uv, ivec2 texel) {
    uv = wrapped(test, uv);
    if (dither.blocks.x == 0) return is_solid_at_point(test, uv);
    const uvec2 block = min(nearest_whole(max(uv * dither.blocks - 0.5, 0)), dither.blocks - 1);
    const vec4 bytes =
        bytes_as_floats(AlphaMaskAt(test.mask).words[dither.first_word + block.y * dither.blocks.x + block.x]);
    // The share that reaches the cutoff is taken to be linear in it. Both sides are times the block's range of alphas.
    const float range = bytes.y - bytes.x;
    const float over_least = test.cutoff - bytes.x;
    const float share = bytes.z * range + (bytes.w - bytes.z) * (2 * over_least - 0.5 * range);
    const int step = (dither.pattern.x * texel.x + dither.pattern.y * texel.y + dither.pattern.z) & (kDitherPeriod - 1);
    const float threshold = (step + 0.5) * (255.0 / kDitherPeriod) * range;
    return any(bvec2(over_least <= 0, all(bvec2(over_least <= range, threshold < share))));
}

#endif
