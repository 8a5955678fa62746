// The alpha test. Masks are plain words in a buffer, which needs no descriptor indexing. They have no mips: a texel of
// a shadow map asks what a ray through its centre would hit, and distant foliage keeps its coverage.
#ifndef GNOMON_GEOMETRY_ALPHA_MASK_GLSL
#define GNOMON_GEOMETRY_ALPHA_MASK_GLSL

#include "geometry/records.h"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer AlphaMaskAt {
    AlphaMaskHeader header;
    uint words[];
};

struct AlphaTest {
    uint64_t mask; // 0: opaque
    float cutoff;
    AlphaMaskHeader header;
};

AlphaTest alpha_test(uint64_t mask, float cutoff) {
    AlphaTest test = AlphaTest(mask, cutoff, AlphaMaskHeader(ivec2(0), uvec2(0)));
    if (mask != 0) test.header = AlphaMaskAt(mask).header;
    return test;
}

float wrapped(float u, uint wrap) {
    return clamp(wrap == kWrapRepeat ? fract(u) : wrap == kWrapMirror ? 1 - abs(2 * fract(0.5 * u) - 1) : u, 0, 1);
}

bool is_solid(AlphaTest test, vec2 uv) {
    const vec2 position =
        vec2(wrapped(uv.x, test.header.wrap.x), wrapped(uv.y, test.header.wrap.y)) * test.header.size + 0.5;
    const uvec2 corner = min(uvec2(position), test.header.size);
    const vec2 weight = position - corner;
    const vec4 alphas = vec4(uvec4(AlphaMaskAt(test.mask).words[corner.y * (test.header.size.x + 1) + corner.x]) >>
                                 uvec4(0, 8, 16, 24) &
                             0xff);
    // Not mix(), which may round equal neighbours to just under a cutoff of 1.
    const vec2 rows = alphas.xz + (alphas.yw - alphas.xz) * weight.x;
    return rows.x + (rows.y - rows.x) * weight.y >= test.cutoff;
}

#endif
