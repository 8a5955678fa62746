#version 460
// Averages each traced corner with those round it, as far as the penumbra is wider than their spacing. Each sent other
// rays, so this takes most of the noise away.
#include "lookup/corners.glsl"

// Neighbours count in full where the light's radius is this many times their distance, and less where it is nearer.
const float kFullySmoothedWidth = 2.8;

void measure_block(ivec2 place) {
    if (any(equal(place, corner_count() - 1))) return;
    const float width = uintBitsToFloat(blocks().words[word_of(kBlocksArray, place)]);
    if (width == 0) return;
    const float diagonal =
        max(distance_across_light(point_of_corner(place), point_of_corner(place + 1)),
            distance_across_light(point_of_corner(place + ivec2(1, 0)), point_of_corner(place + ivec2(0, 1))));
    blocks().words[word_of(kBlocksArray, place)] = floatBitsToUint(max(width, diagonal * sqrt(0.5)));
}

void main() {
    const ivec2 corner = own_place();
    if (any(greaterThanEqual(corner, corner_count()))) return;
    measure_block(corner);
    Openness own = load_corner(kTracedArray, corner);
    if (own.lowest != 0 && all(lessThan(uvec2(corner - 1), uvec2(max(corner_count() - 2, 0))))) {
        const vec3 point = point_of_corner(corner);
        vec3 sums = vec3(own.if_clear, own.if_hidden, 1);
        // In opposite pairs, so that a gradient shifts nothing.
        [[unroll]] for (int i = 0; i < 4; ++i) {
            const ivec2 step = place_in_rows(i, 3) - 1;
            const Openness a = load_corner(kTracedArray, corner + step);
            const Openness b = load_corner(kTracedArray, corner - step);
            const float lowest = min(own.lowest, min(a.lowest, b.lowest));
            if (lowest == 0) continue;
            if (a.if_clear + b.if_clear == 2 * own.if_clear && a.if_hidden + b.if_hidden == 2 * own.if_hidden) {
                sums += 2 * vec3(own.if_clear, own.if_hidden, 1);
                continue;
            }
            const float apart = max(distance_across_light(point, point_of_corner(corner + step)),
                                    distance_across_light(point, point_of_corner(corner - step)));
            const float width = min(lowest / max(kFullySmoothedWidth * apart, 1e-30), 1);
            sums += width * width * vec3(a.if_clear + b.if_clear, a.if_hidden + b.if_hidden, 2);
        }
        own = Openness(sums.x / sums.z, sums.y / sums.z, own.lowest);
    }
    store_corner(kSmoothedArray, corner, own);
}
