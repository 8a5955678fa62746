#include "maps/layer_maps.h"

namespace gnomon {
namespace {

constexpr const char* kLayersPurpose = "cascades (their count and resolution)";

} // namespace

void LayerMaps::prepare_image(std::shared_ptr<gpu::Image>& image, bool required, gpu::Image::Shape shape,
                              gpu::Image::Use use) {
    if (!required) {
        frames_.release(image);
    } else if (!image || image->shape() != shape) {
        frames_.replace(image, device_, shape, use, kLayersPurpose);
        initialised_ = false;
    }
}

void LayerMaps::prepare_ranges(VkDeviceSize bytes) {
    if (bytes == 0) {
        frames_.release(ranges_);
    } else if (!ranges_ || ranges_->range().size != bytes) {
        frames_.replace(ranges_, device_, bytes, gpu::Place::gpu, kLayersPurpose);
    }
}

void LayerMaps::prepare(gpu::Tables& tables, const Requirements& required) {
    prepare_ranges(sizeof(vec4) * kRangesPerLayerPage * required.layers * pages_per_layer(required.side));
    const gpu::Image::Shape shape{required.side, required.side, required.layers};
    prepare_image(layers_, required.layers != 0, {shape.width, shape.height, shape.layers + required.moment_layers},
                  gpu::Image::Use::storage);
    prepare_image(attachments_, required.layers != 0 && required.attachments, shape, gpu::Image::Use::depths);
    if (ranges_) tables.buffers[kLayerRangesBinding] = ranges_->range();
    if (layers_) tables.images[kLayersBinding] = layers_.get();
    if (attachments_) tables.images[kAttachmentsBinding] = attachments_.get();
}

void LayerMaps::start(gpu::Commands& commands) {
    if (std::exchange(initialised_, true)) return;
    if (layers_) commands.initialise(*layers_);
    if (attachments_) commands.initialise(*attachments_);
}

} // namespace gnomon
