#include "scene/instances.h"

#include "base/lists.h"
#include "shaders/pose_instances.h"
#include "shaders/refit_clusters.h"
#include "shaders/store_instances.h"

#include <algorithm>
#include <cassert>
#include <cinttypes>
#include <cstring>

namespace gnomon {
namespace {

constexpr uint32_t kNoInstanceSlot = ~0U;

// An instance that moves to another slot redraws its pages, so this many holes are left alone.
constexpr uint32_t kSlackSlots = 1024;

// Once one slot in so many has changed, it is quicker to go through memory in order, and to refit the whole tree.
constexpr size_t kManyChanges = 3;

uvec3 ordered_point(vec3 point) {
    return {to_ordered(point.x), to_ordered(point.y), to_ordered(point.z)};
}

uint32_t refit_jobs_of(const Mesh& mesh) {
    return divide_up(mesh.cluster_count, kRefitClusters);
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

Instances::Instances(gpu::Device& device, gpu::Frames& frames, gpu::Heap& heap)
    : device_(device),
      frames_(frames),
      heap_(heap),
      list_(device, frames, sizeof(Instance)),
      transforms_(device, frames) {}

void Instances::need_passes(gpu::PassNeeds& needs, CasterKinds any) {
    needs.need({shaders::store_instances});
    if (any.linked) Transforms::need_passes(needs);
    if (!any.posed) return;
    needs.need({shaders::refit_clusters});
    needs.need({shaders::pose_instances});
}

void Instances::add(uint32_t index, const Mesh& mesh, const Placement& placement) {
    const uint32_t number = in_use_.reserve();
    make_room(slot_numbers_, index + size_t{1});
    if (number >= slots_.size()) {
        const size_t most = device_.limits().maxStorageBufferRange / sizeof(Instance);
        if (number >= most) fail(GNOMON_LIMIT_EXCEEDED, "this device's buffers hold at most %zu instances", most);
        make_room(changed_, number + 1);
        make_room(settling_, number + 1);
        slots_.resize(number + 1);
    }
    if (index >= slot_numbers_.size()) slot_numbers_.resize(index + 1, kNoInstanceSlot);
    gpu::Span own_memory = skin_memory_for(mesh);
    slot_numbers_[index] = in_use_.take();
    Slot& slot = slots_[number];
    slot.own_memory = std::move(own_memory);
    set_mesh(slot, mesh);
    slot.index = index;
    set_placement(slot, placement);
    slot.settle_frames = 0;
    slot.fresh = true;
    note_change(number, false);
}

void Instances::update(uint32_t index, const Mesh& mesh, const Placement& placement) {
    Slot& slot = slots_[slot_numbers_[index]];
    const bool other_mesh = slot.mesh.memory != mesh.memory;
    if (!other_mesh && slot.placement == placement) return;
    const bool moved = other_mesh || slot.placement.world_from_object != placement.world_from_object ||
                       slot.placement.transform != placement.transform;
    if (other_mesh) {
        gpu::Span own_memory = skin_memory_for(mesh);
        frames_.keep(slot.own_memory);
        slot.own_memory = std::move(own_memory);
        set_positions(slot, 0);
        set_mesh(slot, mesh);
    }
    set_placement(slot, placement);
    note_change(slot_numbers_[index], moved);
}

void Instances::move(uint32_t index, const glm::dmat4& world_from_object) {
    const uint32_t number = slot_numbers_[index];
    glm::dmat4& current = slots_[number].placement.world_from_object;
    if (std::exchange(current, world_from_object) != world_from_object) note_change(number, true);
}

void Instances::deform(uint32_t index, VkDeviceAddress positions, uint32_t stride) {
    Slot& slot = slots_[slot_numbers_[index]];
    GNOMON_REQUIRE(slot.mesh.deforms, "instance has a mesh that was built without GNOMON_GEOMETRY_DEFORMS");
    if (positions == 0 && slot.positions == 0) return;
    if (!slot.own_memory)
        slot.own_memory = heap_.allocate(slot.mesh.cluster_count * sizeof(Box), frames_.from_next_frame());
    set_positions(slot, positions);
    slot.position_stride = stride;
    note_change(slot_numbers_[index], true);
}

void Instances::remove(uint32_t index) {
    Slot& slot = slots_[slot_numbers_[index]];
    frames_.keep(slot.own_memory);
    set_dynamic(slot, false);
    set_positions(slot, 0);
    set_mesh(slot, {});
    set_placement(slot, {});
    vacate(std::exchange(slot_numbers_[index], kNoInstanceSlot));
    while (!slot_numbers_.empty() && slot_numbers_.back() == kNoInstanceSlot) slot_numbers_.pop_back();
}

void Instances::vacate(uint32_t number) noexcept {
    Slot& slot = slots_[number];
    slot = {.in_changed = slot.in_changed, .in_settling = slot.in_settling, .has_link = slot.has_link};
    in_use_.release(number);
    queue(number);
}

void Instances::note_change(uint32_t number, bool shape_moved) noexcept {
    Slot& slot = slots_[number];
    const uint64_t frame = frames_.number() + 1;
    if (slot.placement.mobility != GNOMON_MOBILITY_AUTO) {
        set_dynamic(slot, slot.placement.mobility == GNOMON_MOBILITY_DYNAMIC);
    } else if (slot.dynamic || (shape_moved && !slot.fresh)) {
        if (!slot.dynamic) slot.settle_frames = next_settle_frames(slot.settle_frames, frame - slot.last_change);
        slot.settle_frames = std::max(slot.settle_frames, kLeastSettleFrames);
        set_dynamic(slot, true);
        first_settling_ = std::min(first_settling_, frame + slot.settle_frames);
        if (!std::exchange(slot.in_settling, true)) settling_.push_back(number);
    }
    slot.last_change = frame;
    queue(number);
}

void Instances::queue(uint32_t number) noexcept {
    assert(changed_.capacity() >= slots_.size() && settling_.capacity() >= slots_.size());
    if (!std::exchange(slots_[number].in_changed, true)) changed_.push_back(number);
}

gpu::Span Instances::skin_memory_for(const Mesh& mesh) {
    if (mesh.joint_count == 0) return nullptr;
    return heap_.allocate(sizeof(SkinState) + VkDeviceSize{kJointRowsBytes} * mesh.joint_count,
                          frames_.from_next_frame());
}

void Instances::set_mesh(Slot& slot, const Mesh& mesh) noexcept {
    assert(slot.positions == 0);
    cluster_count_ = cluster_count_ - slot.mesh.cluster_count + mesh.cluster_count;
    vertex_alpha_count_ += static_cast<uint32_t>(mesh.has_alphas) - static_cast<uint32_t>(slot.mesh.has_alphas);
    skinned_count_ += static_cast<uint32_t>(mesh.joint_count != 0) - static_cast<uint32_t>(slot.mesh.joint_count != 0);
    foliage_count_ += static_cast<uint32_t>(mesh.has_foliage) - static_cast<uint32_t>(slot.mesh.has_foliage);
    slot.mesh = mesh;
}

// After its mesh.
void Instances::set_placement(Slot& slot, const Placement& placement) noexcept {
    linked_count_ += static_cast<uint32_t>(placement.transform.has_value()) -
                     static_cast<uint32_t>(slot.placement.transform.has_value());
    slot.placement = placement;
    joints_end_ = std::max(joints_end_, slot.joints_end());
    transforms_end_ = std::max(transforms_end_, slot.transforms_end());
}

void Instances::set_dynamic(Slot& slot, bool dynamic) noexcept {
    dynamic_count_ += static_cast<uint32_t>(dynamic) - static_cast<uint32_t>(slot.dynamic);
    slot.dynamic = dynamic;
}

void Instances::set_positions(Slot& slot, VkDeviceAddress positions) noexcept {
    if (slot.positions != 0) most_refit_jobs_ -= refit_jobs_of(slot.mesh);
    if (positions != 0) most_refit_jobs_ += refit_jobs_of(slot.mesh);
    slot.positions = positions;
}

void Instances::settle() noexcept {
    const uint64_t frame = frames_.number() + 1;
    if (frame < first_settling_) return;
    first_settling_ = UINT64_MAX;
    std::erase_if(settling_, [&](uint32_t number) {
        Slot& slot = slots_[number];
        if (slot.dynamic && slot.placement.mobility == GNOMON_MOBILITY_AUTO) {
            if (const uint64_t due = slot.last_change + slot.settle_frames; frame < due) {
                first_settling_ = std::min(first_settling_, due);
                return false;
            }
            set_dynamic(slot, false);
            queue(number);
        }
        slot.in_settling = false;
        return true;
    });
}

void Instances::close_holes() {
    while (in_use_.end() > in_use_.count()) {
        const uint32_t from = in_use_.end() - 1;
        const uint32_t to = in_use_.take();
        Slot moved = slots_[from];
        if (moved.in_settling && !slots_[to].in_settling) settling_.push_back(to);
        moved.in_settling = moved.in_settling || slots_[to].in_settling;
        moved.in_changed = slots_[to].in_changed;
        moved.has_link = slots_[to].has_link;
        slot_numbers_[moved.index] = to;
        slots_[to] = std::move(moved);
        queue(to);
        vacate(from);
    }
}

void Instances::drop_slots_from(uint32_t end) noexcept {
    if (end >= slots_.size()) return;
    const auto is_dropped = [&](uint32_t number) { return number >= end; };
    std::erase_if(changed_, is_dropped);
    std::erase_if(settling_, is_dropped);
    slots_.erase(slots_.begin() + end, slots_.end());
}

void Instances::fit_memory() {
    in_use_.give_back_room();
    give_back_room(slot_numbers_, slot_numbers_.size());
    give_back_room(slots_, slots_.size());
    give_back_room(changed_, slots_.size());
    give_back_room(settling_, slots_.size());

    list_.prepare(std::max<size_t>(slots_.size(), 1), device_.limits().maxStorageBufferRange);
    if (world_.size() != 0) world_.set(world_.size() - 1, {});
    world_.resize(list_.range().size / sizeof(Instance) + 1);
}

void Instances::check_matrices(const GnomonFrameDesc& desc) {
    if (joints_end_ <= desc.joint_matrix_count && transforms_end_ <= desc.transform_count) return;
    joints_end_ = transforms_end_ = 0;
    for (const Slot& slot : slots_) {
        joints_end_ = std::max(joints_end_, slot.joints_end());
        transforms_end_ = std::max(transforms_end_, slot.transforms_end());
    }
    GNOMON_REQUIRE(
        joints_end_ <= desc.joint_matrix_count,
        "joint_matrix_count is %u, but an instance's first_joint and its mesh's joint_count come to %" PRIu64,
        desc.joint_matrix_count, joints_end_);
    GNOMON_REQUIRE(transforms_end_ <= desc.transform_count,
                   "transform_count is %u, but an instance's transform is %" PRIu64, desc.transform_count,
                   transforms_end_ - 1);
}

void Instances::prepare(gpu::Tables& tables, gpu::Frames::Requirements& frame) {
    settle();
    if (is_excessive(in_use_.end(), in_use_.count(), kSlackSlots)) close_holes();
    // The GPU need not hear of those that came and went since the last frame.
    drop_slots_from(std::max(in_use_.end(), frame_.slots));
    fit_memory();
    transforms_.prepare(linked_count_ != 0 ? slots_.size() : 0, changed_.size(), frame);
    tables.buffers[kInstancesBinding] = list_.range();

    VkDeviceSize jobs = 0;
    for (const uint32_t number : std::span(changed_).first(most_refit_jobs_ != 0 ? changed_.size() : 0)) {
        if (slots_[number].positions != 0) jobs += refit_jobs_of(slots_[number].mesh);
    }
    refit_job_bytes_ = round_up(jobs * sizeof(RefitJob), 16);
    frame.argument_bytes += changed_.size() * sizeof(Instance) + refit_job_bytes_;
    frame.most_argument_bytes += slots_.size() * sizeof(Instance) + most_refit_jobs_ * sizeof(RefitJob);
}

void Instances::begin_frame(const GnomonFrameDesc& desc) noexcept {
    const uint32_t matrix_stride = (desc.flags & GNOMON_FRAME_JOINT_ROWS) ? kJointRowsBytes : kJointColumnsBytes;
    list_.begin_frame();
    frame_.links = transforms_.begin_frame(slot_count(), desc.transforms, matrix_stride);

    const gpu::Range changes = frames_.take_arguments(changed_.size() * sizeof(Instance));
    const gpu::Range jobs = frames_.take_arguments(refit_job_bytes_);
    frame_.changes = {.address = changes.address};
    refit_jobs_ = {.address = jobs.address};
    const bool are_many = changed_.size() * kManyChanges > world_.size();
    for (uint32_t i = 0; i < (are_many ? slots_.size() : changed_.size()); ++i) {
        const uint32_t number = are_many ? i : changed_[i];
        Slot& slot = slots_[number];
        if (!slot.in_changed) continue;
        replace_link(number);
        slot.in_changed = false;
        slot.fresh = false;
        push(changes, frame_.changes, record_of(number));
        for (uint32_t first = 0; slot.positions != 0 && first < slot.mesh.cluster_count; first += kRefitClusters) {
            push(jobs, refit_jobs_, RefitJob{number, first});
        }
        if (are_many) {
            world_.set_leaf(number, slot.world_bounds());
        } else {
            world_.set(number, slot.world_bounds());
        }
    }
    if (are_many) world_.refit();
    world_.set(world_.size() - 1, {});
    changed_.clear();
    drop_slots_from(in_use_.end());
    frame_.slots = slot_count();
    frame_.placed = world_.all();
    if (linked_count_ == 0) past_box_ = {};
    world_.set(world_.size() - 1, past_box_);
    frame_.likely = frame_.world = world_.all();
    if (linked_count_ != 0 && past_box_.empty()) {
        for (const Slot& slot : slots_) frame_.likely.add(slot.unlinked_bounds());
    }
    frame_.any_dynamic = dynamic_count_ != 0 || skinned_count_ != 0 || linked_count_ != 0;
    frame_.any = kinds();
    poses_ = {.matrices = desc.joint_matrices,
              .stride = matrix_stride,
              .instance_count = skinned_count_ != 0 ? frame_.slots : 0,
              .frame = static_cast<uint32_t>(frames_.number())};
}

void Instances::discard_frame() noexcept {
    list_.discard_frame();
    transforms_.discard_frame();
    for (uint32_t number = 0; number < slots_.size(); ++number) queue(number);
}

Instance Instances::record_of(uint32_t number) const {
    const Slot& slot = slots_[number];
    if (!slot.casts()) return {.index = number};
    const glm::dmat4 rows = glm::transpose(slot.placement.world_from_object);
    const SplitPosition translation = split(slot.placement.world_from_object[3]);
    const bool deformed = slot.positions != 0;
    const bool skinned = slot.mesh.joint_count != 0;
    const auto stretch = static_cast<float>(greatest_stretch(slot.placement.world_from_object));
    const bool mirrored = slot.mesh.one_sided && glm::determinant(glm::dmat3(rows)) < 0;
    const Bounds bounds = deformed ? Bounds{} : slot.mesh.bounds;
    return {.rows = {vec4(rows[0]), vec4(rows[1]), vec4(rows[2])},
            .translation_low = vec4(translation.low, 0),
            .low = ordered_point(bounds.low),
            .stretch_bits = floatBitsToUint(stretch),
            .high = ordered_point(bounds.high),
            .index = number,
            .mesh = slot.mesh.memory->address,
            .own_memory = slot.own_memory ? slot.own_memory->address : 0,
            .pose = slot.positions,
            .pose_stride = slot.position_stride,
            .cluster_count = slot.mesh.cluster_count,
            .flags = kInstanceCasts | (slot.dynamic ? kInstanceDynamic : 0) | (deformed ? kInstanceDeformed : 0) |
                     (skinned ? kInstanceSkinned : 0) | (slot.mesh.has_splats ? kInstanceHasSplats : 0) |
                     (slot.mesh.one_sided ? kInstanceOneSided : 0) | (mirrored ? kInstanceMirrored : 0),
            .caster_groups = slot.placement.caster_groups,
            .changed_in_frame = static_cast<uint32_t>(frames_.number()),
            .first_joint = slot.placement.first_joint,
            .placed_stretch = stretch,
            .deformed_stretch_bits = floatBitsToUint(1)};
}

void Instances::replace_link(uint32_t number) noexcept {
    Slot& slot = slots_[number];
    const Placement& placement = slot.placement;
    const bool had_link = std::exchange(slot.has_link, placement.transform && slot.casts());
    if (!slot.has_link) {
        if (had_link) transforms_.replace({.index = number});
        return;
    }
    const glm::dmat4 rows = glm::transpose(placement.world_from_object);
    transforms_.replace({.rows = {vec4(rows[0]), vec4(rows[1]), vec4(rows[2])},
                         .translation_low = split(placement.world_from_object[3]).low,
                         .transform = placement.transform.value_or(0),
                         .low = slot.mesh.bounds.low,
                         .index = number,
                         .high = slot.mesh.bounds.high,
                         .flags = kLinkCasts | (slot.fresh || !had_link ? kLinkIsNew : 0) |
                                  (placement.mobility == GNOMON_MOBILITY_AUTO ? kLinkSettles : 0) |
                                  (slot.dynamic ? kLinkDynamic : 0)});
}

void Instances::record_changes(gpu::Commands& commands) const {
    if (frame_.changes.count != 0) {
        commands.dispatch({shaders::store_instances}, gpu::Groups{divide_up(frame_.changes.count, kInstanceThreads)},
                          frame_.changes);
        commands.barrier(gpu::kShaders, gpu::kShaders);
    }
    transforms_.apply(commands);
    if (refit_jobs_.count != 0) {
        commands.dispatch({shaders::refit_clusters}, gpu::in_rows(refit_jobs_.count), refit_jobs_);
        commands.barrier(gpu::kShaders, gpu::kShaders);
    }
    if (poses_.instance_count != 0) {
        commands.dispatch({shaders::pose_instances}, gpu::in_rows(divide_up(poses_.instance_count, kPosedInstances)),
                          poses_);
        commands.barrier(gpu::kShaders, gpu::kShaders);
    }
}

} // namespace gnomon
