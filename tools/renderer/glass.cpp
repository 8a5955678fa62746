#include "renderer/glass.h"

#include "shaders/place_vertices.h"
#include "shaders/shade_glass.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr size_t kSamples = 2048;     // of one mesh
constexpr size_t kMostPoints = 65536; // of one frame

// Any first few of them are spread evenly by area. Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences".
std::vector<glm::vec3> surface_samples(const Mesh& mesh) {
    const auto corner = [&](size_t index) { return glm::dvec3(mesh.positions[mesh.indices[index]]); };
    std::vector<double> area_up_to;
    double area = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
        area_up_to.push_back(area += glm::length(glm::cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i))));

    constexpr glm::dvec3 kStep(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);
    std::vector<glm::vec3> samples;
    for (size_t n = 0; n < kSamples; ++n) {
        const glm::dvec3 u = glm::fract(0.5 + kStep * static_cast<double>(n));
        const size_t i = 3 * (std::ranges::lower_bound(area_up_to, u.x * area) - area_up_to.begin());
        samples.emplace_back(glm::mix(corner(i), glm::mix(corner(i + 1), corner(i + 2), u.y), std::sqrt(u.z)));
    }
    return samples;
}

} // namespace

Glass::Glass(const World& world, const Shadows& shadows)
    : world_(world),
      shadows_(shadows),
      program_(world.device, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
               {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}, shadows.set_layout()) {
    const Scene& scene = world.scene;
    for (uint32_t i = 0; i < scene.instances.size() + scene.faint_instances.size(); ++i) {
        const uint32_t mesh = instance_number(scene, i).mesh;
        const Material& material = scene.materials[scene.meshes[mesh].material];
        if (i < scene.instances.size() && !(material.blended && material.alpha_cutoff)) continue;
        instances_.push_back(i);
        if (!samples_.contains(mesh)) samples_[mesh] = surface_samples(scene.meshes[mesh]);
    }
}

std::vector<Glass::Pane> Glass::furthest_first(const FrameRequest& request, const Eye& eye) const {
    std::vector<Pane> panes;
    for (const uint32_t i : instances_) {
        const std::optional<DrawnInstance> placed = world_.camera_pass.place(request.pose, i, eye);
        if (!placed || request.caster(i).presence != CasterOptions::Presence::shown) continue;
        const uint32_t mesh = instance_number(world_.scene, i).mesh;
        const glm::vec3 offset = placed->offset_from_object * glm::vec4(samples_.at(mesh)[0], 1);
        panes.push_back({mesh, *placed, glm::length(offset)});
    }
    std::stable_sort(panes.begin(), panes.end(), [](const Pane& a, const Pane& b) { return a.distance > b.distance; });
    return panes;
}

std::vector<glm::vec3> Glass::points_in_view(const FrameRequest& request, const Eye& eye) const {
    const std::vector<Pane> panes = furthest_first(request, eye);
    std::vector<glm::vec3> offsets;
    for (const Pane& pane : panes) {
        const size_t count = std::clamp<size_t>(kMostPoints / panes.size(), 1, kSamples);
        for (const glm::vec3& sample : std::span(samples_.at(pane.mesh)).first(count)) {
            const glm::vec4 clip = pane.placed.clip_from_object * glm::vec4(sample, 1);
            if (std::max(std::abs(clip.x), std::abs(clip.y)) < 1.2F * clip.w)
                offsets.emplace_back(pane.placed.offset_from_object * glm::vec4(sample, 1));
        }
    }
    return offsets;
}

VkPipeline Glass::pipeline_for(VkFormat depth_format) {
    Owned<VkPipeline>& pipeline = pipelines_[depth_format];
    if (!pipeline) {
        pipeline = program_.graphics_pipeline({.vertex = shaders::place_vertices.code,
                                               .fragment = shaders::shade_glass.code,
                                               .colors = {&kRadianceFormat, 1},
                                               .depth = depth_format,
                                               .blends = true,
                                               .writes_depth = false});
    }
    return pipeline.get();
}

void Glass::prepare(const FrameRequest& request, const Shot& shot) {
    if (!furthest_first(request, Eye(shot)).empty()) pipeline_for(shot.depth_format);
}

void Glass::draw(VkCommandBuffer commands, const FrameRequest& request, const Target& target, VkDeviceAddress lighting,
                 Arena& arena) {
    const Eye eye(target.shot);
    const std::vector<Pane> panes = furthest_first(request, eye);
    if (panes.empty()) return;

    const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = target.canvas->radiance.view(),
                                          .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    barrier(commands, kCompute, kDrawing);
    begin_rendering(commands, target.shot, {&color, 1},
                    {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                     .imageView = target.canvas->surfaces.depth.view(),
                     .imageLayout = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
                     .storeOp = VK_ATTACHMENT_STORE_OP_NONE});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_for(target.shot.depth_format));
    for (const Pane& pane : panes) {
        const Material& material = world_.scene.materials[world_.scene.meshes[pane.mesh].material];
        program_.bind(commands, world_.camera_pass.texture_of(pane.mesh), shadows_.set());
        world_.camera_pass.draw_mesh(
            commands, program_, pane.mesh, {&pane.placed, 1},
            {.eye = eye.homogeneous, .lighting = lighting, .alpha_cutoff = material.alpha_cutoff.value_or(2)}, arena);
    }
    vkCmdEndRendering(commands);
    barrier(commands, kDrawing, kCompute);
}

} // namespace gnomon::tools
