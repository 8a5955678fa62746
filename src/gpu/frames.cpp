#include "gpu/frames.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace gnomon::gpu {

Frame::Frame(Device& device, const Layout& layout, VkDeviceSize readback_bytes)
    : look_up(layout, kLookUpSet),
      work(layout, kWorkSet),
      include(layout, kIncludeSet),
      readback(device, readback_bytes, Place::cpu),
      timer(device) {}

Frames::Frames(Device& device, const Layout& layout, uint32_t in_flight, VkDeviceSize readback_bytes)
    : device_(device), layout_(layout) {
    for (uint32_t i = 0; i < in_flight; ++i) slots_.push_back(std::make_unique<Frame>(device, layout, readback_bytes));
}

void Frames::prepare(const Requirements& required) {
    constexpr VkDeviceSize kSmallest = 65536;
    constexpr uint64_t kSlackFrames = 64; // a scene's first frame is far larger than the rest
    constexpr size_t kSlackImages = 64;
    give_back_room(kept_, kept_.size());
    Frame& frame = slot(number_ + 1);
    const VkDeviceSize held = frame.arguments ? frame.arguments->range().size : 0;
    const VkDeviceSize wanted = std::bit_ceil(std::max(required.argument_bytes, kSmallest));
    if (!is_excessive(held, wanted, kSlackBytes)) frame.arguments_needed_in = number_;
    if (held < wanted || is_excessive(held, required.most_argument_bytes, kSlackBytes) ||
        number_ > frame.arguments_needed_in + kSlackFrames)
        frame.arguments = std::make_unique<Buffer>(device_, wanted, Place::cpu);

    const size_t images = std::max(frame.images_used, required.usual_images);
    if (is_excessive(frame.images.size(), images, kSlackImages))
        frame.images.erase(frame.images.begin() + static_cast<ptrdiff_t>(images), frame.images.end());
}

void Frames::begin(const Tables& tables, bool timed) noexcept {
    ++number_;
    std::erase_if(kept_, [&](const Kept& kept) {
        const bool only_discarded_frames_used_it = kept.resource->first_attempt > live_attempt_;
        return only_discarded_frames_used_it || kept.last_use + slots_.size() <= number_;
    });
    live_attempt_before_ = std::exchange(live_attempt_, ++attempts_);
    Frame& frame = current();
    frame.number = 0;
    frame.images_used = 0;
    frame.arguments_used = 0;
    stand_in_ = tables.stand_in;
    frame.look_up.write(tables);
    frame.work.write(tables);
    frame.include.write(tables);
    frame.timer.restart(timed);
}

void Frames::discard() noexcept {
    current().number = 0;
    --number_;
    live_attempt_ = live_attempt_before_;
    for (Kept& kept : kept_) kept.last_use = std::min(kept.last_use, number_);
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

VkDescriptorSet Frames::take_images(const HostImages& images) noexcept {
    Frame& frame = current();
    assert(frame.images_used < frame.images.size());
    const DescriptorSet& set = frame.images[frame.images_used++];
    set.write(images, *stand_in_);
    return set.get();
}

void Frames::keep(std::shared_ptr<const Lifetime> resource) {
    if (resource && resource->first_attempt <= attempts_) kept_.push_back({number_, std::move(resource)});
}

} // namespace gnomon::gpu
