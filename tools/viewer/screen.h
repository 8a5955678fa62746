// The window's swapchain, and Dear ImGui over it.
#pragma once

#include "renderer/resources.h"
#include "viewer/window.h"

namespace gnomon::tools {

class Screen {
public:
    Screen(const Device& device, const Window& window);
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    // Dear ImGui's calls go between these two.
    static void begin_widgets();
    static void end_widgets();

    // Shows the picture, which is in VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, under the widgets. It waits for the last
    // one.
    void present(const GpuImage& picture);

private:
    struct Page {
        VkImage image;
        Owned<VkImageView> view;
        Owned<VkFramebuffer> framebuffer;
        Owned<VkSemaphore> drawn;
    };

    void start_widgets();
    void make_swapchain();
    void record(const GpuImage& picture, const Page& page);

    const Device& device_;
    const Window& window_;
    Owned<VkSurfaceKHR> surface_;
    VkSurfaceFormatKHR format_;
    Owned<VkRenderPass> pass_;
    Owned<VkDescriptorPool> descriptors_;
    Owned<VkCommandBuffer> commands_;
    Owned<VkFence> finished_;
    Owned<VkSemaphore> acquired_;
    Owned<VkSwapchainKHR> swapchain_;
    std::vector<Page> pages_;
    VkExtent2D extent_{};
    bool is_stale_ = true;
};

} // namespace gnomon::tools
