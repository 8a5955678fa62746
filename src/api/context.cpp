#include "api/context.h"

#include "api/arguments.h"
#include "api/statistics.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cinttypes>

using namespace gnomon;

GnomonContext::GnomonContext(const GnomonContextDesc& desc)
    : device_(desc),
      layout_(device_),
      heap_(device_, gpu::Place::gpu),
      mask_heap_(device_, gpu::Place::gpu),
      uploader_(device_),
      frames_(device_, layout_, desc.frames_in_flight, sizeof(Counts)),
      frame_tables_(device_, frames_),
      instances_(device_, layout_, frames_, heap_),
      rasterizer_(device_, layout_, frames_, desc.work_capacity),
      virtual_maps_(device_, layout_, frames_, rasterizer_, desc.pool_pages),
      cascade_maps_(device_, layout_, frames_, rasterizer_),
      resolver_(device_, layout_, frames_),
      painter_(layout_),
      casters_(heap_, mask_heap_, uploader_, frames_, instances_),
      lighting_(virtual_maps_),
      pool_pages_(desc.pool_pages) {}

VkDescriptorSet GnomonContext::set() {
    if (stage_ == Stage::no_frame) fail(GNOMON_WRONG_ORDER, "gnomon_get_set must come after gnomon_begin_frame");
    return frames_.current().look_up.get();
}

uint64_t GnomonContext::begin_frame(GnomonFrameDesc desc) {
    if (stage_ == Stage::begun || stage_ == Stage::marking) {
        fail(GNOMON_WRONG_ORDER, "the last frame has had neither gnomon_cmd_draw nor gnomon_discard_frame");
    }
    desc.raster = rasterizer_.choose(desc);
    stage_ = Stage::no_frame;
    census_ = lighting_.assign_maps();
    const VirtualMaps::Needs& paged = census_.virtual_maps;
    uploader_.prepare(frames_);
    VkDeviceSize argument_bytes = frame_tables_.prepare(tables_, census_.light_slots);
    argument_bytes += instances_.prepare(tables_);
    virtual_maps_.prepare(tables_, paged);
    cascade_maps_.prepare(tables_, desc, census_.cascades);
    const Rasterizer::Needs drawing{.kinds = {paged.clipmaps != 0, paged.local_slots != 0, census_.cascades.sets != 0},
                                    .pool_pages = paged.any() ? pool_pages_ : 0,
                                    .faces = paged.local_slots * kLightFaces,
                                    .cascade_pages = census_.cascades.pages(),
                                    .redrawn = census_.moving};
    rasterizer_.prepare(tables_, desc, drawing);
    frames_.prepare(argument_bytes);

    // Nothing fails from here on.
    frames_.begin(tables_, (desc.flags & GNOMON_FRAME_TIMED) != 0);
    reset_counts(frames_.current(), pool_pages_, desc.raster);
    uploader_.begin_frame();
    instances_.begin_frame();
    lighting_.begin_frame(frame_tables_.begin_frame(
        {.light_count = census_.light_slots,
         .noise_seed = desc.flags & GNOMON_FRAME_NOISY ? static_cast<uint32_t>(frames_.number()) | 1U << 31 : 0,
         .cascade_sources = desc.raster == GNOMON_RASTER_COMPUTE ? 0 : kDrawnByHardware}));
    rasterizer_.begin_frame(desc, drawing, instances_.frame().slots);
    virtual_maps_.begin_frame(desc, paged);
    cascade_maps_.begin_frame(desc, census_.cascades);
    stage_ = Stage::begun;
    return frames_.number();
}

void GnomonContext::discard_frame() {
    if (stage_ == Stage::no_frame) fail(GNOMON_WRONG_ORDER, "there is no frame to discard");
    frames_.discard();
    uploader_.discard_frame();
    frame_tables_.discard_frame();
    instances_.discard_frame();
    rasterizer_.discard_frame();
    virtual_maps_.discard_frame();
    cascade_maps_.discard_frame();
    stage_ = Stage::no_frame;
}

void GnomonContext::mark(VkCommandBuffer handle, const GnomonMarkDesc& desc) {
    require_before_draw("gnomon_cmd_mark");
    CameraState& camera = lighting_.camera(desc.camera);
    if (!camera.in_frame) fail(GNOMON_WRONG_ORDER, "camera was created after gnomon_begin_frame");
    if (camera.marked) fail(GNOMON_WRONG_ORDER, "camera has already been marked in this frame");
    const GnomonDepthDesc depth = checked(desc.depth);
    const CameraModel model = model_camera(depth);
    const uint32_t index = gnomon_camera_index(desc.camera);
    CameraRecord camera_record = model.record();
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id == desc.camera.id) camera_record.sun_maps[map.sun_number] = map.index;
    }
    virtual_maps_.reserve_tiles(index, camera_record);
    frames_.reserve_images(1);

    gpu::Commands commands = record(handle);
    camera = {.in_frame = true, .marked = true, .every_pixel = desc.stride == 1, .depth = depth, .model = model};
    frame_tables_.write_camera(commands, index, camera_record);
    const Bounds& casters = instances_.frame().world;
    std::array<VkDeviceAddress, kMaxSunMaps> plans{};
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id != desc.camera.id) continue;
        plans[map.sun_number] =
            map.sun.has_cascades()
                ? frame_tables_.write_plan(commands, cascade_maps_.plan(map.index, model, map.sun, casters))
                : frame_tables_.write_plan(commands, virtual_maps_.plan(model, map.sun, casters));
    }
    commands.barrier(gpu::kCopies, gpu::kShaders | gpu::kIndirect | gpu::kCopies);
    commands.bind({.depth = depth.view, .depth_layout = depth.layout});
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id != desc.camera.id) continue;
        CameraParams params = model.params(map.sun.light_from_world());
        params.flags |= camera.every_pixel ? kCameraMarkedAll : 0;
        params.extra = plans[map.sun_number];
        params.index = index;
        params.light = gnomon_light_index(map.light);
        params.map = map.index;
        if (map.sun.has_cascades()) {
            cascade_maps_.fit(commands, params, map.sun.cascades);
        } else {
            virtual_maps_.mark_sun(commands, params);
        }
    }
    CameraParams params = model.params();
    params.index = index;
    virtual_maps_.mark_local_lights(commands, params);
}

void GnomonContext::mark_points(VkCommandBuffer handle, const GnomonPointsDesc& desc) {
    require_before_draw("gnomon_cmd_mark_points");
    const glm::dvec3 origin = glm::make_vec3(desc.origin) - marked_camera(desc.camera).model.eye;
    gpu::Commands commands = record(handle);
    const PointParams params{vec4(origin, std::exp2(desc.resolution_bias)), desc.positions, desc.count, desc.stride,
                             gnomon_camera_index(desc.camera)};
    virtual_maps_.mark_points(commands, params, census_.light_slots);
}

void GnomonContext::draw(VkCommandBuffer handle) {
    require_before_draw("gnomon_cmd_draw");
    gpu::Commands commands = record(handle);
    uploader_.record(commands);
    instances_.record_growth(commands);
    commands.barrier(gpu::kCopies, gpu::kAnything);
    commands.stamp("upload");
    virtual_maps_.draw(commands, instances_);
    cascade_maps_.draw(commands);
    commands.barrier(gpu::kAnything, gpu::kAnything);
    copy_counts(commands, frames_.current(), rasterizer_, virtual_maps_);
    frames_.current().number = frames_.number();
    stage_ = Stage::drawn;
}

void GnomonContext::resolve(VkCommandBuffer handle, const GnomonResolveDesc& desc) {
    auto [depth, params] = receivers("gnomon_cmd_resolve", desc.camera, desc.depth);
    params.flags |= (desc.normals ? kCameraHasNormals : 0) |
                    (desc.normal_encoding == GNOMON_NORMALS_UNSIGNED ? kCameraUnsignedNormals : 0);
    const std::span<const GnomonLight> lights(desc.lights, desc.light_count);
    for (const GnomonLight light : lights) resolver_.prepare(lighting_.variant_of(light, "one of lights"), params);
    const bool packs = desc.local_mask && census_.virtual_maps.local_slots != 0;
    if (packs) resolver_.prepare_local(census_.any_soft_local);
    frames_.reserve_images(lights.size() + 1);

    gpu::Commands commands = record(handle);
    // Vulkan wants an image at every binding that a shader could read.
    gpu::HostImages images{depth.view, depth.layout, desc.normals ? desc.normals : depth.view,
                           desc.normals ? desc.normals_layout : depth.layout};
    for (size_t i = 0; i < lights.size(); ++i) {
        images.mask = desc.masks[i];
        commands.bind(images);
        params.light = gnomon_light_index(lights[i]);
        resolver_.resolve(commands, lighting_.variant_of(lights[i], "one of lights"), params);
    }
    if (!packs) return;
    images.mask = desc.local_mask;
    commands.bind(images);
    resolver_.resolve_local(commands, census_.any_soft_local, params);
}

void GnomonContext::debug(VkCommandBuffer handle, const GnomonDebugDesc& desc) {
    auto [depth, params] = receivers("gnomon_cmd_debug", desc.camera, desc.depth);
    const uint32_t kind = lighting_.variant_of(desc.light, "light") % kSoftVariant;
    require(desc.view != GNOMON_DEBUG_OVERDRAW || rasterizer_.overdraw(),
            "view is GNOMON_DEBUG_OVERDRAW, but the frame was begun without GNOMON_FRAME_COUNT_TEXELS");
    params.light = gnomon_light_index(desc.light);
    params.map = lighting_.map_of(desc.camera, desc.light);
    painter_.prepare(kind);
    frames_.reserve_images(1);

    gpu::Commands commands = record(handle);
    commands.bind({depth.view, depth.layout, depth.view, depth.layout, desc.picture});
    // Its shader could write the counts of texels, as far as Vulkan can tell.
    commands.barrier(gpu::kShaders | gpu::kCopies, gpu::kShaders);
    painter_.paint(commands, kind, desc.view, params);
}

const CameraState& GnomonContext::marked_camera(GnomonCamera camera) {
    const CameraState& state = lighting_.camera(camera);
    if (!state.marked) fail(GNOMON_WRONG_ORDER, "camera was not marked in this frame");
    return state;
}

GnomonContext::Receivers GnomonContext::receivers(const char* call, GnomonCamera camera, const GnomonDepthDesc* depth) {
    if (stage_ != Stage::drawn) fail(GNOMON_WRONG_ORDER, "%s must come after the frame's gnomon_cmd_draw", call);
    const CameraState& marked = marked_camera(camera);
    Receivers found{depth ? checked(depth) : marked.depth};
    CameraModel model = depth ? model_camera(found.depth) : marked.model;
    // The views were placed relative to the eye that marked them.
    model.offset_from_pixel = glm::translate(glm::dmat4(1), model.eye - marked.model.eye) * model.offset_from_pixel;
    found.params = model.params();
    found.params.flags |= marked.every_pixel && !depth ? kCameraMarkedAll : 0;
    found.params.index = gnomon_camera_index(camera);
    return found;
}

void GnomonContext::read_statistics(uint64_t frame_number, GnomonStatistics& statistics) {
    const gpu::Frame& frame = frames_.slot(frame_number);
    require(frame_number != 0 && frame.number == frame_number,
            "frame_number is %" PRIu64 ", which is not one of the last frames_in_flight frames drawn", frame_number);
    GnomonStatistics result{.size = statistics.size,
                            .gpu_bytes = device_.bytes_allocated(),
                            .geometry_bytes = heap_.bytes_used(),
                            .alpha_mask_bytes = mask_heap_.bytes_used()};
    read_counts(frame, result);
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
        // The host's shaders may still be looking shadows up from the last frame.
        commands.barrier(gpu::kAnything, gpu::kAnything);
        frame_tables_.start(commands);
        rasterizer_.start(commands);
        virtual_maps_.start(commands);
        cascade_maps_.start(commands);
        // Marking and drawing both begin with more copies, and their barriers serve for these too.
        commands.stamp("clear_tables");
        stage_ = Stage::marking;
    }
    return commands;
}
