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
    DescriptorSet include; // for the host's shaders
    std::vector<DescriptorSet> images;
    size_t images_used = 0;
    std::unique_ptr<Buffer> arguments; // written by the CPU, read by shaders through its address
    VkDeviceSize arguments_used = 0;
    uint64_t arguments_needed_in = 0; // the last frame for which they were not far too large
    Buffer readback;
    Timer timer;
};

class Frames {
public:
    struct Requirements {
        VkDeviceSize argument_bytes = 0;
        VkDeviceSize most_argument_bytes = 0; // if everything that exists had changed
        size_t usual_images = 0;              // sets of them, if every camera resolved every light
    };

    Frames(Device& device, const Layout& layout, uint32_t in_flight, VkDeviceSize readback_bytes);

    // The frame last begun; 0 before the first.
    uint64_t number() const { return number_; }
    Frame& slot(uint64_t number) { return *slots_[number % slots_.size()]; }
    Frame& current() { return slot(number_); }

    // Does the part of begin() that can fail. If it succeeds, the frame in the next one's slot is over.
    void prepare(const Requirements& required);
    void begin(const Tables& tables, bool timed) noexcept;
    void discard() noexcept;

    // Room that prepare() made.
    Range take_arguments(VkDeviceSize size) noexcept;

    // Makes sure that this frame can bind `count` more sets of host images.
    void reserve_images(size_t count);
    VkDescriptorSet take_images(const HostImages& images) noexcept;

    // For a resource that the frame last begun will not use.
    Lifetime from_next_frame() const { return {attempts_ + 1}; }

    // Holds `resource` until the GPU has finished the frame last begun, if it or any before can have used it.
    void keep(std::shared_ptr<const Lifetime> resource);

    // Makes `resource` one made from `arguments`, and holds the old one for the frames that use it.
    template <typename Resource, typename... Arguments>
    void replace(std::shared_ptr<Resource>& resource, Arguments&&... arguments) {
        auto made = std::make_shared<Resource>(std::forward<Arguments>(arguments)...);
        made->first_attempt = attempts_;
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
        std::shared_ptr<const Lifetime> resource;
    };

    Device& device_;
    const Layout& layout_;
    std::vector<std::unique_ptr<Frame>> slots_;
    std::vector<Kept> kept_;
    const Image* stand_in_ = nullptr;
    uint64_t number_ = 0;
    uint64_t attempts_ = 0;
    uint64_t live_attempt_ = 0; // the last that has not been discarded
    uint64_t live_attempt_before_ = 0;
};

} // namespace gnomon::gpu
