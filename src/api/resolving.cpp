// The calls that come after a frame is drawn, and look its shadows up.
#include "api/arguments.h"
#include "api/context.h"
#include "lookup/debug_views.h"

using namespace gnomon;

GnomonContext::Receivers GnomonContext::receivers(GnomonCamera camera, const GnomonDepthDesc* depth) {
    const CameraState& marked = marked_camera(camera);
    const GnomonDepthDesc desc = depth ? checked(depth) : marked.depth;
    GNOMON_REQUIRE(desc.view, "%s",
                   depth ? "depth.view is NULL" : "depth is NULL, but camera was marked with no depth.view");
    // The views were placed relative to the eye that marked them.
    const CameraModel model = depth ? model_camera(desc).with_eye(marked.model.eye) : marked.model;
    Receivers found{desc, model.depth_buffer(), depth ? Multisampling::kUnmarkedSlot : gnomon_camera_index(camera)};
    found.depths.flags |= marked.every_pixel && !depth ? kDepthsMarked : 0;
    reserve_centres(found);
    return found;
}

void GnomonContext::resolve(VkCommandBuffer handle, const GnomonResolveDesc& desc) {
    require_after_draw("gnomon_cmd_resolve");
    Receivers found = receivers(desc.camera, desc.depth);
    DepthBuffer& depths = found.depths;
    describe_normals(depths, found.desc, desc);
    depths.flags |= (desc.flags & GNOMON_RESOLVE_TWO_SIDED) ? kDepthsTwoSided : 0;
    const bool decodes = decodes_normals(depths);
    const bool has_samples = found.desc.samples != 1;
    const uint32_t camera = gnomon_camera_index(desc.camera);
    const std::span<const GnomonLight> lights(desc.lights, desc.light_count);
    for (const GnomonLight light : lights) {
        const LightVariant variant = lighting_.in_frame(light, "one of lights").variant;
        Resolver::need_passes(pipelines_, variant, decodes);
        resolver_.prepare(variant, camera, depths.viewport);
        if (!has_samples) continue;
        Resolver::need_sample_passes(pipelines_, variant, decodes);
        multisampling_.reserve(Multisampling::kMaskSlot, depths.viewport);
    }
    const bool packs = desc.local_mask && has_local_lights();
    if (packs) {
        Resolver::need_passes(pipelines_, required_.local_lights, decodes);
        resolver_.prepare_local(required_.local_lights, camera, depths.viewport);
    }
    frames_.reserve_images(has_samples ? 2 * lights.size() + 2 : lights.size() + 1);

    gpu::Commands commands = record(handle);
    gpu::HostImages images = single_sampled(commands, found, desc.depth != nullptr);
    images.normals = desc.normals;
    images.normals_layout = desc.normals_layout;
    const VkDeviceAddress edges = has_samples ? multisampling_.edges(found.slot) : 0;
    for (size_t i = 0; i < lights.size(); ++i) {
        const FrameLight light = lighting_.in_frame(lights[i], "one of lights");
        if (has_samples) commands.initialise(multisampling_.image(Multisampling::kMaskSlot));
        images.mask = has_samples ? multisampling_.image(Multisampling::kMaskSlot).view() : desc.masks[i];
        commands.bind(images);
        resolver_.resolve(commands, light.variant, {.depths = depths, .camera = camera, .light = light.slot});
        if (!has_samples) continue;
        commands.bind(
            {found.desc.view, found.desc.layout, images.normals, images.normals_layout, desc.masks[i], images.mask});
        Resolver::resolve_samples(commands, light.variant, {depths, edges, camera, light.slot});
    }
    if (!packs) return;
    images.mask = desc.local_mask;
    commands.bind(images);
    resolver_.resolve_local(commands, required_.local_lights, depths, camera);
    if (has_samples) Resolver::unresolve_edges(commands, {depths, edges});
}

void GnomonContext::resolve_points(VkCommandBuffer handle, const GnomonPointsDesc& desc, GnomonLight light,
                                   VkDeviceAddress visibilities) {
    require_after_draw("gnomon_cmd_resolve_points");
    GNOMON_REQUIRE(visibilities != 0 || desc.count == 0, "visibilities is 0");
    GNOMON_REQUIRE(visibilities % 4 == 0, "visibilities is not a multiple of 4");
    lighting_.in_frame(light, "light");
    const ResolvePointsParams params{points_of(desc), visibilities, gnomon_light_index(light)};
    Resolver::need_point_passes(pipelines_);

    gpu::Commands commands = record(handle);
    Resolver::resolve_points(commands, params);
}

void GnomonContext::debug(VkCommandBuffer handle, const GnomonDebugDesc& desc) {
    require_after_draw("gnomon_cmd_debug");
    const Receivers found = receivers(desc.camera, desc.depth);
    const FrameLight light = lighting_.in_frame(desc.light, "light");
    GNOMON_REQUIRE(desc.view != GNOMON_DEBUG_OVERDRAW || rasterizer_.counts_texels(),
                   "view is GNOMON_DEBUG_OVERDRAW, but the frame was begun without GNOMON_FRAME_COUNT_TEXELS");
    need_debug_passes(pipelines_, light.variant);
    frames_.reserve_images(2);

    gpu::Commands commands = record(handle);
    gpu::HostImages images = single_sampled(commands, found, desc.depth != nullptr);
    images.mask = desc.picture;
    commands.bind(images);
    paint_debug_view(commands, light.variant,
                     {.depths = found.depths,
                      .camera = gnomon_camera_index(desc.camera),
                      .light = light.slot,
                      .debug_view = static_cast<uint32_t>(desc.view)});
}
