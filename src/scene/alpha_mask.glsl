// The alpha test. Masks are plain words in a buffer, which needs no descriptor indexing. They have no mips: a texel of
// a shadow map asks what a ray through its centre would hit, and distant foliage keeps its coverage.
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
    AlphaTest test = AlphaTest(mask, MeshAt(mesh).header.alpha_cutoff, AlphaMaskHeader(ivec2(0), uvec2(0)));
    if (mask != 0) test.header = AlphaMaskAt(mask).header;
    return test;
}

bool is_opaque(AlphaTest test) {
    return test.mask == 0;
}

float mirrored(float u) {
    return 1 - abs(2 * fract(0.5 * u) - 1);
}

float wrapped(float u, uint wrap) {
    return clamp(wrap == kWrapRepeat ? fract(u) : wrap == kWrapMirror ? mirrored(u) : u, 0, 1);
}

bool is_solid(AlphaTest test, vec2 uv) {
    const vec2 position =
        vec2(wrapped(uv.x, test.header.wrap.x), wrapped(uv.y, test.header.wrap.y)) * test.header.size + 0.5;
    const uvec2 corner = min(uvec2(position), test.header.size);
    const vec2 weight = position - corner;
    const vec4 alphas = unpack_bytes(AlphaMaskAt(test.mask).words[corner.y * (test.header.size.x + 1) + corner.x]);
    // Not mix(), which may round equal neighbours to just under a cutoff of 1.
    const vec2 rows = alphas.xz + (alphas.yw - alphas.xz) * weight.x;
    return rows.x + (rows.y - rows.x) * weight.y >= test.cutoff;
}

#endif
