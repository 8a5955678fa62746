// A Vulkan device with one queue. Every failure is a std::runtime_error of one line.
#pragma once

#include <gnomon/gnomon.h>

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gnomon::tools {

void check(VkResult result, const char* call);

// Calls a function of gnomon.h, adding its last argument, and throws its error.
template <typename Function, typename... Arguments>
void call(Function function, Arguments... arguments) {
    GnomonError error{};
    if (function(arguments..., &error) != GNOMON_OK) throw std::runtime_error(error.message);
}

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

struct DeviceInfo {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    std::string problem; // why it cannot run Gnomon; empty if it can
};

class VulkanInstance {
public:
    // With a listener, the validation layer and its synchronisation checks are on, and report to it.
    explicit VulkanInstance(std::function<void(const char*)> listener = {}, std::vector<const char*> extensions = {});
    VulkanInstance(const VulkanInstance&) = delete;
    VulkanInstance& operator=(const VulkanInstance&) = delete;

    VkInstance handle() const { return instance_.get(); }
    std::vector<DeviceInfo> devices() const;

    // The device with that number, or the fastest kind that can run Gnomon.
    DeviceInfo choose(std::optional<uint32_t> number) const;

private:
    std::function<void(const char*)> listener_;
    Owned<VkInstance> instance_;
    Owned<VkDebugUtilsMessengerEXT> messenger_;
};

class Device {
public:
    Device(const VulkanInstance& instance, const DeviceInfo& info, std::vector<const char*> extensions = {});

    VkDevice handle() const { return device_.get(); }
    VkInstance instance() const { return instance_; }
    VkPhysicalDevice physical_device() const { return info_.handle; }
    VkQueue queue() const { return queue_; }
    uint32_t queue_family() const { return family_; }
    const VkPhysicalDeviceProperties& properties() const { return info_.properties; }

    // What Gnomon needs to know of the device.
    GnomonContextDesc context_desc() const;

    // For Gnomon's calls, and for those that make shader modules and compute pipelines.
    void route_through(PFN_vkGetInstanceProcAddr functions) { functions_ = functions; }

    template <typename Function>
    Function routed(const char* name) const {
        const auto find = reinterpret_cast<PFN_vkGetDeviceProcAddr>(functions_(instance_, "vkGetDeviceProcAddr"));
        return reinterpret_cast<Function>(find(handle(), name));
    }

    template <typename Handle, typename Info>
    Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                         void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                         const std::type_identity_t<Info>& info) const {
        Handle made{};
        check(make(handle(), &info, nullptr, &made), "making a Vulkan object");
        return own(made, destroy);
    }

    template <typename Handle>
    Owned<Handle> own(Handle made, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
        return {made, [device = handle(), destroy](Handle object) { destroy(device, object, nullptr); }};
    }

    Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags properties) const;
    Owned<VkCommandBuffer> command_buffer() const;
    void submit(VkCommandBuffer commands, VkFence fence) const;
    void wait_and_reset(VkFence fence) const;

    // Records, submits and waits.
    void run(const std::function<void(VkCommandBuffer)>& record) const;

private:
    VkInstance instance_;
    DeviceInfo info_;
    uint32_t family_;
    GnomonFeatures features_{.size = sizeof(GnomonFeatures)};
    PFN_vkGetInstanceProcAddr functions_ = vkGetInstanceProcAddr;
    Owned<VkDevice> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    Owned<VkCommandPool> pool_;

    // Reused, and freed only with the pool. Debian 12's validation layer may forget a freed one's debug labels later,
    // on another thread and with no lock, when its handle is already being recorded again.
    mutable std::vector<VkCommandBuffer> spare_commands_;
};

void begin(VkCommandBuffer commands);

} // namespace gnomon::tools
