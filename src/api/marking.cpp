// The calls that come before a frame is drawn, and say which pages it needs.
#include "api/arguments.h"
#include "api/context.h"
#include "api/statistics.h"
#include "views/caster_box.h"

using namespace gnomon;

struct GnomonContext::Marking {
    uint32_t index;
    const CameraState& camera;
    CameraRecord record;
    uint32_t stride;
    std::optional<FrustumModel> frustum;              // in place of a depth buffer
    std::array<VkDeviceAddress, kMaxSunMaps> plans{}; // by the suns' numbers

    bool leads() const { return camera.leader == index; }

    DepthBuffer depths(const glm::dmat3& rotation = glm::dmat3(1)) const {
        DepthBuffer buffer = camera.model.depth_buffer(rotation);
        buffer.flags |= frustum ? kDepthsAbsent : 0;
        return buffer;
    }
};

void GnomonContext::mark(VkCommandBuffer handle, const GnomonMarkDesc& desc) {
    require_before_draw("gnomon_cmd_mark");
    CameraState& camera = lighting_.camera(desc.camera);
    if (!camera.in_frame) fail(GNOMON_WRONG_ORDER, "camera was created after gnomon_begin_frame");
    if (camera.marked) fail(GNOMON_WRONG_ORDER, "camera has already been marked in this frame");
    GnomonDepthDesc depth = checked(desc.depth);
    if (!depth.view) depth.samples = 1;
    CameraModel model = model_camera(depth);
    const uint32_t index = gnomon_camera_index(desc.camera);
    const GnomonCamera leader = lighting_.leader_for(model, instances_.frame().world).value_or(desc.camera);
    if (leader.id != desc.camera.id) model = model.with_eye(lighting_.camera(leader).model.eye);
    const Receivers receivers{depth, model.depth_buffer(), index};
    if (depth.samples != 1) VirtualMaps::need_sample_passes(pipelines_, required_.virtual_maps);
    reserve_centres(receivers);
    frames_.reserve_images(3);
    GNOMON_REQUIRE(handle, "commands is NULL");
    if (has_local_lights()) light_grid_.reserve(model.viewport, required_.virtual_maps.local_slots);

    gpu::Commands commands = record(handle);
    camera = {.in_frame = true,
              .marked = true,
              .every_pixel = desc.stride == 1,
              .leader = gnomon_camera_index(leader),
              .depth = depth,
              .model = model};
    Marking marking{index, camera, model.record(), desc.stride};
    if (!depth.view) marking.frustum.emplace(model, instances_.frame().likely, desc.distance);
    marking.record.first_zoom = required_.first_zoom(camera.leader);
    marking.record.frame_stamp = frame_tables_.stamp();
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id != leader.id) continue;
        marking.record.sun_maps[map.sun_number] = map.index;
        marking.plans[map.sun_number] = write_plan(commands, map, marking);
    }
    if (has_local_lights()) light_grid_.place(commands, index, required_.virtual_maps.local_slots, marking.record);
    frame_tables_.write_camera(commands, index, marking.record);
    commands.barrier(gpu::kCopies, gpu::kShaders | gpu::kIndirect | gpu::kCopies);

    commands.bind(single_sampled(commands, receivers, true));
    if (instances_.frame().any.linked) {
        measure_caster_box(commands, instances_.frame(), index, model.eye);
        copy_caster_box(commands, frames_.current(), frame_tables_.caster_box(index), model.eye);
    }
    for (const SunMap& map : lighting_.sun_maps()) {
        if (map.camera.id == leader.id) mark_sun(commands, map, marking);
    }
    if (has_local_lights()) mark_local_lights(commands, marking);
    if (depth.samples == 1) return;
    commands.bind({depth.view, depth.layout});
    virtual_maps_.mark_samples(commands, {receivers.depths, multisampling_.edges(index), index});
}

VkDeviceAddress GnomonContext::write_plan(gpu::Commands& commands, const SunMap& map, const Marking& marking) {
    const Bounds& casters = instances_.frame().world;
    // One that follows needs its leader's plan only for what that says of the casters.
    const CameraModel& camera = lighting_.camera(map.camera).model;
    const LightModel sun = marking.leads() ? lighting_.pinned_sun(map, camera, instances_.world_boxes()) : map.sun;
    if (sun.has_cascades())
        return frame_tables_.write_plan(commands, cascade_maps_.plan(map.index, marking.index, camera, sun, casters));
    ClipmapPlan plan = virtual_maps_.plan(camera, sun, casters);
    if (marking.frustum) plan_for_frustum(plan, *marking.frustum, sun, instances_.frame().any.posed);
    if (required_.cameras.count() > 1) plan_for_sharing(plan, camera, casters);
    return frame_tables_.write_plan(commands, plan);
}

void GnomonContext::mark_sun(gpu::Commands& commands, const SunMap& map, const Marking& marking) {
    const glm::dmat3 rotation = map.sun.light_from_world();
    const DepthBuffer depths = marking.depths(rotation);
    const VkDeviceAddress plan = marking.plans[map.sun_number];
    if (instances_.frame().any.linked) {
        const CameraModel& planned = lighting_.camera(map.camera).model;
        if (map.sun.has_cascades()) {
            CascadeMaps::widen(commands, {plan, marking.index, map.light}, planned, map.sun);
        } else {
            virtual_maps_.widen(commands, {plan, marking.index, map.light}, planned, map.sun,
                                marking.frustum.has_value());
        }
    }
    if (map.sun.has_cascades())
        return CascadeMaps::fit(commands, {depths, plan, map.light, map.index}, map.sun.cascades, marking.index);
    if (marking.leads()) VirtualMaps::place_clipmap(commands, {depths, plan, map.light, map.index});
    if (const std::optional<FrustumModel>& frustum = marking.frustum) {
        VirtualMaps::mark_sun(commands, {frustum->record(rotation), plan, map.light, map.index}, frustum->cells());
    } else {
        VirtualMaps::mark_sun(commands, {depths, map.light, map.index, static_cast<int>(marking.stride)},
                              map.sun.size > 0);
    }
}

void GnomonContext::mark_local_lights(gpu::Commands& commands, const Marking& marking) const {
    const auto mark_through = [&](const auto& params, auto... cells) {
        LightGrid::fill(commands, params);
        LightGrid::place_zooms(commands, marking.camera.model, instances_.frame().world,
                               {.camera = marking.index,
                                .first_zoom = marking.record.first_zoom,
                                .capacity = required_.zooms_each(),
                                .leader = marking.camera.leader});
        VirtualMaps::mark_local_lights(commands, params, cells...);
    };
    if (marking.frustum) {
        mark_through(FrustumParams{marking.frustum->record(), marking.index}, marking.frustum->cells());
    } else {
        mark_through(GridPassParams{marking.depths(), marking.index});
    }
}

void GnomonContext::mark_points(VkCommandBuffer handle, const GnomonPointsDesc& desc) {
    require_before_draw("gnomon_cmd_mark_points");
    const MarkPointsParams params{points_of(desc), std::exp2(desc.resolution_bias)};
    gpu::Commands commands = record(handle);
    virtual_maps_.mark_points(commands, params, required_.light_slots);
}
