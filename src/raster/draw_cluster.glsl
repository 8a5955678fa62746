// One workgroup draws one cluster. A small triangle takes a thread and a middling one a team. A large one is cut by
// dirty page into patches, which draw_patches fills.
#ifndef GNOMON_RASTER_DRAW_CLUSTER_GLSL
#define GNOMON_RASTER_DRAW_CLUSTER_GLSL

#include "raster/cull.glsl"
#include "raster/fill.glsl"
#include "raster/lists.glsl"

layout(local_size_x = kClusterTriangles) in;
layout(set = kWorkSet, binding = kPatchesBinding, std430) writeonly buffer Patches {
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
    AlphaTest test;
    Rect texels;    // nothing is drawn outside them
    bool may_defer; // false: `texels` lie in one page, and no patch is listed
};

Triangle triangle_at(Canvas canvas, uvec3 vertices) {
    Triangle triangle;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        triangle.corners[i] = corners[vertices[i]];
        triangle.uvs[i] = canvas.test.mask != 0 ? corner_uvs[vertices[i]] : vec2(0);
    }
    return triangle;
}

bool is_large(Canvas canvas, Rect texels) {
    const ivec2 size = size_of(texels);
    return canvas.may_defer && (size.x * size.y > kMostTeamTexels || max(size.x, size.y) > 2 * kShapeReach);
}

// Visits every `block`th texel from `place`.
void fill(Canvas canvas, Triangle triangle, Rect texels, ivec2 place, ivec2 block) {
    const ivec2 base = (texels.low + texels.high + 1) / 2;
    Shape shape;
    if (!set_up(canvas.view, triangle, base, shape)) return;
    // One loop, not two: threads whose rectangles differ in shape then stay in step.
    const ivec2 start = texels.low + place;
    ivec2 texel = start;
    ivec2 page = ivec2(-1);
    uint target = 0;

    while (all(lessThanEqual(texel, texels.high))) {
        if (covers(shape, texel - base)) {
            if (texel >> kPageShift != page) {
                page = texel >> kPageShift;
                target = destination_of(canvas.view_index, page, canvas.layer).target;
            }
            if (target != 0) write_texel(shape, canvas.test, texel - base, target, texel & kPageTexels - 1);
        }
        texel.x += block.x;
        if (texel.x > texels.high.x) texel = ivec2(start.x, texel.y + block.y);
    }
}

void list_patch(Canvas canvas, Triangle triangle, Rect texels, ivec2 page) {
    const Destination destination = destination_of(canvas.view_index, page, canvas.layer);
    const uvec2 cells = destination.cells & cells_under(texels, page);
    if (destination.target == 0 || cells == uvec2(0)) return;
    const ivec2 corner = page * kPageTexels;
    const Rect part = intersect(Rect(texels.low - corner, texels.high - corner), extent_of(cells));

    Shape shape;
    if (!set_up(canvas.view, triangle, corner + kShapeReach, shape)) return;
    if (!may_cover(shape, part.low - kShapeReach, part.high - kShapeReach)) return;

    const uint index = reserve(kPatchQueue, 1, 1, params.patch_capacity);
    if (index >= params.patch_capacity) return;
    const uvec2 mesh = canvas.test.mask != 0 ? unpackUint2x32(canvas.mesh_address) : uvec2(0);
    const int sides = part.low.x | part.low.y << 8 | part.high.x << 16 | part.high.y << 24;
    patches[index] = Patch(ivec4(shape.step_x, mesh.x), ivec4(shape.step_y, mesh.y), ivec4(shape.edges, sides),
                           vec4(shape.depth, destination.target), vec4(shape.u, shape.depth_range.x),
                           vec4(shape.v, shape.depth_range.y));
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
    const Rect texels = intersect(texels_under(canvas.view, triangle), canvas.texels);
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
    const Cluster cluster = load_cluster(instance, draw.node);
    const View view = load_view(kKind, draw.view);
    const Canvas canvas = Canvas(draw.view, view, layer_of(view, instance), instance.mesh, alpha_test_of(instance.mesh),
                                 texels, may_defer);

    if (thread == 0) team_triangle_count = 0;
    if (thread < vertex_count(cluster)) {
        corners[thread] = place_corner(view, instance, load_position(instance, cluster, thread),
                                       cluster_error(view, instance, draw.node));
        if (canvas.test.mask != 0) corner_uvs[thread] = load_uv(instance, cluster, thread);
    }
    const uvec3 vertices = thread < triangle_count(cluster) ? load_triangle(instance, cluster, thread) : uvec3(0);
    barrier();

    if (thread < triangle_count(cluster)) draw_or_leave_to_teams(canvas, vertices);
    barrier();

    for (uint i = thread / kTeamThreads; i < team_triangle_count; i += kClusterTriangles / kTeamThreads) {
        const Triangle triangle = triangle_at(canvas, uvec3(team_triangles[i]) >> uvec3(0, 8, 16) & 0xff);
        const Rect under = intersect(texels_under(view, triangle), texels);
        if (is_large(canvas, under)) {
            list_patches(canvas, triangle, under, thread % kTeamThreads, kTeamThreads);
        } else {
            fill(canvas, triangle, under, place_in_block(thread), kTeamBlock);
        }
    }
}

#endif
