// How much of a lamp reaches a surface: the share that is over its horizon, times what casters in contact leave, times
// what its rays find. Only the last is dear, and it changes slowly, so pixels can share it.
#ifndef GNOMON_LOOKUP_LAMP_LOOK_UP_GLSL
#define GNOMON_LOOKUP_LAMP_LOOK_UP_GLSL

#include "filter/lamp_shadow.glsl"
#include "lookup/attempts.glsl"

// The first two factors.
struct NearLamp {
    ShadowQuery query;
    uint mip;
    mat2x3 edges;
    Horizon horizon;
    float visible;
    bool is_covered;  // all four texels round it show casters
    float lowest;     // the least ratio of one of those that is not in contact
    bool is_in_doubt; // as in Shadow
};

NearLamp look_near(uint camera, uint light, Surface surface) {
    NearLamp near;
    LevelSelection selected = select_face_mip(camera, light, surface);
    const uint serving = light_of_face(selected.query.group.index);
    const bool is_round = lights[serving].shape == kSphere;
    const vec3 from_light = surface.offset - offset_of_light(camera, serving);
    near.edges = half_edges_of(serving, from_light);
    near.horizon = horizon_of(near.edges, from_light, surface);
    near.visible = share_over(near.horizon, is_round);
    // The centre's maps cannot show such a surface, but it may see much of a rectangle or a tube.
    if (is_edge_on(selected.query.plane)) {
        selected.query.plane.slope = vec2(0);
        if (is_round) near.visible = 0;
    }

    MapCoord coord;
    vec4 depths;
    uint attempt = 0;
    do {
        near.mip = level_to_try(selected, attempt++);
        near.query = query_in(selected, near.mip);
        coord = map_coord(near.query, near.mip);
    } while (!find_lamp_quad(near.query, coord, depths));
    const float spread = spread_of(near.query);
    const Contact contact = filter_contact(near.query, coord, max(depths, 0), spread, 0, kContactHeight);
    near.visible *= contact.lit + contact.hidden;
    near.is_covered = contact.lit == 0;
    near.lowest = min(contact.lowest / (spread * coord.scale), kAnyRatio);
    near.is_in_doubt = contact.may_have_ceiling;
    return near;
}

LampOpenness trace_from(NearLamp near, Surface surface, int batches) {
    return trace_lamp(start_lamp_rays(near.query, near.edges, surface, batches), near.mip, near.horizon);
}

Shadow lamp_shadow(uint camera, uint light, Surface surface) {
    const NearLamp near = look_near(camera, light, surface);
    float visible = near.visible;
    if (visible != 0) visible *= trace_from(near, surface, kBatches).share;
    return Shadow(visible, 0, near.is_in_doubt && visible != 0);
}

#endif
