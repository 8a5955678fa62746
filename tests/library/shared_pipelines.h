// On a software driver, compiling shaders is most of what a context costs. So the tests' contexts share their
// pipelines.
#pragma once

#include <vulkan/vulkan.h>

namespace gnomon::tests {

// Through these, a compute pipeline is made once and never destroyed.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL function_sharing_pipelines(VkInstance instance, const char* name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function_sharing_pipelines(VkDevice device, const char* asked);

void destroy_shared_pipelines(VkDevice device);

} // namespace gnomon::tests
