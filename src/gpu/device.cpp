#include "gpu/device.h"

#include <algorithm>
#include <string_view>

namespace gnomon::gpu {
namespace {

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
    const auto need = [&](bool holds, const char* what) {
        if (!holds) fail(GNOMON_MISSING_FEATURE, "%.100s lacks %s", properties.deviceName, what);
    };
    need(properties.apiVersion >= VK_API_VERSION_1_3, "Vulkan 1.3");
    need(properties.limits.maxComputeWorkGroupInvocations >= 256 && properties.limits.maxComputeWorkGroupSize[0] >= 256,
         "workgroups of 256 threads");
    need(properties.limits.maxPerStageDescriptorStorageBuffers >= 32, "32 storage buffers a shader");
    need(properties.limits.maxComputeSharedMemorySize >= 32768, "32 KiB of shared memory");
    return properties;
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

bool is_weak_at_rasterising(const VkPhysicalDeviceProperties& properties) {
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return true;
    constexpr std::string_view kNames[] = {"A30",   "A100", "A800", "H20",  "H100",  "H200",  "H800",
                                           "GH200", "B100", "B200", "B300", "GB200", "GB300", "Instinct"};
    for (std::string_view rest = properties.deviceName; !rest.empty();) {
        const size_t length = std::min(rest.find_first_of(" -"), rest.size());
        if (std::ranges::find(kNames, rest.substr(0, length)) != std::end(kNames)) return true;
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    return false;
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

Device::Device(const GnomonContextDesc& desc)
    : handle_(desc.device),
      pipeline_cache_(desc.pipeline_cache),
      has_geometry_shaders_(desc.enabled_features->vulkan10.geometryShader) {
    const PFN_vkGetInstanceProcAddr loader = desc.get_instance_proc_addr;
    const VkPhysicalDeviceProperties properties = usable_properties(loader, desc.instance, desc.physical_device);
    limits_ = properties.limits;
    missing_raster_feature_ = first_missing_raster_feature(*desc.enabled_features, limits_);
    has_weak_raster_hardware_ = is_weak_at_rasterising(properties);
    for_each_required(*desc.enabled_features, [](const char* name, VkBool32 flag) {
        if (!flag) fail(GNOMON_MISSING_FEATURE, "enabled_features lacks %s; see gnomon_query_features", name);
    });
    if (desc.host_allocator) callbacks_ = *desc.host_allocator;
    if (desc.allocator) allocator_ = *desc.allocator;
    GNOMON_LOAD(loader, desc.instance, vkGetPhysicalDeviceMemoryProperties)(desc.physical_device, &memory_);

    const auto device_loader = GNOMON_LOAD(loader, desc.instance, vkGetDeviceProcAddr);
#define GNOMON_LOAD_REQUIRED(name) name = GNOMON_LOAD(device_loader, handle_, name);
    GNOMON_DEVICE_FUNCTIONS(GNOMON_LOAD_REQUIRED)
    vkCmdBeginDebugUtilsLabelEXT =
        reinterpret_cast<PFN_vkCmdBeginDebugUtilsLabelEXT>(loader(desc.instance, "vkCmdBeginDebugUtilsLabelEXT"));
    vkCmdEndDebugUtilsLabelEXT =
        reinterpret_cast<PFN_vkCmdEndDebugUtilsLabelEXT>(loader(desc.instance, "vkCmdEndDebugUtilsLabelEXT"));
}

GnomonAllocation Device::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags properties) {
    GnomonAllocation allocation{};
    if (allocator_) {
        check(allocator_->allocate(allocator_->user, &requirements, properties, &allocation), "allocator.allocate");
    } else {
        allocation = allocate_directly(requirements, properties);
    }
    bytes_allocated_ += requirements.size;
    if ((properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) && !allocation.mapped) {
        free(allocation, requirements.size);
        fail(GNOMON_BAD_ARGUMENT, "allocator.allocate left `mapped` NULL for host-visible memory");
    }
    return allocation;
}

void Device::free(const GnomonAllocation& allocation, VkDeviceSize size) noexcept {
    if (allocator_) {
        allocator_->free(allocator_->user, &allocation);
    } else {
        vkFreeMemory(handle_, allocation.memory, callbacks());
    }
    bytes_allocated_ -= size;
}

GnomonAllocation Device::allocate_directly(const VkMemoryRequirements& requirements,
                                           VkMemoryPropertyFlags properties) const {
    // Vulkan orders memory types so that the first one that fits is the best.
    uint32_t type = 0;
    while (!(requirements.memoryTypeBits & (1U << type)) || (~memory_.memoryTypes[type].propertyFlags & properties)) {
        if (++type == memory_.memoryTypeCount) fail(GNOMON_VULKAN_FAILED, "no memory type has flags %u", properties);
    }
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, requirements.size, type};
    GnomonAllocation allocation{};
    check(vkAllocateMemory(handle_, &info, callbacks(), &allocation.memory), "vkAllocateMemory");
    if (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
        const VkResult result = vkMapMemory(handle_, allocation.memory, 0, VK_WHOLE_SIZE, 0, &allocation.mapped);
        if (result != VK_SUCCESS) vkFreeMemory(handle_, allocation.memory, callbacks());
        check(result, "vkMapMemory");
    }
    return allocation;
}

} // namespace gnomon::gpu
