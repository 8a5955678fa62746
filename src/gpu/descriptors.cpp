#include "gpu/descriptors.h"

namespace gnomon::gpu {
namespace {

constexpr VkDescriptorType kBuffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kStorageImage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr VkDescriptorType kTexture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

struct Bindings {
    uint32_t first;
    uint32_t end;
};

constexpr Bindings kSetBindings[] = {{0, kPoolStoreBinding},
                                     {kPoolStoreBinding, kBindingCount},
                                     {0, kCentreMaskBinding + 1},
                                     {0, kLightGridsBinding + 1}};

VkDescriptorType type_of(uint32_t set, uint32_t binding) {
    if (set == kLookUpSet || set == kIncludeSet) return binding < kFrameBinding ? kTexture : kBuffer;
    if (set == kWorkSet) return binding < kInstancesBinding ? kStorageImage : kBuffer;
    return binding == kMaskBinding ? kStorageImage : kTexture;
}

} // namespace

Layout::Layout(const Device& device) : device_(device) {
    const VkSamplerCreateInfo nearest{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    sampler_ = {device, device.vkCreateSampler, nearest, "vkCreateSampler"};

    std::array<VkDescriptorSetLayout, kIncludeSet + 1> handles{};
    for (uint32_t number = 0; number < handles.size(); ++number) {
        std::array<VkDescriptorSetLayoutBinding, kBindingCount> bindings{};
        const auto [first, end] = kSetBindings[number];
        for (uint32_t binding = first; binding < end; ++binding) {
            const VkDescriptorType type = type_of(number, binding);
            const VkShaderStageFlags stages =
                number == kIncludeSet ? VkShaderStageFlags{VK_SHADER_STAGE_ALL} : kPassStages;
            bindings[binding] = {binding, type, 1, stages};
        }
        const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                   end - first, &bindings[first]};
        sets_[number] = {device, device.vkCreateDescriptorSetLayout, info, "vkCreateDescriptorSetLayout"};
        handles[number] = set(number);
    }

    const VkPushConstantRange constants{kPassStages, 0, kPushConstantBytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = kIncludeSet,
                                          .pSetLayouts = handles.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
    pipeline_ = {device, device.vkCreatePipelineLayout, info, "vkCreatePipelineLayout"};
}

DescriptorSet::DescriptorSet(const Layout& layout, uint32_t number)
    : device_(&layout.device()), sampler_(layout.sampler()), number_(number) {
    std::array<VkDescriptorPoolSize, kBindingCount> sizes{};
    const auto [first, end] = kSetBindings[number];
    for (uint32_t binding = first; binding < end; ++binding) sizes[binding] = {type_of(number, binding), 1};
    const VkDescriptorPoolCreateInfo pool{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, end - first, &sizes[first]};
    pool_ = {*device_, device_->vkCreateDescriptorPool, pool, "vkCreateDescriptorPool"};
    const VkDescriptorSetLayout set_layout = layout.set(number);
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_.get(), 1,
                                           &set_layout};
    check(device_->vkAllocateDescriptorSets(device_->handle(), &info, &set_), "vkAllocateDescriptorSets");
}

void DescriptorSet::write(const Tables& tables) const {
    const auto [first, end] = kSetBindings[number_];
    for (uint32_t binding = first; binding < end; ++binding) {
        if (type_of(number_, binding) != kBuffer) {
            const Image& image = *tables.images[binding - first];
            write_image(binding, image.view(), image.layout());
        } else {
            const bool is_grids = number_ == kIncludeSet && binding == kLightGridsBinding;
            write_buffer(binding, is_grids ? tables.light_grids : tables.buffers[binding]);
        }
    }
}

void DescriptorSet::write_buffer(uint32_t binding, const Range& range) const {
    const VkDescriptorBufferInfo info{range.buffer, range.offset, range.size};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, binding, 0, 1, kBuffer, nullptr, &info};
    device_->vkUpdateDescriptorSets(device_->handle(), 1, &write, 0, nullptr);
}

// Vulkan wants an image at every binding that a shader could read. Lavapipe 22 follows the others too, so none may keep
// one from the set's last use, which may be gone.
void DescriptorSet::write(const HostImages& images, const Image& stand_in) const {
    const auto write_any = [&](uint32_t binding, VkImageView view, VkImageLayout layout) {
        write_image(binding, view ? view : stand_in.view(), view ? layout : stand_in.layout());
    };
    write_any(kDepthBinding, images.depth, images.depth_layout);
    write_any(kNormalsBinding, images.normals, images.normals_layout);
    write_any(kCentreMaskBinding, images.centre_mask, VK_IMAGE_LAYOUT_GENERAL);
    write_any(kMaskBinding, images.mask, VK_IMAGE_LAYOUT_GENERAL);
}

void DescriptorSet::write_image(uint32_t binding, VkImageView view, VkImageLayout layout) const {
    const VkDescriptorImageInfo info{sampler_, view, layout};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, binding, 0, 1, type_of(number_, binding), &info};
    device_->vkUpdateDescriptorSets(device_->handle(), 1, &write, 0, nullptr);
}

} // namespace gnomon::gpu
