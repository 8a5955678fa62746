#include "renderer/camera_pass.h"

#include "shaders/place_vertices.h"
#include "shaders/write_depth.h"
#include "shaders/write_surface.h"

#include <fmt/format.h>

#include <bit>

namespace gnomon::tools {
namespace {

constexpr VkFormat kColorFormats[] = {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_A2B10G10R10_UNORM_PACK32};
constexpr VkImageUsageFlags kUsage =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageUsageFlags kDepthUsage = kUsage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
constexpr VkImageUsageFlags kColorUsage = kUsage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

VkSamplerAddressMode address_mode(Wrap wrap) {
    if (wrap == Wrap::clamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return wrap == Wrap::mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

void make_mips(VkCommandBuffer commands, const GpuImage& image, glm::ivec2 size, uint32_t mips) {
    const auto corner = [&](uint32_t mip) {
        return VkOffset3D{std::max(size.x >> mip, 1), std::max(size.y >> mip, 1), 1};
    };
    image.transition(commands, kCopying, kCopyTarget, kCopying, kCopySource, 0);
    for (uint32_t mip = 1; mip < mips; ++mip) {
        const VkImageBlit halving{{VK_IMAGE_ASPECT_COLOR_BIT, mip - 1, 0, 1},
                                  {{}, corner(mip - 1)},
                                  {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                                  {{}, corner(mip)}};
        vkCmdBlitImage(commands, image.handle(), kCopySource, image.handle(), kCopyTarget, 1, &halving,
                       VK_FILTER_LINEAR);
        image.transition(commands, kCopying, kCopyTarget, kCopying, kCopySource, mip);
    }
}

bool is_beside_frustum(const Bounds& box, const glm::dmat4& clip_from_object) {
    const glm::dmat4 rows = glm::transpose(clip_from_object);
    for (const glm::dvec4& plane : {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]}) {
        const glm::dvec3 most_inside = glm::mix(box.low, box.high, glm::greaterThan(glm::dvec3(plane), glm::dvec3(0)));
        if (glm::dot(plane, glm::dvec4(most_inside, 1)) < 0) return true;
    }
    return false;
}

VkRenderingAttachmentInfo attach(VkCommandBuffer commands, const GpuImage& image, const GpuImage* backdrop,
                                 VkClearValue clear) {
    if (backdrop) {
        backdrop->transition(commands, kAnything, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, kCopying, kCopySource);
        image.transition(commands, kAnything, VK_IMAGE_LAYOUT_UNDEFINED, kCopying, kCopyTarget);
        image.copy_from(commands, *backdrop);
        backdrop->transition(commands, kCopying, kCopySource, kCompute, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    }
    image.transition(commands, kAnything, backdrop ? kCopyTarget : VK_IMAGE_LAYOUT_UNDEFINED, kDrawing,
                     VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = image.view(),
            .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
            .loadOp = backdrop ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
            .clearValue = clear};
}

void finish_drawing(VkCommandBuffer commands, const GpuImage& image) {
    image.transition(commands, kDrawing, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, kAnything,
                     VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
}

} // namespace

void begin_rendering(VkCommandBuffer commands, const Shot& shot, std::span<const VkRenderingAttachmentInfo> colors,
                     const VkRenderingAttachmentInfo& depth) {
    const VkViewport viewport = shot.area();
    const VkRect2D area{{0, 0}, {shot.size.x, shot.size.y}};
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO,     nullptr,       0,     area, 1, 0,
                               static_cast<uint32_t>(colors.size()), colors.data(), &depth};
    vkCmdBeginRendering(commands, &info);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdSetDepthCompareOp(commands, shot.reversed ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS);
}

Eye::Eye(const Shot& shot) : position(shot.eye()), homogeneous(0, 0, 0, 1) {
    const VkViewport viewport = shot.area();
    glm::dmat4 jittered(1);
    jittered[3] = {2 * shot.jitter.x / viewport.width, 2 * shot.jitter.y / viewport.height, 0, 1};
    clip_from_offset = jittered * shot.clip_from_view * glm::dmat4(glm::dmat3(shot.view_from_world));
    const glm::dvec3 deeper = glm::inverse(clip_from_offset)[2];
    if (shot.clip_from_view[2].w == 0) homogeneous = glm::vec4(glm::normalize(shot.reversed ? deeper : -deeper), 0);
    const glm::dmat4 rows = glm::transpose(clip_from_offset);
    mirrors = glm::determinant(glm::dmat4(rows[0], rows[1], rows[3], glm::dvec4(homogeneous))) * viewport.height < 0;
}

Surfaces::Surfaces(const Device& device, const Shot& shot)
    : depth(device, {shot.size, shot.depth_format, kDepthUsage}),
      color(device, {shot.size, kColorFormats[0], kColorUsage}),
      normal(device, {shot.size, kColorFormats[1], kColorUsage}) {
    if (shot.samples == 1) return;
    const VkPhysicalDeviceLimits& limits = device.properties().limits;
    if ((limits.framebufferDepthSampleCounts & limits.sampledImageDepthSampleCounts & shot.samples) == 0)
        throw std::runtime_error(fmt::format("the device has no depth buffer of {} samples", shot.samples));
    depth_samples.emplace(device, GpuImage::Shape{shot.size, shot.depth_format, kDepthUsage, 1, 1, shot.samples});
}

CameraPass::CameraPass(const Device& device, const Scene& scene, const Geometry& geometry)
    : device_(device),
      scene_(scene),
      geometry_(geometry),
      program_(device, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
               {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}) {
    for (const Texture& texture : scene.textures) textures_.push_back(upload(texture));
    textures_.push_back(upload({1, 1, {glm::u8vec4(255)}}));
    for (const Mesh& mesh : scene.meshes) mesh_bounds_.push_back(bounds_of(mesh.positions));
}

CameraPass::BoundTexture CameraPass::upload(const Texture& texture) const {
    const glm::uvec2 size(texture.width, texture.height);
    const uint32_t mips = std::bit_width(std::max(size.x, size.y));
    BoundTexture bound{
        GpuImage(device_, {size, VK_FORMAT_R8G8B8A8_SRGB, kUsage, mips}),
        device_.create(vkCreateSampler, vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .magFilter = texture.filter == Filter::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
                        .minFilter = VK_FILTER_LINEAR,
                        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                        .addressModeU = address_mode(texture.wrap_u),
                        .addressModeV = address_mode(texture.wrap_v),
                        .maxLod = VK_LOD_CLAMP_NONE})};
    Arena staging(device_, Buffer::Place::upload);
    device_.run([&](VkCommandBuffer commands) {
        bound.image.transition(commands, kCopying, VK_IMAGE_LAYOUT_UNDEFINED, kCopying, kCopyTarget);
        bound.image.copy_from(commands, staging.push(std::as_bytes(std::span(texture.texels))));
        make_mips(commands, bound.image, size, mips);
        bound.image.transition(commands, kCopying, kCopySource, kDrawing, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    });
    bound.set = program_.set({{{bound.sampler.get(), bound.image.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL}}});
    return bound;
}

VkPipeline CameraPass::pipeline(VkFormat depth_format, uint32_t samples, uint32_t variant) {
    Owned<VkPipeline>& known = pipelines_[{depth_format, samples, variant}];
    if (known) return known.get();

    known = program_.graphics_pipeline(
        {.vertex = shaders::place_vertices.code,
         .fragment = samples == 1 ? shaders::write_surface.code : shaders::write_depth.code,
         .variant = variant,
         .colors = std::span(kColorFormats).first(samples == 1 ? std::size(kColorFormats) : 0),
         .depth = depth_format,
         .samples = samples});
    return known.get();
}

std::optional<DrawnInstance> CameraPass::place(const Pose& pose, uint32_t instance, const Eye& eye) const {
    const uint32_t mesh = instance_number(scene_, instance).mesh;
    const Geometry::Arrays& arrays = geometry_.arrays(mesh);
    glm::dmat4 offset_from_object = instance_number(pose, instance).world_from_object;
    offset_from_object[3] -= glm::dvec4(eye.position, 0);
    const glm::dmat4 clip_from_object = eye.clip_from_offset * offset_from_object;
    const bool mirrored = eye.mirrors != (glm::determinant(glm::dmat3(offset_from_object)) < 0);
    const int hidden_side = !scene_.meshes[mesh].one_sided ? 0 : mirrored ? 1 : -1;
    if (const VkDeviceAddress deformed = geometry_.deformed(instance)) {
        const VkDeviceAddress normals = deformed + sizeof(glm::vec3) * scene_.meshes[mesh].positions.size();
        return DrawnInstance{clip_from_object, offset_from_object, deformed, arrays.normals != 0 ? normals : 0, 0,
                             hidden_side};
    }
    const std::span joints(instance_number(pose, instance).deformation.joint_matrices);
    const Bounds bounds = joints.empty() ? mesh_bounds_[mesh] : skinned_bounds(mesh_bounds_[mesh], joints);
    if (is_beside_frustum(bounds, clip_from_object)) return std::nullopt;
    const std::optional<uint32_t> first = geometry_.first_joint(instance);
    return DrawnInstance{clip_from_object,
                         offset_from_object,
                         arrays.positions,
                         arrays.normals,
                         first ? geometry_.joint_matrices() + sizeof(glm::mat3x4) * *first : 0,
                         hidden_side};
}

const DescriptorSet& CameraPass::texture_of(uint32_t mesh) const {
    return textures_[scene_.materials[scene_.meshes[mesh].material].texture.value_or(scene_.textures.size())].set;
}

void CameraPass::draw_mesh(VkCommandBuffer commands, const Program& program, uint32_t mesh,
                           std::span<const DrawnInstance> instances, DrawParams params, Arena& arena) const {
    const Material& material = scene_.materials[scene_.meshes[mesh].material];
    params.base_color = {material.base_color, material.alpha};
    params.instances = arena.push(std::as_bytes(instances)).address;
    params.uvs = geometry_.arrays(mesh).uvs;
    params.colors = geometry_.arrays(mesh).colors;
    params.alphas = geometry_.arrays(mesh).alphas;
    params.joints = geometry_.arrays(mesh).joints;
    params.joint_weights = geometry_.arrays(mesh).joint_weights;
    program.push(commands, params);
    geometry_.bind_indices(commands, mesh);
    vkCmdDrawIndexed(commands, static_cast<uint32_t>(scene_.meshes[mesh].indices.size()),
                     static_cast<uint32_t>(instances.size()), 0, 0, 0);
}

void CameraPass::draw(VkCommandBuffer commands, const Pose& pose, const Shot& shot, std::span<const uint32_t> instances,
                      const Surfaces& target, const Surfaces* backdrop, Arena& arena) {
    const Eye eye(shot);
    std::vector<std::vector<DrawnInstance>> by_mesh(scene_.meshes.size());
    for (const uint32_t i : instances) {
        if (const std::optional<DrawnInstance> placed = place(pose, i, eye))
            by_mesh[scene_.instances[i].mesh].push_back(*placed);
    }

    const auto draw_to = [&](std::span<const VkRenderingAttachmentInfo> colors, const GpuImage& depth,
                             const GpuImage* first_depths) {
        begin_rendering(commands, shot, colors,
                        attach(commands, depth, first_depths, {.depthStencil = {shot.far_depth()}}));
        for (uint32_t mesh = 0; mesh < by_mesh.size(); ++mesh) {
            const Material& material = scene_.materials[scene_.meshes[mesh].material];
            if (by_mesh[mesh].empty()) continue;
            const uint32_t variant =
                material.alpha_cutoff || scene_.meshes[mesh].one_sided ? kTestedSurface : kPlainSurface;
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                              pipeline(shot.depth_format, depth.samples(), variant));
            program_.bind(commands, texture_of(mesh));
            draw_mesh(commands, program_, mesh, by_mesh[mesh],
                      {.eye = eye.homogeneous, .alpha_cutoff = material.alpha_cutoff.value_or(0)}, arena);
        }
        vkCmdEndRendering(commands);
        finish_drawing(commands, depth);
    };
    const VkRenderingAttachmentInfo colors[] = {
        attach(commands, target.color, backdrop ? &backdrop->color : nullptr, {}),
        attach(commands, target.normal, backdrop ? &backdrop->normal : nullptr, {})};
    draw_to(colors, target.depth, backdrop ? &backdrop->depth : nullptr);
    finish_drawing(commands, target.color);
    finish_drawing(commands, target.normal);
    if (target.depth_samples) draw_to({}, *target.depth_samples, backdrop ? &backdrop->depth_for_shadows() : nullptr);
}

} // namespace gnomon::tools
