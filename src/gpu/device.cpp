#include "gpu/device.h"

#include "gpu/bindings.h"

#include <algorithm>

namespace gnomon::gpu {
namespace {

constexpr uint32_t kMostGroupThreads = 256;

template <typename Function>
Function found(PFN_vkVoidFunction function, const char* name) {
    if (!function) fail(GNOMON_MISSING_FEATURE, "%s is missing; the instance must ask for Vulkan 1.3", name);
    return reinterpret_cast<Function>(function);
}

#define GNOMON_LOAD(loader, object, name) found<PFN_##name>((loader)(object, #name), #name)

// The one list of required features: calls visit(name, flag) for each.
template <typename Features, typename Visit>
void for_each_required(Features& features, Visit visit) {
    visit("shaderInt64", features.vulkan10.shaderInt64);
    visit("shaderStorageImageWriteWithoutFormat", features.vulkan10.shaderStorageImageWriteWithoutFormat);
    visit("bufferDeviceAddress", features.vulkan12.bufferDeviceAddress);
    visit("hostQueryReset", features.vulkan12.hostQueryReset);
    visit("synchronization2", features.vulkan13.synchronization2);
    visit("maintenance4", features.vulkan13.maintenance4); // glslc gives the sizes of workgroups as LocalSizeId
}

template <typename Features, typename Visit>
void for_each_raster_feature(Features& features, Visit visit) {
    visit("fragmentStoresAndAtomics", features.vulkan10.fragmentStoresAndAtomics);
    visit("shaderClipDistance", features.vulkan10.shaderClipDistance);
    visit("shaderOutputLayer", features.vulkan12.shaderOutputLayer);
    visit("dynamicRendering", features.vulkan13.dynamicRendering);
}

const char* first_missing_raster_feature(const GnomonFeatures& features, const VkPhysicalDeviceLimits& limits) {
    const char* missing = nullptr;
    for_each_raster_feature(features, [&](const char* name, VkBool32 flag) {
        if (!flag && !missing) missing = name;
    });
    const uint32_t side = std::min({limits.maxFramebufferWidth, limits.maxFramebufferHeight,
                                    limits.maxViewportDimensions[0], limits.maxViewportDimensions[1]});
    return !missing && side < GNOMON_MAX_IMAGE_SIDE ? "a maxFramebufferWidth of 16384" : missing;
}

VkPhysicalDeviceProperties usable_properties(PFN_vkGetInstanceProcAddr loader, VkInstance instance,
                                             VkPhysicalDevice physical_device) {
    VkPhysicalDeviceProperties properties{};
    GNOMON_LOAD(loader, instance, vkGetPhysicalDeviceProperties)(physical_device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3)
        fail(GNOMON_MISSING_FEATURE, "%.100s lacks Vulkan 1.3", properties.deviceName);
    // Images and buffers are checked as they are made. Of other limits the library needs only what Vulkan guarantees.
    const auto need = [&](const char* name, uint32_t offered, uint32_t needed) {
        if (offered >= needed) return;
        fail(GNOMON_MISSING_FEATURE, "%.100s has a %s of %u, and Gnomon needs %u", properties.deviceName, name, offered,
             needed);
    };
    const VkPhysicalDeviceLimits& limits = properties.limits;
    need("maxComputeWorkGroupInvocations", limits.maxComputeWorkGroupInvocations, kMostGroupThreads);
    need("maxComputeWorkGroupSize[0]", limits.maxComputeWorkGroupSize[0], kMostGroupThreads);
    need("maxPerStageDescriptorStorageBuffers", limits.maxPerStageDescriptorStorageBuffers, kStorageBufferCount);
    need("maxDescriptorSetStorageBuffers", limits.maxDescriptorSetStorageBuffers, kStorageBufferCount);
    return properties;
}

MemoryState memory_state(const GnomonContextDesc& desc) {
    const PFN_vkGetInstanceProcAddr loader = desc.get_instance_proc_addr;
    VkPhysicalDeviceVulkan13Properties vulkan13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties vulkan11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &vulkan13};
    VkPhysicalDeviceProperties2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &vulkan11};
    GNOMON_LOAD(loader, desc.instance, vkGetPhysicalDeviceProperties2)(desc.physical_device, &chain);
    MemoryState memory{.largest_allocation = vulkan11.maxMemoryAllocationSize,
                       .largest_buffer = vulkan13.maxBufferSize};
    GNOMON_LOAD(loader, desc.instance, vkGetPhysicalDeviceMemoryProperties)(desc.physical_device, &memory.properties);
    if (desc.allocator) memory.allocator = *desc.allocator;
    return memory;
}

template <typename Result, typename... Arguments>
VKAPI_ATTR Result VKAPI_CALL do_nothing(Arguments... /*unused*/) {
    return Result();
}

void leave_out(auto&... functions) {
    ((functions = do_nothing), ...);
}

} // namespace

void check(VkResult result, const char* call) {
    switch (result) {
        case VK_SUCCESS:
            return;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            fail(GNOMON_OUT_OF_MEMORY, "%s ran out of CPU memory", call);
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            fail(GNOMON_OUT_OF_MEMORY, "%s ran out of GPU memory", call);
        default:
            fail(GNOMON_VULKAN_FAILED, "%s failed with VkResult %d", call, static_cast<int>(result));
    }
}

void query_features(PFN_vkGetInstanceProcAddr loader, VkInstance instance, VkPhysicalDevice physical_device,
                    GnomonFeatures& features) {
    const VkPhysicalDeviceProperties properties = usable_properties(loader, instance, physical_device);
    GnomonFeatures offered{};
    offered.vulkan13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    offered.vulkan12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &offered.vulkan13};
    VkPhysicalDeviceFeatures2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offered.vulkan12};
    GNOMON_LOAD(loader, instance, vkGetPhysicalDeviceFeatures2)(physical_device, &chain);
    offered.vulkan10 = chain.features;

    for_each_required(offered, [&](const char* name, VkBool32 flag) {
        if (!flag) fail(GNOMON_MISSING_FEATURE, "%.100s lacks the feature %s", properties.deviceName, name);
    });
    for_each_required(features, [](const char*, VkBool32& flag) { flag = VK_TRUE; });
    if (!first_missing_raster_feature(offered, properties.limits)) {
        for_each_raster_feature(features, [](const char*, VkBool32& flag) { flag = VK_TRUE; });
    }
}

Device::Device(const GnomonContextDesc& desc, Purpose purpose)
    : handle_(desc.device),
      pipeline_cache_(desc.pipeline_cache),
      has_geometry_shaders_(desc.enabled_features->vulkan10.geometryShader) {
    const PFN_vkGetInstanceProcAddr loader = desc.get_instance_proc_addr;
    const VkPhysicalDeviceProperties properties = usable_properties(loader, desc.instance, desc.physical_device);
    limits_ = properties.limits;
    is_cpu_ = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    missing_raster_feature_ = first_missing_raster_feature(*desc.enabled_features, limits_);
    for_each_required(*desc.enabled_features, [](const char* name, VkBool32 flag) {
        if (!flag) fail(GNOMON_MISSING_FEATURE, "enabled_features lacks %s; see gnomon_query_features", name);
    });
    if (desc.host_allocator) callbacks_ = *desc.host_allocator;
    memory_ = memory_state(desc);

    const auto device_loader = GNOMON_LOAD(loader, desc.instance, vkGetDeviceProcAddr);
#define GNOMON_LOAD_REQUIRED(name) name = GNOMON_LOAD(device_loader, handle_, name);
    GNOMON_DEVICE_FUNCTIONS(GNOMON_LOAD_REQUIRED)
    vkCmdBeginDebugUtilsLabelEXT =
        reinterpret_cast<PFN_vkCmdBeginDebugUtilsLabelEXT>(loader(desc.instance, "vkCmdBeginDebugUtilsLabelEXT"));
    vkCmdEndDebugUtilsLabelEXT =
        reinterpret_cast<PFN_vkCmdEndDebugUtilsLabelEXT>(loader(desc.instance, "vkCmdEndDebugUtilsLabelEXT"));
    if (purpose == Purpose::drawing) return;
    memory_.allocator.reset();
    leave_out(vkAllocateMemory, vkFreeMemory, vkMapMemory, vkBindBufferMemory, vkBindImageMemory,
              vkGetBufferDeviceAddress, vkCreateImageView, vkUpdateDescriptorSets);
}

} // namespace gnomon::gpu
