// Pipeline layouts, with their descriptor sets and pipelines.
#pragma once

#include "renderer/device.h"

#include <span>

namespace gnomon::tools {

struct DescriptorSet {
    Owned<VkDescriptorPool> pool;
    VkDescriptorSet handle = VK_NULL_HANDLE;
};

// Triangles with no vertex buffers. The viewport, the scissor and the depth comparison are dynamic.
struct GraphicsDesc {
    std::span<const uint32_t> vertex;
    std::span<const uint32_t> fragment;
    uint32_t variant = 0; // the fragment shader's constant 0
    std::span<const VkFormat> colors;
    VkFormat depth = VK_FORMAT_UNDEFINED;
    uint32_t samples = 1;
    bool blends = false; // premultiplied colour over what is there
    bool writes_depth = true;
};

// One set of images, in the order of their bindings, then perhaps Gnomon's set, and 128 bytes of push constants.
class Program {
public:
    Program(const Device& device, VkShaderStageFlags stages, std::vector<VkDescriptorType> images,
            VkDescriptorSetLayout shadows = VK_NULL_HANDLE);

    VkPipelineLayout layout() const { return layout_.get(); }
    Owned<VkShaderModule> module(std::span<const uint32_t> words) const;
    Owned<VkPipeline> compute_pipeline(std::span<const uint32_t> words) const;
    Owned<VkPipeline> graphics_pipeline(const GraphicsDesc& desc) const;
    DescriptorSet set(std::span<const VkDescriptorImageInfo> images) const;

    void bind(VkCommandBuffer commands, const DescriptorSet& set, VkDescriptorSet shadows = VK_NULL_HANDLE) const;

    template <typename Params>
    void push(VkCommandBuffer commands, const Params& params) const {
        static_assert(sizeof params <= 128);
        vkCmdPushConstants(commands, layout(), stages_, 0, sizeof params, &params);
    }

private:
    const Device& device_;
    VkShaderStageFlags stages_;
    std::vector<VkDescriptorType> types_;
    Owned<VkDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout> layout_;
};

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, const Owned<VkShaderModule>& module);

} // namespace gnomon::tools
