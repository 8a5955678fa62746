#include "scene/slot_buffer.h"

#include <algorithm>

namespace gnomon {

void SlotBuffer::prepare(size_t slots, VkDeviceSize most_bytes) {
    const VkDeviceSize needed = slots * record_bytes_;
    if (needed == 0) {
        frames_.release(buffer_);
    } else if (!buffer_ || !buffer_->suits(needed)) {
        frames_.replace(buffer_, device_, std::min(needed + needed / 8, most_bytes) / record_bytes_ * record_bytes_);
    }
    frames_.keep(inherited_);
}

void SlotBuffer::begin_frame() noexcept {
    is_new_ = buffer_ && submitted_ != buffer_;
    inherited_ = is_new_ ? submitted_ : nullptr;
    submitted_ = buffer_;
}

void SlotBuffer::record_resizing(gpu::Commands& commands) const {
    if (!is_new_) return;
    const gpu::Range& whole = buffer_->range();
    const VkDeviceSize kept = inherited_ ? std::min(inherited_->range().size, whole.size) : 0;
    if (kept != 0) commands.copy(inherited_->range().part(0, kept), whole);
    if (kept != whole.size) commands.clear(whole.part(kept, whole.size - kept));
}

} // namespace gnomon
