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
    vec3 from_light;
    float over_horizon;
    float past_contact;
    float lowest;     // the least ratio of a caster over it that is not in contact
    bool is_covered;  // all four texels round it show casters
    bool is_in_doubt; // as in Shadow
};

NearLamp look_near(uint camera, LevelSelection selected, Surface surface) {
    NearLamp near;
    const uint serving = light_of_face(selected.query.group.index);
    const bool is_round = lights[serving].shape == kSphere;
    near.from_light = surface.offset - offset_of_light(camera, serving);
    near.over_horizon = near.past_contact = 1;
    if (-dot(surface.normal, near.from_light) < lights[serving].size)
        near.over_horizon =
            share_over(horizon_of(half_edges_of(serving, near.from_light), near.from_light, surface), is_round);
    // The centre's maps cannot show such a surface, but it may see much of a rectangle or a tube.
    if (is_edge_on(selected.query.plane)) {
        selected.query.plane.slope = vec2(0);
        if (is_round) near.over_horizon = 0;
    }

    MapCoord coord;
    vec4 depths;
    uint attempt = 0;
    bool is_found;
    do {
        near.mip = level_to_try(selected, attempt++);
        near.query = query_in(selected, near.mip);
        coord = map_coord(near.query, near.mip);
        is_found = find_lamp_quad(near.query, coord, depths);
    } while (!is_found);
    near.is_covered = near.is_in_doubt = false;
    near.lowest = kAnyRatio;
    if (is_clear_of(near.query, coord, depths)) return near;

    const float spread = spread_of(near.query);
    const Contact contact = filter_contact(near.query, coord, max(depths, 0), spread, 0, kContactHeight);
    near.past_contact = contact.lit + contact.hidden;
    near.is_covered = contact.lit == 0;
    // A caster in contact is taken to go on under the higher ones beside it.
    if (near.is_covered && near.past_contact < 0.999) near.past_contact = 0;
    near.lowest = min(contact.lowest / (spread * coord.scale), kAnyRatio);
    near.is_in_doubt = contact.may_have_ceiling;
    return near;
}

NearLamp look_near(uint camera, uint light, Surface surface) {
    return look_near(camera, select_face_mip(camera, light, surface), surface);
}

// Settles its doubt.
void heed_creases(inout NearLamp near, Creases creases) {
    // If nothing covers it, the casters next to it are the other side of a lit crease.
    near.past_contact = creases.under_ceiling ? 0 : creases.covered ? near.past_contact : 1;
    if (!creases.covered) near.lowest = kAnyRatio;
}

LampOpenness trace_from(NearLamp near, Surface surface, int batches) {
    const mat2x3 edges = half_edges_of(light_of_face(near.query.group.index), near.from_light);
    return trace_lamp(start_lamp_rays(near.query, edges, surface, batches), near.mip,
                      horizon_of(edges, near.from_light, surface), near.lowest < kAnyRatio);
}

// With no doubt left.
float lamp_visibility(NearLamp near, Surface surface, int batches) {
    const float visible = near.over_horizon * near.past_contact;
    return visible != 0 ? visible * trace_from(near, surface, batches).share : 0;
}

float lamp_visibility(uint camera, uint light, Surface surface, int batches) {
    NearLamp near = look_near(camera, light, surface);
    if (near.is_in_doubt) heed_creases(near, creases_at(near.query, near.mip));
    return lamp_visibility(near, surface, batches);
}

#endif
