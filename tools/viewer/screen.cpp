#include "viewer/screen.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

Owned<VkSurfaceKHR> surface_of(const Device& device, const Window& window) {
    VkSurfaceKHR made = VK_NULL_HANDLE;
    check(glfwCreateWindowSurface(device.instance(), window.handle(), nullptr, &made), "glfwCreateWindowSurface");
    Owned<VkSurfaceKHR> surface(made,
                                [&device](VkSurfaceKHR old) { vkDestroySurfaceKHR(device.instance(), old, nullptr); });
    VkBool32 presents = VK_FALSE;
    check(vkGetPhysicalDeviceSurfaceSupportKHR(device.physical_device(), device.queue_family(), made, &presents),
          "vkGetPhysicalDeviceSurfaceSupportKHR");
    if (presents == VK_FALSE) {
        throw std::runtime_error(fmt::format("{} cannot draw on this display; choose another with --device",
                                             device.properties().deviceName));
    }
    return surface;
}

// The picture is already encoded for display, and an sRGB format would encode it again.
VkSurfaceFormatKHR plain_format(const Device& device, VkSurfaceKHR surface) {
    uint32_t count = 0;
    check(vkGetPhysicalDeviceSurfaceFormatsKHR(device.physical_device(), surface, &count, nullptr),
          "vkGetPhysicalDeviceSurfaceFormatsKHR");
    std::vector<VkSurfaceFormatKHR> formats(count);
    check(vkGetPhysicalDeviceSurfaceFormatsKHR(device.physical_device(), surface, &count, formats.data()),
          "vkGetPhysicalDeviceSurfaceFormatsKHR");
    const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offered) {
        return offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM;
    });
    return plain != formats.end() ? *plain : formats.at(0);
}

Owned<VkRenderPass> widget_pass(const Device& device, VkFormat format) {
    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    return device.create(vkCreateRenderPass, vkDestroyRenderPass,
                         {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass});
}

Owned<VkSemaphore> semaphore(const Device& device) {
    return device.create(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, Use after, VkImageLayout to) {
    const VkImageMemoryBarrier2 change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       .srcStageMask = kCopying.stages,
                                       .srcAccessMask = kCopying.access,
                                       .dstStageMask = after.stages,
                                       .dstAccessMask = after.access,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .image = image,
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &info);
}

VkOffset3D far_corner(uint32_t width, uint32_t height) {
    return {static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
}

} // namespace

Screen::Screen(const Device& device, const Window& window)
    : device_(device),
      window_(window),
      surface_(surface_of(device, window)),
      format_(plain_format(device, surface_.get())),
      pass_(widget_pass(device, format_.format)),
      commands_(device.command_buffer()),
      finished_(device.create(vkCreateFence, vkDestroyFence,
                              {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT})),
      acquired_(semaphore(device)) {
    start_widgets();
}

Screen::~Screen() {
    vkDeviceWaitIdle(device_.handle());
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Screen::start_widgets() {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 8};
    descriptors_ = device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                  {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,
                                   VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT, 8, 1, &size});
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForVulkan(window_.handle(), true);

    ImGui_ImplVulkan_InitInfo info{};
    info.Instance = device_.instance();
    info.PhysicalDevice = device_.physical_device();
    info.Device = device_.handle();
    info.QueueFamily = device_.queue_family();
    info.Queue = device_.queue();
    info.DescriptorPool = descriptors_.get();
    info.MinImageCount = info.ImageCount = 2;
    info.MSAASamples = VK_SAMPLE_COUNT_1_BIT;
#if IMGUI_VERSION_NUM < 19030
    ImGui_ImplVulkan_Init(&info, pass_.get());
#else
    info.RenderPass = pass_.get();
    ImGui_ImplVulkan_Init(&info);
#endif
#if IMGUI_VERSION_NUM < 19000
    device_.run(ImGui_ImplVulkan_CreateFontsTexture);
#endif
}

void Screen::begin_widgets() {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Screen::end_widgets() {
    ImGui::Render();
}

void Screen::make_swapchain() {
    check(vkDeviceWaitIdle(device_.handle()), "vkDeviceWaitIdle");
    pages_.clear();
    VkSurfaceCapabilitiesKHR can{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical_device(), surface_.get(), &can),
          "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    extent_ = {std::clamp(window_.size().x, can.minImageExtent.width, can.maxImageExtent.width),
               std::clamp(window_.size().y, can.minImageExtent.height, can.maxImageExtent.height)};
    swapchain_ = device_.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                                {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                 .surface = surface_.get(),
                                 .minImageCount = can.minImageCount,
                                 .imageFormat = format_.format,
                                 .imageColorSpace = format_.colorSpace,
                                 .imageExtent = extent_,
                                 .imageArrayLayers = 1,
                                 .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                 .preTransform = can.currentTransform,
                                 .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                 .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                 .clipped = VK_TRUE,
                                 .oldSwapchain = swapchain_.get()});
    uint32_t count = 0;
    check(vkGetSwapchainImagesKHR(device_.handle(), swapchain_.get(), &count, nullptr), "vkGetSwapchainImagesKHR");
    std::vector<VkImage> images(count);
    check(vkGetSwapchainImagesKHR(device_.handle(), swapchain_.get(), &count, images.data()),
          "vkGetSwapchainImagesKHR");
    for (VkImage image : images) {
        Page& page = pages_.emplace_back(Page{.image = image, .drawn = semaphore(device_)});
        page.view = device_.create(vkCreateImageView, vkDestroyImageView,
                                   {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = image,
                                    .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                    .format = format_.format,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
        VkImageView view = page.view.get();
        page.framebuffer = device_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                          {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_.get(), 1, &view,
                                           extent_.width, extent_.height, 1});
    }
    is_stale_ = false;
}

void Screen::record(const GpuImage& picture, const Page& page) {
    VkCommandBuffer commands = commands_.get();
    begin(commands);
    transition(commands, page.image, VK_IMAGE_LAYOUT_UNDEFINED, kCopying, kCopyTarget);
    const VkImageSubresourceLayers layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit whole{layer,
                            {{}, far_corner(picture.size().x, picture.size().y)},
                            layer,
                            {{}, far_corner(extent_.width, extent_.height)}};
    vkCmdBlitImage(commands, picture.handle(), kCopySource, page.image, kCopyTarget, 1, &whole, VK_FILTER_NEAREST);
    transition(commands, page.image, kCopyTarget, kDrawing, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);

    const VkRenderPassBeginInfo pass{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_.get(), page.framebuffer.get(), {{0, 0}, extent_}};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    // Widgets laid out before a resize could reach outside the framebuffer.
    if (picture.size() == glm::uvec2(extent_.width, extent_.height))
        ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
    vkCmdEndRenderPass(commands);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
}

void Screen::present(const GpuImage& picture) {
    VkFence fence = finished_.get();
    check(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
    if (is_stale_ || window_.size() != glm::uvec2(extent_.width, extent_.height)) make_swapchain();
    const auto goes_on = [&](VkResult result, const char* call) {
        const bool outdated = result == VK_ERROR_OUT_OF_DATE_KHR;
        if (!outdated && result != VK_SUBOPTIMAL_KHR) check(result, call);
        is_stale_ = is_stale_ || result != VK_SUCCESS;
        return !outdated;
    };

    uint32_t index = 0;
    VkSemaphore acquired = acquired_.get();
    VkSwapchainKHR swapchain = swapchain_.get();
    if (!goes_on(vkAcquireNextImageKHR(device_.handle(), swapchain, UINT64_MAX, acquired, VK_NULL_HANDLE, &index),
                 "vkAcquireNextImageKHR"))
        return;
    record(picture, pages_[index]);

    VkCommandBuffer commands = commands_.get();
    VkSemaphore drawn = pages_[index].drawn.get();
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &acquired, &stage, 1, &commands, 1, &drawn};
    check(vkResetFences(device_.handle(), 1, &fence), "vkResetFences");
    check(vkQueueSubmit(device_.queue(), 1, &submit, fence), "vkQueueSubmit");
    const VkPresentInfoKHR info{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn, 1, &swapchain, &index};
    goes_on(vkQueuePresentKHR(device_.queue(), &info), "vkQueuePresentKHR");
}

} // namespace gnomon::tools
