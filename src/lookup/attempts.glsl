// The order in which a look-up tries levels, until one has its point.
#ifndef GNOMON_LOOKUP_ATTEMPTS_GLSL
#define GNOMON_LOOKUP_ATTEMPTS_GLSL

#include "virtual/select_level.glsl"

// Where a point's own page is missing, rounding may have marked it one level finer.
bool may_be_one_finer(LevelSelection selected) {
    return selected.query.group.type.storage != kImageLayer && selected.level > 0;
}

uint attempt_count(LevelSelection selected) {
    return level_count(selected.query.group) + uint(may_be_one_finer(selected)) - selected.level;
}

// The selected level, then the finer one if it may have the point, and then each coarser one.
uint level_to_try(LevelSelection selected, uint attempt) {
    if (attempt == 0 || !may_be_one_finer(selected)) return selected.level + attempt;
    return attempt == 1 ? selected.level - 1 : selected.level + attempt - 1;
}

// The filter is as near as it can be to the size that the pixel wants, whichever level it lands in, so that borders
// between levels do not show.
float texel_width_in(LevelSelection selected, uint level) {
    if (level == selected.level || selected.query.group.type.storage == kImageLayer) return selected.texel_width;
    return level < selected.level ? 2 : 1;
}

// Of what the first attempt finds, or the second where cascades blend.
float blend_share(LevelSelection selected, uint attempt) {
    return attempt == 0 ? 1 - selected.blend : selected.blend;
}

ShadowQuery query_in(LevelSelection selected, uint level) {
    ShadowQuery query = selected.query;
    query.marked = query.marked && level == selected.level;
    return query;
}

#endif
