// What the GPU counts in a frame, on its way to GnomonStatistics.
#pragma once

#include "virtual/virtual_maps.h"

namespace gnomon {

// A frame's read-back buffer.
struct Readback {
    CacheCounters cache;
    Work work;
    uvec2 texels;
    uint32_t pool_pages;
    GnomonRaster raster;
    ListLengths capacity;
    uint64_t load;
    CasterBox casters; // from this eye
    glm::dvec3 eye;
};

// Writes what holds if the GPU copies nothing over it.
void reset_counters(const gpu::Frame& frame, uint32_t pool_pages, GnomonRaster raster, ListLengths capacity,
                    uint64_t load) noexcept;

void copy_counters(gpu::Commands& commands, const gpu::Frame& frame, const Rasterizer& rasterizer,
                   const VirtualMaps& maps);

// `box` holds a CasterBox, just measured from `eye`.
void copy_caster_box(gpu::Commands& commands, const gpu::Frame& frame, const gpu::Range& box, const glm::dvec3& eye);

// Of a frame that has finished; none if it was not drawn, or measured no box.
std::optional<PastWork> work_of(const gpu::Frame& frame);
std::optional<Bounds> caster_box_of(const gpu::Frame& frame);

// Fails if the GPU has not finished the frame.
void read_counters(const gpu::Frame& frame, GnomonStatistics& statistics);

} // namespace gnomon
