#include "api/statistics.h"

#include <cstring>

namespace gnomon {
namespace {

static_assert(sizeof(Readback::texels) == kOverdrawTotalBytes);

uint64_t widen(uvec2 halves) {
    return (uint64_t{halves.y} << 32) | halves.x;
}

// Undoes to_ordered().
glm::dvec3 unordered(uvec4 ordered) {
    const auto one = [](uint32_t bits) { return std::bit_cast<float>((bits >> 31) != 0 ? bits ^ (1U << 31) : ~bits); };
    return {one(ordered.x), one(ordered.y), one(ordered.z)};
}

Readback readback_of(const gpu::Frame& frame) {
    Readback readback;
    std::memcpy(&readback, frame.readback.range().mapped, sizeof readback);
    return readback;
}

} // namespace

void reset_counters(const gpu::Frame& frame, uint32_t pool_pages, GnomonRaster raster, ListLengths capacity,
                    uint64_t load) noexcept {
    const Readback readback{.cache = {.free_pages = pool_pages},
                            .pool_pages = pool_pages,
                            .raster = raster,
                            .capacity = capacity,
                            .load = load};
    std::memcpy(frame.readback.range().mapped, &readback, sizeof readback);
}

void copy_counters(gpu::Commands& commands, const gpu::Frame& frame, const Rasterizer& rasterizer,
                   const VirtualMaps& maps) {
    const auto copy = [&](const gpu::Range& from, size_t offset) {
        if (from.size != 0) commands.copy(from, frame.readback.range().part(offset, from.size));
    };
    copy(maps.counters(), offsetof(Readback, cache));
    copy(rasterizer.work(), offsetof(Readback, work));
    if (rasterizer.overdraw())
        copy(rasterizer.overdraw()->range().part(0, kOverdrawTotalBytes), offsetof(Readback, texels));
    commands.barrier(gpu::kCopies, gpu::kCpuReads);
    commands.timestamp("copy_statistics");
}

void copy_caster_box(gpu::Commands& commands, const gpu::Frame& frame, const gpu::Range& box, const glm::dvec3& eye) {
    const gpu::Range& readback = frame.readback.range();
    std::memcpy(readback.mapped + offsetof(Readback, eye), &eye, sizeof eye);
    commands.copy(box, readback.part(offsetof(Readback, casters), sizeof(CasterBox)));
    commands.barrier(gpu::kCopies, gpu::kShaders | gpu::kCopies);
}

std::optional<Bounds> caster_box_of(const gpu::Frame& frame) {
    if (frame.number == 0) return std::nullopt;
    const Readback readback = readback_of(frame);
    if (readback.casters.high.x == 0) return std::nullopt;
    return Bounds{readback.eye - unordered(readback.casters.negated_low),
                  readback.eye + unordered(readback.casters.high)};
}

std::optional<PastWork> work_of(const gpu::Frame& frame) {
    if (frame.number == 0) return std::nullopt;
    const Readback readback = readback_of(frame);
    return PastWork{readback.work, readback.capacity, readback.raster, readback.load};
}

void read_counters(const gpu::Frame& frame, GnomonStatistics& statistics) {
    const Readback readback = readback_of(frame);
    const CacheCounters& cache = readback.cache;
    if (readback.work.frame != static_cast<uint32_t>(frame.number)) {
        fail(GNOMON_NOT_READY, "frame_number names a frame that the GPU has not finished");
    }
    assert(cache.taken_pages <= cache.free_pages && "the chosen resolution leaves enough pages to allocate");
    statistics.pages_requested = cache.needed[0];
    statistics.pages_drawn = cache.pages_drawn;
    statistics.pages_cached = cache.pages_cached;
    statistics.pages_degraded = cache.pages_degraded;
    statistics.static_pages_drawn = cache.static_pages_drawn;
    statistics.pool_pages_free = cache.free_pages - cache.taken_pages;
    statistics.pool_pages_used = readback.pool_pages - statistics.pool_pages_free;
    statistics.resolution_bias =
        static_cast<float>(cache.resolution_bias) / kBiasesPerLevel + static_cast<float>(cache.light_load_bias);
    statistics.work_overflows = readback.work.overflows;
    statistics.clusters_drawn = readback.work.clusters;
    statistics.triangles_drawn = widen(readback.work.triangles);
    statistics.splats_drawn = widen(readback.work.splats);
    statistics.texels_drawn = widen(readback.texels);
    statistics.raster = readback.raster;
}

} // namespace gnomon
