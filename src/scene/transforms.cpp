#include "scene/transforms.h"

#include "shaders/apply_transforms.h"
#include "shaders/store_links.h"

#include <cstring>

namespace gnomon {

void Transforms::need_passes(gpu::PassNeeds& needs) {
    needs.need({shaders::store_links});
    needs.need({shaders::apply_transforms});
}

void Transforms::prepare(size_t slots, size_t changes, gpu::Frames::Requirements& frame) {
    table_.prepare(slots);
    has_table_ = slots != 0;
    change_bytes_ = has_table_ ? changes * sizeof(Link) : 0;
    frame.argument_bytes += change_bytes_;
    frame.most_argument_bytes += slots * sizeof(Link);
}

Links Transforms::begin_frame(uint32_t slots, VkDeviceAddress transforms, uint32_t stride) noexcept {
    table_.begin_frame();
    changes_ = frames_.take_arguments(change_bytes_);
    change_count_ = 0;
    links_ = {.table = has_table_ ? table_.range().address : 0,
              .transforms = transforms,
              .count = has_table_ ? slots : 0,
              .stride = stride,
              .frame = static_cast<uint32_t>(frames_.number())};
    return links_;
}

void Transforms::replace(const Link& link) noexcept {
    if (!has_table_) return;
    assert((change_count_ + size_t{1}) * sizeof link <= changes_.size);
    std::memcpy(changes_.mapped + size_t{change_count_++} * sizeof link, &link, sizeof link);
}

void Transforms::start(gpu::Commands& commands) const {
    if (table_.is_new()) {
        table_.record_resizing(commands);
        commands.barrier(gpu::kCopies, gpu::kShaders);
    }
    if (change_count_ == 0) return;
    commands.dispatch({shaders::store_links}, gpu::Groups{divide_up(change_count_, kInstanceThreads)},
                      StoreLinksParams{links_.table, changes_.address, change_count_});
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

void Transforms::apply(gpu::Commands& commands) const {
    if (links_.count == 0) return;
    commands.dispatch({shaders::apply_transforms}, gpu::Groups{divide_up(links_.count, kInstanceThreads)}, links_);
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

} // namespace gnomon
