// What the command line calls the library's choices.
#pragma once

#include <gnomon/gnomon.h>

#include <cstddef>

namespace gnomon::tools {

template <typename Value>
struct Named {
    const char* name;
    Value value;
};

constexpr Named<GnomonTechnique> kTechniques[] = {{"virtual", GNOMON_TECHNIQUE_VIRTUAL},
                                                  {"cascades", GNOMON_TECHNIQUE_CASCADES},
                                                  {"variance", GNOMON_TECHNIQUE_VARIANCE}};

constexpr Named<GnomonRaster> kRasters[] = {{"auto", GNOMON_RASTER_AUTO},
                                            {"compute", GNOMON_RASTER_COMPUTE},
                                            {"hardware", GNOMON_RASTER_HARDWARE},
                                            {"mixed", GNOMON_RASTER_MIXED}};

constexpr Named<GnomonLayering> kLayerings[] = {{"one-pass", GNOMON_LAYERING_ONE_PASS},
                                                {"pass-each", GNOMON_LAYERING_PASS_EACH},
                                                {"geometry-shader", GNOMON_LAYERING_GEOMETRY_SHADER}};

constexpr Named<GnomonFit> kFits[] = {{"sphere", GNOMON_FIT_SPHERE},
                                      {"box", GNOMON_FIT_BOX},
                                      {"centred", GNOMON_FIT_CENTRED},
                                      {"tight", GNOMON_FIT_TIGHT}};

// Manual splits are given by their distances.
constexpr Named<GnomonSplits> kSplits[] = {{"mixed", GNOMON_SPLITS_MIXED},
                                           {"uniform", GNOMON_SPLITS_UNIFORM},
                                           {"log", GNOMON_SPLITS_LOGARITHMIC},
                                           {"depth", GNOMON_SPLITS_DEPTH}};

constexpr Named<GnomonDebugView> kDebugViews[] = {
    {"mask", GNOMON_DEBUG_MASK},           {"levels", GNOMON_DEBUG_LEVELS}, {"pages", GNOMON_DEBUG_PAGES},
    {"cache", GNOMON_DEBUG_CACHE},         {"maps", GNOMON_DEBUG_MAPS},     {"overdraw", GNOMON_DEBUG_OVERDRAW},
    {"positions", GNOMON_DEBUG_POSITIONS}, {"bounds", GNOMON_DEBUG_BOUNDS}};

template <typename Value, size_t Count>
const char* name_of(const Named<Value> (&choices)[Count], Value value) {
    for (const Named<Value>& choice : choices) {
        if (choice.value == value) return choice.name;
    }
    return "";
}

} // namespace gnomon::tools
