#include "renderer/shadows.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <chrono>

namespace gnomon::tools {
namespace {

GnomonDepthDesc depth_desc(const Shot& shot, const Surfaces& surfaces) {
    GnomonDepthDesc desc{.size = sizeof desc,
                         .jitter = {shot.jitter.x, shot.jitter.y},
                         .viewport = shot.area(),
                         .view = surfaces.depth_for_shadows().view(),
                         .format = shot.depth_format,
                         .samples = shot.samples};
    std::copy_n(glm::value_ptr(shot.view_from_world), 16, desc.view_from_world);
    std::copy_n(glm::value_ptr(shot.clip_from_view), 16, desc.clip_from_view);
    return desc;
}

GnomonLightType library_type(LightType type) {
    switch (type) {
        case LightType::point:
            return GNOMON_LIGHT_POINT;
        case LightType::spot:
            return GNOMON_LIGHT_SPOT;
        case LightType::rect:
            return GNOMON_LIGHT_RECT;
        case LightType::tube:
            return GNOMON_LIGHT_TUBE;
        case LightType::sun:
            break;
    }
    return GNOMON_LIGHT_SUN;
}

GnomonLightDesc light_desc(const Light& light, const LightOptions& options) {
    const bool sun = light.type == LightType::sun;
    const glm::dvec3 position = sun ? glm::dvec3(0) : light.position;
    return {.size = sizeof(GnomonLightDesc),
            .type = library_type(light.type),
            .direction = {-light.toward.x, -light.toward.y, -light.toward.z},
            .position = {position.x, position.y, position.z},
            .technique = options.technique,
            .caster_groups = options.groups,
            .resolution_bias = options.resolution_bias,
            .angular_diameter = sun ? static_cast<float>(light.size) : 0,
            .radius = sun ? 0 : static_cast<float>(light.size),
            .range = sun ? 0 : static_cast<float>(light.range),
            .half_angle = light.type == LightType::spot ? static_cast<float>(light.half_angle) : 0,
            .edge_u = {light.edge_u.x, light.edge_u.y, light.edge_u.z},
            .edge_v = {light.edge_v.x, light.edge_v.y, light.edge_v.z}};
}

GnomonFrameDesc frame_desc(const FrameRequest& frame, const Geometry& geometry) {
    const bool counts = frame.count_texels || (frame.debug && frame.debug->view == GNOMON_DEBUG_OVERDRAW);
    const auto flag = [](bool wanted, uint32_t bit) { return wanted ? bit : 0; };
    return {.size = sizeof(GnomonFrameDesc),
            .flags = GNOMON_FRAME_TIMED | GNOMON_FRAME_JOINT_ROWS | flag(frame.no_cache, GNOMON_FRAME_NO_CACHE) |
                     flag(frame.noisy, GNOMON_FRAME_NOISY) | flag(counts, GNOMON_FRAME_COUNT_TEXELS) |
                     flag(frame.no_lod, GNOMON_FRAME_NO_LOD) | flag(frame.no_occlusion, GNOMON_FRAME_NO_OCCLUSION),
            .page_budget = frame.page_budget,
            .raster = frame.raster,
            .layering = frame.layering,
            .joint_matrix_count = geometry.joint_matrix_count(),
            .joint_matrices = geometry.joint_matrices(),
            .transform_count = geometry.transform_count(),
            .transforms = geometry.transforms()};
}

} // namespace

Shadows::Shadows(const Device& device, const RendererSettings& settings, const Scene& scene, const Geometry& geometry,
                 const SceneClusters& clusters)
    : scene_(scene), geometry_(geometry), animated_(animated_instances(scene)), casters_(scene.instances.size()) {
    GnomonContextDesc desc = device.context_desc();
    desc.frames_in_flight = settings.frames_in_flight;
    desc.pool_pages = settings.pool_pages;
    desc.work_capacity = settings.work_capacity;
    GnomonContext* created = nullptr;
    call(gnomon_create_context, &desc, &created);
    context_.reset(created);
    create_meshes(clusters);
}

void Shadows::create_meshes(const SceneClusters& clusters) {
    std::vector<GnomonAlphaMask> masks;
    for (const UniqueCutout& cutout : clusters.cutouts) {
        const GnomonAlphaMaskDesc desc{.size = sizeof desc, .cutout = cutout.get()};
        call(gnomon_create_alpha_mask, context(), &desc, &masks.emplace_back());
    }
    for (size_t i = 0; i < clusters.meshes.size(); ++i) {
        const std::optional<size_t> cutout = clusters.cutout_of[i];
        const GnomonMeshDesc desc{.size = sizeof desc,
                                  .alpha_cutoff = scene_.materials[scene_.meshes[i].material].alpha_cutoff.value_or(0),
                                  .clusters = clusters.meshes[i].get(),
                                  .alpha_mask = cutout ? masks[*cutout] : GnomonAlphaMask{}};
        call(gnomon_create_mesh, context(), &desc, &meshes_.emplace_back());
    }
}

void Shadows::create_pipelines(const FrameRequest& frame, const MaskLayers& layers) const {
    std::vector<GnomonLightDesc> lights;
    for (size_t i = 0; i < frame.pose.lights.size(); ++i)
        lights.push_back(light_desc(frame.pose.lights[i], frame.light(i)));
    const auto unless = [](bool used, uint32_t bit) { return used ? 0 : bit; };
    const auto is_posed = [](const Mesh& mesh) { return !mesh.joints.empty() || !mesh.morph_targets.empty(); };
    const auto has_alphas = [](const Mesh& mesh) { return !mesh.alphas.empty(); };
    const auto is_local = [&](uint32_t light) { return frame.is_local(light); };
    const GnomonFrameDesc desc = frame_desc(frame, geometry_);
    const GnomonWorkloadDesc workload{
        .size = sizeof workload,
        .light_count = static_cast<uint32_t>(lights.size()),
        .lights = lights.data(),
        .frame = &desc,
        .omissions = GNOMON_OMIT_POINTS | GNOMON_OMIT_NORMAL_DECODING |
                     unless(std::ranges::any_of(scene_.meshes, is_posed), GNOMON_OMIT_POSES) |
                     unless(std::ranges::any_of(scene_.meshes, has_alphas), GNOMON_OMIT_VERTEX_ALPHA) |
                     unless(std::ranges::any_of(layers.lights, is_local), GNOMON_OMIT_LOCAL_LIGHT_MASKS) |
                     unless(frame.debug.has_value(), GNOMON_OMIT_DEBUG_VIEWS),
        .samples = frame.shots.at(0).samples};
    call(gnomon_create_pipelines, context(), &workload);
}

void Shadows::update(const FrameRequest& frame) {
    for (size_t i = 0; i < casters_.size(); ++i) update_caster(i, frame);
    update_lights(frame);
    for (const Shot& shot : frame.shots) {
        if (cameras_[shot.camera].id == 0) call(gnomon_create_camera, context(), &cameras_[shot.camera]);
    }
}

void Shadows::update_caster(size_t index, const FrameRequest& frame) {
    Caster& caster = casters_[index];
    const CasterOptions options = frame.caster(index);
    const glm::dmat4 world_from_object =
        options.gpu_transform ? geometry_.world_from_origin(index) : frame.pose.instances[index].world_from_object;
    const bool exists = caster.instance.id != 0;
    if (options.presence == CasterOptions::Presence::absent || options.only_receives) {
        if (exists) call(gnomon_destroy_instance, context(), std::exchange(caster.instance, {}));
        return;
    }
    if (exists && caster.options == options) {
        if (caster.world_from_object != world_from_object) {
            call(gnomon_move_instance, context(), caster.instance, glm::value_ptr(world_from_object));
        }
    } else {
        GnomonInstanceDesc desc{
            .size = sizeof desc,
            .flags = (options.presence == CasterOptions::Presence::hidden ? uint32_t{GNOMON_INSTANCE_HIDDEN} : 0) |
                     (options.gpu_transform ? uint32_t{GNOMON_INSTANCE_GPU_TRANSFORM} : 0),
            .mesh = meshes_[scene_.instances[index].mesh],
            .caster_groups = options.groups,
            .first_joint = geometry_.first_joint(index).value_or(0),
            .transform = static_cast<uint32_t>(index)};
        std::copy_n(glm::value_ptr(world_from_object), 16, desc.world_from_object);
        if (!exists) {
            // What is about to move starts in the dynamic layer, so that its first step redraws nothing static.
            desc.mobility = animated_[index] ? GNOMON_MOBILITY_DYNAMIC : GNOMON_MOBILITY_AUTO;
            call(gnomon_create_instance, context(), &desc, &caster.instance);
        }
        desc.mobility = options.mobility;
        call(gnomon_update_instance, context(), caster.instance, &desc);
    }
    if (geometry_.deformed(index) != 0 && (!exists || caster.revision != geometry_.revision(index)))
        call(gnomon_deform_instance, context(), caster.instance, geometry_.deformed(index), 0U);
    caster.revision = geometry_.revision(index);
    caster.world_from_object = world_from_object;
    caster.options = options;
}

void Shadows::update_lights(const FrameRequest& frame) {
    for (; lights_.size() > frame.pose.lights.size(); lights_.pop_back())
        call(gnomon_destroy_light, context(), lights_.back());
    for (size_t i = 0; i < frame.pose.lights.size(); ++i) {
        GnomonCascadeDesc cascades = frame.light(i).cascades;
        cascades.size = sizeof cascades;
        GnomonLightDesc desc = light_desc(frame.pose.lights[i], frame.light(i));
        desc.cascades = &cascades;
        if (i < lights_.size()) {
            call(gnomon_update_light, context(), lights_[i], &desc);
        } else {
            GnomonLight light{};
            call(gnomon_create_light, context(), &desc, &light);
            lights_.push_back(light);
        }
    }
}

Shadows::Recorded Shadows::record(VkCommandBuffer commands, const FrameRequest& frame, std::span<const Target> targets,
                                  const MaskLayers& layers, std::span<const Points> points) {
    const auto start = std::chrono::steady_clock::now();
    const GnomonFrameDesc desc = frame_desc(frame, geometry_);
    uint64_t number = 0;
    call(gnomon_begin_frame, context(), &desc, &number);
    for (const Target& target : targets) {
        if (target.observes) continue;
        GnomonDepthDesc depth = depth_desc(target.shot, target.canvas->surfaces);
        if (!target.is_marked) depth.view = VK_NULL_HANDLE;
        const GnomonMarkDesc mark{.size = sizeof mark,
                                  .stride = frame.mark_stride,
                                  .camera = cameras_.at(target.shot.camera),
                                  .depth = &depth,
                                  .distance = frame.frustum_distance};
        call(gnomon_cmd_mark, context(), commands, &mark);
    }
    for (const Points& group : points) {
        const glm::dvec3 eye = group.shot->eye();
        const GnomonPointsDesc mark{.size = sizeof mark,
                                    .count = group.count,
                                    .camera = cameras_.at(group.shot->camera),
                                    .positions = group.offsets,
                                    .origin = {eye.x, eye.y, eye.z},
                                    .resolution_bias = group.resolution_bias};
        call(gnomon_cmd_mark_points, context(), commands, &mark);
    }
    call(gnomon_cmd_draw, context(), commands);
    for (const Target& target : targets) resolve(commands, frame, target, layers);
    return {number, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()};
}

void Shadows::resolve(VkCommandBuffer commands, const FrameRequest& frame, const Target& target,
                      const MaskLayers& layers) const {
    const Canvas& canvas = *target.canvas;
    std::vector<GnomonLight> lights;
    std::vector<VkImageView> masks;
    for (uint32_t layer = 0; layer < layers.lights.size(); ++layer) {
        const uint32_t light = layers.lights[layer];
        if (!target.resolves(frame, light)) continue;
        lights.push_back(lights_[light]);
        masks.push_back(canvas.sample_masks.empty() ? canvas.masks.view(layer)
                                                    : canvas.sample_masks[layer].array_view());
    }
    const GnomonDepthDesc depth = depth_desc(target.shot, canvas.surfaces);
    const GnomonResolveDesc desc{
        .size = sizeof desc,
        .light_count = static_cast<uint32_t>(lights.size()),
        .camera = cameras_.at(target.shot.camera),
        .depth = target.is_marked ? nullptr : &depth,
        .lights = lights.data(),
        .masks = masks.data(),
        .normals = frame.smooth_terminators ? canvas.surfaces.normal.view() : VK_NULL_HANDLE,
        .normal_encoding = GNOMON_NORMALS_UNSIGNED,
        .local_mask = canvas.shape.packs && target.is_marked ? canvas.local_mask.view() : VK_NULL_HANDLE,
        .flags = frame.two_sided ? uint32_t{GNOMON_RESOLVE_TWO_SIDED} : 0};
    call(gnomon_cmd_resolve, context(), commands, &desc);
}

void Shadows::paint(VkCommandBuffer commands, const DebugRequest& debug, const Target& target) const {
    const GnomonDepthDesc depth = depth_desc(target.shot, target.canvas->surfaces);
    const GnomonDebugDesc desc{.size = sizeof desc,
                               .view = debug.view,
                               .camera = cameras_.at(target.shot.camera),
                               .light = lights_.at(debug.light),
                               .depth = target.is_marked ? nullptr : &depth,
                               .picture = target.canvas->picture.view()};
    call(gnomon_cmd_debug, context(), commands, &desc);
}

VkDescriptorSetLayout Shadows::set_layout() const {
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    call(gnomon_get_set_layout, context(), &layout);
    return layout;
}

VkDescriptorSet Shadows::set() const {
    VkDescriptorSet handle = VK_NULL_HANDLE;
    call(gnomon_get_set, context(), &handle);
    return handle;
}

GnomonStatistics Shadows::statistics(uint64_t frame_number) const {
    GnomonStatistics result{.size = sizeof result};
    call(gnomon_get_statistics, context(), frame_number, &result);
    return result;
}

} // namespace gnomon::tools
