// Compute and graphics pipelines. Each is made once, by the first thread that needs it.
#pragma once

#include "gpu/descriptors.h"

#include <map>
#include <mutex>

namespace gnomon::gpu {

// The build generates something that converts to this for each file, in "shaders/<name>.h".
struct Shader {
    constexpr Shader() = default;
    constexpr Shader(const auto& generated) : name(generated.name), code(generated.code) {}

    const char* name = nullptr;
    std::span<const uint32_t> code;
};

// The shaders' specialisation constants, by constant_id.
using Constants = std::array<uint32_t, 6>;

// All that a pipeline is made from. With a fragment shader it draws triangles from no vertex buffer, on both sides.
struct Pass {
    Shader shader; // compute, or vertex
    Constants constants{};
    Shader geometry{};
    Shader fragment{};
    bool has_depths = false; // an attachment that keeps the greatest; otherwise none at all
};

// Each part of the library tells one of these which passes it will run, so a frame and a loading thread cannot differ.
class PassNeeds {
public:
    virtual void need(const Pass& pass) = 0;

protected:
    ~PassNeeds() = default;
};

// The one part of a context that several threads may use at once.
class Pipelines final : public PassNeeds {
public:
    explicit Pipelines(const Layout& layout) : layout_(layout) {}

    // Makes its pipeline, or waits for the thread that is making it.
    void need(const Pass& pass) override;

    // The same for each, but threads that are given the same ones share the work.
    void need_all(std::vector<Pass> passes);

    // Of a pass that this thread has needed.
    VkPipeline of(const Pass& pass) const;

    const Layout& layout() const { return layout_; }

private:
    using Key = std::pair<std::array<const uint32_t*, 3>, Constants>;
    struct Entry {
        std::mutex making;
        Owned<VkPipeline, &Device::vkDestroyPipeline> pipeline;
    };

    static Key key_of(const Pass& pass);
    Entry& entry_of(const Pass& pass);
    void make(Entry& entry, const Pass& pass) const;

    const Layout& layout_;
    mutable std::mutex entries_mutex_;
    std::map<Key, Entry> entries_;
};

} // namespace gnomon::gpu
