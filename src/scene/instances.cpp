#include "scene/instances.h"

#include "base/lists.h"
#include "shaders/refit_clusters.h"
#include "shaders/store_instances.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace gnomon {
namespace {

// Each return to the static layer redraws the pages under a caster, so one that keeps stopping and starting waits
// twice as long each time.
constexpr uint32_t kLeastSettleFrames = 8;
constexpr uint32_t kMostSettleFrames = 256;

uvec3 ordered_point(vec3 point) {
    return {to_ordered(point.x), to_ordered(point.y), to_ordered(point.z)};
}

// Exact for a scale before or after a rotation.
double greatest_stretch(const glm::dmat3& matrix) {
    const glm::dmat3 rows = glm::transpose(matrix);
    double squared = 0;
    for (int i = 0; i < 3; ++i)
        squared = std::max({squared, glm::dot(matrix[i], matrix[i]), glm::dot(rows[i], rows[i])});
    return std::sqrt(squared);
}

template <typename Record>
void push(const gpu::Range& room, ListParams& list, const Record& record) {
    assert((list.count + size_t{1}) * sizeof record <= room.size);
    std::memcpy(room.mapped + size_t{list.count++} * sizeof record, &record, sizeof record);
}

} // namespace

gpu::Groups groups_for_instances(uint32_t instance_count, uint32_t tasks) {
    constexpr uint32_t kLongestLoop = 128;
    const uint32_t columns = std::max(divide_up(instance_count, kInstanceThreads), 1U);
    return {columns, std::max({std::min(tasks, gpu::kFullGpuGroups / columns), divide_up(tasks, kLongestLoop), 1U})};
}

Instances::Instances(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, gpu::Heap& heap)
    : device_(device),
      frames_(frames),
      heap_(heap),
      store_instances_(layout, shaders::store_instances),
      refit_clusters_(layout, shaders::refit_clusters) {}

void Instances::add(uint32_t index, const Mesh& mesh, const Placement& placement) {
    if (index >= slots_.size()) {
        const size_t most = device_.limits().maxStorageBufferRange / sizeof(Instance);
        if (index >= most) fail(GNOMON_LIMIT_EXCEEDED, "this device's buffers hold at most %zu instances", most);
        make_room(changed_, index + 1);
        make_room(settling_, index + 1);
        slots_.resize(index + 1);
    }
    Slot& slot = slots_[index];
    slot.mesh = mesh;
    slot.placement = placement;
    slot.settle_frames = 0;
    slot.fresh = true;
    note_change(index, false);
}

void Instances::update(uint32_t index, const Mesh& mesh, const Placement& placement) {
    Slot& slot = slots_[index];
    const bool other_mesh = slot.mesh.memory != mesh.memory;
    if (!other_mesh && slot.placement == placement) return;
    const bool moved = other_mesh || slot.placement.world_from_object != placement.world_from_object;
    if (other_mesh) {
        frames_.keep(slot.boxes);
        slot.boxes = nullptr;
        set_positions(slot, 0);
        slot.mesh = mesh;
    }
    slot.placement = placement;
    note_change(index, moved);
}

void Instances::move(uint32_t index, const glm::dmat4& world_from_object) {
    glm::dmat4& current = slots_[index].placement.world_from_object;
    if (std::exchange(current, world_from_object) != world_from_object) note_change(index, true);
}

void Instances::deform(uint32_t index, VkDeviceAddress positions, uint32_t stride) {
    Slot& slot = slots_[index];
    GNOMON_REQUIRE(slot.mesh.deforms, "instance has a mesh that was built without GNOMON_GEOMETRY_DEFORMS");
    if (positions == 0 && slot.positions == 0) return;
    if (!slot.boxes) slot.boxes = heap_.allocate(slot.mesh.cluster_count * sizeof(Box));
    set_positions(slot, positions);
    slot.position_stride = stride;
    note_change(index, true);
}

void Instances::remove(uint32_t index) {
    Slot& slot = slots_[index];
    frames_.keep(slot.boxes);
    set_dynamic(slot, false);
    set_positions(slot, 0);
    slot = {.in_changed = slot.in_changed, .in_settling = slot.in_settling};
    queue(index);
}

void Instances::note_change(uint32_t index, bool shape_moved) noexcept {
    Slot& slot = slots_[index];
    const uint64_t frame = frames_.number() + 1;
    if (slot.placement.mobility != GNOMON_MOBILITY_AUTO) {
        set_dynamic(slot, slot.placement.mobility == GNOMON_MOBILITY_DYNAMIC);
    } else if (slot.dynamic || (shape_moved && !slot.fresh)) {
        const bool restarts = !slot.dynamic && frame - slot.last_change < kMostSettleFrames;
        if (!slot.dynamic) slot.settle_frames = restarts ? 2 * slot.settle_frames : 0;
        slot.settle_frames = std::clamp(slot.settle_frames, kLeastSettleFrames, kMostSettleFrames);
        set_dynamic(slot, true);
        if (!std::exchange(slot.in_settling, true)) settling_.push_back(index);
    }
    slot.last_change = frame;
    queue(index);
}

void Instances::queue(uint32_t index) noexcept {
    assert(changed_.capacity() >= slots_.size() && settling_.capacity() >= slots_.size());
    if (!std::exchange(slots_[index].in_changed, true)) changed_.push_back(index);
}

void Instances::set_dynamic(Slot& slot, bool dynamic) noexcept {
    dynamic_count_ += static_cast<uint32_t>(dynamic) - static_cast<uint32_t>(slot.dynamic);
    slot.dynamic = dynamic;
}

void Instances::set_positions(Slot& slot, VkDeviceAddress positions) noexcept {
    deformed_count_ += static_cast<uint32_t>(positions != 0) - static_cast<uint32_t>(slot.positions != 0);
    slot.positions = positions;
}

void Instances::settle() noexcept {
    std::erase_if(settling_, [&](uint32_t index) {
        Slot& slot = slots_[index];
        if (slot.dynamic && slot.placement.mobility == GNOMON_MOBILITY_AUTO) {
            if (frames_.number() + 1 < slot.last_change + slot.settle_frames) return false;
            set_dynamic(slot, false);
            queue(index);
        }
        slot.in_settling = false;
        return true;
    });
}

VkDeviceSize Instances::prepare(gpu::Tables& tables) {
    settle();
    const VkDeviceSize needed = std::max<size_t>(slots_.size(), 1) * sizeof(Instance);
    if (!buffer_ || buffer_->range().size < needed) {
        const VkDeviceSize size = std::min<VkDeviceSize>(needed + needed / 2, device_.limits().maxStorageBufferRange);
        // The next frame copies from the old buffer.
        frames_.keep(buffer_, 1);
        buffer_ = std::make_shared<gpu::Buffer>(device_, size / sizeof(Instance) * sizeof(Instance));
    }
    tables.buffers[kInstancesBinding] = buffer_->range();

    VkDeviceSize jobs = 0;
    for (const uint32_t index : changed_) {
        const Slot& slot = slots_[index];
        if (slot.positions != 0) jobs += divide_up(slot.mesh.cluster_count, kRefitClusters);
    }
    refit_job_bytes_ = round_up(jobs * sizeof(RefitJob), 16);
    return changed_.size() * sizeof(Instance) + refit_job_bytes_;
}

void Instances::begin_frame() noexcept {
    grows_ = submitted_buffer_ != buffer_;
    inherited_ = submitted_buffer_ ? submitted_buffer_->range() : gpu::Range{};
    submitted_buffer_ = buffer_;

    const gpu::Range changes = frames_.take_arguments(changed_.size() * sizeof(Instance));
    const gpu::Range jobs = frames_.take_arguments(refit_job_bytes_);
    frame_.changes = {.address = changes.address};
    refit_jobs_ = {.address = jobs.address};
    for (const uint32_t index : changed_) {
        Slot& slot = slots_[index];
        slot.in_changed = false;
        slot.fresh = false;
        push(changes, frame_.changes, record_of(index));
        for (uint32_t first = 0; slot.positions != 0 && first < slot.mesh.cluster_count; first += kRefitClusters) {
            push(jobs, refit_jobs_, RefitJob{index, first});
        }
        track_world_bounds(slot);
    }
    changed_.clear();
    frame_.slots = slot_count();
    frame_.any_dynamic = dynamic_count_ != 0;
    frame_.any_deformed = deformed_count_ != 0;
}

void Instances::discard_frame() noexcept {
    submitted_buffer_ = nullptr;
    for (uint32_t index = 0; index < slots_.size(); ++index) queue(index);
}

// Bounds grow at once. To shrink them without a pass over the whole scene, each change also takes one more slot into
// a second box, which replaces the first when it has seen them all.
void Instances::track_world_bounds(const Slot& changed) noexcept {
    const Bounds bounds = changed.world_bounds();
    frame_.world.add(bounds);
    next_world_.add(bounds);
    next_world_.add(slots_[swept_].world_bounds());
    if (++swept_ == slots_.size()) {
        frame_.world = std::exchange(next_world_, {});
        swept_ = 0;
    }
}

Instance Instances::record_of(uint32_t index) const {
    const Slot& slot = slots_[index];
    if (!slot.casts()) return {.index = index};
    const glm::dmat4 rows = glm::transpose(slot.placement.world_from_object);
    const SplitPosition translation = split(slot.placement.world_from_object[3]);
    const bool deformed = slot.positions != 0;
    const Bounds bounds = deformed ? Bounds{} : slot.mesh.bounds;
    return {.rows = {vec4(rows[0]), vec4(rows[1]), vec4(rows[2])},
            .translation_low = vec4(translation.low, 0),
            .low = ordered_point(bounds.low),
            .stretch = static_cast<float>(greatest_stretch(slot.placement.world_from_object)),
            .high = ordered_point(bounds.high),
            .index = index,
            .mesh = slot.mesh.memory->address,
            .boxes = deformed ? slot.boxes->address : slot.mesh.memory->address + sizeof(MeshHeader),
            .positions = slot.positions,
            .position_stride = slot.position_stride,
            .cluster_count = slot.mesh.cluster_count,
            .flags = kInstanceCasts | (slot.dynamic ? kInstanceDynamic : 0),
            .caster_groups = slot.placement.caster_groups,
            .changed_in_frame = static_cast<uint32_t>(frames_.number())};
}

void Instances::record_growth(gpu::Commands& commands) const {
    if (!grows_) return;
    const gpu::Range& whole = buffer_->range();
    if (inherited_.size != 0) commands.copy(inherited_, whole);
    commands.clear(whole.part(inherited_.size, whole.size - inherited_.size));
}

void Instances::record_changes(gpu::Commands& commands) const {
    if (frame_.changes.count == 0) return;
    commands.dispatch(store_instances_, gpu::Groups{divide_up(frame_.changes.count, kInstanceThreads)}, frame_.changes);
    commands.barrier(gpu::kShaders, gpu::kShaders);
    if (refit_jobs_.count == 0) return;
    commands.dispatch(refit_clusters_, gpu::in_rows(refit_jobs_.count), refit_jobs_);
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

} // namespace gnomon
