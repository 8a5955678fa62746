#version 460
// One light's visibility at each pixel of a camera.
#include "filter/hard_shadow.glsl"
#include "filter/receiver.glsl"

layout(local_size_x = kResolveThreads.x, local_size_y = kResolveThreads.y) in;
layout(binding = kCacheBinding, std430) readonly buffer Cache {
    CacheHeader cache;
};
layout(set = 1, binding = kNormalsBinding) uniform sampler2D normal_buffer;
layout(set = 1, binding = kMaskBinding) uniform writeonly image2D mask;

// The cosine to the light under which a plane is too near edge-on to follow.
const float kLeastFacing = 0.01;
const float kLeastRoughFacing = 0.1;

// For the creases between the triangles that one box spans, and for slivers, whose depths the host only roughly knows.
const float kBiasTexels = 0.15;
const float kBiasPixels = 0.3;
const float kRoughDoubt = 0.4;

// A box this much wider than the texels places an edge best: narrower shows their corners, wider loses thin shadows.
const float kBoxWidth = 1.5;

vec3 shading_normal(ivec2 pixel) {
    vec3 normal = texelFetch(normal_buffer, clamp(pixel, camera.viewport.xy, camera.viewport.zw), 0).xyz;
    if ((camera.flags & kCameraUnsignedNormals) != 0) normal = normal * 2 - 1;
    const View view = views[camera.clipmap * kClipmapViews];
    normal = normal * mat3(view.rows[0].xyz, view.rows[1].xyz, view.rows[2].xyz) / view.camera.w;
    return normal * inversesqrt(max(dot(normal, normal), 1e-12));
}

// A facet that has turned from the light while its shading normals have not is shadowed by the facet before it, and
// shows as a step in the terminator. Returns how far along the light to ignore casters so that it does not: about a
// facet's length, judged by how fast the shading normals turn. 0 where that does not apply.
float terminator_allowance(ivec2 pixel, Receiver receiver) {
    const float facet_angle = 0.6; // radians: a sphere of 12 segments, with a little to spare
    if ((camera.flags & kCameraHasNormals) == 0 || receiver.normal.z > 4 * kLeastFacing ||
        receiver.normal.z < -facet_angle)
        return 0;
    const vec3 normal = shading_normal(pixel);
    if (normal.z <= max(receiver.normal.z + kLeastFacing, 0)) return 0;

    // Over several pixels, since neighbours' normals may differ by less than their format can tell.
    const int baseline = 4;
    float radius = 0;
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        ivec2 other = pixel;
        other[axis] += baseline * receiver.side[axis];
        other = clamp(other, camera.viewport.xy, camera.viewport.zw);
        const float depth = depth_at(other);
        const float turn = distance(shading_normal(other), normal);
        if (depth == 0 || turn == 0) continue;
        const float estimate = distance(unproject(other, depth).xyz, receiver.position) / turn;
        radius = radius == 0 ? estimate : min(radius, estimate);
    }
    const float screen = (camera.viewport.w - camera.viewport.y + 1) * camera.pixel_scale * receiver.w;
    return facet_angle * min(radius, screen);
}

// Whether the page under a look-up holds all its casters there. Dynamic ones are drawn only where pixels were marked.
bool is_complete(uint view, LookUp look_up) {
    if (page_table[slot_of(view, ivec2(look_up.position.xy) >> kPageShift)] == 0) return false;
    if ((camera.flags & kCameraMarkedAll) != 0 && cache.step == 0) return true;
    const Rect texels = texels_read(look_up);
    const Rect pages = pages_of(texels);
    bool complete = true;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 page = mix(pages.low, pages.high, bvec2(corner & 1, corner & 2));
        const uint slot = slot_of(view, page);
        if (pool_page(page_table[slot], kDynamicLayer) != 0) {
            complete = complete && (cells_under(texels, page) & ~receivers[slot]) == uvec2(0);
        }
    }
    return complete;
}

float visibility(ivec2 pixel) {
    const float depth = depth_at(pixel);
    if (depth == 0) return 1;
    const Receiver receiver = find_receiver(pixel, depth);
    const float allowance = receiver.is_flat ? terminator_allowance(pixel, receiver) : 0;
    if (receiver.is_flat && receiver.normal.z <= 0 && allowance == 0) return 0;

    const bool trusts_depths = receiver.is_flat || (camera.flags & kCameraHasNormals) == 0;
    const vec3 normal = trusts_depths ? receiver.normal : shading_normal(pixel);
    const float facing = max(normal.z, receiver.is_flat ? kLeastFacing : kLeastRoughFacing);
    const float bias = receiver.error / facing + kBiasPixels * receiver.w * camera.pixel_scale + allowance;
    const vec3 position = receiver.position + vec3(0, 0, bias);
    const vec2 slope = -normal.xy / facing;

    const uint finest = cache.finest_levels[camera.clipmap];
    vec2 unused;
    uint size = granted_size(vec4(receiver.position, receiver.w), finest, unused);
    if (size >> kLevelShift < finest + kLevels) {
        size = min(size + (cache.step << kStepShift), (finest + kLevels << kLevelShift) - 1);
    }
    // The box is as wide as the size that the pixel wants, whichever level it lands in, so their borders do not show.
    float width = uintBitsToFloat(size & (1u << kLevelShift) - 1 | floatBitsToUint(1.0));
    for (uint rung = (size >> kLevelShift) - finest; rung < kClipmapViews; ++rung, width = 1) {
        const uint view = rung < kLevels ? view_of_level(finest + rung) : camera.clipmap * kClipmapViews + rung;
        const LookUp look_up = LookUp(in_view(view, position) + vec3(0, 0, kBiasTexels), slope,
                                      receiver.is_flat ? 0 : kRoughDoubt, kBoxWidth * width);
        if (fits_window(look_up.position.xy) && is_complete(view, look_up)) return filter_hard(view, look_up);
    }
    return 1;
}

void main() {
    const ivec2 pixel = camera.viewport.xy + ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThanEqual(pixel, camera.viewport.zw))) imageStore(mask, pixel, vec4(visibility(pixel)));
}
