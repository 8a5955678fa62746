// The hardware's vertex stage: an instance for each listed cluster, and three vertices for each of its triangles. Each
// vertex projects the whole triangle, so that it gets the same bias as in the compute rasteriser.
#ifndef GNOMON_RASTER_PLACE_TRIANGLE_GLSL
#define GNOMON_RASTER_PLACE_TRIANGLE_GLSL

#include "raster/planes.glsl"
#include "scene/instances.glsl"

layout(set = kWorkSet, binding = kClusterDrawsBinding, std430) readonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};

out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[4];
};
layout(location = 0) out vec3 out_uvt;
layout(location = 1) out float out_depth; // biased; in a perspective view, the share to keep of 1 / z
layout(location = 2) flat out uint out_view_index;
layout(location = 3) flat out uint out_cache_layer; // static or dynamic
layout(location = 4) flat out uvec2 out_alpha_mesh; // the mesh's address if it is alpha-tested
layout(location = 5) flat out uint out_style;

// Returns the view.
uint place_triangle() {
    const Draw draw = unpack_draw(cluster_draws[params.first_hardware_draw + gl_InstanceIndex]);
    const Instance instance = instances[draw.instance];
    const Cluster cluster = load_cluster(instance, draw.node);
    const View view = load_view(kProjection, draw.view);
    const bool alpha_tested = !is_opaque(alpha_test_of(instance, cluster));
    // Outside, until it proves to be worth drawing.
    gl_Position = vec4(2, 2, 0, 1);
    [[unroll]] for (int i = 0; i < 4; ++i) gl_ClipDistance[i] = -1;
    out_uvt = vec3(0);
    out_depth = 0;
    out_view_index = draw.view;
    out_cache_layer = cache_layer_of(view, instance);
    out_alpha_mesh = alpha_tested ? unpackUint2x32(instance.mesh) : uvec2(0);
    out_style = 0;
    if (gl_VertexIndex / 3 >= triangle_count(cluster)) return draw.view;

    const uvec3 vertices = load_triangle(instance, cluster, gl_VertexIndex / 3);
    const float error = cluster_error(view, instance, draw.node);
    Triangle triangle;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        triangle.corners[i] = project_corner(view, instance, load_position(instance, cluster, vertices[i]), error);
        triangle.uvts[i] = alpha_tested ? load_uvt(instance, cluster, vertices[i]) : vec3(0);
    }
    const Rect dirty = dirty_texels(kStorage, draw.view);
    const Rect texels = intersect(texels_under(view, triangle), dirty);
    const Planes planes = planes_of(view, triangle, texels.low - view.window);
    if (is_empty(texels) || planes.winding == 0 || planes.winding * idle_winding(view, instance) > 0) return draw.view;

    const float bias = caster_bias(view, triangle, planes.depth, texels.low - view.window);
    const uint own = gl_VertexIndex % 3;
    vec4 corner = own == 0 ? triangle.corners[0] : own == 1 ? triangle.corners[1] : triangle.corners[2];
    if (!has_homogeneous_corner(triangle)) corner.xy = snapped(corner);
    const vec3 point = kProjection == kPerspective ? homogeneous(corner) : vec3(corner.xy, 1);
    const vec2 texel = point.xy / kSubtexels + view.window * point.z;
    out_uvt = own == 0 ? triangle.uvts[0] : own == 1 ? triangle.uvts[1] : triangle.uvts[2];
    out_style = style_of(triangle, draw, gl_VertexIndex / 3, cluster_style(view, instance, cluster));
    out_depth = kProjection == kPerspective ? 1 - bias : corner.z - bias;
    // Pages have no attachment, so any depth inside the clip volume will do.
    const float clip_depth = kStorage == kImageLayer ? out_depth / kAttachmentDepths : 0.5 * point.z;
    gl_Position = vec4(texel * (2.0 / params.side) - point.z, clip_depth, point.z);
    // A texel's margin keeps the clipper's rounding away from the texels that count.
    const vec4 inside = vec4(texel - (dirty.low - 1) * point.z, (dirty.high + 2) * point.z - texel);
    [[unroll]] for (int i = 0; i < 4; ++i) gl_ClipDistance[i] = inside[i];
    return draw.view;
}

#endif
