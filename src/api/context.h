// Owns every part of the library, and keeps the frame's order.
#pragma once

#include "api/casters.h"
#include "api/lighting.h"
#include "views/multisampling.h"

// Descriptions come here already checked.
struct GnomonContext {
public:
    explicit GnomonContext(const GnomonContextDesc& desc, gnomon::gpu::Purpose purpose = gnomon::gpu::Purpose::drawing);

    gnomon::Casters& casters() { return casters_; }
    gnomon::Lighting& lighting() { return lighting_; }
    const gnomon::gpu::Device& device() const { return device_; }
    const gnomon::gpu::Tables& tables() const { return tables_; }

    VkDescriptorSetLayout set_layout() const { return layout_.set(gnomon::gpu::kIncludeSet); }
    VkDescriptorSet set();

    // These four are in workloads.cpp.
    void resize_pool(uint32_t pool_pages);
    GnomonLimits limits() const;
    void create_pipelines(const GnomonWorkloadDesc& workload);
    // For a context that only counts. Returns the bytes that it would hold after such a frame.
    uint64_t rehearse(const GnomonWorkloadDesc& workload);

    uint64_t begin_frame(GnomonFrameDesc desc);
    void discard_frame();
    // These two are in marking.cpp.
    void mark(VkCommandBuffer handle, const GnomonMarkDesc& desc);
    void mark_points(VkCommandBuffer handle, const GnomonPointsDesc& desc);
    // In four stages: upload, allocate, draw and summarise.
    void draw(VkCommandBuffer handle);
    // These three are in resolving.cpp.
    void resolve(VkCommandBuffer handle, const GnomonResolveDesc& desc);
    void resolve_points(VkCommandBuffer handle, const GnomonPointsDesc& desc, GnomonLight light,
                        VkDeviceAddress visibilities);
    void debug(VkCommandBuffer handle, const GnomonDebugDesc& desc);
    void read_statistics(uint64_t frame_number, GnomonStatistics& statistics);

private:
    enum class State { no_frame, begun, marking, drawn };

    // A depth buffer to look shadows up for.
    struct Receivers {
        GnomonDepthDesc desc;
        gnomon::DepthBuffer depths;
        uint32_t slot; // of its centres, if it is multisampled
    };

    // A camera that is being marked.
    struct Marking;

    // What the next frame will work with.
    struct Prepared {
        gnomon::Rasterizer::Requirements drawing;
        gnomon::gpu::Tables tables;
    };

    // The part of beginning a frame that can fail. The last frame can still be resolved or discarded after that.
    Prepared prepare_frame(const GnomonFrameDesc& desc, const gnomon::FrameRequirements& required);

    bool has_local_lights() const { return required_.virtual_maps.local_slots != 0; }
    void require_before_draw(const char* call) const;
    void require_after_draw(const char* call) const;
    const gnomon::CameraState& marked_camera(GnomonCamera camera);
    Receivers receivers(GnomonCamera camera, const GnomonDepthDesc* depth);
    gnomon::gpu::Commands record(VkCommandBuffer handle);
    gnomon::HostPoints points_of(const GnomonPointsDesc& desc);

    // The first can fail. The second takes a set of images, and returns those with a single-sampled depth.
    void reserve_centres(const Receivers& receivers);
    gnomon::gpu::HostImages single_sampled(gnomon::gpu::Commands& commands, const Receivers& receivers, bool is_new);

    VkDeviceAddress write_plan(gnomon::gpu::Commands& commands, const gnomon::SunMap& map, const Marking& marking);
    void mark_sun(gnomon::gpu::Commands& commands, const gnomon::SunMap& map, const Marking& marking);
    void mark_local_lights(gnomon::gpu::Commands& commands, const Marking& marking) const;
    void upload(gnomon::gpu::Commands& commands) const;

    gnomon::gpu::Device device_;
    gnomon::gpu::Layout layout_;
    gnomon::gpu::Pipelines pipelines_;
    gnomon::gpu::Heap heap_;
    gnomon::gpu::Heap mask_heap_;
    gnomon::gpu::Heap pose_heap_;
    gnomon::gpu::Heap staging_heap_;
    gnomon::gpu::Frames frames_;
    gnomon::gpu::Uploader uploader_;
    gnomon::Instances instances_;
    gnomon::FrameTables frame_tables_;
    gnomon::Multisampling multisampling_;
    gnomon::LightGrid light_grid_;
    gnomon::Rasterizer rasterizer_;
    gnomon::VirtualMaps virtual_maps_;
    gnomon::CascadeMaps cascade_maps_;
    gnomon::Resolver resolver_;
    gnomon::Casters casters_;
    gnomon::Lighting lighting_;
    gnomon::gpu::Tables tables_;
    gnomon::FrameRequirements required_;
    State state_ = State::no_frame;
};
