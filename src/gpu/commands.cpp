#include "gpu/commands.h"

namespace gnomon::gpu {

Commands::Commands(VkCommandBuffer handle, const Pipelines& pipelines, Frames& frames)
    : handle_(handle),
      device_(pipelines.layout().device()),
      pipelines_(pipelines),
      layout_(pipelines.layout().pipeline()),
      frames_(frames) {
    bind_tables(VK_PIPELINE_BIND_POINT_COMPUTE);
    timestamp(nullptr);
}

void Commands::bind(const HostImages& images) {
    const VkDescriptorSet handle = frames_.take_images(images);
    device_.vkCmdBindDescriptorSets(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, kHostSet, 1, &handle, 0, nullptr);
}

void Commands::barrier(Access before, Access after) {
    const VkMemoryBarrier2 barrier{
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, before.stages, before.kinds, after.stages, after.kinds};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    device_.vkCmdPipelineBarrier2(handle_, &info);
}

void Commands::clear(const Range& range) {
    device_.vkCmdFillBuffer(handle_, range.buffer, range.offset, range.size, 0);
}

void Commands::write(const Range& range, const void* bytes) {
    device_.vkCmdUpdateBuffer(handle_, range.buffer, range.offset, range.size, bytes);
}

void Commands::copy(const Range& from, const Range& to) {
    const VkBufferCopy region{from.offset, to.offset, from.size};
    device_.vkCmdCopyBuffer(handle_, from.buffer, to.buffer, 1, &region);
}

void Commands::initialise(const Image& image) {
    transition(image, image.layers(0, image.shape().layers), VK_IMAGE_LAYOUT_UNDEFINED, image.layout());
}

void Commands::bind_tables(VkPipelineBindPoint point) {
    const VkDescriptorSet sets[] = {frames_.current().look_up.get(), frames_.current().work.get()};
    device_.vkCmdBindDescriptorSets(handle_, point, layout_, kLookUpSet, 2, sets, 0, nullptr);
}

void Commands::render(const RenderTarget& target, const Range& arguments) {
    constexpr VkImageLayout kAttached = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
    assert(target.first_layer == 0 || target.layers == 1);
    const Image* const image = target.depths;
    VkRenderingAttachmentInfo depths{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageLayout = kAttached,
        .loadOp = target.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
    VkImageSubresourceRange layers{};
    if (image) {
        depths.imageView = target.layers == 1 ? image->layer_view(target.first_layer) : image->view();
        layers = image->layers(target.first_layer, target.layers == 1 ? 1 : image->shape().layers);
        transition(*image, layers, target.clears ? VK_IMAGE_LAYOUT_UNDEFINED : image->layout(), kAttached);
    }
    const VkRect2D area{{0, 0}, {target.side, target.side}};
    const VkViewport viewport{0, 0, static_cast<float>(target.side), static_cast<float>(target.side), 0, 1};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = area,
                               .layerCount = target.layers,
                               .pDepthAttachment = image ? &depths : nullptr};
    bind_tables(VK_PIPELINE_BIND_POINT_GRAPHICS);
    device_.vkCmdBeginRendering(handle_, &info);
    device_.vkCmdSetViewport(handle_, 0, 1, &viewport);
    device_.vkCmdSetScissor(handle_, 0, 1, &area);
    device_.vkCmdDrawIndirect(handle_, arguments.buffer, arguments.offset, 1, 0);
    device_.vkCmdEndRendering(handle_);
    if (image) transition(*image, layers, kAttached, image->layout());
}

void Commands::transition(const Image& image, const VkImageSubresourceRange& layers, VkImageLayout from,
                          VkImageLayout to) {
    const VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                        .srcStageMask = kAnything.stages,
                                        .srcAccessMask = kAnything.kinds,
                                        .dstStageMask = kAnything.stages,
                                        .dstAccessMask = kAnything.kinds,
                                        .oldLayout = from,
                                        .newLayout = to,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image.handle(),
                                        .subresourceRange = layers};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier};
    device_.vkCmdPipelineBarrier2(handle_, &info);
}

void Commands::timestamp(const char* name) {
    frames_.current().timer.timestamp(handle_, name);
}

void Commands::begin_pass(const Pass& pass, VkPipelineBindPoint point, const void* params, uint32_t size) {
    if (device_.vkCmdBeginDebugUtilsLabelEXT) {
        const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                         .pLabelName = pass.shader.name};
        device_.vkCmdBeginDebugUtilsLabelEXT(handle_, &label);
    }
    device_.vkCmdBindPipeline(handle_, point, pipelines_.of(pass));
    device_.vkCmdPushConstants(handle_, layout_, kPassStages, 0, size, params);
}

void Commands::launch(Groups groups) {
    device_.vkCmdDispatch(handle_, groups.x, groups.y, groups.z);
}

void Commands::launch(const Range& arguments) {
    device_.vkCmdDispatchIndirect(handle_, arguments.buffer, arguments.offset);
}

void Commands::end_pass(const Pass& pass) {
    if (device_.vkCmdEndDebugUtilsLabelEXT) device_.vkCmdEndDebugUtilsLabelEXT(handle_);
    timestamp(pass.shader.name);
}

} // namespace gnomon::gpu
