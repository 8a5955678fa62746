// The GPU's copy of a frame's lights, cameras and views, and stand-ins for the tables that the frame has no use for.
#pragma once

#include "gpu/commands.h"
#include "views/view.h"

#include <bitset>

namespace gnomon {

using CameraSet = std::bitset<kMaxCameras>; // by their indices

// Workgroups for a pass whose threads, `block` pixels each, cover the viewport.
inline gpu::Groups groups_over(ivec4 viewport, uvec2 threads, uint32_t block = 1) {
    const uvec2 pixels = ivec2(viewport.z, viewport.w) - ivec2(viewport) + 1;
    return {divide_up(pixels.x, threads.x * block), divide_up(pixels.y, threads.y * block)};
}

// One for each tile of the light grid.
inline gpu::Groups groups_over_tiles(ivec4 viewport) {
    return groups_over(viewport, uvec2(kGridTilePixels));
}

class FrameTables {
public:
    struct Lights {
        std::span<LightRecord> records;
        std::span<uint32_t, kMaxLights> slots; // as in FrameState
    };

    FrameTables(gpu::Device& device, gpu::Frames& frames);

    // Points every binding at a stand-in or at its own buffers. Returns how many bytes of arguments begin_frame()
    // takes.
    VkDeviceSize prepare(gpu::Tables& tables, uint32_t record_count) const;

    // As in FrameState, of the frame last begun.
    uint32_t stamp() const { return static_cast<uint32_t>(frames_.number()) | (1U << 31); }

    // Returns its lights, for the caller to fill.
    Lights begin_frame(const FrameState& state, uint32_t record_count) noexcept;
    void discard_frame() noexcept { initialised_ = false; }

    // These record copies, for the caller's barriers to go round.
    void start(gpu::Commands& commands);
    void write_camera(gpu::Commands& commands, uint32_t index, const CameraRecord& camera) const;

    gpu::Range caster_box(uint32_t camera) const {
        return frame_.range().part(camera * sizeof(CameraRecord) + offsetof(CameraRecord, casters), sizeof(CasterBox));
    }

    // Returns where shaders find it. It is in the GPU's own memory, which they read many times sooner than the CPU's.
    template <typename Plan>
    VkDeviceAddress write_plan(gpu::Commands& commands, const Plan& plan) {
        static_assert(sizeof plan <= kPlanBytes);
        assert(plan_count_ < kMaxSunMaps);
        const gpu::Range room = plans_.range().part(kPlanBytes * plan_count_++, sizeof plan);
        commands.write(room, &plan);
        return room.address;
    }

private:
    static constexpr VkDeviceSize kPlanBytes = 3392;

    gpu::Frames& frames_;
    gpu::Buffer frame_;
    gpu::Buffer views_;
    gpu::Buffer plans_; // one for each sun map
    uint32_t plan_count_ = 0;
    gpu::Buffer no_buffer_;
    gpu::Image no_image_;
    gpu::Image no_depths_;
    gpu::Image no_host_image_;
    gpu::Range staged_;
    bool initialised_ = false;
};

} // namespace gnomon
