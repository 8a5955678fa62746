// What each frame in flight owns, and what must outlive the frames that use it.
#pragma once

#include "gpu/heap.h"
#include "gpu/pipelines.h"
#include "gpu/timer.h"

namespace gnomon::gpu {

struct Frame {
    explicit Frame(Device& device, const Layout& layout, VkDeviceSize readback_bytes);

    uint64_t number = 0; // 0: none has been drawn here
    DescriptorSet look_up;
    DescriptorSet work;
    std::vector<DescriptorSet> images;
    size_t images_used = 0;
    std::unique_ptr<Buffer> arguments; // written by the CPU, read by shaders through its address
    VkDeviceSize arguments_used = 0;
    Buffer readback;
    Timer timer;
};

class Frames {
public:
    Frames(Device& device, const Layout& layout, uint32_t in_flight, VkDeviceSize readback_bytes);

    // The frame last begun; 0 before the first.
    uint64_t number() const { return number_; }
    Frame& slot(uint64_t number) { return *slots_[number % slots_.size()]; }
    Frame& current() { return slot(number_); }

    // Does the part of begin() that can fail: makes room for `argument_bytes` in the next frame.
    void prepare(VkDeviceSize argument_bytes);
    void begin(const Tables& tables, bool timed) noexcept;
    void discard() noexcept;

    // Room that prepare() made.
    Range take_arguments(VkDeviceSize size) noexcept;

    // Makes sure that this frame can bind `count` more sets of host images.
    void reserve_images(size_t count);
    const DescriptorSet& take_images() noexcept;

    // Holds `resource` until the GPU has finished the frame last begun, or `frames_later` after it.
    void keep(std::shared_ptr<const void> resource, uint64_t frames_later = 0);

    // Makes `resource` one made from `arguments`, and holds the old one for the frames that use it.
    template <typename Resource, typename... Arguments>
    void replace(std::shared_ptr<Resource>& resource, Arguments&&... arguments) {
        auto made = std::make_shared<Resource>(std::forward<Arguments>(arguments)...);
        keep(resource);
        resource = std::move(made);
    }

    template <typename Resource>
    void release(std::shared_ptr<Resource>& resource) {
        keep(resource);
        resource = nullptr;
    }

private:
    struct Kept {
        uint64_t last_use;
        std::shared_ptr<const void> resource;
    };

    Device& device_;
    const Layout& layout_;
    std::vector<std::unique_ptr<Frame>> slots_;
    std::vector<Kept> kept_;
    uint64_t number_ = 0;
};

} // namespace gnomon::gpu
