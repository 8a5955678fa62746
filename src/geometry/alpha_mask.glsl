// The alpha test. Masks are plain bytes in a buffer, which needs no descriptor indexing. They have no mips: a texel of
// a shadow map asks what a ray through its centre would hit, and distant foliage keeps its coverage.
#ifndef GNOMON_GEOMETRY_ALPHA_MASK_GLSL
#define GNOMON_GEOMETRY_ALPHA_MASK_GLSL

#include "geometry/records.h"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer AlphaMaskAt {
    AlphaMaskHeader header;
    uint words[];
};

// The two texels round `u` along one axis, and the weight of the second.
ivec2 texels_round(float u, int size, uint wrap, out float weight) {
    if (wrap == kWrapRepeat) u = fract(u);
    if (wrap == kWrapMirror) u = 1 - abs(2 * fract(0.5 * u) - 1);
    const float position = clamp(u, 0, 1) * size - 0.5;
    const int first = int(floor(position));
    weight = position - first;
    const ivec2 inside = clamp(ivec2(first, first + 1), 0, size - 1);
    if (wrap != kWrapRepeat) return inside;
    return ivec2(first < 0 ? size - 1 : inside.x, first + 1 >= size ? 0 : inside.y);
}

float alpha_byte(AlphaMaskAt mask, int index) {
    return float(bitfieldExtract(mask.words[index >> 2], (index & 3) * 8, 8));
}

struct AlphaTest {
    uint64_t mask; // 0: opaque
    float cutoff;
};

bool is_solid(AlphaTest test, vec2 uv) {
    AlphaMaskAt mask = AlphaMaskAt(test.mask);
    const AlphaMaskHeader header = mask.header;
    vec2 weight;
    const ivec2 x = texels_round(uv.x, header.size.x, header.wrap.x, weight.x);
    const ivec2 row = texels_round(uv.y, header.size.y, header.wrap.y, weight.y) * header.size.x;
    const vec2 left = vec2(alpha_byte(mask, row.x + x.x), alpha_byte(mask, row.y + x.x));
    const vec2 right = vec2(alpha_byte(mask, row.x + x.y), alpha_byte(mask, row.y + x.y));
    // Not mix(), which may round equal neighbours to just under a cutoff of 1.
    const vec2 rows = left + (right - left) * weight.x;
    return rows.x + (rows.y - rows.x) * weight.y >= test.cutoff;
}

#endif
