#include "shared_pipelines.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace gnomon::tests {
namespace {

std::map<const uint32_t*, VkShaderModule> shared_modules;                      // by their code, which is static
std::map<std::pair<VkShaderModule, std::string>, VkPipeline> shared_pipelines; // and by their constants' bytes

VKAPI_ATTR VkResult VKAPI_CALL share_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                                            const VkAllocationCallbacks*, VkShaderModule* module) {
    VkShaderModule& kept = shared_modules[info->pCode];
    const VkResult result = kept ? VK_SUCCESS : vkCreateShaderModule(device, info, nullptr, &kept);
    *module = kept;
    return result;
}

VKAPI_ATTR void VKAPI_CALL keep_module(VkDevice, VkShaderModule, const VkAllocationCallbacks*) {}

VKAPI_ATTR VkResult VKAPI_CALL share_pipeline(VkDevice device, VkPipelineCache cache, uint32_t,
                                              const VkComputePipelineCreateInfo* info, const VkAllocationCallbacks*,
                                              VkPipeline* pipeline) {
    std::string constants;
    if (const VkSpecializationInfo* given = info->stage.pSpecializationInfo)
        constants.assign(static_cast<const char*>(given->pData), given->dataSize);
    VkPipeline& kept = shared_pipelines[{info->stage.module, constants}];
    const VkResult result = kept ? VK_SUCCESS : vkCreateComputePipelines(device, cache, 1, info, nullptr, &kept);
    *pipeline = kept;
    return result;
}

VKAPI_ATTR void VKAPI_CALL keep_pipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks* callbacks) {
    if (std::ranges::none_of(shared_pipelines, [&](const auto& kept) { return kept.second == pipeline; }))
        vkDestroyPipeline(device, pipeline, callbacks);
}

} // namespace

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function_sharing_pipelines(VkDevice device, const char* asked) {
    const std::string_view name = asked;
    if (name == "vkCreateShaderModule") return reinterpret_cast<PFN_vkVoidFunction>(share_module);
    if (name == "vkDestroyShaderModule") return reinterpret_cast<PFN_vkVoidFunction>(keep_module);
    if (name == "vkCreateComputePipelines") return reinterpret_cast<PFN_vkVoidFunction>(share_pipeline);
    if (name == "vkDestroyPipeline") return reinterpret_cast<PFN_vkVoidFunction>(keep_pipeline);
    return vkGetDeviceProcAddr(device, asked);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL function_sharing_pipelines(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkGetDeviceProcAddr"
               ? reinterpret_cast<PFN_vkVoidFunction>(device_function_sharing_pipelines)
               : vkGetInstanceProcAddr(instance, name);
}

void destroy_shared_pipelines(VkDevice device) {
    for (const auto& [key, pipeline] : shared_pipelines) vkDestroyPipeline(device, pipeline, nullptr);
    for (const auto& [code, module] : shared_modules) vkDestroyShaderModule(device, module, nullptr);

    shared_pipelines.clear();
    shared_modules.clear();
}

} // namespace gnomon::tests
