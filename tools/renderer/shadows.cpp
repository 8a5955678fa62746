#include "renderer/shadows.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace gnomon::tools {
namespace {

UniqueClusters build_clusters(const Mesh& mesh, bool masked) {
    const bool can_deform = !mesh.joints.empty() || !mesh.morph_targets.empty();
    const GnomonGeometryDesc desc{.size = sizeof desc,
                                  .flags = can_deform ? uint32_t{GNOMON_GEOMETRY_DEFORMS} : 0,
                                  .vertex_count = static_cast<uint32_t>(mesh.positions.size()),
                                  .index_count = static_cast<uint32_t>(mesh.indices.size()),
                                  .positions = mesh.positions.data(),
                                  .uvs = masked ? mesh.uvs.data() : nullptr,
                                  .indices = mesh.indices.data()};
    GnomonClusters* clusters = nullptr;
    call(gnomon_build_clusters, &desc, &clusters);
    return UniqueClusters(clusters);
}

std::vector<UniqueClusters> build_on_every_core(const Scene& scene) {
    std::vector<UniqueClusters> built(scene.meshes.size());
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1U));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (size_t i = next++; i < built.size(); i = next++) {
                const Mesh& mesh = scene.meshes[i];
                built[i] = build_clusters(mesh, scene.materials[mesh.material].alpha_cutoff.has_value());
            }
        });
    }
    for (std::future<void>& worker : workers) worker.get();
    return built;
}

GnomonWrap wrap_of(Wrap wrap) {
    return wrap == Wrap::clamp ? GNOMON_WRAP_CLAMP : wrap == Wrap::mirror ? GNOMON_WRAP_MIRROR : GNOMON_WRAP_REPEAT;
}

GnomonAlphaMask create_alpha_mask(GnomonContext* context, const Texture& texture) {
    const GnomonAlphaMaskDesc desc{.size = sizeof desc,
                                   .width = texture.width,
                                   .height = texture.height,
                                   .texel_stride = 4,
                                   .alpha = &texture.texels[0].a,
                                   .wrap_u = wrap_of(texture.wrap_u),
                                   .wrap_v = wrap_of(texture.wrap_v)};
    GnomonAlphaMask mask{};
    call(gnomon_create_alpha_mask, context, &desc, &mask);
    return mask;
}

GnomonDepthDesc depth_desc(const Shot& shot, const Surfaces& surfaces) {
    GnomonDepthDesc desc{.size = sizeof desc,
                         .jitter = {shot.jitter.x, shot.jitter.y},
                         .viewport = shot.area(),
                         .view = surfaces.depth.view(),
                         .format = shot.depth_format};
    std::copy_n(glm::value_ptr(shot.view_from_world), 16, desc.view_from_world);
    std::copy_n(glm::value_ptr(shot.clip_from_view), 16, desc.clip_from_view);
    return desc;
}

} // namespace

Shadows::Shadows(const GnomonContextDesc& desc, const Scene& scene, const Geometry& geometry)
    : scene_(scene), geometry_(geometry), animated_(animated_instances(scene)), casters_(scene.instances.size()) {
    GnomonContext* created = nullptr;
    call(gnomon_create_context, &desc, &created);
    context_.reset(created);
    create_meshes();
}

void Shadows::create_meshes() {
    const std::vector<UniqueClusters> clusters = build_on_every_core(scene_);
    std::vector<GnomonAlphaMask> masks(scene_.textures.size());
    for (size_t i = 0; i < clusters.size(); ++i) {
        GnomonMeshDesc desc{.size = sizeof desc, .clusters = clusters[i].get()};
        const Material& material = scene_.materials[scene_.meshes[i].material];
        if (material.alpha_cutoff && material.texture) {
            GnomonAlphaMask& mask = masks[*material.texture];
            if (mask.id == 0) mask = create_alpha_mask(context(), scene_.textures[*material.texture]);
            desc.alpha_mask = mask;
            desc.alpha_cutoff = *material.alpha_cutoff;
        }
        call(gnomon_create_mesh, context(), &desc, &meshes_.emplace_back());
    }
}

void Shadows::update(const FrameRequest& frame, std::span<const uint32_t> deformed) {
    for (size_t i = 0; i < casters_.size(); ++i) update_caster(i, frame);
    for (const uint32_t i : deformed) {
        if (casters_[i].instance.id != 0)
            call(gnomon_deform_instance, context(), casters_[i].instance, geometry_.deformed(i), 0U);
    }
    update_suns(frame);
    for (const Shot& shot : frame.shots) {
        if (cameras_[shot.camera].id == 0) call(gnomon_create_camera, context(), &cameras_[shot.camera]);
    }
}

void Shadows::update_caster(size_t index, const FrameRequest& frame) {
    Caster& caster = casters_[index];
    const CasterOptions options = frame.caster(index);
    const glm::dmat4& world_from_object = frame.pose.instances[index].world_from_object;
    const bool exists = caster.instance.id != 0;
    if (options.presence == CasterOptions::Presence::absent) {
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
            .flags = options.presence == CasterOptions::Presence::hidden ? uint32_t{GNOMON_INSTANCE_HIDDEN} : 0,
            .mesh = meshes_[scene_.instances[index].mesh],
            .caster_groups = options.groups};
        std::copy_n(glm::value_ptr(world_from_object), 16, desc.world_from_object);
        if (!exists) {
            // What is about to move starts in the dynamic layer, so that its first step redraws nothing static.
            desc.mobility = animated_[index] ? GNOMON_MOBILITY_DYNAMIC : GNOMON_MOBILITY_AUTO;
            call(gnomon_create_instance, context(), &desc, &caster.instance);
            if (const VkDeviceAddress positions = geometry_.deformed(index)) {
                call(gnomon_deform_instance, context(), caster.instance, positions, 0U);
            }
        }
        desc.mobility = options.mobility;
        call(gnomon_update_instance, context(), caster.instance, &desc);
    }
    caster.world_from_object = world_from_object;
    caster.options = options;
}

void Shadows::update_suns(const FrameRequest& frame) {
    // Pinning the texels to the scene, not to the origin, gives it the same shadows wherever it stands.
    if (!pivot_)
        pivot_ =
            frame.pose.instances.empty() ? glm::dvec3(0) : glm::dvec3(frame.pose.instances[0].world_from_object[3]);
    for (; suns_.size() > frame.pose.lights.size(); suns_.pop_back())
        call(gnomon_destroy_light, context(), suns_.back());
    for (size_t i = 0; i < frame.pose.lights.size(); ++i) {
        const glm::dvec3 toward = frame.pose.lights[i].toward;
        const LightOptions options = i < frame.lights.size() ? frame.lights[i] : LightOptions{};
        const GnomonLightDesc desc{.size = sizeof desc,
                                   .direction = {-toward.x, -toward.y, -toward.z},
                                   .position = {pivot_->x, pivot_->y, pivot_->z},
                                   .caster_groups = options.groups,
                                   .resolution_bias = options.resolution_bias};
        if (i < suns_.size()) {
            call(gnomon_update_light, context(), suns_[i], &desc);
        } else {
            GnomonLight light{};
            call(gnomon_create_light, context(), &desc, &light);
            suns_.push_back(light);
        }
    }
}

uint64_t Shadows::record(VkCommandBuffer commands, const FrameRequest& frame, std::span<const Target> targets) {
    const GnomonFrameDesc desc{.size = sizeof desc,
                               .flags = uint32_t{GNOMON_FRAME_TIMED} | (frame.no_cache ? GNOMON_FRAME_NO_CACHE : 0),
                               .page_budget = frame.page_budget};
    uint64_t number = 0;
    call(gnomon_begin_frame, context(), &desc, &number);
    for (size_t i = 0; i < targets.size(); ++i) {
        const GnomonDepthDesc depth = depth_desc(frame.shots[i], *targets[i].surfaces);
        const GnomonMarkDesc mark{.size = sizeof mark,
                                  .stride = frame.mark_stride,
                                  .camera = cameras_[frame.shots[i].camera],
                                  .depth = &depth};
        call(gnomon_cmd_mark, context(), commands, &mark);
    }
    call(gnomon_cmd_draw, context(), commands);
    for (size_t i = 0; i < targets.size(); ++i) {
        std::vector<VkImageView> masks(suns_.size());
        for (uint32_t sun = 0; sun < masks.size(); ++sun) masks[sun] = targets[i].masks->view(sun);
        const GnomonResolveDesc resolve{
            .size = sizeof resolve,
            .light_count = static_cast<uint32_t>(suns_.size()),
            .camera = cameras_[frame.shots[i].camera],
            .lights = suns_.data(),
            .masks = masks.data(),
            .normals = frame.smooth_terminators ? targets[i].surfaces->normal.view() : VK_NULL_HANDLE,
            .normal_encoding = GNOMON_NORMALS_UNSIGNED};
        call(gnomon_cmd_resolve, context(), commands, &resolve);
    }
    return number;
}

} // namespace gnomon::tools
