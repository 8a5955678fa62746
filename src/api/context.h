// Owns every part of the library, and keeps the frame's order.
#pragma once

#include "api/casters.h"
#include "api/lighting.h"
#include "filter/resolver.h"

// Descriptions come here already checked.
struct GnomonContext {
public:
    explicit GnomonContext(const GnomonContextDesc& desc);

    gnomon::Casters& casters() { return casters_; }
    gnomon::Lighting& lighting() { return lighting_; }
    const gnomon::gpu::Tables& tables() const { return tables_; }

    uint64_t begin_frame(const GnomonFrameDesc& desc);
    void discard_frame();
    void mark(VkCommandBuffer handle, const GnomonMarkDesc& desc);
    void draw(VkCommandBuffer handle);
    void resolve(VkCommandBuffer handle, const GnomonResolveDesc& desc);
    void read_statistics(uint64_t frame_number, GnomonStatistics& statistics);

private:
    enum class Stage { no_frame, begun, marking, drawn };

    void require_before_draw(const char* call) const;
    gnomon::gpu::Commands record(VkCommandBuffer handle);

    gnomon::gpu::Device device_;
    gnomon::gpu::Layout layout_;
    gnomon::gpu::Heap heap_;
    gnomon::gpu::Uploader uploader_;
    gnomon::gpu::Frames frames_;
    gnomon::Instances instances_;
    gnomon::Rasterizer rasterizer_;
    gnomon::VirtualMaps virtual_maps_;
    gnomon::Resolver resolver_;
    gnomon::Casters casters_;
    gnomon::Lighting lighting_;
    gnomon::gpu::Tables tables_;
    Stage stage_ = Stage::no_frame;
};
