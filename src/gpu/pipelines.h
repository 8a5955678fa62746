// Compute pipelines, their one layout, and the descriptor sets that go with it.
#pragma once

#include "gpu/resources.h"
#include "gpu/shared.h"

#include <array>
#include <span>

namespace gnomon::gpu {

constexpr uint32_t kPushConstantBytes = 128;

class Layout {
public:
    explicit Layout(const Device& device);

    const Device& device() const { return device_; }
    VkDescriptorSetLayout tables() const { return tables_.get(); }
    VkDescriptorSetLayout images() const { return images_.get(); }
    VkPipelineLayout pipeline() const { return pipeline_.get(); }

private:
    const Device& device_;
    Owned<VkSampler, &Device::vkDestroySampler> sampler_;
    Owned<VkDescriptorSetLayout, &Device::vkDestroyDescriptorSetLayout> tables_;
    Owned<VkDescriptorSetLayout, &Device::vkDestroyDescriptorSetLayout> images_;
    Owned<VkPipelineLayout, &Device::vkDestroyPipelineLayout> pipeline_;
};

class Pass {
public:
    // The build generates a `shader` for each file, in "shaders/<name>.h".
    Pass(const Layout& layout, const auto& shader) : Pass(layout, shader.name, shader.code) {}
    Pass(const Layout& layout, const char* name, std::span<const uint32_t> words);

    const char* name() const { return name_; }
    VkPipeline pipeline() const { return pipeline_.get(); }

private:
    const char* name_;
    Owned<VkPipeline, &Device::vkDestroyPipeline> pipeline_;
};

// What set 0 points at.
struct Tables {
    VkImageView pool = VK_NULL_HANDLE;
    std::array<Range, kBindingCount> buffers{};
};

// What set 1 points at. A pass that does not use an image may leave it null.
struct HostImages {
    VkImageView depth = VK_NULL_HANDLE;
    VkImageLayout depth_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageView normals = VK_NULL_HANDLE;
    VkImageLayout normals_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageView mask = VK_NULL_HANDLE;
};

class DescriptorSet {
public:
    DescriptorSet(const Device& device, VkDescriptorSetLayout layout, std::span<const VkDescriptorPoolSize> sizes);
    static DescriptorSet for_tables(const Layout& layout);
    static DescriptorSet for_images(const Layout& layout);

    void write(const Tables& tables) const;
    void write(const HostImages& images) const;
    VkDescriptorSet get() const { return set_; }

private:
    VkWriteDescriptorSet write_of(uint32_t binding, VkDescriptorType type) const;
    void write_image(uint32_t binding, VkDescriptorType type, VkImageView view, VkImageLayout layout) const;

    const Device* device_;
    Owned<VkDescriptorPool, &Device::vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

} // namespace gnomon::gpu
