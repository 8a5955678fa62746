#include "renderer/program.h"

namespace gnomon::tools {

Program::Program(const Device& device, VkShaderStageFlags stages, std::vector<VkDescriptorType> images,
                 VkDescriptorSetLayout shadows)
    : device_(device), stages_(stages), types_(std::move(images)) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (uint32_t i = 0; i < types_.size(); ++i) bindings.push_back({i, types_[i], 1, stages});
    set_layout_ = device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                 static_cast<uint32_t>(bindings.size()), bindings.data()});
    const VkDescriptorSetLayout sets[] = {set_layout_.get(), shadows};
    const VkPushConstantRange constants{stages, 0, 128};
    layout_ = device.create(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, shadows ? 2U : 1U, sets, 1, &constants});
}

Owned<VkShaderModule> Program::module(std::span<const uint32_t> words) const {
    return device_.create(device_.routed<PFN_vkCreateShaderModule>("vkCreateShaderModule"),
                          device_.routed<PFN_vkDestroyShaderModule>("vkDestroyShaderModule"),
                          {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(), words.data()});
}

Owned<VkPipeline> Program::compute_pipeline(std::span<const uint32_t> words) const {
    const Owned<VkShaderModule> shader = module(words);
    const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                           stage_of(VK_SHADER_STAGE_COMPUTE_BIT, shader), layout()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const auto create = device_.routed<PFN_vkCreateComputePipelines>("vkCreateComputePipelines");
    check(create(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "vkCreateComputePipelines");
    return device_.own(pipeline, device_.routed<PFN_vkDestroyPipeline>("vkDestroyPipeline"));
}

Owned<VkPipeline> Program::graphics_pipeline(const GraphicsDesc& desc) const {
    const Owned<VkShaderModule> vertex = module(desc.vertex);
    const Owned<VkShaderModule> fragment = module(desc.fragment);
    const VkSpecializationMapEntry entry{0, 0, sizeof desc.variant};
    const VkSpecializationInfo specialisation{1, &entry, sizeof desc.variant, &desc.variant};
    VkPipelineShaderStageCreateInfo stages[] = {stage_of(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                                                stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    stages[1].pSpecializationInfo = &specialisation;

    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(desc.samples)};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = desc.depth != VK_FORMAT_UNDEFINED,
        .depthWriteEnable = desc.writes_depth};
    const auto color_count = static_cast<uint32_t>(desc.colors.size());
    const std::vector<VkPipelineColorBlendAttachmentState> writes(
        color_count, {.blendEnable = desc.blends,
                      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                      .colorWriteMask = 0xf});
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = color_count,
                                                    .pAttachments = writes.data()};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                     VK_DYNAMIC_STATE_DEPTH_COMPARE_OP};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 3,
                                                   states};
    const VkPipelineRenderingCreateInfo formats{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, color_count, desc.colors.data(), desc.depth};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = 2,
                                            .pStages = stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout()};
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
          "vkCreateGraphicsPipelines");
    return device_.own(made, vkDestroyPipeline);
}

DescriptorSet Program::set(std::span<const VkDescriptorImageInfo> images) const {
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(types_.size());
    for (const VkDescriptorType type : types_) sizes.push_back({type, 1});
    DescriptorSet set{device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1,
                                      static_cast<uint32_t>(sizes.size()), sizes.data()})};
    VkDescriptorSetLayout set_layout = set_layout_.get();
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, set.pool.get(), 1,
                                           &set_layout};
    check(vkAllocateDescriptorSets(device_.handle(), &info, &set.handle), "vkAllocateDescriptorSets");
    for (uint32_t i = 0; i < images.size(); ++i) {
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set.handle, i, 0, 1, types_[i], &images[i]};
        vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
    return set;
}

void Program::bind(VkCommandBuffer commands, const DescriptorSet& set, VkDescriptorSet shadows) const {
    const VkPipelineBindPoint point =
        stages_ == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    const VkDescriptorSet sets[] = {set.handle, shadows};
    vkCmdBindDescriptorSets(commands, point, layout(), 0, shadows ? 2 : 1, sets, 0, nullptr);
}

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, const Owned<VkShaderModule>& module) {
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module.get(), "main"};
}

} // namespace gnomon::tools
