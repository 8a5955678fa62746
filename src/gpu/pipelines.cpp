#include "gpu/pipelines.h"

#include <algorithm>

namespace gnomon::gpu {
namespace {

// Points into itself.
class Stages {
public:
    Stages(const Device& device, const Constants& constants) : device_(device), constants_(constants) {
        for (uint32_t id = 0; id < entries_.size(); ++id) entries_[id] = {id, id * uint32_t{sizeof id}, sizeof id};
    }
    Stages(const Stages&) = delete;
    Stages& operator=(const Stages&) = delete;

    void add(VkShaderStageFlagBits stage, const Shader& shader) {
        if (shader.code.empty()) return;
        const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                            shader.code.size_bytes(), shader.code.data()};
        modules_[count_] = {device_, device_.vkCreateShaderModule, code, "vkCreateShaderModule"};
        infos_[count_] = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                          nullptr,
                          0,
                          stage,
                          modules_[count_].get(),
                          "main",
                          &specialisation_};
        ++count_;
    }

    uint32_t count() const { return count_; }
    const VkPipelineShaderStageCreateInfo* infos() const { return infos_.data(); }

private:
    const Device& device_;
    Constants constants_;
    std::array<VkSpecializationMapEntry, std::tuple_size_v<Constants>> entries_{};
    VkSpecializationInfo specialisation_{std::tuple_size_v<Constants>, entries_.data(), sizeof constants_, &constants_};
    std::array<Owned<VkShaderModule, &Device::vkDestroyShaderModule>, 3> modules_;
    std::array<VkPipelineShaderStageCreateInfo, 3> infos_{};
    uint32_t count_ = 0;
};

VkPipeline create_compute_pipeline(const Layout& layout, const Pass& pass) {
    const Device& device = layout.device();
    Stages stages(device, pass.constants);
    stages.add(VK_SHADER_STAGE_COMPUTE_BIT, pass.shader);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = *stages.infos(), .layout = layout.pipeline()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(device.vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info, device.callbacks(),
                                          &pipeline),
          "vkCreateComputePipelines");
    return pipeline;
}

VkPipeline create_graphics_pipeline(const Layout& layout, const Pass& pass) {
    const Device& device = layout.device();
    Stages stages(device, pass.constants);
    stages.add(VK_SHADER_STAGE_VERTEX_BIT, pass.shader);
    stages.add(VK_SHADER_STAGE_GEOMETRY_BIT, pass.geometry);
    stages.add(VK_SHADER_STAGE_FRAGMENT_BIT, pass.fragment);

    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      nullptr,
                                                      0,
                                                      pass.has_depths,
                                                      pass.has_depths,
                                                      VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                   states};
    const VkPipelineRenderingCreateInfo formats{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .depthAttachmentFormat = pass.has_depths ? Image::kDepthFormat : VK_FORMAT_UNDEFINED};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            &formats,
                                            0,
                                            stages.count(),
                                            stages.infos(),
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &viewport,
                                            &raster,
                                            &samples,
                                            &depth,
                                            &blend,
                                            &dynamic,
                                            layout.pipeline()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(device.vkCreateGraphicsPipelines(device.handle(), device.pipeline_cache(), 1, &info, device.callbacks(),
                                           &pipeline),
          "vkCreateGraphicsPipelines");
    return pipeline;
}

} // namespace

Pipelines::Key Pipelines::key_of(const Pass& pass) {
    return {{pass.shader.code.data(), pass.geometry.code.data(), pass.fragment.code.data()}, pass.constants};
}

Pipelines::Entry& Pipelines::entry_of(const Pass& pass) {
    const std::lock_guard lock(entries_mutex_);
    return entries_[key_of(pass)];
}

void Pipelines::make(Entry& entry, const Pass& pass) const {
    if (entry.pipeline.get()) return;
    const auto create = pass.fragment.code.empty() ? create_compute_pipeline : create_graphics_pipeline;
    entry.pipeline = {layout_.device(), create(layout_, pass)};
}

void Pipelines::need(const Pass& pass) {
    Entry& entry = entry_of(pass);
    const std::lock_guard lock(entry.making);
    make(entry, pass);
}

void Pipelines::need_all(std::vector<Pass> passes) {
    // A slow one that started last would leave the other threads idle.
    std::ranges::sort(passes, std::greater{}, [](const Pass& pass) { return pass.shader.code.size(); });
    for (const Pass& pass : passes) {
        Entry& entry = entry_of(pass);
        if (const std::unique_lock lock(entry.making, std::try_to_lock); lock) make(entry, pass);
    }
    for (const Pass& pass : passes) need(pass);
}

VkPipeline Pipelines::of(const Pass& pass) const {
    const std::lock_guard lock(entries_mutex_);
    const auto found = entries_.find(key_of(pass));
    assert(found != entries_.end() && found->second.pipeline.get() && "its owner's list of needs has left it out");
    return found->second.pipeline.get();
}

} // namespace gnomon::gpu
