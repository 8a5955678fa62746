#include "renderer/device.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) {
    (*static_cast<std::function<void(const char*)>*>(listener))(data->pMessage);
    return VK_FALSE;
}

// Adds the extension to `wanted` if it is among those that `enumerate` lists.
bool add_if_offered(const char* name, const auto& enumerate, std::vector<const char*>& wanted) {
    uint32_t count = 0;
    enumerate(&count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    enumerate(&count, offered.data());
    const auto is_named = [&](const VkExtensionProperties& one) { return std::string_view(one.extensionName) == name; };
    if (std::ranges::none_of(offered, is_named)) return false;
    wanted.push_back(name);
    return true;
}

int preference(const DeviceInfo& device) {
    if (!device.problem.empty()) return 0;
    if (device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return 1;
    return device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

uint32_t graphics_family(const DeviceInfo& device) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device.handle, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device.handle, &count, families.data());
    constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t family = 0; family < count; ++family) {
        if ((families[family].queueFlags & kNeeded) == kNeeded) return family;
    }
    throw std::runtime_error(fmt::format("{} has no graphics queue", device.properties.deviceName));
}

} // namespace

void check(VkResult result, const char* call) {
    if (result == VK_SUCCESS) return;
    const bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    throw std::runtime_error(memory ? fmt::format("{} ran out of memory", call)
                                    : fmt::format("{} failed with VkResult {}", call, static_cast<int>(result)));
}

VulkanInstance::VulkanInstance(std::function<void(const char*)> listener, std::vector<const char*> extensions)
    : listener_(std::move(listener)) {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    if (listener_)
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    // Drivers that are built on another API, such as MoltenVK, are listed only on request.
    const bool lists_all = add_if_offered(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME,
                                          std::bind_front(vkEnumerateInstanceExtensionProperties, nullptr), extensions);
    const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronisation};
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "gnomon", .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = listener_ ? &checks : nullptr,
        .flags = lists_all ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
        .pApplicationInfo = &application,
        .enabledLayerCount = listener_ ? 1U : 0U,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
        .ppEnabledExtensionNames = extensions.data()};

    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw std::runtime_error("no Vulkan device: no driver is installed");
    if (result == VK_ERROR_LAYER_NOT_PRESENT) throw std::runtime_error("Vulkan's validation layer is not installed");
    check(result, "vkCreateInstance");
    instance_ = {instance, [](VkInstance made) { vkDestroyInstance(made, nullptr); }};
    if (!listener_) return;

    const VkDebugUtilsMessengerCreateInfoEXT messenger_info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = report,
        .pUserData = &listener_};
    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(create(instance, &messenger_info, nullptr, &messenger), "vkCreateDebugUtilsMessengerEXT");
    messenger_ = {messenger, [=](VkDebugUtilsMessengerEXT made) { destroy(instance, made, nullptr); }};
}

std::vector<DeviceInfo> VulkanInstance::devices() const {
    uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(handle(), &count, nullptr) != VK_SUCCESS || count == 0) {
        throw std::runtime_error("no Vulkan device: the installed drivers found none");
    }
    std::vector<VkPhysicalDevice> handles(count);
    check(vkEnumeratePhysicalDevices(handle(), &count, handles.data()), "vkEnumeratePhysicalDevices");
    std::vector<DeviceInfo> devices;
    for (VkPhysicalDevice device : handles) {
        DeviceInfo& info = devices.emplace_back(DeviceInfo{device});
        vkGetPhysicalDeviceProperties(device, &info.properties);
        GnomonFeatures features{.size = sizeof features};
        GnomonError error{};
        gnomon_query_features(vkGetInstanceProcAddr, handle(), device, &features, &error);
        info.problem = error.message;
    }
    return devices;
}

DeviceInfo VulkanInstance::choose(std::optional<uint32_t> number) const {
    const std::vector<DeviceInfo> all = devices();
    if (number >= all.size()) {
        throw std::runtime_error(fmt::format("there is no device {}; `gnomon devices` lists them", number.value_or(0)));
    }
    const auto worse = [](const DeviceInfo& a, const DeviceInfo& b) { return preference(a) < preference(b); };
    const DeviceInfo& chosen = number ? all[*number] : *std::max_element(all.begin(), all.end(), worse);
    if (!chosen.problem.empty()) throw std::runtime_error(chosen.problem);
    return chosen;
}

Device::Device(const VulkanInstance& instance, const DeviceInfo& info, std::vector<const char*> extensions)
    : instance_(instance.handle()), info_(info), family_(graphics_family(info)) {
    features_.vulkan13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    features_.vulkan12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features_.vulkan13};
    features_.vulkan11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features_.vulkan12};
    features_.vulkan13.shaderDemoteToHelperInvocation = VK_TRUE;
    features_.vulkan13.maintenance4 = VK_TRUE;
    VkPhysicalDeviceFeatures available{};
    vkGetPhysicalDeviceFeatures(info.handle, &available);
    features_.vulkan10.geometryShader = available.geometryShader;
    features_.vulkan10.shaderStorageImageExtendedFormats = available.shaderStorageImageExtendedFormats;
    call(gnomon_query_features, vkGetInstanceProcAddr, instance_, info.handle, &features_);

    add_if_offered("VK_KHR_portability_subset",
                   std::bind_front(vkEnumerateDeviceExtensionProperties, info.handle, nullptr), extensions);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .pNext = &features_.vulkan11,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue,
                                         .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                         .ppEnabledExtensionNames = extensions.data(),
                                         .pEnabledFeatures = &features_.vulkan10};
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(info.handle, &device_info, nullptr, &device), "vkCreateDevice");
    device_ = {device, [](VkDevice made) { vkDestroyDevice(made, nullptr); }};
    vkGetDeviceQueue(device, family_, 0, &queue_);
    pool_ = create(vkCreateCommandPool, vkDestroyCommandPool,
                   {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family_});
}

GnomonContextDesc Device::context_desc() const {
    return {.size = sizeof(GnomonContextDesc),
            .get_instance_proc_addr = functions_,
            .instance = instance_,
            .physical_device = info_.handle,
            .device = handle(),
            .enabled_features = &features_};
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& requirements,
                                       VkMemoryPropertyFlags properties) const {
    VkPhysicalDeviceMaintenance3Properties limits{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
    vkGetPhysicalDeviceProperties2(info_.handle, &chain);
    if (requirements.size > limits.maxMemoryAllocationSize) {
        throw std::runtime_error(
            fmt::format("{} MiB in one piece is over the device's maxMemoryAllocationSize of {} MiB",
                        requirements.size >> 20, limits.maxMemoryAllocationSize >> 20));
    }
    constexpr VkMemoryPropertyFlags kOnlyFaster =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    constexpr VkMemoryPropertyFlags kOrdinary =
        kOnlyFaster | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(info_.handle, &memory);
    for (const VkMemoryPropertyFlags needed : {properties, properties & ~kOnlyFaster}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            const auto [flags, heap] = memory.memoryTypes[type];
            const bool suits = (requirements.memoryTypeBits >> type & 1) && !(needed & ~flags) && !(flags & ~kOrdinary);
            if (!suits || requirements.size > memory.memoryHeaps[heap].size) continue;
            const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                                      VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
            const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, requirements.size,
                                            type};
            VkDeviceMemory made = VK_NULL_HANDLE;
            const VkResult result = vkAllocateMemory(handle(), &info, nullptr, &made);
            if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) continue;
            check(result, "vkAllocateMemory");
            return own(made, vkFreeMemory);
        }
    }
    throw std::runtime_error(
        fmt::format("no memory heap of {} has room for {} MiB", info_.properties.deviceName, requirements.size >> 20));
}

Owned<VkCommandBuffer> Device::command_buffer() const {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    if (spare_commands_.empty()) {
        const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        check(vkAllocateCommandBuffers(handle(), &info, &commands), "vkAllocateCommandBuffers");
    } else {
        commands = spare_commands_.back();
        spare_commands_.pop_back();
    }
    return {commands, [this](VkCommandBuffer used) {
                vkResetCommandBuffer(used, VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT);
                spare_commands_.push_back(used);
            }};
}

void Device::submit(VkCommandBuffer commands, VkFence fence) const {
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &info, fence), "vkQueueSubmit");
}

void Device::wait_and_reset(VkFence fence) const {
    check(vkWaitForFences(handle(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
    check(vkResetFences(handle(), 1, &fence), "vkResetFences");
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) const {
    const Owned<VkCommandBuffer> commands = command_buffer();
    begin(commands.get());
    record(commands.get());
    submit(commands.get(), VK_NULL_HANDLE);
    check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

void begin(VkCommandBuffer commands) {
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &info), "vkBeginCommandBuffer");
}

} // namespace gnomon::tools
