#include "renderer/camera_pass.h"

#include "shaders/place_vertices.h"
#include "shaders/write_surface.h"

#include <bit>

namespace gnomon::tools {
namespace {

constexpr VkFormat kColorFormats[] = {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_A2B10G10R10_UNORM_PACK32};
constexpr VkImageUsageFlags kColorUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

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

void begin_rendering(VkCommandBuffer commands, const Shot& shot, const Surfaces& target) {
    const VkViewport viewport = shot.area();
    const auto attach = [&](const GpuImage& image, VkClearValue clear) {
        image.transition(commands, kCompute, VK_IMAGE_LAYOUT_UNDEFINED, kDrawing, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = image.view(),
                                         .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .clearValue = clear};
    };
    const VkRenderingAttachmentInfo colors[] = {attach(target.color, {}), attach(target.normal, {})};
    const VkRenderingAttachmentInfo depth =
        attach(target.depth, {.depthStencil = {shot.reversed ? viewport.minDepth : viewport.maxDepth}});
    const VkRect2D area{{0, 0}, {shot.size.x, shot.size.y}};
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 2, colors, &depth};
    vkCmdBeginRendering(commands, &info);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdSetDepthCompareOp(commands, shot.reversed ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS);
}

} // namespace

glm::dmat4 clip_from_offset(const Shot& shot) {
    const VkViewport viewport = shot.area();
    glm::dmat4 jittered(1);
    jittered[3] = {2 * shot.jitter.x / viewport.width, 2 * shot.jitter.y / viewport.height, 0, 1};
    return jittered * shot.clip_from_view * glm::dmat4(glm::dmat3(shot.view_from_world));
}

glm::vec4 homogeneous_eye(const Shot& shot) {
    const glm::dvec4 eye = glm::inverse(clip_from_offset(shot))[2];
    if (shot.clip_from_view[2].w != 0) return {0, 0, 0, 1};
    return {glm::normalize(glm::dvec3(shot.reversed ? eye : -eye)), 0};
}

Surfaces::Surfaces(const Device& device, glm::uvec2 size, VkFormat depth_format)
    : depth(device, {size, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}),
      color(device, {size, kColorFormats[0], kColorUsage}),
      normal(device, {size, kColorFormats[1], kColorUsage}) {}

CameraPass::CameraPass(const Device& device, const Scene& scene, const Geometry& geometry)
    : device_(device),
      scene_(scene),
      geometry_(geometry),
      program_(device, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
               {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      mesh_instances_(scene.meshes.size()) {
    for (const Texture& texture : scene.textures) textures_.push_back(upload(texture));
    textures_.push_back(upload({1, 1, {glm::u8vec4(255)}}));
    for (const Mesh& mesh : scene.meshes) mesh_bounds_.push_back(bounds_of(mesh.positions));
    for (uint32_t i = 0; i < scene.instances.size(); ++i) mesh_instances_[scene.instances[i].mesh].push_back(i);
}

CameraPass::BoundTexture CameraPass::upload(const Texture& texture) const {
    const glm::uvec2 size(texture.width, texture.height);
    const uint32_t mips = std::bit_width(std::max(size.x, size.y));
    const VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    BoundTexture bound{GpuImage(device_, {size, VK_FORMAT_R8G8B8A8_SRGB, usage, mips}),
                       device_.create(vkCreateSampler, vkDestroySampler,
                                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .magFilter = VK_FILTER_LINEAR,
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

VkPipeline CameraPass::pipeline(VkFormat depth_format, bool tests_alpha) {
    Owned<VkPipeline>& known = pipelines_[{depth_format, tests_alpha}];
    if (known) return known.get();

    const Owned<VkShaderModule> vertex = program_.module(shaders::place_vertices.code);
    const Owned<VkShaderModule> fragment = program_.module(shaders::write_surface.code);
    const VkBool32 constant = tests_alpha;
    const VkSpecializationMapEntry entry{0, 0, sizeof constant};
    const VkSpecializationInfo specialisation{1, &entry, sizeof constant, &constant};
    VkPipelineShaderStageCreateInfo stages[] = {stage_of(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                                                stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    stages[1].pSpecializationInfo = &specialisation;

    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE};
    const VkPipelineColorBlendAttachmentState writes[] = {{.colorWriteMask = 0xf}, {.colorWriteMask = 0xf}};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 2,
                                                    .pAttachments = writes};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                     VK_DYNAMIC_STATE_DEPTH_COMPARE_OP};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 3,
                                                   states};
    const VkPipelineRenderingCreateInfo formats{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 2, kColorFormats, depth_format};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = 2,
                                            .pStages = stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = program_.layout()};
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
          "vkCreateGraphicsPipelines");
    known = device_.own(made, vkDestroyPipeline);
    return made;
}

std::vector<DrawnInstance> CameraPass::visible_instances(uint32_t mesh, const FrameRequest& frame,
                                                         const Shot& shot) const {
    const glm::dvec4 eye(shot.eye(), 0);
    const glm::dmat4 projection = clip_from_offset(shot);
    const Geometry::Arrays& arrays = geometry_.arrays(mesh);
    std::vector<DrawnInstance> visible;
    for (const uint32_t i : mesh_instances_[mesh]) {
        if (frame.caster(i).presence != CasterOptions::Presence::shown) continue;
        glm::dmat4 offset_from_object = frame.pose.instances[i].world_from_object;
        offset_from_object[3] -= eye;
        const glm::dmat4 clip_from_object = projection * offset_from_object;
        if (const VkDeviceAddress deformed = geometry_.deformed(i)) {
            const VkDeviceAddress normals = deformed + sizeof(glm::vec3) * scene_.meshes[mesh].positions.size();
            visible.push_back({clip_from_object, offset_from_object, deformed, arrays.normals != 0 ? normals : 0});
        } else if (!is_beside_frustum(mesh_bounds_[mesh], clip_from_object)) {
            visible.push_back({clip_from_object, offset_from_object, arrays.positions, arrays.normals});
        }
    }
    return visible;
}

void CameraPass::draw(VkCommandBuffer commands, const FrameRequest& frame, const Shot& shot, const Surfaces& target,
                      Arena& arena) {
    begin_rendering(commands, shot, target);
    const glm::vec4 eye = homogeneous_eye(shot);
    for (uint32_t mesh = 0; mesh < scene_.meshes.size(); ++mesh) {
        const std::vector<DrawnInstance> instances = visible_instances(mesh, frame, shot);
        if (instances.empty()) continue;
        const Material& material = scene_.materials[scene_.meshes[mesh].material];
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          pipeline(shot.depth_format, material.alpha_cutoff.has_value()));
        program_.bind(commands, textures_[material.texture.value_or(scene_.textures.size())].set);
        program_.push(commands, DrawParams{.base_color = {material.base_color, material.alpha_cutoff.value_or(0)},
                                           .eye = eye,
                                           .instances = arena.push(std::as_bytes(std::span(instances))).address,
                                           .uvs = geometry_.arrays(mesh).uvs,
                                           .colors = geometry_.arrays(mesh).colors});
        geometry_.bind_indices(commands, mesh);
        vkCmdDrawIndexed(commands, static_cast<uint32_t>(scene_.meshes[mesh].indices.size()),
                         static_cast<uint32_t>(instances.size()), 0, 0, 0);
    }
    vkCmdEndRendering(commands);
    for (const GpuImage* image : {&target.depth, &target.color, &target.normal}) {
        image->transition(commands, kDrawing, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, kCompute,
                          VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    }
}

} // namespace gnomon::tools
