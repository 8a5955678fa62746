// Each checked() copies a caller's struct, fills in its defaults, and fails naming the first field that is wrong.
// Handles are checked where they are looked up.
#pragma once

#include "base/failure.h"
#include "views/light.h"

namespace gnomon {

template <typename Value>
Value& required(Value* pointer, const char* name) {
    GNOMON_REQUIRE(pointer != nullptr, "%s is NULL", name);
    return *pointer;
}

// A struct's `size` is the check that the caller's header and this library match.
template <typename Struct>
Struct& sized(Struct* pointer, const char* name) {
    const uint32_t size = required(pointer, name).size;
    GNOMON_REQUIRE(size == sizeof(Struct),
                   "%s.size is %u; set it to the struct's sizeof, which is %zu in this version of Gnomon", name, size,
                   sizeof(Struct));
    return *pointer;
}

GnomonContextDesc checked(const GnomonContextDesc* given);
GnomonGeometryDesc checked(const GnomonGeometryDesc* given);
GnomonAlphaMaskDesc checked(const GnomonAlphaMaskDesc* given);
GnomonMeshDesc checked(const GnomonMeshDesc* given);
GnomonInstanceDesc checked(const GnomonInstanceDesc* given);
GnomonCascadeDesc checked(const GnomonCascadeDesc* given); // may be null
GnomonPointsDesc checked(const GnomonPointsDesc* given);
GnomonDebugDesc checked(const GnomonDebugDesc* given);
GnomonLightDesc checked(const GnomonLightDesc* given);
GnomonFrameDesc checked(const GnomonFrameDesc* given);
GnomonDepthDesc checked(const GnomonDepthDesc* given);
GnomonMarkDesc checked(const GnomonMarkDesc* given);
GnomonResolveDesc checked(const GnomonResolveDesc* given);
GnomonWorkloadDesc checked(const GnomonWorkloadDesc* given);

void check_pool_pages(uint32_t pool_pages);
LightModel checked_light(const GnomonLightDesc* given);

// All zeros is the identity.
glm::dmat4 checked_placement(const double* world_from_object);

} // namespace gnomon
