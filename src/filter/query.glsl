// What a filter is asked: a receiver among one group of views, and the level to read it from.
#ifndef GNOMON_FILTER_QUERY_GLSL
#define GNOMON_FILTER_QUERY_GLSL

#include "filter/surface.glsl"
#include "views/levels.glsl"

// How far from a receiver the filters read, in texels, with a little to spare. Marking requests that much.
const float kPcfReach = 1.75;
const float kSoftTexels = 8; // a wider penumbra is read from a coarser level

// A lamp's page is to hold the casters up to this depth, for receivers up to `depth`: a little more than its band.
float lamp_ceiling(uint light, uint mip, float depth) {
    return depth + (kSoftTexels + 2) * (depth + 1 / lights[light].size) / mip_focal(light, mip);
}

// In a clipmap, rays look twice as far aside, to see what the casters just under a ceiling hide.
float soft_reach(uint storage) {
    return (storage == kDensePages ? 2 : 1) * kSoftTexels + 1;
}

struct ShadowQuery {
    ViewGroup group;
    vec3 point; // with its depth bias: in light space, or for a perspective group the two tangents and 1 / z
    ReceiverPlane plane;
    Sight sight; // as in Surface, like the next
    bool marked;
};

// A technique's choice.
struct LevelSelection {
    ShadowQuery query;
    uint level;
    float texel_width; // that it wants, in the level's texels: from 1 to 2
    float blend;       // the share of the next level, or of no shadow after the last
};

// The query's point in one of its views.
struct MapCoord {
    uint view;
    vec2 texel;
    float depth;
    float depth_per_texel; // the depth that is as long as a texel is wide
    float scale;           // texels for each unit of the point's xy
};

// For all the points round one in light space.
ShadowQuery query_round(ViewGroup group, vec3 point, bool marked) {
    return ShadowQuery(group, point, kNoPlane, kNotSeen, marked);
}

ShadowQuery sun_query(ViewGroup group, uint light, Surface surface, bool marked) {
    const ReceiverPlane plane = receiver_plane(surface, in_light_axes(light, surface.normal));
    return ShadowQuery(group, in_light_axes(light, surface.offset) + vec3(0, 0, plane.depth_bias), plane, surface.sight,
                       marked);
}

// `point` is the surface's, from the light and in the face's axes.
ShadowQuery face_query(ViewGroup group, uint light, vec3 point, Surface surface, bool marked) {
    const vec3 normal = to_face_axes(in_light_axes(light, surface.normal), side_of_face(group.index));
    const ReceiverPlane plane = receiver_plane(surface, vec3(normal.xy, -dot(normal, point) / point.z));
    const float depth = 1 / max(point.z - plane.depth_bias, 0.5 * point.z);
    return ShadowQuery(group, vec3(point.xy / point.z, depth), plane, surface.sight, marked);
}

bool is_perspective(ShadowQuery query) {
    return query.group.type.projection == kPerspective;
}

MapCoord face_coord(uint face, vec3 point, uint mip) {
    const uint light = light_of_face(face);
    const float focal = mip_focal(light, mip);
    return MapCoord(view_of_mip(face, mip), texel_of_tangent(light, mip, point.xy), point.z, point.z / focal, focal);
}

MapCoord sun_coord(uint view, vec3 point) {
    const vec3 position = in_view(view, point);
    return MapCoord(view, position.xy, position.z, 1, views[view].texels_per_unit);
}

MapCoord map_coord(ShadowQuery query, uint level) {
    return is_perspective(query) ? face_coord(query.group.index, query.point, level)
                                 : sun_coord(view_of_level(query.group, level), query.point);
}

// Kept within the range of an int, and of the map where rounding put a point just outside its face.
ivec2 texel_under(ShadowQuery query, MapCoord coord) {
    const float side = side_of_view(query.group.type, coord.view);
    return ivec2(floor(is_perspective(query) ? clamp(coord.texel, 0, side - 1) : clamp(coord.texel, -1, side)));
}

// These three give a direction in a view's axes, with z toward the light.
vec3 direction_in_face(ShadowQuery query, vec3 direction) {
    const uint face = query.group.index;
    const vec3 in_face = to_face_axes(in_light_axes(light_of_face(face), direction), side_of_face(face));
    return vec3(in_face.xy - query.point.xy * in_face.z, -in_face.z);
}

vec3 direction_in_sun_view(uint view, vec3 direction) {
    const mat3 rows = mat3(views[view].rows[0].xyz, views[view].rows[1].xyz, views[view].rows[2].xyz);
    return direction * rows / views[view].texels_per_unit;
}

vec3 toward_eye_in(ShadowQuery query, uint view) {
    const vec3 eye = unpack_direction(query.sight.toward_eye);
    return is_perspective(query) ? direction_in_face(query, eye) : direction_in_sun_view(view, eye);
}

// What a filter finds.
struct Shadow {
    float visible;
    float caster_distance; // at a hard edge beside an outline, how far toward the light its caster is; or 0
    bool is_in_doubt;      // a soft one has yet to ask is_under_ceiling()
};

Shadow plain_shadow(float visible) {
    return Shadow(visible, 0, false);
}

#endif
