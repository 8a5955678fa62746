// The memory of the rasteriser's lists, which grow to what the frames before have needed.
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

    // If nothing had been spilled.
    ListLengths lengths_needed() const;
};

class WorkLists {
public:
    WorkLists(gpu::Device& device, gpu::Frames& frames, uint32_t work_capacity);

    // Does the part of a frame's beginning that can fail. Lists that were too short for `needed` grow, as far as a
    // limit and the device's memory let them.
    void prepare(gpu::Tables& tables, ListLengths needed, uint32_t instance_count);

    // Records a copy, for the caller's barriers to go round.
    void start(gpu::Commands& commands) const { commands.clear(spills_->range()); }

    ListLengths capacity() const { return {nodes_.capacity, clusters_.capacity, patches_.capacity}; }

private:
    struct List {
        uint32_t entry_bytes;
        uint32_t limit;
        uint32_t capacity = 0;
        std::shared_ptr<gpu::Buffer> buffer;
    };

    void resize(List& list, uint32_t capacity);
    void grow(List& list, uint32_t needed);

    gpu::Device& device_;
    gpu::Frames& frames_;
    List nodes_;
    List clusters_;
    List patches_;
    std::shared_ptr<gpu::Buffer> spills_;
};

} // namespace gnomon
