// Records into the host's command buffer. Nothing here can fail.
#pragma once

#include "gpu/frames.h"
#include "gpu/queue.h"

#include <type_traits>

namespace gnomon::gpu {

struct Access {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 kinds;

    constexpr Access operator|(Access other) const { return {stages | other.stages, kinds | other.kinds}; }
};

constexpr Access kShaders{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT |
                                                                      VK_ACCESS_2_SHADER_STORAGE_READ_BIT |
                                                                      VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT};
constexpr Access kDrawing{VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT,
                          VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
constexpr Access kAnything{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, kDrawing.kinds};
constexpr Access kIndirect{VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
constexpr Access kCopies{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                         VK_ACCESS_2_TRANSFER_READ_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT};
constexpr Access kCpuReads{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};

struct Groups {
    uint32_t x = 1;
    uint32_t y = 1;
    uint32_t z = 1;
};

// About as many as keep a large GPU busy, and a driver that runs on the CPU.
constexpr uint32_t kFullGpuGroups = 4096;
constexpr uint32_t kFullCpuGroups = 128;

// At least `count` workgroups, for a shader that calls group_index().
constexpr Groups in_rows(uint32_t count) {
    return {count < kGroupsPerRow ? count : kGroupsPerRow, divide_up(count, kGroupsPerRow)};
}

// What a graphics pass draws to: a square with no attachment, or layers of an image.
struct RenderTarget {
    uint32_t side;
    const Image* depths = nullptr;
    uint32_t first_layer = 0;
    uint32_t layers = 1;
    bool clears = true;
};

class Commands {
public:
    Commands(VkCommandBuffer handle, const Pipelines& pipelines, Frames& frames);

    // Uses one of the sets that Frames::reserve_images made room for.
    void bind(const HostImages& images);

    // `size` is Groups, or the Range that holds a VkDispatchIndirectCommand. Adds a debug label and a timestamp.
    template <typename Size, typename Params>
    void dispatch(const Pass& pass, const Size& size, const Params& params) {
        static_assert(sizeof params <= kPushConstantBytes && std::is_trivially_copyable_v<Params>);
        begin_pass(pass, VK_PIPELINE_BIND_POINT_COMPUTE, &params, sizeof params);
        launch(size);
        end_pass(pass);
    }

    // `arguments` holds a VkDrawIndirectCommand.
    template <typename Params>
    void draw(const Pass& pass, const RenderTarget& target, const Range& arguments, const Params& params) {
        begin_pass(pass, VK_PIPELINE_BIND_POINT_GRAPHICS, &params, sizeof params);
        render(target, arguments);
        end_pass(pass);
    }

    void barrier(Access before, Access after);
    void clear(const Range& range);
    void write(const Range& range, const void* bytes);
    void copy(const Range& from, const Range& to);

    // Takes the image to its layout and forgets what it held.
    void initialise(const Image& image);

    // Charges the time since the last pass to `name`, a static string.
    void timestamp(const char* name);

private:
    void bind_tables(VkPipelineBindPoint point);
    void transition(const Image& image, const VkImageSubresourceRange& layers, VkImageLayout from, VkImageLayout to);
    void render(const RenderTarget& target, const Range& arguments);
    void begin_pass(const Pass& pass, VkPipelineBindPoint point, const void* params, uint32_t size);
    void launch(Groups groups);
    void launch(const Range& arguments);
    void end_pass(const Pass& pass);

    VkCommandBuffer handle_;
    const Device& device_;
    const Pipelines& pipelines_;
    VkPipelineLayout layout_;
    Frames& frames_;
};

} // namespace gnomon::gpu
