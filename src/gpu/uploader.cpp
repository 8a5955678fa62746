#include "gpu/uploader.h"

namespace gnomon::gpu {

std::byte* Uploader::stage(const Span& target) {
    uploads_.push_back({staging_.allocate(target->size), target});
    return uploads_.back().source->mapped;
}

void Uploader::prepare(Frames& frames) {
    for (size_t i = 0; i < in_frame_; ++i) {
        frames.keep(uploads_[i].source);
        frames.keep(uploads_[i].target);
    }
    uploads_.erase(uploads_.begin(), uploads_.begin() + static_cast<ptrdiff_t>(in_frame_));
    in_frame_ = 0;
}

void Uploader::record(Commands& commands) const {
    for (size_t i = 0; i < in_frame_; ++i) commands.copy(*uploads_[i].source, *uploads_[i].target);
}

} // namespace gnomon::gpu
