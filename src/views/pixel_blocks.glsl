// Blocks of 4 x 4 pixels, and a box round their points. Marking and classifying share this, and so agree.
#ifndef GNOMON_VIEWS_PIXEL_BLOCKS_GLSL
#define GNOMON_VIEWS_PIXEL_BLOCKS_GLSL

#include "views/depth_buffer.glsl"

const int kPixelBlock = 4; // along a side
const int kPixelsPerBlock = kPixelBlock * kPixelBlock;

// Its rows of depths. One that reaches past the viewport repeats the last pixels.
mat4 load_block(DepthBuffer depths, ivec2 corner, int stride) {
    mat4 rows;
    if (stride == 1 && !is_past_viewport(depths, corner + kPixelBlock - 1)) {
        const vec2 per_pixel = 1.0 / textureSize(depth_image, 0);
        vec4 quads[4];
        [[unroll]] for (int i = 0; i < 4; ++i) {
            quads[i] =
                textureGather(depth_image, (corner + 2 * place_in_quad(i) + 1) * per_pixel).wzxy - depths.far_depth;
        }
        return mat4(quads[0].xy, quads[1].xy, quads[0].zw, quads[1].zw, quads[2].xy, quads[3].xy, quads[2].zw,
                    quads[3].zw);
    }
    [[unroll]] for (int i = 0; i < kPixelsPerBlock; ++i) {
        const ivec2 place = place_in_rows(i, kPixelBlock);
        rows[place.y][place.x] = depth_at(depths, min(corner + place * stride, depths.viewport.zw));
    }
    return rows;
}

// The least and the greatest magnitude among a block's depths, of which the sky has the least.
vec2 depth_magnitudes(mat4 rows) {
    return vec2(smallest(min(min(abs(rows[0]), abs(rows[1])), min(abs(rows[2]), abs(rows[3])))),
                largest(max(max(abs(rows[0]), abs(rows[1])), max(abs(rows[2]), abs(rows[3])))));
}

// Depth is linear across a surface on screen, so a block's pixels lie in a thin plate.
struct Plate {
    vec2 slope;
    vec2 faces; // the depths of its two, at the first pixel
};

Plate plate_round(mat4 rows) {
    const int last = kPixelBlock - 1;
    const vec2 slope = vec2(rows[1][last] - rows[1][0], rows[last][1] - rows[0][1]) / last;
    vec4 least = rows[0];
    vec4 greatest = rows[0];
    [[unroll]] for (int y = 1; y < kPixelBlock; ++y) {
        least = min(least, rows[y] - slope.y * y);
        greatest = max(greatest, rows[y] - slope.y * y);
    }
    const vec4 along = slope.x * vec4(0, 1, 2, 3);
    return Plate(slope, vec2(smallest(least - along), largest(greatest - along)));
}

// The plate's eight corners bound the pixels' points, for much less work than finding each. Returns false for a block
// that has sky or is far from flat.
bool bound_block(DepthBuffer depths, ivec2 corner, int stride, mat4 rows, out PointBounds bounds) {
    const int last = kPixelBlock - 1;
    const Plate plate = plate_round(rows);
    bounds = kNoPoints;
    [[unroll]] for (int i = 0; i < 8; ++i) {
        const ivec2 place = place_in_quad(i / 2) * last;
        const float depth = plate.faces[i % 2] + dot(plate.slope, vec2(place));
        add_point(bounds, unproject(depths, corner + place * stride, depth));
    }
    if (!(bounds.low.pixel_size > 0 && bounds.high.pixel_size < 2 * bounds.low.pixel_size)) return false;
    // The plate reaches past the pixels' own depths, so sizes are taken from those. Each rounds in its own way.
    const float rounding = 1e-6;
    const mat4 m = depths.point_from_pixel;
    const vec2 at_ends = depth_magnitudes(rows) * (sign(rows[0][0]) * m[2].w);
    const vec2 across = vec2(m[0].w, m[1].w) * (0.5 * last * stride);
    const float middle = dot(vec3(corner, 1), vec3(m[0].w, m[1].w, m[3].w)) + across.x + across.y;
    const float slack = abs(across.x) + abs(across.y);
    bounds.low.pixel_size =
        max(bounds.low.pixel_size, depths.pixel_scale / (middle + largest(at_ends) + slack)) * (1 - rounding);
    bounds.high.pixel_size =
        min(bounds.high.pixel_size, depths.pixel_scale / (middle - largest(-at_ends) - slack)) * (1 + rounding);
    return !is_past_viewport(depths, corner + last * stride) && depth_magnitudes(rows).x != kSkyDepth;
}

#endif
