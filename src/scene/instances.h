// The casters. The CPU's copy is the truth; each frame carries to the GPU only what changed.
#pragma once

#include "base/bounds_tree.h"
#include "base/index_pool.h"
#include "scene/meshes.h"
#include "scene/transforms.h"

#include <optional>

namespace gnomon {

struct Placement {
    glm::dmat4 world_from_object{1};
    GnomonMobility mobility = GNOMON_MOBILITY_AUTO;
    uint32_t caster_groups = 0;
    uint32_t first_joint = 0;
    std::optional<uint32_t> transform; // among the host's on the GPU, by which the matrix is multiplied
    bool hidden = false;

    bool operator==(const Placement&) const = default;
};

// What passes are specialised for, or added for: whether any caster is of each kind.
struct CasterKinds {
    bool posed = false; // skinned or deformed
    bool foliage = false;
    bool vertex_alpha = false;
    bool linked = false; // to one of the host's transforms
};

// What the frame last begun works with.
struct CasterFrame {
    uint32_t slots = 0;       // length of the GPU's list, holes included
    ListParams changes{};     // Instance records that replace the ones at their index
    bool any_dynamic = false; // or skinned or linked, which may be
    CasterKinds any;
    Links links{};
    Bounds placed; // round all casters but the linked ones, in their rest poses
    Bounds world;  // and round those too, but as a finished frame had them
    Bounds likely; // the same; but until one has, as if their transforms were the identity
};

// Rows for a pass with a thread for each instance whose rows share out `tasks`: enough to fill a GPU, and to keep each
// thread's loop short.
gpu::Groups groups_for_instances(uint32_t instance_count, uint32_t tasks);

// Instances are named by an index of the caller's choice, which should be small. Their slots on the GPU are
// numbered apart, so that the few survivors of a crowd can move to the front.
class Instances {
public:
    Instances(gpu::Device& device, gpu::Frames& frames, gpu::Heap& heap);

    static void need_passes(gpu::PassNeeds& needs, CasterKinds any);

    // Each of these either succeeds or changes nothing.
    void add(uint32_t index, const Mesh& mesh, const Placement& placement);
    void update(uint32_t index, const Mesh& mesh, const Placement& placement);
    void move(uint32_t index, const glm::dmat4& world_from_object);
    void deform(uint32_t index, VkDeviceAddress positions, uint32_t stride);
    void remove(uint32_t index);

    // Fails unless the frame has every instance's joints and transform.
    void check_matrices(const GnomonFrameDesc& desc);

    // Takes the box round all casters that the GPU measured in a finished frame, if it did.
    void note_past_box(const std::optional<Bounds>& box) noexcept { past_box_ = box.value_or(past_box_); }

    // Does the part of begin_frame() that can fail, and adds the arguments that it will take to `frame`.
    void prepare(gpu::Tables& tables, gpu::Frames::Requirements& frame);
    void begin_frame(const GnomonFrameDesc& desc) noexcept;
    void discard_frame() noexcept;

    const CasterFrame& frame() const { return frame_; }
    const BoundsTree& world_boxes() const { return world_; } // in the frame last begun
    uint32_t slot_count() const { return in_use_.end(); }
    uint64_t cluster_count() const { return cluster_count_; } // of all together
    CasterKinds kinds() const {
        return {.posed = most_refit_jobs_ != 0 || skinned_count_ != 0,
                .foliage = foliage_count_ != 0,
                .vertex_alpha = vertex_alpha_count_ != 0,
                .linked = linked_count_ != 0};
    }

    // Comes first in a frame.
    void start(gpu::Commands& commands) const { transforms_.start(commands); }
    // Brings the GPU's list to its new length, still holding the instances as they were.
    void record_resizing(gpu::Commands& commands) const { list_.record_resizing(commands); }
    // Replaces those that changed, moves the linked ones, and bounds those that deform or are skinned.
    void record_changes(gpu::Commands& commands) const;

private:
    struct Slot {
        Mesh mesh; // no memory: the slot is empty
        Placement placement;
        uint32_t index = 0;   // the caller's
        gpu::Span own_memory; // as in Instance, if it is skinned or has been deformed
        VkDeviceAddress positions = 0;
        uint32_t position_stride = 0;
        uint32_t settle_frames = 0; // still frames after which it returns to the static layer
        uint64_t last_change = 0;
        bool fresh = false; // no frame has seen it yet, so changing it is not moving it
        bool dynamic = false;
        bool in_changed = false;
        bool in_settling = false;
        bool has_link = false; // on the GPU

        bool casts() const { return mesh.cluster_count != 0 && !placement.hidden; }
        uint64_t joints_end() const {
            return mesh.joint_count != 0 ? uint64_t{placement.first_joint} + mesh.joint_count : 0;
        }
        uint64_t transforms_end() const { return placement.transform ? uint64_t{*placement.transform} + 1 : 0; }
        Bounds unlinked_bounds() const {
            return casts() ? mesh.bounds.transformed(placement.world_from_object) : Bounds{};
        }
        Bounds world_bounds() const { return placement.transform ? Bounds{} : unlinked_bounds(); }
    };

    // These take the numbers of slots.
    void note_change(uint32_t number, bool shape_moved) noexcept;
    void queue(uint32_t number) noexcept;
    void vacate(uint32_t number) noexcept;
    Instance record_of(uint32_t number) const;
    void replace_link(uint32_t number) noexcept;

    gpu::Span skin_memory_for(const Mesh& mesh);
    void set_mesh(Slot& slot, const Mesh& mesh) noexcept;
    void set_placement(Slot& slot, const Placement& placement) noexcept;
    void set_dynamic(Slot& slot, bool dynamic) noexcept;
    void set_positions(Slot& slot, VkDeviceAddress positions) noexcept;
    void settle() noexcept;
    void close_holes();
    void drop_slots_from(uint32_t end) noexcept;
    void fit_memory();

    gpu::Device& device_;
    gpu::Frames& frames_;
    gpu::Heap& heap_;

    std::vector<uint32_t> slot_numbers_; // by the caller's index
    IndexPool in_use_;
    std::vector<Slot> slots_;        // those past the last in use stay until a frame has emptied them on the GPU
    std::vector<uint32_t> changed_;  // both have room for every slot
    std::vector<uint32_t> settling_; // dynamic only for having moved
    uint64_t first_settling_ = 0;    // none of those is due before this frame
    uint32_t dynamic_count_ = 0;
    uint32_t vertex_alpha_count_ = 0;
    uint32_t skinned_count_ = 0;
    uint32_t foliage_count_ = 0;
    uint32_t linked_count_ = 0;
    uint64_t joints_end_ = 0; // no instance has a matrix past these two, though none may reach them any longer
    uint64_t transforms_end_ = 0;
    uint64_t cluster_count_ = 0;
    uint64_t most_refit_jobs_ = 0; // of all that are deformed
    BoundsTree world_;             // by slot, as the last frame had them; and last of all, past_box_
    Bounds past_box_;

    SlotBuffer list_;
    Transforms transforms_;
    VkDeviceSize refit_job_bytes_ = 0;
    ListParams refit_jobs_{};
    PoseParams poses_{};
    CasterFrame frame_;
};

} // namespace gnomon
