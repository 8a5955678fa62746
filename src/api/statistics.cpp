#include "api/statistics.h"

#include <cstring>

namespace gnomon {
namespace {

uint64_t widen(uvec2 halves) {
    return uint64_t{halves.y} << 32 | halves.x;
}

} // namespace

void reset_counts(const gpu::Frame& frame, uint32_t pool_pages, GnomonRaster raster) noexcept {
    const Counts counts{.tally = {.available = pool_pages}, .pool_pages = pool_pages, .raster = raster};
    std::memcpy(frame.readback.range().mapped, &counts, sizeof counts);
}

void copy_counts(gpu::Commands& commands, const gpu::Frame& frame, const Rasterizer& rasterizer,
                 const VirtualMaps& maps) {
    const auto copy = [&](const gpu::Range& from, size_t offset) {
        if (from.size != 0) commands.copy(from, frame.readback.range().part(offset, from.size));
    };
    copy(maps.tally(), offsetof(Counts, tally));
    copy(rasterizer.work(), offsetof(Counts, work));
    if (rasterizer.overdraw()) copy(rasterizer.overdraw()->range().part(0, sizeof(uvec2)), offsetof(Counts, texels));
    commands.barrier(gpu::kCopies, gpu::kCpuReads);
    commands.stamp("copy_statistics");
}

void read_counts(const gpu::Frame& frame, GnomonStatistics& statistics) {
    Counts counts;
    std::memcpy(&counts, frame.readback.range().mapped, sizeof counts);
    const Tally& tally = counts.tally;
    if (counts.work.frame != static_cast<uint32_t>(frame.number)) {
        fail(GNOMON_NOT_READY, "frame_number names a frame that the GPU has not finished");
    }
    statistics.pages_requested = tally.needed[0];
    statistics.pages_drawn = tally.pages_drawn;
    statistics.pages_cached = tally.pages_cached;
    statistics.pages_degraded = tally.pages_degraded;
    statistics.static_pages_drawn = tally.static_pages_drawn;
    statistics.pool_pages_free = tally.available - tally.taken;
    statistics.pool_pages_used = counts.pool_pages - statistics.pool_pages_free;
    statistics.resolution_bias = static_cast<float>(tally.step) / 4 + static_cast<float>(tally.crowding);
    statistics.work_overflows = counts.work.overflows;
    statistics.clusters_drawn = counts.work.clusters;
    statistics.triangles_drawn = widen(counts.work.triangles);
    statistics.texels_drawn = widen(counts.texels);
    statistics.raster = counts.raster;
}

} // namespace gnomon
