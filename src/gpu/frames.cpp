#include "gpu/frames.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace gnomon::gpu {

Frame::Frame(Device& device, const Layout& layout, VkDeviceSize readback_bytes)
    : look_up(layout, kLookUpSet),
      work(layout, kWorkSet),
      readback(device, readback_bytes, Place::cpu),
      timer(device) {}

Frames::Frames(Device& device, const Layout& layout, uint32_t in_flight, VkDeviceSize readback_bytes)
    : device_(device), layout_(layout) {
    for (uint32_t i = 0; i < in_flight; ++i) slots_.push_back(std::make_unique<Frame>(device, layout, readback_bytes));
}

void Frames::prepare(VkDeviceSize argument_bytes) {
    constexpr VkDeviceSize kSmallest = 65536;
    const VkDeviceSize wanted = std::bit_ceil(std::max(argument_bytes, kSmallest));
    std::unique_ptr<Buffer>& arguments = slot(number_ + 1).arguments;
    if (!arguments || arguments->range().size < wanted) {
        arguments = std::make_unique<Buffer>(device_, wanted, Place::cpu);
    }
}

void Frames::begin(const Tables& tables, bool timed) noexcept {
    ++number_;
    std::erase_if(kept_, [&](const Kept& kept) { return kept.last_use + slots_.size() <= number_; });
    Frame& frame = current();
    frame.number = 0;
    frame.images_used = 0;
    frame.arguments_used = 0;
    frame.look_up.write(tables);
    frame.work.write(tables);
    frame.timer.restart(timed);
}

void Frames::discard() noexcept {
    current().number = 0;
    --number_;
}

Range Frames::take_arguments(VkDeviceSize size) noexcept {
    Frame& frame = current();
    assert(size % 16 == 0 && frame.arguments_used + size <= frame.arguments->range().size);
    return frame.arguments->range().part(std::exchange(frame.arguments_used, frame.arguments_used + size), size);
}

void Frames::reserve_images(size_t count) {
    Frame& frame = current();
    while (frame.images.size() < frame.images_used + count) frame.images.emplace_back(layout_, kHostSet);
}

const DescriptorSet& Frames::take_images() noexcept {
    Frame& frame = current();
    assert(frame.images_used < frame.images.size());
    return frame.images[frame.images_used++];
}

void Frames::keep(std::shared_ptr<const void> resource, uint64_t frames_later) {
    if (resource) kept_.push_back({number_ + frames_later, std::move(resource)});
}

} // namespace gnomon::gpu
