// A workgroup projects one cluster into a view, each vertex once, to be drawn triangle by triangle.
// The shader declares its size before including this.
#ifndef GNOMON_RASTER_CLUSTER_GLSL
#define GNOMON_RASTER_CLUSTER_GLSL

#include "raster/lists.glsl"
#include "raster/setup.glsl"
#include "scene/instances.glsl"

shared vec4 cluster_corners[kClusterVertices];
shared vec2 cluster_uvs[kClusterVertices];
shared float cluster_transparencies[kAnyVertexAlpha ? kClusterVertices : 1];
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

// The whole workgroup must call it together.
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
    return ProjectedCluster(draw, view, cache_layer_of(view, instance), instance.mesh, test,
                            cluster_style(view, instance, cluster), triangle_count(cluster));
}

ProjectedCluster project_cluster(Draw draw) {
    const Instance instance = instances[draw.instance];
    return project_cluster(draw, instance, load_cluster(instance, draw.node));
}

Triangle triangle_at(ProjectedCluster cluster, uint index) {
    const uvec4 vertices = unpack_bytes(cluster_triangles[index]);
    Triangle triangle;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        triangle.corners[i] = cluster_corners[vertices[i]];
        const float transparency = kAnyVertexAlpha ? cluster_transparencies[vertices[i]] : 0;
        triangle.uvts[i] = !is_opaque(cluster.test) ? vec3(cluster_uvs[vertices[i]], transparency) : vec3(0);
    }
    return triangle;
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
