// Keeps each sun's highest caster right when casters deform.
#pragma once

#include "scene/instances.h"

namespace gnomon {

class CasterHeights {
public:
    explicit CasterHeights(const gpu::Layout& layout) : layout_(layout) {}

    // Creates what it needs, if this is its first use.
    void prepare();

    // After the suns' views are placed and the instances refitted. Clipmaps and sets are numbered below these counts.
    void raise(gpu::Commands& commands, const CasterFrame& casters, uint32_t clipmaps, uint32_t cascade_sets) const;

private:
    const gpu::Layout& layout_;
    gpu::Pass bound_deformed_;
};

} // namespace gnomon
