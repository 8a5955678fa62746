#include "lesser_device.h"

#include "shaders/do_nothing.h"
#include "shared_memory.h"
#include "shared_pipelines.h"

#include <gtest/gtest.h>

#include <map>
#include <string_view>

namespace gnomon::tests {
namespace {

enum MemoryType : uint32_t { kSpecialType, kGpuType, kCpuType, kMemoryTypes };
constexpr VkMemoryPropertyFlags kMappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

struct LesserState {
    LesserDevice* device = nullptr;
    uint32_t real_types = 0; // of the resource last asked about
    bool is_image = false;
    std::map<VkDeviceMemory, std::pair<LesserDevice::Heap*, VkDeviceSize>> allocations;
    std::map<VkDescriptorSetLayout, std::map<VkDescriptorType, uint32_t>> descriptors;
} lesser;

VKAPI_ATTR void VKAPI_CALL lesser_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
    vkGetPhysicalDeviceProperties(physical, properties);
    properties->limits.maxPerStageDescriptorStorageBuffers = lesser.device->storage_buffers;
    properties->limits.maxComputeSharedMemorySize = lesser.device->shared_bytes;
    properties->limits.maxPerStageDescriptorStorageImages = 8;
    properties->limits.maxPerStageDescriptorSamplers = 16;
}

VKAPI_ATTR void VKAPI_CALL lesser_chain(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* chain) {
    vkGetPhysicalDeviceProperties2(physical, chain);
    lesser_properties(physical, &chain->properties);
    for (auto* link = static_cast<VkBaseOutStructure*>(chain->pNext); link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
            reinterpret_cast<VkPhysicalDeviceVulkan11Properties*>(link)->maxMemoryAllocationSize =
                lesser.device->largest_allocation;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES)
            reinterpret_cast<VkPhysicalDeviceVulkan13Properties*>(link)->maxBufferSize = lesser.device->largest_buffer;
    }
}

VKAPI_ATTR void VKAPI_CALL lesser_memory(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties* memory) {
    const uint32_t cpu_heap = lesser.device->cpu.size != 0 ? 1 : 0;
    *memory = {kMemoryTypes,
               {{kMappable | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD, cpu_heap},
                {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                {kMappable, cpu_heap}},
               cpu_heap + 1,
               {{lesser.device->gpu.size, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {lesser.device->cpu.size, 0}}};
}

template <typename Handle, void (*Real)(VkDevice, Handle, VkMemoryRequirements*)>
VKAPI_ATTR void VKAPI_CALL lesser_requirements(VkDevice device, Handle resource, VkMemoryRequirements* requirements) {
    Real(device, resource, requirements);
    lesser.real_types = std::exchange(requirements->memoryTypeBits, (1 << kMemoryTypes) - 1);
    lesser.is_image = std::is_same_v<Handle, VkImage>;
}

VKAPI_ATTR VkResult VKAPI_CALL lesser_allocate(VkDevice, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                                               VkDeviceMemory* memory) {
    const bool is_cpu = info->memoryTypeIndex == kCpuType;
    LesserDevice::Heap& heap = is_cpu && lesser.device->cpu.size != 0 ? lesser.device->cpu : lesser.device->gpu;
    EXPECT_NE(info->memoryTypeIndex, kSpecialType);
    EXPECT_LE(info->allocationSize, std::min(heap.size, lesser.device->largest_allocation));
    if (heap.taken_by_others + heap.used + info->allocationSize > heap.size) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkMemoryPropertyFlags flags = is_cpu && !lesser.is_image ? kMappable : 0;
    *memory = device().allocate({info->allocationSize, 1, lesser.real_types}, flags).release();
    heap.used += info->allocationSize;
    lesser.allocations[*memory] = {&heap, info->allocationSize};
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL lesser_free(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks*) {
    const auto [heap, size] = lesser.allocations.extract(memory).mapped();
    heap->used -= size;
    vkFreeMemory(device, memory, nullptr);
}

VKAPI_ATTR VkResult VKAPI_CALL lesser_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                                                 const VkAllocationCallbacks* callbacks,
                                                 VkDescriptorSetLayout* layout) {
    const VkResult result = vkCreateDescriptorSetLayout(device, info, callbacks, layout);
    auto& counts = lesser.descriptors[*layout] = {};
    for (const VkDescriptorSetLayoutBinding& binding : std::span(info->pBindings, info->bindingCount))
        counts[binding.descriptorType] += binding.descriptorCount;
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL lesser_pipeline_layout(VkDevice device, const VkPipelineLayoutCreateInfo* info,
                                                      const VkAllocationCallbacks* callbacks,
                                                      VkPipelineLayout* layout) {
    std::map<VkDescriptorType, uint32_t> counts;
    for (VkDescriptorSetLayout set : std::span(info->pSetLayouts, info->setLayoutCount)) {
        for (const auto& [type, count] : lesser.descriptors.at(set)) counts[type] += count;
    }
    EXPECT_LE(counts.at(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER), lesser.device->storage_buffers);
    EXPECT_LE(counts.at(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE), 8U);
    EXPECT_LE(counts.at(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER), 16U);
    return vkCreatePipelineLayout(device, info, callbacks, layout);
}

VKAPI_ATTR VkResult VKAPI_CALL lesser_module(VkDevice device, const VkShaderModuleCreateInfo* given,
                                             const VkAllocationCallbacks* callbacks, VkShaderModule* module) {
    const uint32_t bytes = shared_memory_bytes({given->pCode, given->codeSize / 4});
    EXPECT_LE(bytes, lesser.device->shared_bytes);
    lesser.device->most_shared_bytes = std::max(lesser.device->most_shared_bytes, bytes);
    VkShaderModuleCreateInfo info = *given;
    if (lesser.device->empties_shaders) {
        info.codeSize = shaders::do_nothing.code.size_bytes();
        info.pCode = shaders::do_nothing.code.data();
    }
    const PFN_vkVoidFunction create = device_function_sharing_pipelines(device, "vkCreateShaderModule");
    return reinterpret_cast<PFN_vkCreateShaderModule>(create)(device, &info, callbacks, module);
}

template <typename Function>
PFN_vkVoidFunction untyped(Function* function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lesser_device_function(VkDevice device, const char* asked) {
    const std::string_view name = asked;
    if (name == "vkGetBufferMemoryRequirements")
        return untyped(&lesser_requirements<VkBuffer, vkGetBufferMemoryRequirements>);
    if (name == "vkGetImageMemoryRequirements")
        return untyped(&lesser_requirements<VkImage, vkGetImageMemoryRequirements>);
    if (name == "vkAllocateMemory") return untyped(lesser_allocate);
    if (name == "vkFreeMemory") return untyped(lesser_free);
    if (name == "vkCreateDescriptorSetLayout") return untyped(lesser_set_layout);
    if (name == "vkCreatePipelineLayout") return untyped(lesser_pipeline_layout);
    if (name == "vkCreateShaderModule") return untyped(lesser_module);
    return device_function_sharing_pipelines(device, asked);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lesser_instance_function(VkInstance instance, const char* asked) {
    const std::string_view name = asked;
    if (name == "vkGetPhysicalDeviceProperties") return untyped(lesser_properties);
    if (name == "vkGetPhysicalDeviceProperties2") return untyped(lesser_chain);
    if (name == "vkGetPhysicalDeviceMemoryProperties") return untyped(lesser_memory);
    if (name == "vkGetDeviceProcAddr") return untyped(lesser_device_function);
    return vkGetInstanceProcAddr(instance, asked);
}

} // namespace

LesserDevice::LesserDevice() {
    lesser = {this};
}

LesserDevice::~LesserDevice() {
    EXPECT_EQ(gpu.used + cpu.used, 0U);
    lesser = {};
}

GnomonContextDesc LesserDevice::context_desc() {
    GnomonContextDesc desc = device().context_desc();
    desc.frames_in_flight = 1;
    desc.get_instance_proc_addr = lesser_instance_function;
    return desc;
}

} // namespace gnomon::tests
