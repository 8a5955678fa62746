// One workgroup draws one cluster. A small triangle takes a thread and a middling one a team. A large one is cut by
// dirty page into patches, which draw_patches fills.
#ifndef GNOMON_RASTER_DRAW_CLUSTER_GLSL
#define GNOMON_RASTER_DRAW_CLUSTER_GLSL

#include "raster/cull.glsl"
#include "raster/fill.glsl"
#include "raster/project.glsl"
#include "raster/queues.glsl"

layout(local_size_x = kClusterTriangles) in;
layout(push_constant) uniform Push {
    RasterParams params;
};
layout(binding = kPatchesBinding, std430) writeonly buffer Patches {
    Patch patches[];
};

// Of a triangle's bounding rectangle.
const int kMostThreadTexels = 48;
const int kMostTeamTexels = 1024;
const int kMostThreadPages = 4;

shared vec4 corners[kClusterVertices];
shared vec2 corner_uvs[kClusterVertices];
shared uint team_triangles[kClusterTriangles]; // the corners of those left to the teams, a byte each
shared uint team_triangle_count;

struct Canvas {
    uint view_index;
    View view;
    uint layer;
    uint64_t mesh_address;
    MeshHeader mesh;
    Rect texels;    // nothing is drawn outside them
    bool may_defer; // false: `texels` lie in one page, and no patch is listed
};

Triangle triangle_at(Canvas canvas, uvec3 vertices) {
    Triangle triangle;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        triangle.corners[i] = corners[vertices[i]];
        triangle.uvs[i] = canvas.mesh.alpha_mask != 0 ? corner_uvs[vertices[i]] : vec2(0);
    }
    return triangle;
}

Rect texels_under(Canvas canvas, Triangle triangle) {
    const vec2 low = min(triangle.corners[0].xy, min(triangle.corners[1].xy, triangle.corners[2].xy));
    const vec2 high = max(triangle.corners[0].xy, max(triangle.corners[1].xy, triangle.corners[2].xy));
    return intersect(texels_between(canvas.view, low / kSubtexels, high / kSubtexels), canvas.texels);
}

int area_of(Rect rect) {
    return size_of(rect).x * size_of(rect).y;
}

bool is_large(Canvas canvas, Rect texels) {
    const ivec2 size = size_of(texels);
    return canvas.may_defer && (size.x * size.y > kMostTeamTexels || max(size.x, size.y) > 2 * kShapeReach);
}

// Visits every `block`th texel from `place`.
void fill(Canvas canvas, Triangle triangle, Rect texels, ivec2 place, ivec2 block) {
    const ivec2 base = (texels.low + texels.high + 1) / 2;
    Shape shape;
    if (!set_up(triangle, base - canvas.view.window, canvas.mesh.alpha_mask != 0, shape)) return;
    // One loop, not two: threads whose rectangles differ in shape then stay in step.
    const ivec2 start = texels.low + place;
    ivec2 texel = start;
    while (all(lessThanEqual(texel, texels.high))) {
        if (covers(shape, texel - base)) {
            const uint page = target_page(page_table[slot_of(canvas.view_index, texel >> kPageShift)], canvas.layer);
            if (page != 0) write_texel(shape, canvas.mesh, texel - base, pool_corner(page) + (texel & kPageTexels - 1));
        }
        texel.x += block.x;
        if (texel.x > texels.high.x) texel = ivec2(start.x, texel.y + block.y);
    }
}

void list_patch(Canvas canvas, Triangle triangle, Rect texels, ivec2 page) {
    const uint slot = slot_of(canvas.view_index, page);
    const uint target = target_page(page_table[slot], canvas.layer);
    if (target == 0) return;
    const ivec2 corner = page * kPageTexels;
    const uvec2 cells = (canvas.layer == kDynamicLayer ? receivers[slot] : uvec2(~0u)) & cells_under(texels, page);
    if (cells == uvec2(0)) return;
    const Rect part = intersect(Rect(texels.low - corner, texels.high - corner), extent_of(cells));

    const bool masked = canvas.mesh.alpha_mask != 0;
    Shape shape;
    if (!set_up(triangle, corner + kShapeReach - canvas.view.window, masked, shape)) return;
    if (!may_cover(shape, part.low - kShapeReach, part.high - kShapeReach)) return;

    const uint index = enqueue(kPatchQueue, 1, 1, params.patch_capacity);
    if (index >= params.patch_capacity) return;
    const uvec2 mesh = masked ? unpackUint2x32(canvas.mesh_address) : uvec2(0);
    const int sides = part.low.x | part.low.y << 8 | part.high.x << 16 | part.high.y << 24;
    patches[index] =
        Patch(ivec4(shape.step_x, mesh.x), ivec4(shape.step_y, mesh.y), ivec4(shape.edges, sides),
              vec4(shape.depth, target), vec4(shape.u, shape.depth_range.x), vec4(shape.v, shape.depth_range.y));
}

// Visits every `stride`th page from `first`.
void list_patches(Canvas canvas, Triangle triangle, Rect texels, uint first, uint stride) {
    const Rect pages = pages_of(texels);
    const uint width = size_of(pages).x;
    for (uint i = first; i < area_of(pages); i += stride) {
        list_patch(canvas, triangle, texels, pages.low + ivec2(i % width, i / width));
    }
}

void draw_or_leave_to_teams(Canvas canvas, uvec3 vertices) {
    const Triangle triangle = triangle_at(canvas, vertices);
    if (min(triangle.corners[0].w, min(triangle.corners[1].w, triangle.corners[2].w)) < 0) return;
    const Rect texels = texels_under(canvas, triangle);
    if (is_empty(texels)) return;
    if (area_of(texels) <= kMostThreadTexels) {
        fill(canvas, triangle, texels, ivec2(0), ivec2(1));
    } else if (is_large(canvas, texels) && area_of(pages_of(texels)) <= kMostThreadPages) {
        list_patches(canvas, triangle, texels, 0, 1);
    } else if (needs_drawing(canvas.view_index, canvas.layer, texels)) {
        team_triangles[atomicAdd(team_triangle_count, 1)] = vertices.x | vertices.y << 8 | vertices.z << 16;
    }
}

// The whole workgroup must call it together, with a barrier between one call and the next.
void draw_cluster(Draw draw, Rect texels, bool may_defer) {
    const uint thread = gl_LocalInvocationIndex;
    const Instance instance = instances[draw.instance];
    const Cluster cluster = load_cluster(instance, draw.cluster);
    const View view = views[draw.view];
    const Canvas canvas = Canvas(draw.view, view, layer_of(view, instance), instance.mesh, MeshAt(instance.mesh).header,
                                 texels, may_defer);

    if (thread == 0) team_triangle_count = 0;
    if (thread < vertex_count(cluster)) {
        const vec4 corner = project(view, instance, load_position(instance, cluster, thread));
        const vec3 snapped = vec3(roundEven(corner.xy * kSubtexels), corner.z);
        corners[thread] = is_finite(snapped) ? vec4(snapped, corner.w) : vec4(-1);
        if (canvas.mesh.alpha_mask != 0) corner_uvs[thread] = load_uv(instance, cluster, thread);
    }
    const uvec3 vertices = thread < triangle_count(cluster) ? load_triangle(instance, cluster, thread) : uvec3(0);
    barrier();

    if (thread < triangle_count(cluster)) draw_or_leave_to_teams(canvas, vertices);
    barrier();

    for (uint i = thread / kTeamThreads; i < team_triangle_count; i += kClusterTriangles / kTeamThreads) {
        const Triangle triangle = triangle_at(canvas, uvec3(team_triangles[i]) >> uvec3(0, 8, 16) & 0xff);
        const Rect under = texels_under(canvas, triangle);
        if (is_large(canvas, under)) {
            list_patches(canvas, triangle, under, thread % kTeamThreads, kTeamThreads);
        } else {
            fill(canvas, triangle, under, place_in_block(thread), kTeamBlock);
        }
    }
}

#endif
