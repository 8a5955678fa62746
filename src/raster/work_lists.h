// The memory of the rasteriser's lists, which grow to what the frames before have needed, and shrink when most of
// the casters or lights have gone.
#pragma once

#include "gpu/commands.h"
#include "raster/records.h"

namespace gnomon {

// In entries.
struct ListLengths {
    uint32_t nodes = 0; // of each of the two lists
    uint32_t clusters = 0;
    uint32_t patch_words = 0;
};

// What a frame that has finished counted.
struct PastWork {
    Work work;
    ListLengths capacity;
    GnomonRaster raster;
    uint64_t load; // as in WorkLists::prepare()

    // If nothing had been spilled.
    ListLengths lengths_needed() const;
};

class WorkLists {
public:
    WorkLists(gpu::Device& device, gpu::Frames& frames, uint32_t work_capacity);

    // Does the part of a frame's beginning that can fail. Lists that were too short for `past` grow, as far as a limit
    // and the device's memory let them. `load` is the scene's clusters times its maps. Shrinking goes by that, because
    // a frame that is cached lists nothing, and the next may list everything.
    void prepare(gpu::Tables& tables, const std::optional<PastWork>& past, uint32_t instance_count, uint64_t load);

    // Records a copy, for the caller's barriers to go round.
    void start(gpu::Commands& commands) const { commands.clear(spills_->range()); }

    ListLengths capacity() const { return {nodes_.capacity, clusters_.capacity, patches_.capacity}; }

private:
    struct List {
        uint32_t entry_bytes;
        uint32_t least;
        uint32_t limit;
        uint32_t capacity = 0;
        uint64_t load = 0; // that it grew for
        std::shared_ptr<gpu::Buffer> buffer;
    };

    void resize(List& list, uint32_t capacity);
    void fit(List& list, uint32_t needed, uint64_t load);

    gpu::Device& device_;
    gpu::Frames& frames_;
    List nodes_;
    List clusters_;
    List patches_;
    std::shared_ptr<gpu::Buffer> spills_;
};

} // namespace gnomon
