// The images that one shot is made in.
#pragma once

#include "renderer/camera_pass.h"

namespace gnomon::tools {

// The lights that get a mask of their own: first those that are read back, then the suns that shading needs.
struct MaskLayers {
    std::vector<uint32_t> lights;
    size_t read_count = 0;
};

MaskLayers mask_layers(const FrameRequest& request);

constexpr VkFormat kRadianceFormat = VK_FORMAT_R16G16B16A16_SFLOAT;

struct Canvas {
    // An image that is not needed has one pixel.
    struct Shape {
        std::shared_ptr<const Surfaces> surfaces;
        uint32_t layers;
        bool packs; // whether there are local lights
        bool paints;
        bool fogs;

        bool operator==(const Shape&) const = default;
    };

    Canvas(const Device& device, Shape wanted);

    // Puts all but the surfaces in VK_IMAGE_LAYOUT_GENERAL, with their contents undefined.
    void discard(VkCommandBuffer commands) const;

    Shape shape;
    const Surfaces& surfaces;
    GpuImage masks;
    std::vector<GpuImage> sample_masks; // with a multisampled depth, what Gnomon writes in place of each layer of those
    GpuImage local_mask;
    GpuImage radiance;
    GpuImage fog;
    GpuImage picture;
    DescriptorSet set;                      // of all these, for shading
    std::vector<DescriptorSet> sample_sets; // for each of the sample masks
};

struct Target {
    Shot shot;
    std::shared_ptr<const Canvas> canvas;
    bool observes = false; // the shadows of the shot with the same camera number, which stands elsewhere
    bool is_marked = true; // Gnomon saw its depth buffer before it drew

    // Otherwise a local light's mask comes out of the packed one.
    bool resolves(const FrameRequest& request, uint32_t light) const {
        return !request.packed_masks || !request.is_local(light) || observes;
    }
};

} // namespace gnomon::tools
