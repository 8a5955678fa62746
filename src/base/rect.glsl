// Rectangles of texels, cells or pages, and places in blocks of them.
#ifndef GNOMON_BASE_RECT_GLSL
#define GNOMON_BASE_RECT_GLSL

#include "base/prelude.h"

// Both corners are inside it.
struct Rect {
    ivec2 low;
    ivec2 high;
};

const Rect kEmptyRect = Rect(ivec2(1), ivec2(0));

Rect square_rect(int side) {
    return Rect(ivec2(0), ivec2(side - 1));
}

Rect shifted(Rect rect, ivec2 offset) {
    return Rect(rect.low + offset, rect.high + offset);
}

bool is_empty(Rect rect) {
    return any(greaterThan(rect.low, rect.high));
}

Rect intersect(Rect a, Rect b) {
    return Rect(max(a.low, b.low), min(a.high, b.high));
}

ivec2 size_of(Rect rect) {
    return rect.high - rect.low + 1;
}

int area_of(Rect rect) {
    return size_of(rect).x * size_of(rect).y;
}

// Row by row; past the last, y exceeds the rectangle's.
ivec2 next_in(Rect rect, ivec2 place) {
    return mix(ivec2(rect.low.x, place.y + 1), place + ivec2(1, 0), bvec2(place.x < rect.high.x));
}

ivec2 place_in_rows(uint number, uint columns) {
    return ivec2(number % columns, number / columns);
}

// Numbers run through a block row by row, and then through the next block.
ivec2 place_in_block(uint number, ivec2 block) {
    return place_in_rows(number % (block.x * block.y), block.x);
}

// In the order (0, 0), (1, 0), (0, 1), (1, 1), as is the next.
ivec2 place_in_quad(uint number) {
    return ivec2(number, number >> 1) & 1;
}

ivec2 corner_of(Rect rect, uint corner) {
    return mix(rect.low, rect.high, bvec2(place_in_quad(corner)));
}

#endif
