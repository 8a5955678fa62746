// The casters. The CPU's copy is the truth; each frame carries to the GPU only what changed.
#pragma once

#include "scene/meshes.h"
#include "scene/records.h"

namespace gnomon {

struct Placement {
    glm::dmat4 world_from_object{1};
    GnomonMobility mobility = GNOMON_MOBILITY_AUTO;
    uint32_t caster_groups = 0;
    bool hidden = false;

    bool operator==(const Placement&) const = default;
};

// What the frame last begun works with.
struct CasterFrame {
    uint32_t slots = 0;   // length of the GPU's list, holes included
    ListParams changes{}; // Instance records that replace the ones at their index
    bool any_dynamic = false;
    bool any_deformed = false;
    Bounds world; // round all casters, deforming ones in their rest pose; it may be loose
};

// Rows for a pass with a thread for each instance whose rows share out `tasks`: enough to fill a GPU, and to keep each
// thread's loop short.
gpu::Groups groups_for_instances(uint32_t instance_count, uint32_t tasks);

// Instances are named by an index of the caller's choice, which should be small: it is their place on the GPU.
class Instances {
public:
    Instances(gpu::Device& device, const gpu::Layout& layout, gpu::Frames& frames, gpu::Heap& heap);

    // Each of these either succeeds or changes nothing.
    void add(uint32_t index, const Mesh& mesh, const Placement& placement);
    void update(uint32_t index, const Mesh& mesh, const Placement& placement);
    void move(uint32_t index, const glm::dmat4& world_from_object);
    void deform(uint32_t index, VkDeviceAddress positions, uint32_t stride);
    void remove(uint32_t index);

    // Does the part of begin_frame() that can fail. Returns how many bytes of arguments that may take.
    VkDeviceSize prepare(gpu::Tables& tables);
    void begin_frame() noexcept;
    void discard_frame() noexcept;

    const CasterFrame& frame() const { return frame_; }
    uint32_t slot_count() const { return static_cast<uint32_t>(slots_.size()); }

    // Brings the GPU's list to its new length, still holding the instances as they were.
    void record_growth(gpu::Commands& commands) const;
    // Replaces those that changed, and refits those that deform.
    void record_changes(gpu::Commands& commands) const;

private:
    struct Slot {
        Mesh mesh; // no memory: the slot is empty
        Placement placement;
        gpu::Span boxes; // of its clusters, once it has been deformed
        VkDeviceAddress positions = 0;
        uint32_t position_stride = 0;
        uint32_t settle_frames = 0; // still frames after which it returns to the static layer
        uint64_t last_change = 0;
        bool fresh = false; // no frame has seen it yet, so changing it is not moving it
        bool dynamic = false;
        bool in_changed = false;
        bool in_settling = false;

        bool casts() const { return mesh.cluster_count != 0 && !placement.hidden; }
        Bounds world_bounds() const { return mesh.bounds.transformed(placement.world_from_object); }
    };

    void note_change(uint32_t index, bool shape_moved) noexcept;
    void queue(uint32_t index) noexcept;
    void set_dynamic(Slot& slot, bool dynamic) noexcept;
    void set_positions(Slot& slot, VkDeviceAddress positions) noexcept;
    void settle() noexcept;
    void track_world_bounds(const Slot& changed) noexcept;
    Instance record_of(uint32_t index) const;

    gpu::Device& device_;
    gpu::Frames& frames_;
    gpu::Heap& heap_;
    gpu::Pass store_instances_;
    gpu::Pass refit_clusters_;

    std::vector<Slot> slots_;
    std::vector<uint32_t> changed_;  // both have room for every slot
    std::vector<uint32_t> settling_; // dynamic only for having moved
    uint32_t dynamic_count_ = 0;
    uint32_t deformed_count_ = 0;

    Bounds next_world_;
    size_t swept_ = 0; // slots that next_world_ has taken in

    std::shared_ptr<gpu::Buffer> buffer_;
    std::shared_ptr<gpu::Buffer> submitted_buffer_; // what the last frame left the instances in; null: nothing valid
    gpu::Range inherited_;                          // what this frame copies to the start of buffer_
    bool grows_ = false;
    VkDeviceSize refit_job_bytes_ = 0;
    ListParams refit_jobs_{};
    CasterFrame frame_;
};

} // namespace gnomon
