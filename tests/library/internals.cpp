#include "internals.h"

#include "api/context.h"
#include "rig.h"

#include <cstring>

namespace gnomon::tests {
namespace {

template <typename Record>
std::vector<Record> download(const GnomonContext* context, uint32_t binding, VkDeviceSize skipped = 0) {
    const gpu::Range& range = context->tables().buffers[binding];
    const VkBufferCopy region{range.offset + skipped, 0, range.size - skipped};
    const Buffer copy(device(), region.size, Buffer::Place::read_back);
    device().run([&](VkCommandBuffer commands) {
        barrier(commands, kAnything, kCopying);
        vkCmdCopyBuffer(commands, range.buffer, copy.handle(), 1, &region);
        barrier(commands, kCopying, kCpuReading);
    });
    std::vector<Record> records(region.size / sizeof(Record));
    std::memcpy(static_cast<void*>(records.data()), copy.bytes().data(), records.size() * sizeof(Record));
    return records;
}

} // namespace

uint64_t bytes_held(const GnomonContext* context) {
    return context->device().bytes_allocated();
}

std::string audit_pool(const GnomonContext* context, const GnomonStatistics& statistics) {
    const auto table = download<uint32_t>(context, kPageTableBinding);
    const auto pages = download<PoolPage>(context, kCacheBinding, sizeof(CacheHeader));
    const auto free_pages = download<uint32_t>(context, kFreePagesBinding);
    const CacheCounters counters = download<CacheCounters>(context, kCountersBinding)[0];
    const auto fault = [](size_t page, const char* what) { return "pool page " + std::to_string(page) + what; };
    if (counters.taken_pages > counters.free_pages) return "more pages were taken than were free";

    // Pool pages count from 1.
    std::vector<uint32_t> owners(kPoolIndices);
    for (uint32_t slot = 0; slot < table.size(); ++slot) {
        const uint32_t static_page = table[slot] % owners.size();
        const uint32_t dynamic_page = (table[slot] >> kPoolIndexBits) % owners.size();
        if (std::max(static_page, dynamic_page) > pages.size()) return "an entry points beyond the pool";
        ++owners[static_page];
        owners[dynamic_page] += dynamic_page != static_page;
        if (static_page != 0 && pages[static_page - 1].epoch != 0 && pages[static_page - 1].slot != slot)
            return fault(static_page, " is mapped where it does not belong");
    }
    for (size_t page = 1; page <= pages.size(); ++page) {
        if (owners[page] > 1) return fault(page, " is mapped twice");
        if (pages[page - 1].epoch != 0) owners[page] = 1;
    }
    for (uint32_t i = counters.taken_pages; i < counters.free_pages; ++i) ++owners[free_pages[i]];
    for (size_t page = 1; page <= pages.size(); ++page) {
        if (owners[page] != 1) return fault(page, owners[page] == 0 ? " has leaked" : " is free and in use at once");
    }
    return statistics.pool_pages_free == counters.free_pages - counters.taken_pages ? "" : "pool_pages_free is wrong";
}

} // namespace gnomon::tests
