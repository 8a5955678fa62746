#include "gpu/pipelines.h"

namespace gnomon::gpu {
namespace {

constexpr VkDescriptorType kBuffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kStorageImage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr VkDescriptorType kTexture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkShaderStageFlagBits kCompute = VK_SHADER_STAGE_COMPUTE_BIT;

Owned<VkDescriptorSetLayout, &Device::vkDestroyDescriptorSetLayout> set_layout(
    const Device& device, std::span<const VkDescriptorSetLayoutBinding> bindings) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<uint32_t>(bindings.size()),
                                               .pBindings = bindings.data()};
    return {device, device.vkCreateDescriptorSetLayout, info, "vkCreateDescriptorSetLayout"};
}

} // namespace

Layout::Layout(const Device& device) : device_(device) {
    const VkSamplerCreateInfo nearest{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    sampler_ = {device, device.vkCreateSampler, nearest, "vkCreateSampler"};

    std::array<VkDescriptorSetLayoutBinding, kBindingCount> table_bindings{};
    for (uint32_t binding = 0; binding < kBindingCount; ++binding) {
        table_bindings[binding] = {binding, binding == kPoolBinding ? kStorageImage : kBuffer, 1, kCompute};
    }
    tables_ = set_layout(device, table_bindings);

    const VkSampler sampler = sampler_.get();
    const VkDescriptorSetLayoutBinding image_bindings[] = {{kDepthBinding, kTexture, 1, kCompute, &sampler},
                                                           {kNormalsBinding, kTexture, 1, kCompute, &sampler},
                                                           {kMaskBinding, kStorageImage, 1, kCompute}};
    images_ = set_layout(device, image_bindings);

    const VkDescriptorSetLayout sets[] = {tables(), images()};
    const VkPushConstantRange constants{kCompute, 0, kPushConstantBytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 2,
                                          .pSetLayouts = sets,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
    pipeline_ = {device, device.vkCreatePipelineLayout, info, "vkCreatePipelineLayout"};
}

Pass::Pass(const Layout& layout, const char* name, std::span<const uint32_t> words) : name_(name) {
    const Device& device = layout.device();
    const VkShaderModuleCreateInfo code{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()};
    const Owned<VkShaderModule, &Device::vkDestroyShaderModule> module(device, device.vkCreateShaderModule, code,
                                                                       "vkCreateShaderModule");
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = kCompute,
                                                     .module = module.get(),
                                                     .pName = "main"},
                                           .layout = layout.pipeline()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(device.vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info, device.callbacks(),
                                          &pipeline),
          "vkCreateComputePipelines");
    pipeline_ = {device, pipeline};
}

DescriptorSet::DescriptorSet(const Device& device, VkDescriptorSetLayout layout,
                             std::span<const VkDescriptorPoolSize> sizes)
    : device_(&device) {
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = 1,
                                          .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                          .pPoolSizes = sizes.data()};
    pool_ = {device, device.vkCreateDescriptorPool, pool, "vkCreateDescriptorPool"};
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_.get(), 1,
                                           &layout};
    check(device.vkAllocateDescriptorSets(device.handle(), &info, &set_), "vkAllocateDescriptorSets");
}

DescriptorSet DescriptorSet::for_tables(const Layout& layout) {
    const VkDescriptorPoolSize sizes[] = {{kStorageImage, 1}, {kBuffer, kBindingCount - 1}};
    return {layout.device(), layout.tables(), sizes};
}

DescriptorSet DescriptorSet::for_images(const Layout& layout) {
    const VkDescriptorPoolSize sizes[] = {{kStorageImage, 1}, {kTexture, 2}};
    return {layout.device(), layout.images(), sizes};
}

void DescriptorSet::write(const Tables& tables) const {
    write_image(kPoolBinding, kStorageImage, tables.pool, VK_IMAGE_LAYOUT_GENERAL);
    for (uint32_t binding = kPoolBinding + 1; binding < kBindingCount; ++binding) {
        const Range& range = tables.buffers[binding];
        const VkDescriptorBufferInfo info{range.buffer, range.offset, range.size};
        VkWriteDescriptorSet write = write_of(binding, kBuffer);
        write.pBufferInfo = &info;
        device_->vkUpdateDescriptorSets(device_->handle(), 1, &write, 0, nullptr);
    }
}

void DescriptorSet::write(const HostImages& images) const {
    write_image(kDepthBinding, kTexture, images.depth, images.depth_layout);
    write_image(kNormalsBinding, kTexture, images.normals, images.normals_layout);
    write_image(kMaskBinding, kStorageImage, images.mask, VK_IMAGE_LAYOUT_GENERAL);
}

VkWriteDescriptorSet DescriptorSet::write_of(uint32_t binding, VkDescriptorType type) const {
    return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set_,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = type};
}

void DescriptorSet::write_image(uint32_t binding, VkDescriptorType type, VkImageView view, VkImageLayout layout) const {
    if (!view) return;
    const VkDescriptorImageInfo info{VK_NULL_HANDLE, view, layout};
    VkWriteDescriptorSet write = write_of(binding, type);
    write.pImageInfo = &info;
    device_->vkUpdateDescriptorSets(device_->handle(), 1, &write, 0, nullptr);
}

} // namespace gnomon::gpu
