// Which casters a view needs: those over dirty pages, at the right level of detail.
#ifndef GNOMON_RASTER_CULL_GLSL
#define GNOMON_RASTER_CULL_GLSL

#include "raster/targets.glsl"
#include "scene/instances.glsl"
#include "scene/poses.glsl"

// In texels. A caster that steps back by more is edge-on, and may be left out just under a ceiling.
const float kMostCasterBias = 16;

// For texels that span at most two pages each way.
bool any_target_wants(uint view_index, View view, uint layer, Rect texels, vec2 depths) {
    bool wanted = false;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 page = corner_of(pages_of(texels), corner);
        const Target target = target_of(view_index, view.flags, page, layer);
        wanted = wanted || (wants_any(target, texels, page) && (!may_be_sliced() || overlaps(target.slice, depths)));
    }
    return wanted;
}

// Whether a box of an instance may need drawing at any of the texels, which are in the view's dirty rectangle. Over a
// few pages the page table, the receiver masks and the slices say; over more, the flag pyramid, where there is one.
bool needs_drawing(uint view_index, View view, Instance instance, Box box, Rect texels) {
    if (is_empty(texels)) return false;
    if (kStorage == kImageLayer) return true;
    const uint layer = cache_layer_of(view, instance);
    const ViewBox projected = project(kProjection, view, instance, box);
    if (kStorage == kDensePages && (view.flags & kViewFloored) != 0 && projected.high.z < floor_of(view)) return false;
    if (pyramid_mip_for(pages_of(texels)) != 0)
        return kStorage == kHashedPages || pyramid_has_flag(view_index, layer, pages_of(texels));
    const vec2 depths = kProjection == kPerspective
                            ? vec2((1 - kMostCasterBias / view.texels_per_unit) / projected.high.z, kHuge)
                            : vec2(projected.low.z - kMostCasterBias, projected.high.z);
    return any_target_wants(view_index, view, layer, texels, depths);
}

// Where on a sphere a perspective view judges an error, in radii beyond its centre.
const float kNearestPoint = -1;
const float kFurthestPoint = 1;

// Still under the coarser error of the coarsest clusters, so that those are always drawn.
const float kMostAllowedError = 0.5 * kNoCoarser;

// In object space.
float allowed_error(View view, Instance instance, vec4 sphere, float where) {
    precise float error = params.lod_texels / (view.texels_per_unit * max(stretch_of(instance), 1e-30));
    if (kProjection == kOrthographic) return min(error, kMostAllowedError);
    const vec3 centre = project(kProjection, view, instance, sphere.xyz).position;
    precise float distance = length(centre) + where * sphere.w * instance.placed_stretch;
    return min(error * kCornerTexelShare * max(distance, 0), kMostAllowedError);
}

// Of a cluster, whether it is on the cut through the levels of detail; of a higher node, whether any under it may be.
bool has_right_detail(View view, Instance instance, uint tier, uint node, Box box) {
    LodSpheres spheres = LodSpheres(vec4(0), vec4(0));
    if (kProjection == kPerspective && is_posed(instance)) {
        // Its spheres are those of the rest pose, so all its clusters are judged by one round this pose.
        const Box whole = instance_box(instance);
        spheres.own = spheres.coarser = vec4(whole.centre, length(whole.half_size));
    } else if (kProjection == kPerspective) {
        spheres = load_spheres(instance, tier, node);
    }
    const bool is_cluster = tier == kClusterTier;
    // Higher nodes must not lose a cluster to rounding.
    const float slack = is_cluster ? 1 : 1.01;
    const float where = is_cluster ? kNearestPoint : kFurthestPoint;
    const bool is_fine_enough = box.own_error <= allowed_error(view, instance, spheres.own, where) * slack;
    return is_fine_enough && box.coarser_error * slack > allowed_error(view, instance, spheres.coarser, kNearestPoint);
}

// A long box that lies askew fills little of its outline in a face. So it is also tested, as it is, against the four
// planes round `texels`, and against one that touches the light's range.
bool may_show_in_face(View view, Instance instance, Box box, Rect texels) {
    const ViewPoint centre = project(kPerspective, view, instance, box.centre);
    const mat3 turned = view_from_object(view, instance);
    const float rounding = 16 * centre.rounding;
    const vec4 tangents =
        (vec4(texels.low - spread_of(instance), texels.high + 1 + spread_of(instance)) - view.side / 2) /
        view.texels_per_unit;
    const vec3 along = centre.position * turned;
    const vec3 squares = vec3(dot(turned[0], turned[0]), dot(turned[1], turned[1]), dot(turned[2], turned[2]));
    const vec3 nearest = centre.position - turned * clamp(along / max(squares, 1e-30), -box.half_size, box.half_size);
    const vec4 planes[5] = {vec4(1, 0, -tangents.x, 0), vec4(0, 1, -tangents.y, 0), vec4(-1, 0, tangents.z, 0),
                            vec4(0, -1, tangents.w, 0), vec4(-nearest / max(length(nearest), 1e-30), view.range)};
    bool is_outside = false;
    [[unroll]] for (int i = 0; i < 5; ++i) {
        const float reach = 1.0001 * dot(abs(planes[i].xyz * turned), box.half_size) + rounding;
        is_outside = is_outside || dot(planes[i], vec4(centre.position, 1)) < -reach;
    }
    return !is_outside;
}

// The texels within `bounds` that a node could draw to; none if it is not needed.
Rect cull_node(uint view_index, View view, Instance instance, uint tier, uint node, Rect bounds) {
    if (node >= node_count(instance, tier)) return kEmptyRect;
    Box box = load_box(instance, tier, node);
    if (!has_right_detail(view, instance, tier, node, box)) return kEmptyRect;
    if (is_posed(instance)) {
        if (tier != kClusterTier) return bounds;
        box = load_cluster_box(instance, node);
    }
    const Rect texels = intersect(footprint(kProjection, view, instance, box), bounds);
    if (kProjection == kPerspective && (is_empty(texels) || !may_show_in_face(view, instance, box, texels)))
        return kEmptyRect;
    return needs_drawing(view_index, view, instance, box, texels) ? texels : kEmptyRect;
}

// The texels within `bounds` that a whole instance could draw to, whatever their pages need.
Rect instance_texels(View view, Instance instance, Rect bounds) {
    if ((instance.flags & kInstanceBroken) != 0) return kEmptyRect;
    return intersect(instance_footprint(kProjection, view, instance), bounds);
}

bool needs_instance(uint view_index, View view, Instance instance, Rect bounds) {
    return needs_drawing(view_index, view, instance, instance_box(instance), instance_texels(view, instance, bounds));
}

#endif
