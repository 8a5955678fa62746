// Objects named by handles that notice when they are stale.
#pragma once

#include "base/failure.h"
#include "base/lists.h"

#include <cassert>
#include <optional>

namespace gnomon {

// A handle is a generation, which is never 0, above an index. Freed indices are used again, so they stay small.
template <typename Handle, typename Item>
class Handles {
public:
    static uint32_t index_of(Handle handle) { return static_cast<uint32_t>(handle.id); }

    size_t count() const { return entries_.size() - free_.size(); }

    // The index that add() will use. After this call add() cannot fail.
    uint32_t reserve() {
        if (free_.empty()) {
            make_room(free_, entries_.size() + 1);
            entries_.emplace_back();
            free_.push_back(static_cast<uint32_t>(entries_.size() - 1));
        }
        return free_.back();
    }

    Handle add(Item item) {
        const uint32_t index = reserve();
        free_.pop_back();
        entries_[index].item = std::move(item);
        return handle_at(index);
    }

    // Null if the handle is stale or zero.
    Item* find(Handle handle) {
        const uint32_t index = index_of(handle);
        if (index >= entries_.size() || handle_at(index).id != handle.id) return nullptr;
        std::optional<Item>& item = entries_[index].item;
        return item ? &*item : nullptr;
    }

    // `name` is the caller's field or parameter.
    Item& get(Handle handle, const char* name) {
        GNOMON_REQUIRE(handle.id != 0, "%s is the zero handle", name);
        Item* const item = find(handle);
        if (!item) fail(GNOMON_STALE_HANDLE, "%s was destroyed, or is not of this context", name);
        return *item;
    }

    void remove(Handle handle) noexcept {
        assert(find(handle) && free_.size() < free_.capacity());
        Entry& entry = entries_[index_of(handle)];
        entry.item.reset();
        if (++entry.generation == 0) entry.generation = 1;
        free_.push_back(index_of(handle));
    }

    template <typename Visit>
    void for_each(Visit visit) {
        for (uint32_t index = 0; index < entries_.size(); ++index) {
            if (entries_[index].item) visit(handle_at(index), *entries_[index].item);
        }
    }

private:
    struct Entry {
        uint32_t generation = 1;
        std::optional<Item> item;
    };

    Handle handle_at(uint32_t index) const { return {(uint64_t{entries_[index].generation} << 32) | index}; }

    std::vector<Entry> entries_;
    std::vector<uint32_t> free_; // has room for every entry
};

} // namespace gnomon
