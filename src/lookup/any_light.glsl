// A look-up for a shader that cannot know its kind of light. Compilers write a function out wherever it is called, so
// here all kinds take the same steps, and each filter is called in one place:
//
//   1. a soft sun's rays, what is in contact under a lamp, or a variance map's moments;
//   2. the 4 x 4 texels round the point, if the light is hard or that has left a doubt;
//   3. a lamp's rays.
//
// It gives what visibility.glsl and lamp_look_up.glsl do, for a surface that was not marked and has no terminator bias.
#ifndef GNOMON_LOOKUP_ANY_LIGHT_GLSL
#define GNOMON_LOOKUP_ANY_LIGHT_GLSL

#include "lookup/lamp_look_up.glsl"
#include "lookup/visibility.glsl"

// These two say again what is constant, which a compiler no longer sees once the paths of several kinds have met.
LevelSelection as_unmarked(LevelSelection selected, Surface surface) {
    selected.query.marked = selected.query.plane.is_facet = false;
    selected.query.sight = surface.sight;
    return selected;
}

LevelSelection of_type(LevelSelection selected, ViewType type) {
    selected.query.group.type = type;
    return selected;
}

// The second step's result: a hard light's or a variance map's shadow, or else a soft light's creases.
struct TapsFound {
    float visible;
    Creases creases;
};

const MomentShadow kNoMoments = MomentShadow(1, 0);

// From the first level that has the point, of those from `attempt` on. A soft light tries only the selected one.
TapsFound read_taps(LevelSelection selected, uint attempt, bool soft, MomentShadow moments) {
    const uint attempts = soft ? 1 : attempt_count(selected);
    Taps taps = Taps(MapCoord(0, vec2(0), 0, 0, 0), ivec2(0), kNoPages);
    uint level = 0;
    bool is_found = false;
    [[dont_unroll]] for (; !is_found && attempt < attempts; ++attempt) {
        level = level_to_try(selected, attempt);
        is_found = find_taps(selected.query, level, taps);
    }

    TapsFound found = TapsFound(moments.visible, kUnknownCreases);
    if (is_found) {
        const mat4 rows = gather_taps(selected.query.group.type.storage, taps);
        const bool has_moments = moments.bias != 0;
        const float contact = has_moments ? contact_share(moments, taps, rows) : 1;
        if (soft) {
            found.creases = creases_in(selected.query, taps, rows);
        } else if (contact != 0) {
            const float width = has_moments ? 1 : texel_width_in(selected, level);
            const float visible = filter_pcf(selected.query, taps, rows, width).visible;
            found.visible = has_moments ? shut_at_contact(moments, contact, visible) : visible;
        }
    }
    return found;
}

// What a lamp's first step leaves for the second.
LevelSelection selection_of(NearLamp near, Surface surface) {
    return as_unmarked(LevelSelection(near.query, near.mip, 1, 0), surface);
}

// For a light that takes no such step.
NearLamp nothing_near(LevelSelection selected) {
    return NearLamp(selected.query, selected.level, vec3(0), 0, 0, 0, false, false);
}

// The third step. It takes the query from `selected`, so that registers need not hold two.
float past_lamp_rays(NearLamp near, LevelSelection selected, Creases creases, Surface surface) {
    near.query = selected.query;
    near.mip = selected.level;
    heed_creases(near, creases);
    return lamp_visibility(near, surface, kBatches);
}

// Where two cascades blend, each is an attempt.
uint blended_attempts(LevelSelection selected) {
    return selected.blend != 0 ? 2 : 1;
}

Shadow blended_soft_shadow(LevelSelection selected, uint light, Surface surface) {
    Shadow shadow = plain_shadow(0);
    [[dont_unroll]] for (uint attempt = 0; attempt < blended_attempts(selected); ++attempt) {
        const Shadow found = soft_shadow_from(selected, attempt, light, surface);
        shadow.visible += blend_share(selected, attempt) * found.visible;
        shadow.is_in_doubt = shadow.is_in_doubt || found.is_in_doubt;
    }
    return shadow;
}

MomentShadow moments_from(LevelSelection selected, uint attempt, float pixel_size) {
    const uint level = first_cascade_with_point(selected.query, selected.level + attempt);
    MomentShadow moments = kNoMoments;
    if (level < level_count(selected.query.group)) moments = filter_moments(selected.query, level, pixel_size);
    return moments;
}

float any_visibility(uint camera, uint light, Surface surface) {
    const uint kind = lights[light].kind;
    const bool soft = kind != kVarianceSun && is_soft(light);
    const bool is_lamp = soft && kind == kLocalLight;
    LevelSelection selected = as_unmarked(select_level(kind, camera, light, surface), surface);
    NearLamp near = nothing_near(selected);
    float visible = 0;
    uint attempts = blended_attempts(selected);
    if (is_lamp) {
        near = look_near(camera, of_type(selected, kFaceView), surface);
        selected = selection_of(near, surface);
        attempts = uint(near.is_in_doubt);
    } else if (soft) {
        const ViewType type = ViewType(kOrthographic, kind == kVirtualSun ? kDensePages : kImageLayer);
        const Shadow shadow = blended_soft_shadow(of_type(selected, type), light, surface);
        visible = shadow.visible;
        attempts = uint(shadow.is_in_doubt);
    }

    Creases creases = kUnknownCreases;
    [[dont_unroll]] for (uint attempt = 0; attempt < attempts; ++attempt) {
        MomentShadow moments = kNoMoments;
        if (kind == kVarianceSun) moments = moments_from(of_type(selected, kCascadeView), attempt, surface.pixel_size);
        TapsFound found = TapsFound(moments.visible, kUnknownCreases);
        if (kind != kVarianceSun || moments.bias != 0) found = read_taps(selected, attempt, soft, moments);
        if (!soft) visible += blend_share(selected, attempt) * found.visible;
        creases = found.creases;
    }

    if (is_lamp) return past_lamp_rays(near, of_type(selected, kFaceView), creases, surface);
    return creases.under_ceiling ? 0 : visible;
}

// The same without the suns, which compilers would work through before they found them unreachable.
float local_visibility(uint camera, uint light, Surface surface) {
    const bool soft = is_soft(light);
    LevelSelection selected = select_face_mip(camera, light, surface);
    NearLamp near = nothing_near(selected);
    if (soft) {
        near = look_near(camera, selected, surface);
        selected = selection_of(near, surface);
    }
    selected = of_type(as_unmarked(selected, surface), kFaceView);
    TapsFound found = TapsFound(1, kUnknownCreases);
    if (!soft || near.is_in_doubt) found = read_taps(selected, 0, soft, kNoMoments);
    return soft ? past_lamp_rays(near, selected, found.creases, surface) : found.visible;
}

#endif
