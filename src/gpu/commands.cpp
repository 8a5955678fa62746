#include "gpu/commands.h"

namespace gnomon::gpu {

Commands::Commands(VkCommandBuffer handle, const Layout& layout, Frames& frames)
    : handle_(handle), device_(layout.device()), layout_(layout.pipeline()), frames_(frames) {
    const VkDescriptorSet tables = frames.current().tables.get();
    device_.vkCmdBindDescriptorSets(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &tables, 0, nullptr);
    stamp(nullptr);
}

void Commands::bind(const HostImages& images) {
    const DescriptorSet& set = frames_.take_images();
    set.write(images);
    const VkDescriptorSet handle = set.get();
    device_.vkCmdBindDescriptorSets(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 1, 1, &handle, 0, nullptr);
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

void Commands::copy(const Range& from, const Range& to) {
    const VkBufferCopy region{from.offset, to.offset, from.size};
    device_.vkCmdCopyBuffer(handle_, from.buffer, to.buffer, 1, &region);
}

void Commands::initialise(const Image& image) {
    const VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                        .srcStageMask = kShaders.stages,
                                        .srcAccessMask = kShaders.kinds,
                                        .dstStageMask = kShaders.stages,
                                        .dstAccessMask = kShaders.kinds,
                                        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image.handle(),
                                        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier};
    device_.vkCmdPipelineBarrier2(handle_, &info);
}

void Commands::stamp(const char* name) {
    frames_.current().timer.stamp(handle_, name);
}

void Commands::begin_pass(const Pass& pass, const void* params, uint32_t size) {
    if (device_.vkCmdBeginDebugUtilsLabelEXT) {
        const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = pass.name()};
        device_.vkCmdBeginDebugUtilsLabelEXT(handle_, &label);
    }
    device_.vkCmdBindPipeline(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, pass.pipeline());
    device_.vkCmdPushConstants(handle_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, size, params);
}

void Commands::launch(Groups groups) {
    device_.vkCmdDispatch(handle_, groups.x, groups.y, 1);
}

void Commands::launch(const Range& arguments) {
    device_.vkCmdDispatchIndirect(handle_, arguments.buffer, arguments.offset);
}

void Commands::end_pass(const Pass& pass) {
    if (device_.vkCmdEndDebugUtilsLabelEXT) device_.vkCmdEndDebugUtilsLabelEXT(handle_);
    stamp(pass.name());
}

} // namespace gnomon::gpu
