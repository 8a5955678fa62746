#include "gpu/uploader.h"

#include "base/lists.h"

namespace gnomon::gpu {

Uploader::Staged Uploader::stage(Heap& heap, VkDeviceSize size) {
    const auto upload = std::make_shared<Upload>();
    upload->target = heap.allocate(size, frames_.from_next_frame());
    upload->source = staging_.allocate(size, frames_.from_next_frame());
    uploads_.push_back(upload);
    return {Span(upload, upload->target.get()), upload->source->mapped};
}

void Uploader::prepare() {
    for (size_t i = 0; i < in_frame_; ++i) {
        if (const auto upload = uploads_[i].lock()) frames_.keep(upload->source);
    }
    give_back_room(uploads_, uploads_.size());
}

void Uploader::begin_frame() noexcept {
    for (size_t i = 0; i < in_frame_; ++i) {
        if (const auto upload = uploads_[i].lock()) upload->source = nullptr;
        uploads_[i].reset();
    }
    std::erase_if(uploads_, [](const std::weak_ptr<Upload>& upload) { return upload.expired(); });
    in_frame_ = uploads_.size();
}

void Uploader::record(Commands& commands) const {
    for (size_t i = 0; i < in_frame_; ++i) {
        if (const auto upload = uploads_[i].lock()) commands.copy(*upload->source, *upload->target);
    }
}

} // namespace gnomon::gpu
