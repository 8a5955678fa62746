#include "api/context.h"

#include "api/arguments.h"
#include "api/passes.h"
#include "api/statistics.h"
#include "lookup/debug_views.h"
#include "views/caster_heights.h"

#include <cinttypes>

using namespace gnomon;

GnomonContext::GnomonContext(const GnomonContextDesc& desc)
    : device_(desc),
      pool_pages_(desc.pool_pages != 0 ? desc.pool_pages : default_pool_pages(device_)),
      layout_(device_),
      pipelines_(layout_),
      heap_(device_, gpu::Place::gpu, "meshes"),
      mask_heap_(device_, gpu::Place::gpu, "alpha masks"),
      pose_heap_(device_, gpu::Place::gpu, "poses"),
      staging_heap_(device_, gpu::Place::cpu, "uploads"),
      frames_(device_, layout_, desc.frames_in_flight, sizeof(Readback)),
      uploader_(staging_heap_, frames_),
      instances_(device_, frames_, pose_heap_),
      frame_tables_(device_, frames_),
      light_grid_(device_, frames_),
      rasterizer_(device_, frames_, instances_, desc.work_capacity),
      virtual_maps_(device_, frames_, rasterizer_, pool_pages_),
      cascade_maps_(device_, frames_, rasterizer_),
      resolver_(device_, frames_),
      casters_(heap_, mask_heap_, uploader_, frames_, instances_),
      lighting_(virtual_maps_) {}

VkDescriptorSet GnomonContext::set() {
    if (state_ == State::no_frame) fail(GNOMON_WRONG_ORDER, "gnomon_get_set must come after gnomon_begin_frame");
    return frames_.current().include.get();
}

GnomonContext::Prepared GnomonContext::prepare_frame(const GnomonFrameDesc& desc) {
    const FrameRequirements required = lighting_.assign_maps((desc.flags & GNOMON_FRAME_NO_CACHE) != 0);
    const VirtualMaps::Requirements& paged = required.virtual_maps;
    need_frame_passes(pipelines_, required, instances_.kinds(), desc);
    gpu::Tables tables;
    const VkDeviceSize light_bytes = frame_tables_.prepare(tables, required.record_count());
    gpu::Frames::Requirements frame{.argument_bytes = light_bytes,
                                    .most_argument_bytes = light_bytes,
                                    .usual_images = required.cameras.count() * required.light_slots};
    casters_.give_back_room();
    uploader_.prepare();
    instances_.prepare(tables, frame);
    light_grid_.prepare(tables, paged.local_slots != 0 ? required.cameras : CameraSet{});
    resolver_.keep_only_for(required.light_slots != 0 ? required.cameras : CameraSet{});
    virtual_maps_.prepare(tables, paged);
    cascade_maps_.prepare(tables, desc, required.cascades);
    const Rasterizer::Requirements drawing{
        .pool_pages = paged.any() ? pool_pages_ : 0,
        .faces = paged.faces(),
        .layer_pages = required.cascades.pages(),
        .instances = instances_.slot_count(),
        .load = instances_.cluster_count() * (paged.clipmaps + paged.local_slots + required.cascades.sets),
        .redraws_all = paged.redraws_suns || paged.redraws_local_lights || required.cascades.sets != 0,
        // The frame whose place this one takes has finished.
        .past = work_of(frames_.slot(frames_.number() + 1))};
    rasterizer_.prepare(tables, desc, drawing);
    frames_.prepare(frame);
    return {required, drawing, tables};
}

uint64_t GnomonContext::begin_frame(GnomonFrameDesc desc) {
    if (state_ == State::begun || state_ == State::marking) {
        fail(GNOMON_WRONG_ORDER, "the last frame has had neither gnomon_cmd_draw nor gnomon_discard_frame");
    }
    desc.raster = rasterizer_.choose(desc);
    instances_.check_joints(desc.joint_matrix_count);
    const Prepared next = prepare_frame(desc);

    // Nothing fails from here on.
    required_ = next.required;
    tables_ = next.tables;
    frames_.begin(tables_, (desc.flags & GNOMON_FRAME_TIMED) != 0);
    reset_counters(frames_.current(), pool_pages_, desc.raster, rasterizer_.capacity(), next.drawing.load);
    uploader_.begin_frame();
    light_grid_.begin_frame();
    instances_.begin_frame(desc);

    const FrameState state{.light_count = required_.light_slots,
                           .noise_seed = (desc.flags & GNOMON_FRAME_NOISY) ? frame_tables_.stamp() : 0,
                           .has_layer_attachments = desc.raster != GNOMON_RASTER_COMPUTE,
                           .busy_groups = device_.is_cpu() ? gpu::kFullCpuGroups : gpu::kFullGpuGroups,
                           .stamp = frame_tables_.stamp()};
    lighting_.begin_frame(frame_tables_.begin_frame(state, required_.record_count()));
    rasterizer_.begin_frame(desc, next.drawing);
    virtual_maps_.begin_frame(desc, required_.virtual_maps, next.drawing.instances);
    cascade_maps_.begin_frame(desc, required_.cascades);
    state_ = State::begun;
    return frames_.number();
}

void GnomonContext::discard_frame() {
    if (state_ == State::no_frame) fail(GNOMON_WRONG_ORDER, "there is no frame to discard");
    frames_.discard();
    uploader_.discard_frame();
    frame_tables_.discard_frame();
    instances_.discard_frame();
    rasterizer_.discard_frame();
    virtual_maps_.discard_frame();
    cascade_maps_.discard_frame();
    state_ = State::no_frame;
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
    camera_record.first_zoom = required_.first_zoom(index);
    camera_record.frame_stamp = frame_tables_.stamp();
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id == desc.camera.id) camera_record.sun_maps[map.sun_number] = map.index;
    }
    frames_.reserve_images(1);
    if (has_local_lights()) light_grid_.reserve(camera_record, required_.virtual_maps.local_slots);

    gpu::Commands commands = record(handle);
    camera = {.in_frame = true, .marked = true, .every_pixel = desc.stride == 1, .depth = depth, .model = model};
    if (has_local_lights()) light_grid_.place(commands, index, required_.virtual_maps.local_slots, camera_record);
    frame_tables_.write_camera(commands, index, camera_record);
    std::array<VkDeviceAddress, kMaxSunMaps> plans{};
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id == desc.camera.id) plans[map.sun_number] = write_plan(commands, map, model);
    }
    commands.barrier(gpu::kCopies, gpu::kShaders | gpu::kIndirect | gpu::kCopies);
    commands.bind({.depth = depth.view, .depth_layout = depth.layout});
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id != desc.camera.id) continue;
        const DepthBuffer depths = model.depth_buffer(map.sun.light_from_world());
        if (map.sun.has_cascades()) {
            cascade_maps_.fit(commands, {plans[map.sun_number], map.light, map.index}, map.sun.cascades, index, depths);
        } else {
            virtual_maps_.mark_sun(commands, {depths, plans[map.sun_number], map.light, map.index}, desc.stride,
                                   map.sun.size > 0);
        }
    }
    if (!has_local_lights()) return;
    const GridPassParams params{model.depth_buffer(), index};
    light_grid_.fill(commands, params);
    light_grid_.place_zooms(
        commands, model, instances_.frame().world,
        {.camera = index, .first_zoom = camera_record.first_zoom, .capacity = required_.zooms_each()});
    virtual_maps_.mark_local_lights(commands, params);
}

VkDeviceAddress GnomonContext::write_plan(gpu::Commands& commands, const SunMap& map, const CameraModel& camera) {
    const Bounds& casters = instances_.frame().world;
    const LightModel sun = lighting_.pinned_sun(map, camera, instances_.world_boxes());
    if (sun.has_cascades())
        return frame_tables_.write_plan(commands, cascade_maps_.plan(map.index, camera, sun, casters));
    return frame_tables_.write_plan(commands, virtual_maps_.plan(camera, sun, casters));
}

void GnomonContext::mark_points(VkCommandBuffer handle, const GnomonPointsDesc& desc) {
    require_before_draw("gnomon_cmd_mark_points");
    const MarkPointsParams params{.origin = glm::make_vec3(desc.origin) - marked_camera(desc.camera).model.eye,
                                  .pixel_scale = std::exp2(desc.resolution_bias),
                                  .positions = desc.positions,
                                  .count = desc.count,
                                  .stride = desc.stride,
                                  .camera = gnomon_camera_index(desc.camera)};
    gpu::Commands commands = record(handle);
    virtual_maps_.mark_points(commands, params, required_.light_slots);
}

void GnomonContext::draw(VkCommandBuffer handle) {
    require_before_draw("gnomon_cmd_draw");
    gpu::Commands commands = record(handle);
    upload(commands);

    virtual_maps_.allocate(commands);

    virtual_maps_.draw(commands);
    cascade_maps_.draw(commands);

    virtual_maps_.summarise(commands);
    cascade_maps_.summarise(commands);

    commands.barrier(gpu::kAnything, gpu::kAnything);
    copy_counters(commands, frames_.current(), rasterizer_, virtual_maps_);
    frames_.current().number = frames_.number();
    state_ = State::drawn;
}

// The cache has to see each changed caster as it was and as it is.
void GnomonContext::upload(gpu::Commands& commands) const {
    uploader_.record(commands);
    instances_.record_resizing(commands);
    commands.barrier(gpu::kCopies, gpu::kAnything);
    commands.timestamp("upload");
    virtual_maps_.invalidate_old_casters(commands, instances_.frame());
    instances_.record_changes(commands);
    virtual_maps_.invalidate_new_casters(commands, instances_.frame());
    if (required_.any_soft_sun())
        raise_caster_heights(commands, instances_.frame(), required_.virtual_maps.clipmap_slots,
                             required_.cascades.sets);
}

void GnomonContext::resolve(VkCommandBuffer handle, const GnomonResolveDesc& desc) {
    auto [depth, depths] = receivers("gnomon_cmd_resolve", desc.camera, desc.depth);
    depths.flags |= (desc.normals ? kDepthsHaveNormals : 0) |
                    (desc.normal_encoding == GNOMON_NORMALS_UNSIGNED ? kDepthsUnsignedNormals : 0);
    const uint32_t camera = gnomon_camera_index(desc.camera);
    const std::span<const GnomonLight> lights(desc.lights, desc.light_count);
    for (const GnomonLight light : lights) {
        const LightVariant variant = lighting_.in_frame(light, "one of lights").variant;
        Resolver::need_passes(pipelines_, variant);
        resolver_.prepare(variant, camera, depths.viewport);
    }
    const bool packs = desc.local_mask && has_local_lights();
    if (packs) {
        Resolver::need_passes(pipelines_, required_.local_lights);
        resolver_.prepare_local(required_.local_lights, camera, depths.viewport);
    }
    frames_.reserve_images(lights.size() + 1);

    gpu::Commands commands = record(handle);
    gpu::HostImages images{depth.view, depth.layout, desc.normals, desc.normals_layout};
    for (size_t i = 0; i < lights.size(); ++i) {
        images.mask = desc.masks[i];
        commands.bind(images);
        const FrameLight light = lighting_.in_frame(lights[i], "one of lights");
        resolver_.resolve(commands, light.variant, {.depths = depths, .camera = camera, .light = light.slot});
    }
    if (!packs) return;
    images.mask = desc.local_mask;
    commands.bind(images);
    resolver_.resolve_local(commands, required_.local_lights, depths, camera);
}

void GnomonContext::debug(VkCommandBuffer handle, const GnomonDebugDesc& desc) {
    const auto [depth, depths] = receivers("gnomon_cmd_debug", desc.camera, desc.depth);
    const FrameLight light = lighting_.in_frame(desc.light, "light");
    const uint32_t kind = light.variant.kind;
    GNOMON_REQUIRE(desc.view != GNOMON_DEBUG_OVERDRAW || rasterizer_.counts_texels(),
                   "view is GNOMON_DEBUG_OVERDRAW, but the frame was begun without GNOMON_FRAME_COUNT_TEXELS");
    need_debug_passes(pipelines_, kind);
    frames_.reserve_images(1);

    gpu::Commands commands = record(handle);
    commands.bind({.depth = depth.view, .depth_layout = depth.layout, .mask = desc.picture});
    paint_debug_view(commands, kind,
                     {.depths = depths,
                      .camera = gnomon_camera_index(desc.camera),
                      .light = light.slot,
                      .debug_view = static_cast<uint32_t>(desc.view)});
}

const CameraState& GnomonContext::marked_camera(GnomonCamera camera) {
    const CameraState& state = lighting_.camera(camera);
    if (!state.marked) fail(GNOMON_WRONG_ORDER, "camera was not marked in this frame");
    return state;
}

GnomonContext::Receivers GnomonContext::receivers(const char* call, GnomonCamera camera, const GnomonDepthDesc* depth) {
    if (state_ != State::drawn) fail(GNOMON_WRONG_ORDER, "%s must come after the frame's gnomon_cmd_draw", call);
    const CameraState& marked = marked_camera(camera);
    Receivers found{depth ? checked(depth) : marked.depth};
    CameraModel model = depth ? model_camera(found.desc) : marked.model;
    // The views were placed relative to the eye that marked them.
    model.offset_from_pixel = glm::translate(glm::dmat4(1), model.eye - marked.model.eye) * model.offset_from_pixel;
    found.depths = model.depth_buffer();
    found.depths.flags |= marked.every_pixel && !depth ? kDepthsMarked : 0;
    return found;
}

void GnomonContext::read_statistics(uint64_t frame_number, GnomonStatistics& statistics) {
    const gpu::Frame& frame = frames_.slot(frame_number);
    GNOMON_REQUIRE(frame_number != 0 && frame.number == frame_number,
                   "frame_number is %" PRIu64 ", which is not one of the last frames_in_flight frames drawn",
                   frame_number);
    GnomonStatistics result{.size = statistics.size,
                            .gpu_bytes = device_.bytes_allocated(),
                            .geometry_bytes = heap_.bytes_used(),
                            .alpha_mask_bytes = mask_heap_.bytes_used()};
    read_counters(frame, result);
    frame.timer.read(result);
    statistics = result;
}

void GnomonContext::require_before_draw(const char* call) const {
    if (state_ == State::no_frame) fail(GNOMON_WRONG_ORDER, "%s must come after gnomon_begin_frame", call);
    if (state_ == State::drawn) fail(GNOMON_WRONG_ORDER, "%s comes after this frame's gnomon_cmd_draw", call);
}

gpu::Commands GnomonContext::record(VkCommandBuffer handle) {
    GNOMON_REQUIRE(handle, "commands is NULL");
    gpu::Commands commands(handle, pipelines_, frames_);
    if (state_ == State::begun) {
        // The host's shaders may still be looking shadows up from the last frame.
        commands.barrier(gpu::kAnything, gpu::kAnything);
        frame_tables_.start(commands);
        rasterizer_.start(commands);
        virtual_maps_.start(commands);
        cascade_maps_.start(commands);
        // Marking and drawing both begin with more copies, and their barriers serve for these too.
        commands.timestamp("clear_tables");
        state_ = State::marking;
    }
    return commands;
}
