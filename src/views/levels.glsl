// Views come in groups that show the same casters at several resolutions: a clipmap, the mips of a face, or a set of
// cascades. A group's levels are counted from its finest.
#ifndef GNOMON_VIEWS_LEVELS_GLSL
#define GNOMON_VIEWS_LEVELS_GLSL

#include "views/faces.glsl"

struct ViewGroup {
    ViewType type;
    uint index; // of the clipmap, the face or the set
};

View load_view(uint projection, uint index) {
    if (projection == kPerspective) return face_view(index);
    return views[index];
}

// Without loading the view, where its type tells.
int side_of_view(ViewType type, uint view) {
    return type.projection == kPerspective ? mip_texels(mip_of_view(view))
           : type.storage == kImageLayer   ? views[view].side
                                           : kViewTexels;
}

bool is_uncached(View view) {
    return (view.flags & kViewUncached) != 0;
}

// Of a clipmap's view that has a range. Under a low sun, half of the casters in a column are beyond all its receivers.
float floor_of(View view) {
    return view.eye.z - view.range;
}

// From light space to the window of an orthographic view.
vec3 in_view(uint view, vec3 position) {
    return exact_multiply_add(position, views[view].texels_per_unit, views[view].eye.xyz);
}

uint clipmap_of_view(uint view) {
    return view / kClipmapViews;
}

// A view's place in its clipmap.
uint member_of_view(uint view) {
    return view % kClipmapViews;
}

uint view_of_member(uint clipmap, uint member) {
    return clipmap * kClipmapViews + member;
}

bool is_coarse_view(uint view) {
    return member_of_view(view) >= kClipmapLevels;
}

uint view_of_exponent(uint clipmap, uint exponent) {
    return view_of_member(clipmap, exponent % kClipmapLevels);
}

// The coarse views count as a clipmap's last two levels.
uint member_of_level(uint clipmap, uint level) {
    return level < kClipmapLevels ? (frame.clipmaps[clipmap].finest_exponent + level) % kClipmapLevels : level;
}

// These two are not for coarse views.
uint level_of_view(uint view) {
    const uint finest_member = frame.clipmaps[clipmap_of_view(view)].finest_exponent % kClipmapLevels;
    return (member_of_view(view) + kClipmapLevels - finest_member) % kClipmapLevels;
}

bool is_last_level(uint view) {
    return member_of_view(view) == member_of_level(clipmap_of_view(view), kClipmapLevels - 1);
}

uint level_count(ViewGroup group) {
    return group.type.projection == kPerspective ? kFaceViews
           : group.type.storage == kImageLayer   ? frame.cascade_sets[group.index].count
                                                 : kClipmapViews;
}

uint view_of_level(ViewGroup group, uint level) {
    return group.type.projection == kPerspective ? view_of_mip(group.index, level)
           : group.type.storage == kImageLayer   ? frame.cascade_sets[group.index].first_view + level
                                                 : view_of_member(group.index, member_of_level(group.index, level));
}

// Of an orthographic group, in light space.
float highest_caster(ViewGroup group) {
    return from_ordered(group.type.storage == kImageLayer ? frame.cascade_sets[group.index].highest_caster
                                                          : frame.clipmaps[group.index].highest_caster);
}

#endif
