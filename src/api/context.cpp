#include "api/context.h"

#include "api/passes.h"
#include "api/statistics.h"
#include "views/caster_heights.h"

#include <cinttypes>

using namespace gnomon;

GnomonContext::GnomonContext(const GnomonContextDesc& desc, gpu::Purpose purpose)
    : device_(desc, purpose),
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
      multisampling_(device_, frames_),
      light_grid_(device_, frames_),
      rasterizer_(device_, frames_, instances_, desc.work_capacity),
      virtual_maps_(device_, frames_, rasterizer_,
                    desc.pool_pages != 0 ? desc.pool_pages : default_pool_pages(device_)),
      cascade_maps_(device_, frames_, rasterizer_),
      resolver_(device_, frames_),
      casters_(heap_, mask_heap_, uploader_, frames_, instances_),
      lighting_(virtual_maps_) {}

VkDescriptorSet GnomonContext::set() {
    if (state_ == State::no_frame) fail(GNOMON_WRONG_ORDER, "gnomon_get_set must come after gnomon_begin_frame");
    return frames_.current().include.get();
}

GnomonContext::Prepared GnomonContext::prepare_frame(const GnomonFrameDesc& desc, const FrameRequirements& required) {
    const VirtualMaps::Requirements& paged = required.virtual_maps;
    gpu::Tables tables;
    const VkDeviceSize light_bytes = frame_tables_.prepare(tables, required.record_count());
    gpu::Frames::Requirements frame{.argument_bytes = light_bytes,
                                    .most_argument_bytes = light_bytes,
                                    .usual_images = required.cameras.count() * required.light_slots};
    casters_.give_back_room();
    uploader_.prepare();
    instances_.prepare(tables, frame);
    multisampling_.keep_only_for(required.cameras);
    light_grid_.prepare(tables, paged.local_slots != 0 ? required.cameras : CameraSet{});
    resolver_.keep_only_for(required.light_slots != 0 ? required.cameras : CameraSet{});
    virtual_maps_.prepare(tables, paged);
    cascade_maps_.prepare(tables, desc, required.cascades);
    const Rasterizer::Requirements drawing{
        .pool_pages = paged.any() ? virtual_maps_.pool_pages() : 0,
        .faces = paged.faces(),
        .layer_pages = required.cascades.pages(),
        .instances = instances_.slot_count(),
        .load = instances_.cluster_count() * (paged.clipmaps + paged.local_slots + required.cascades.sets),
        .redraws_all = paged.redraws_suns || paged.redraws_local_lights || required.cascades.sets != 0,
        // The frame whose place this one takes has finished.
        .past = work_of(frames_.slot(frames_.number() + 1))};
    rasterizer_.prepare(tables, desc, drawing);
    frames_.prepare(frame);
    return {drawing, tables};
}

uint64_t GnomonContext::begin_frame(GnomonFrameDesc desc) {
    if (state_ == State::begun || state_ == State::marking) {
        fail(GNOMON_WRONG_ORDER, "the last frame has had neither gnomon_cmd_draw nor gnomon_discard_frame");
    }
    desc.raster = rasterizer_.choose(desc);
    instances_.check_matrices(desc);
    const FrameRequirements required = lighting_.assign_maps((desc.flags & GNOMON_FRAME_NO_CACHE) != 0);
    need_frame_passes(pipelines_, required, instances_.kinds(), desc);
    const Prepared next = prepare_frame(desc, required);

    // Nothing fails from here on.
    required_ = required;
    tables_ = next.tables;
    instances_.note_past_box(caster_box_of(frames_.slot(frames_.number() + 1)));
    frames_.begin(tables_, (desc.flags & GNOMON_FRAME_TIMED) != 0);
    reset_counters(frames_.current(), virtual_maps_.pool_pages(), desc.raster, rasterizer_.capacity(),
                   next.drawing.load);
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

const CameraState& GnomonContext::marked_camera(GnomonCamera camera) {
    const CameraState& state = lighting_.camera(camera);
    if (!state.marked) fail(GNOMON_WRONG_ORDER, "camera was not marked in this frame");
    return state;
}

HostPoints GnomonContext::points_of(const GnomonPointsDesc& desc) {
    return {.origin = glm::make_vec3(desc.origin) - marked_camera(desc.camera).model.eye,
            .camera = gnomon_camera_index(desc.camera),
            .positions = desc.positions,
            .count = desc.count,
            .stride = desc.stride};
}

void GnomonContext::reserve_centres(const Receivers& receivers) {
    if (receivers.desc.samples == 1) return;
    Multisampling::need_passes(pipelines_);
    multisampling_.reserve(receivers.slot, receivers.depths.viewport);
}

gpu::HostImages GnomonContext::single_sampled(gpu::Commands& commands, const Receivers& receivers, bool is_new) {
    const gpu::HostImages given{receivers.desc.view, receivers.desc.layout};
    if (receivers.desc.samples == 1) return given;
    if (is_new) multisampling_.find_centres(commands, receivers.slot, given, receivers.depths);
    const gpu::Image& centres = multisampling_.image(receivers.slot);
    return {centres.view(), centres.layout()};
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

void GnomonContext::require_after_draw(const char* call) const {
    if (state_ != State::drawn) fail(GNOMON_WRONG_ORDER, "%s must come after the frame's gnomon_cmd_draw", call);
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
        instances_.start(commands);
        state_ = State::marking;
    }
    return commands;
}
