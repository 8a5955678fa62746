#include "renderer/shading.h"

#include "shaders/develop_picture.h"
#include "shaders/meter_lights.h"
#include "shaders/probe_points.h"
#include "shaders/shade_pixels.h"
#include "shaders/unpack_masks.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr VkDescriptorType kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkDescriptorType kStored = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

glm::dmat4 ndc_from_pixel(const VkViewport& viewport) {
    const glm::dvec3 scale(2.0 / viewport.width, 2.0 / viewport.height, 1.0 / (viewport.maxDepth - viewport.minDepth));
    const glm::dvec3 shift = -glm::dvec3(viewport.x, viewport.y, viewport.minDepth) * scale - glm::dvec3(1, 1, 0);
    return {{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {shift, 1}};
}

ShadedLight shaded(const Light& light, glm::dvec3 eye, uint32_t index) {
    const bool spot = light.type == LightType::spot;
    return {.place = glm::vec4(light.position - eye, light.range),
            .toward = glm::vec4(light.toward, spot ? glm::cos(light.half_angle) : -2),
            .color = glm::vec4(light.color * light.intensity, spot ? glm::cos(light.inner_angle) : -1),
            .radius = static_cast<float>(light.size),
            .is_local = light.type != LightType::sun,
            .index = index,
            .layer = kNoLayer};
}

template <typename Value>
VkDeviceAddress push_one(Arena& arena, const Value& value) {
    return arena.push(std::as_bytes(std::span(&value, 1))).address;
}

void cover(VkCommandBuffer commands, const Target& target) {
    const glm::uvec2 groups = (target.shot.size + kShadeSide - 1U) / kShadeSide;
    vkCmdDispatch(commands, groups.x, groups.y, 1);
    barrier(commands, kCompute, kCompute);
}

} // namespace

Shading::Shading(const Device& device, const Scene& scene, const Shadows& shadows)
    : scene_(scene),
      shadows_(shadows),
      program_(device, VK_SHADER_STAGE_COMPUTE_BIT, {kSampled, kSampled, kSampled, kStored, kStored, kStored, kStored},
               shadows.set_layout()),
      sampler_(device.create(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO})) {}

DescriptorSet Shading::set_for(const Canvas& canvas) const {
    const VkDescriptorImageInfo images[] = {
        {sampler_.get(), canvas.surfaces.depth.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.surfaces.color.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.surfaces.normal.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {VK_NULL_HANDLE, canvas.masks.array_view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.local_mask.view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.radiance.view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.picture.view(), VK_IMAGE_LAYOUT_GENERAL}};
    return program_.set(images);
}

Lighting Shading::lighting_of(const FrameRequest& request, const Target& target, const MaskLayers& layers,
                              Arena& arena) const {
    const Shot& shot = target.shot;
    const glm::dvec3 eye = shot.eye();
    std::vector<ShadedLight> lights;
    for (size_t i = 0; i < request.pose.lights.size(); ++i)
        lights.push_back(shaded(request.pose.lights[i], eye, shadows_.light_index(i)));
    for (uint32_t layer = 0; layer < layers.lights.size(); ++layer) lights[layers.lights[layer]].layer = layer;
    const auto others = std::stable_partition(lights.begin(), lights.end(), [&](const ShadedLight& light) {
        return !light.is_local || !request.given_masks.empty();
    });
    std::vector<uint32_t> light_of_index(GNOMON_MAX_LIGHTS);
    for (uint32_t i = 0; i < lights.size(); ++i) light_of_index[lights[i].index] = i;

    return {.offset_from_pixel = glm::inverse(clip_from_offset(shot)) * ndc_from_pixel(shot.area()),
            .eye = homogeneous_eye(shot),
            .from_shadow_eye = glm::vec4(target.observes ? eye - request.shots[0].eye() : glm::dvec3(0), 0),
            .lights = arena.push(std::as_bytes(std::span(lights))).address,
            .light_of_index = arena.push(std::as_bytes(std::span(light_of_index))).address,
            .local_gain = push_one(arena, 1.0F),
            .light_count = static_cast<uint32_t>(lights.size()),
            .masked_count = static_cast<uint32_t>(others - lights.begin()),
            .camera = shadows_.camera_index(shot),
            .far_depth = shot.reversed ? shot.area().minDepth : shot.area().maxDepth,
            .haze_density = scene_.haze_density,
            .sky_brightness = scene_.sky_brightness,
            .fog_density = request.fog_density};
}

void Shading::bind(VkCommandBuffer commands, const Target& target, std::span<const uint32_t> shader, uint32_t variant) {
    Owned<VkPipeline>& pipeline = pipelines_[{shader.data(), variant}];
    if (!pipeline) pipeline = program_.compute_pipeline(shader, variant);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
    program_.bind(commands, target.canvas->set, shadows_.set());
}

void Shading::shade(VkCommandBuffer commands, const FrameRequest& request, const Target& target,
                    const MaskLayers& layers, Arena& arena) {
    const Lighting lighting = lighting_of(request, target, layers, arena);
    program_.push(commands, push_one(arena, lighting));
    if (request.meter_lights && request.has_local_lights()) {
        bind(commands, target, shaders::meter_lights.code);
        vkCmdDispatch(commands, 1, 1, 1);
        barrier(commands, kCompute, kAnything);
    }
    const uint32_t others = target.observes ? kOthersLookedUp : kOthersPacked;
    bind(commands, target, shaders::shade_pixels.code,
         lighting.masked_count < lighting.light_count ? others : kNoOthers);
    cover(commands, target);
    bind(commands, target, shaders::develop_picture.code);
    cover(commands, target);
}

void Shading::unpack_masks(VkCommandBuffer commands, const FrameRequest& request, const Target& target,
                           const MaskLayers& layers, Arena& arena) {
    program_.push(commands, push_one(arena, lighting_of(request, target, layers, arena)));
    bind(commands, target, shaders::unpack_masks.code);
    cover(commands, target);
}

std::span<const std::byte> Shading::probe(VkCommandBuffer commands, const Probes& probes, VkDeviceAddress offsets,
                                          const Target& target, Arena& uploads, Arena& downloads) {
    const auto count = static_cast<uint32_t>(probes.positions.size());
    if (!probes.normals.empty() && probes.normals.size() != count)
        throw std::invalid_argument("probes need a normal each, or none");
    const Arena::Piece results = downloads.take(count * sizeof(float));
    const VkDeviceAddress normals = uploads.push(std::as_bytes(std::span(probes.normals))).address;
    bind(commands, target, shaders::probe_points.code);
    program_.push(commands, ProbeParams{.offsets = offsets,
                                        .normals = probes.normals.empty() ? 0 : normals,
                                        .visibilities = results.address,
                                        .count = count,
                                        .camera = shadows_.camera_index(target.shot),
                                        .light = shadows_.light_index(probes.light)});
    vkCmdDispatch(commands, count / kProbeThreads + 1, 1, 1);
    return {results.bytes, count * sizeof(float)};
}

} // namespace gnomon::tools
