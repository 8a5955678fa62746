// A workgroup puts one cluster in a view, transforming each vertex once, to be drawn triangle by triangle.
// The shader declares its size before including this.
#ifndef GNOMON_RASTER_CLUSTER_GLSL
#define GNOMON_RASTER_CLUSTER_GLSL

#include "raster/lists.glsl"
#include "raster/triangle.glsl"

shared vec4 corners[kClusterVertices];
shared vec2 corner_uvs[kClusterVertices];
shared uint triangle_corners[kClusterTriangles]; // a byte each

struct Placed {
    uint view_index;
    View view;
    uint layer;
    uint64_t mesh;
    AlphaTest test;
    uint triangle_count;
};

// The whole workgroup must call it together.
Placed place_cluster(Draw draw) {
    const uint thread = gl_LocalInvocationIndex;
    const Instance instance = instances[draw.instance];
    const Cluster cluster = load_cluster(instance, draw.node);
    const View view = load_view(kKind, draw.view);
    const Placed placed = Placed(draw.view, view, layer_of(view, instance), instance.mesh, alpha_test_of(instance.mesh),
                                 triangle_count(cluster));
    const float error = cluster_error(view, instance, draw.node);
    [[unroll]] for (uint first = 0; first < kClusterTriangles; first += gl_WorkGroupSize.x) {
        if (first + thread >= triangle_count(cluster)) continue;
        const uvec3 vertices = load_triangle(instance, cluster, first + thread);
        triangle_corners[first + thread] = vertices.x | vertices.y << 8 | vertices.z << 16;
    }
    [[unroll]] for (uint first = 0; first < kClusterVertices; first += gl_WorkGroupSize.x) {
        const uint vertex = first + thread;
        if (vertex >= vertex_count(cluster)) continue;
        corners[vertex] = place_corner(view, instance, load_position(instance, cluster, vertex), error);
        if (placed.test.mask != 0) corner_uvs[vertex] = load_uv(instance, cluster, vertex);
    }
    barrier();
    return placed;
}

Triangle triangle_at(Placed placed, uint index) {
    const uvec3 vertices = uvec3(triangle_corners[index]) >> uvec3(0, 8, 16) & 0xff;
    Triangle triangle;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        triangle.corners[i] = corners[vertices[i]];
        triangle.uvs[i] = placed.test.mask != 0 ? corner_uvs[vertices[i]] : vec2(0);
    }
    return triangle;
}

// Whether it goes to draw_tiles. With few clusters the GPU is mostly idle, and what counts is that none of them takes
// long; with many, that the list of patches stays short.
bool is_large(Triangle triangle, Rect texels) {
    const uint many_clusters = 16384;
    return !is_small(triangle) ||
           area_of(texels) > (list_length(kClusterQueue, many_clusters) == many_clusters ? 1024 : 256);
}

#endif
