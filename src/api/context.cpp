#include "api/context.h"

#include "api/arguments.h"

#include <glm/gtc/matrix_transform.hpp>

#include <cinttypes>

using namespace gnomon;

GnomonContext::GnomonContext(const GnomonContextDesc& desc)
    : device_(desc),
      layout_(device_),
      heap_(device_, gpu::Place::gpu),
      uploader_(device_),
      frames_(device_, layout_, desc.frames_in_flight, sizeof(VirtualMaps::Counts)),
      instances_(device_, layout_, frames_, heap_),
      rasterizer_(device_, layout_, desc.work_capacity),
      virtual_maps_(device_, layout_, frames_, rasterizer_, desc.pool_pages),
      resolver_(layout_),
      casters_(heap_, uploader_, frames_, instances_),
      lighting_(virtual_maps_) {
    rasterizer_.bind(tables_);
}

uint64_t GnomonContext::begin_frame(const GnomonFrameDesc& desc) {
    if (stage_ == Stage::begun || stage_ == Stage::marking) {
        fail(GNOMON_WRONG_ORDER, "the last frame has had neither gnomon_cmd_draw nor gnomon_discard_frame");
    }
    stage_ = Stage::no_frame;
    lighting_.assign_clipmaps();
    const auto slots = static_cast<uint32_t>(lighting_.clipmaps().size());
    uploader_.prepare(frames_);
    frames_.prepare(instances_.prepare(tables_) + virtual_maps_.prepare(tables_, slots));

    // Nothing fails from here on.
    frames_.begin(tables_, (desc.flags & GNOMON_FRAME_TIMED) != 0);
    uploader_.begin_frame();
    instances_.begin_frame();
    lighting_.begin_frame();
    virtual_maps_.begin_frame(desc, slots, lighting_.clipmap_count());
    stage_ = Stage::begun;
    return frames_.number();
}

void GnomonContext::discard_frame() {
    if (stage_ == Stage::no_frame) fail(GNOMON_WRONG_ORDER, "there is no frame to discard");
    frames_.discard();
    uploader_.discard_frame();
    instances_.discard_frame();
    virtual_maps_.discard_frame();
    stage_ = Stage::no_frame;
}

void GnomonContext::mark(VkCommandBuffer handle, const GnomonMarkDesc& desc) {
    require_before_draw("gnomon_cmd_mark");
    CameraState& camera = lighting_.camera(desc.camera);
    if (!camera.in_frame) fail(GNOMON_WRONG_ORDER, "camera was created after gnomon_begin_frame");
    if (camera.marked) fail(GNOMON_WRONG_ORDER, "camera has already been marked in this frame");
    const GnomonDepthDesc depth = checked(desc.depth);
    const CameraModel model = model_camera(depth);
    frames_.reserve_images(1);

    gpu::Commands commands = record(handle);
    camera = {.in_frame = true, .marked = true, .every_pixel = desc.stride == 1, .depth = depth, .model = model};
    commands.bind({.depth = depth.view, .depth_layout = depth.layout});
    const std::span<const Clipmap> clipmaps = lighting_.clipmaps();
    for (uint32_t index = 0; index < clipmaps.size(); ++index) {
        if (clipmaps[index].camera.id != desc.camera.id) continue;
        virtual_maps_.mark(commands, index, model, clipmaps[index].sun, instances_.frame().world, camera.every_pixel);
    }
}

void GnomonContext::draw(VkCommandBuffer handle) {
    require_before_draw("gnomon_cmd_draw");
    gpu::Commands commands = record(handle);
    uploader_.record(commands);
    instances_.record_growth(commands);
    commands.barrier(gpu::kCopies, gpu::kShaders);
    commands.stamp("upload");
    virtual_maps_.draw(commands, instances_);
    frames_.current().number = frames_.number();
    stage_ = Stage::drawn;
}

void GnomonContext::resolve(VkCommandBuffer handle, const GnomonResolveDesc& desc) {
    if (stage_ != Stage::drawn)
        fail(GNOMON_WRONG_ORDER, "gnomon_cmd_resolve must come after the frame's gnomon_cmd_draw");
    const CameraState& camera = lighting_.camera(desc.camera);
    if (!camera.marked) fail(GNOMON_WRONG_ORDER, "camera was not marked in this frame");
    const GnomonDepthDesc depth = desc.depth ? checked(desc.depth) : camera.depth;
    CameraModel model = desc.depth ? model_camera(depth) : camera.model;
    // The views were placed relative to the eye that marked them.
    model.offset_from_pixel = glm::translate(glm::dmat4(1), model.eye - camera.model.eye) * model.offset_from_pixel;
    for (uint32_t i = 0; i < desc.light_count; ++i) lighting_.clipmap_of(desc.camera, desc.lights[i]);
    frames_.reserve_images(desc.light_count);

    const uint32_t flags = (camera.every_pixel && !desc.depth ? kCameraMarkedAll : 0) |
                           (desc.normals ? kCameraHasNormals : 0) |
                           (desc.normal_encoding == GNOMON_NORMALS_UNSIGNED ? kCameraUnsignedNormals : 0);
    gpu::Commands commands = record(handle);
    for (uint32_t i = 0; i < desc.light_count; ++i) {
        // Vulkan wants an image at every binding that a shader could read.
        commands.bind({.depth = depth.view,
                       .depth_layout = depth.layout,
                       .normals = desc.normals ? desc.normals : depth.view,
                       .normals_layout = desc.normals ? desc.normals_layout : depth.layout,
                       .mask = desc.masks[i]});
        const uint32_t index = lighting_.clipmap_of(desc.camera, desc.lights[i]);
        resolver_.resolve(commands, index, model, lighting_.clipmaps()[index].sun, flags);
    }
}

void GnomonContext::read_statistics(uint64_t frame_number, GnomonStatistics& statistics) {
    const gpu::Frame& frame = frames_.slot(frame_number);
    require(frame_number != 0 && frame.number == frame_number,
            "frame_number is %" PRIu64 ", which is not one of the last frames_in_flight frames drawn", frame_number);
    GnomonStatistics result{
        .size = statistics.size, .gpu_bytes = device_.bytes_allocated(), .geometry_bytes = heap_.bytes_used()};
    virtual_maps_.read(frame, result);
    frame.timer.read(result);
    statistics = result;
}

void GnomonContext::require_before_draw(const char* call) const {
    if (stage_ == Stage::no_frame) fail(GNOMON_WRONG_ORDER, "%s must come after gnomon_begin_frame", call);
    if (stage_ == Stage::drawn) fail(GNOMON_WRONG_ORDER, "%s comes after this frame's gnomon_cmd_draw", call);
}

gpu::Commands GnomonContext::record(VkCommandBuffer handle) {
    require(handle, "commands is NULL");
    gpu::Commands commands(handle, layout_, frames_);
    if (stage_ == Stage::begun) {
        virtual_maps_.start(commands);
        stage_ = Stage::marking;
    }
    return commands;
}
