#include "renderer/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace gnomon::tools {
namespace {

constexpr VkImageUsageFlags kCanvasUsage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                           VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

uint32_t checked_layers(const Device& device, uint32_t layers) {
    const uint32_t most = device.properties().limits.maxImageArrayLayers;
    if (layers > most)
        throw std::runtime_error(fmt::format("{} lights need a mask each, and the device holds {}", layers, most));
    return std::max(layers, 1U);
}

} // namespace

MaskLayers mask_layers(const FrameRequest& request) {
    std::vector<uint32_t> all(request.pose.lights.size());
    std::iota(all.begin(), all.end(), 0);
    MaskLayers layers;
    if (request.masks) layers.lights = request.mask_lights.value_or(all);
    layers.read_count = layers.lights.size();

    std::vector<bool> listed(all.size());
    for (const uint32_t light : layers.lights) listed.at(light) = true;
    for (const uint32_t light : all) {
        if (!listed[light] && (!request.is_local(light) || !request.given_masks.empty()))
            layers.lights.push_back(light);
    }
    return layers;
}

Canvas::Canvas(const Device& device, Shape wanted)
    : shape(std::move(wanted)),
      surfaces(*shape.surfaces),
      masks(device, {surfaces.depth.size(), VK_FORMAT_R8_UNORM, kCanvasUsage, 1, checked_layers(device, shape.layers)}),
      local_mask(device, {shape.packs ? masks.size() : glm::uvec2(1), VK_FORMAT_R32G32B32A32_UINT, kCanvasUsage}),
      radiance(device, {shape.paints ? masks.size() : glm::uvec2(1), kRadianceFormat,
                        kCanvasUsage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}),
      fog(device, {shape.fogs ? masks.size() : glm::uvec2(1), kRadianceFormat, kCanvasUsage}),
      picture(device, {radiance.size(), VK_FORMAT_R8G8B8A8_UNORM, kCanvasUsage}) {
    for (uint32_t layer = 0; surfaces.depth_samples && layer < shape.layers; ++layer) {
        sample_masks.emplace_back(device, GpuImage::Shape{masks.size(), VK_FORMAT_R8_UNORM, kCanvasUsage, 1,
                                                          surfaces.depth_samples->samples()});
    }
}

void Canvas::discard(VkCommandBuffer commands) const {
    for (const GpuImage* image : {&masks, &local_mask, &radiance, &fog, &picture})
        image->transition(commands, kAnything, VK_IMAGE_LAYOUT_UNDEFINED, kCompute, VK_IMAGE_LAYOUT_GENERAL);
    for (const GpuImage& image : sample_masks)
        image.transition(commands, kAnything, VK_IMAGE_LAYOUT_UNDEFINED, kCompute, VK_IMAGE_LAYOUT_GENERAL);
}

} // namespace gnomon::tools
