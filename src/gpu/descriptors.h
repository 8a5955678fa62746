// The one layout of all pipelines, and the descriptor sets that go with it.
#pragma once

#include "gpu/bindings.h"
#include "gpu/resources.h"

#include <array>
#include <span>

namespace gnomon::gpu {

constexpr uint32_t kPushConstantBytes = 128;
constexpr VkShaderStageFlags kPassStages =
    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

// In place of a set's number: the copy of the look-up set that hosts bind, which is in no pipeline of the library's.
constexpr uint32_t kIncludeSet = kHostSet + 1;

class Layout {
public:
    explicit Layout(const Device& device);

    const Device& device() const { return device_; }
    VkDescriptorSetLayout set(uint32_t number) const { return sets_[number].get(); }
    // It is not part of the set layouts, so those of all contexts are compatible.
    VkSampler sampler() const { return sampler_.get(); }
    VkPipelineLayout pipeline() const { return pipeline_.get(); }

private:
    const Device& device_;
    Owned<VkSampler, &Device::vkDestroySampler> sampler_;
    std::array<Owned<VkDescriptorSetLayout, &Device::vkDestroyDescriptorSetLayout>, kIncludeSet + 1> sets_;
    Owned<VkPipelineLayout, &Device::vkDestroyPipelineLayout> pipeline_;
};

// What the look-up set and the work set point at, by binding. The work set's images are the first of the look-up set's.
struct Tables {
    std::array<const Image*, kFrameBinding> images{};
    std::array<Range, kBindingCount> buffers{};
    Range light_grids;
    const Image* stand_in = nullptr; // for an image that the host's set has no use for
};

// What the host's set points at. A stand-in takes the place of any that is null.
struct HostImages {
    VkImageView depth = VK_NULL_HANDLE;
    VkImageLayout depth_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageView normals = VK_NULL_HANDLE;
    VkImageLayout normals_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageView mask = VK_NULL_HANDLE;
    VkImageView centre_mask = VK_NULL_HANDLE;
};

class DescriptorSet {
public:
    DescriptorSet(const Layout& layout, uint32_t number);

    void write(const Tables& tables) const;
    void write(const HostImages& images, const Image& stand_in) const;
    void write_light_grids(const Range& grids) const { write_buffer(kLightGridsBinding, grids); }
    VkDescriptorSet get() const { return set_; }

private:
    void write_buffer(uint32_t binding, const Range& range) const;
    void write_image(uint32_t binding, VkImageView view, VkImageLayout layout) const;

    const Device* device_;
    VkSampler sampler_;
    uint32_t number_;
    Owned<VkDescriptorPool, &Device::vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

} // namespace gnomon::gpu
