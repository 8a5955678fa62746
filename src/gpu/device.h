// The host's Vulkan device, as the library reaches it.
#pragma once

#include "base/failure.h"

#include <array>
#include <numeric>
#include <optional>
#include <utility>

// clang-format off
#define GNOMON_DEVICE_FUNCTIONS(X) \
    X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBindBufferMemory) X(vkBindImageMemory) \
    X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) X(vkCmdCopyBuffer) X(vkCmdDispatch) X(vkCmdDispatchIndirect) \
    X(vkCmdFillBuffer) X(vkCmdPipelineBarrier2) X(vkCmdPushConstants) X(vkCmdWriteTimestamp2) X(vkCreateBuffer) \
    X(vkCreateComputePipelines) X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateImage) \
    X(vkCreateImageView) X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateSampler) X(vkCreateShaderModule) \
    X(vkDestroyBuffer) X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) X(vkDestroyImage) \
    X(vkDestroyImageView) X(vkDestroyPipeline) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) X(vkDestroySampler) \
    X(vkDestroyShaderModule) X(vkFreeMemory) X(vkGetBufferDeviceAddress) X(vkGetBufferMemoryRequirements) \
    X(vkGetImageMemoryRequirements) X(vkGetQueryPoolResults) X(vkMapMemory) X(vkResetQueryPool) \
    X(vkUpdateDescriptorSets) X(vkCmdUpdateBuffer) X(vkCreateGraphicsPipelines) X(vkCmdBeginRendering) \
    X(vkCmdEndRendering) X(vkCmdDrawIndirect) X(vkCmdSetViewport) X(vkCmdSetScissor)
// clang-format on

namespace gnomon::gpu {

void check(VkResult result, const char* call);

// Switches on the features that the library needs; fails, naming it, at the first that the device lacks.
void query_features(PFN_vkGetInstanceProcAddr loader, VkInstance instance, VkPhysicalDevice physical_device,
                    GnomonFeatures& features);

// What memory.h works from.
struct MemoryState {
    std::optional<GnomonAllocator> allocator;
    VkPhysicalDeviceMemoryProperties properties{};
    VkDeviceSize largest_allocation = 0;
    VkDeviceSize largest_buffer = 0;
    std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> bytes_held{};
};

// A device for counting creates buffers and images to learn their sizes, but gives them no memory.
enum class Purpose { drawing, counting };

class Device {
public:
    Device(const GnomonContextDesc& desc, Purpose purpose);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    VkDevice handle() const { return handle_; }
    VkPipelineCache pipeline_cache() const { return pipeline_cache_; }
    const VkAllocationCallbacks* callbacks() const { return callbacks_ ? &*callbacks_ : nullptr; }
    const VkPhysicalDeviceLimits& limits() const { return limits_; }
    // The first feature that drawing with the hardware needs and the host has not enabled, or null.
    const char* missing_raster_feature() const { return missing_raster_feature_; }
    bool has_geometry_shaders() const { return has_geometry_shaders_; }
    bool is_cpu() const { return is_cpu_; }

    MemoryState& memory() { return memory_; }
    const MemoryState& memory() const { return memory_; }
    uint64_t bytes_allocated() const { return std::reduce(memory_.bytes_held.begin(), memory_.bytes_held.end()); }

#define GNOMON_DECLARE(name) PFN_##name name = nullptr;
    GNOMON_DEVICE_FUNCTIONS(GNOMON_DECLARE)
    GNOMON_DECLARE(vkCmdBeginDebugUtilsLabelEXT) // these two are null unless the host enabled their extension
    GNOMON_DECLARE(vkCmdEndDebugUtilsLabelEXT)
#undef GNOMON_DECLARE

private:
    VkDevice handle_;
    VkPipelineCache pipeline_cache_;
    std::optional<VkAllocationCallbacks> callbacks_;
    VkPhysicalDeviceLimits limits_{};
    MemoryState memory_;
    const char* missing_raster_feature_ = nullptr;
    bool has_geometry_shaders_;
    bool is_cpu_ = false;
};

// Owns one Vulkan object. `Destroy` is the member of Device that destroys it.
template <typename Handle, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(const Device& device, Handle handle) : device_(&device), handle_(handle) {}

    template <typename Create, typename Info>
    Owned(const Device& device, Create create, const Info& info, const char* call) : device_(&device) {
        check(create(device.handle(), &info, device.callbacks(), &handle_), call);
    }

    Owned(Owned&& other) noexcept
        : device_(std::exchange(other.device_, nullptr)), handle_(std::exchange(other.handle_, Handle{})) {}
    Owned& operator=(Owned other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owned() {
        if (device_) (device_->*Destroy)(device_->handle(), handle_, device_->callbacks());
    }

    Handle get() const { return handle_; }

private:
    const Device* device_ = nullptr;
    Handle handle_{};
};

} // namespace gnomon::gpu
