// A workgroup projects one cluster into a view, each vertex once, to be drawn triangle by triangle.
// The shader declares its size before including this.
#ifndef GNOMON_RASTER_CLUSTER_GLSL
#define GNOMON_RASTER_CLUSTER_GLSL

#include "raster/lists.glsl"
#include "raster/setup.glsl"
#include "scene/instances.glsl"

// A triangle that has it is under no texel.
const uint kBrokenVertex = kClusterVertices;

shared vec4 cluster_corners[kBrokenVertex + 1];
shared vec2 cluster_uvs[kBrokenVertex + 1];
shared float cluster_transparencies[kAnyVertexAlpha ? kBrokenVertex + 1 : 1];
shared uint cluster_triangles[kClusterTriangles]; // a byte for each vertex

struct ProjectedCluster {
    Draw draw;
    View view;
    uint layer;
    uint64_t mesh;
    AlphaTest test;
    uint style;
    uint triangle_count;
};

Triangle triangle_at(uint index, bool has_uvts) {
    const uvec4 vertices = unpack_bytes(cluster_triangles[index]);
    Triangle triangle;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        triangle.corners[i] = cluster_corners[vertices[i]];
        const float transparency = kAnyVertexAlpha ? cluster_transparencies[vertices[i]] : 0;
        triangle.uvts[i] = has_uvts ? vec3(cluster_uvs[vertices[i]], transparency) : vec3(0);
    }
    return triangle;
}

Triangle triangle_at(ProjectedCluster cluster, uint index) {
    return triangle_at(index, !is_opaque(cluster.test));
}

// So the loops that draw need not know of sides. The whole workgroup must call this together, like the next.
void drop_triangles(View view, uint count, float winding) {
    if (gl_LocalInvocationIndex == 0) cluster_corners[kBrokenVertex] = vec4(kBrokenCorner);
    [[dont_unroll]] for (uint index = gl_LocalInvocationIndex; index < count; index += gl_WorkGroupSize.x) {
        if (planes_of(view, triangle_at(index, false), ivec2(0)).winding * winding > 0)
            cluster_triangles[index] = pack_bytes(uvec4(kBrokenVertex));
    }
    barrier();
}

ProjectedCluster project_cluster(Draw draw, Instance instance, Cluster cluster) {
    const uint thread = gl_LocalInvocationIndex;
    const View view = load_view(kProjection, draw.view);
    const AlphaTest test = alpha_test_of(instance, cluster);
    const float error = cluster_error(view, instance, draw.node);
    // The vertices come first, since theirs is the longer chain of reads.
    [[dont_unroll]] for (uint first = 0; first < kClusterVertices; first += gl_WorkGroupSize.x) {
        const uint vertex = first + thread;
        if (vertex >= vertex_count(cluster)) continue;
        cluster_corners[vertex] = project_corner(view, instance, load_position(instance, cluster, vertex), error);
        if (is_opaque(test)) continue;
        const vec3 uvt = load_uvt(instance, cluster, vertex);
        cluster_uvs[vertex] = uvt.xy;
        if (kAnyVertexAlpha) cluster_transparencies[vertex] = uvt.z;
    }
    [[unroll]] for (uint first = 0; first < kClusterTriangles; first += gl_WorkGroupSize.x) {
        if (first + thread >= triangle_count(cluster)) continue;
        cluster_triangles[first + thread] = pack_bytes(uvec4(load_triangle(instance, cluster, first + thread), 0));
    }
    barrier();
    const float idle = idle_winding(view, instance);
    if (idle != 0) drop_triangles(view, triangle_count(cluster), idle);
    return ProjectedCluster(draw, view, cache_layer_of(view, instance), instance.mesh, test,
                            cluster_style(view, instance, cluster), triangle_count(cluster));
}

ProjectedCluster project_cluster(Draw draw) {
    const Instance instance = instances[draw.instance];
    return project_cluster(draw, instance, load_cluster(instance, draw.node));
}

uint style_of(ProjectedCluster cluster, Triangle triangle, uint index) {
    return is_opaque(cluster.test) ? cluster.style : style_of(triangle, cluster.draw, index, cluster.style);
}

// Whether it goes to draw_tiles. With few clusters the GPU is mostly idle, and what counts is that none of them takes
// long; with many, that the list of patches stays short. An alpha test is dear, and draw_tiles spares it where a texel
// is already hidden.
bool is_large(ProjectedCluster cluster, Triangle triangle, Rect texels) {
    const uint many_clusters = 16384;
    const int most_texels = is_opaque(cluster.test) && has_at_least(kClusterQueue, many_clusters) ? 1024 : 256;
    return !is_small(triangle) || area_of(texels) > most_texels;
}

#endif
