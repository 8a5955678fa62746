#include "renderer/shading.h"

#include "shaders/develop_picture.h"
#include "shaders/march_fog.h"
#include "shaders/meter_lights.h"
#include "shaders/pick_samples.h"
#include "shaders/probe_points.h"
#include "shaders/shade_packed.h"
#include "shaders/shade_pixels.h"
#include "shaders/shade_unmarked.h"
#include "shaders/unpack_masks.h"

#include <algorithm>
#include <numbers>

namespace gnomon::tools {
namespace {

constexpr VkDescriptorType kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkDescriptorType kStored = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

constexpr float kUnmeteredGain = 1 / std::numbers::pi_v<float>; // from irradiance to a white surface's radiance
constexpr float kGlassBias = 1;
constexpr float kFogBias = 3;
constexpr double kThinnestTube =
    0.002; // its radius, in lengths; a line could not be seen, and would burn what it touches

// At that bias a page is about as wide as the picture, so a few cells find them all.
std::vector<glm::vec3> fog_cells(const Eye& eye, double distance) {
    constexpr int kAcross = 16;
    constexpr int kDeep = 32;
    const glm::dmat4 offset_from_clip = glm::inverse(eye.clip_from_offset);
    std::vector<glm::vec3> cells;
    for (int i = 0; i < kAcross * kAcross; ++i) {
        const glm::dvec2 ndc = glm::dvec2(glm::ivec2(i % kAcross, i / kAcross)) * (2.0 / (kAcross - 1)) - 1.0;
        const glm::dvec4 point = offset_from_clip * glm::dvec4(ndc, 0.5, 1);
        const glm::dvec3 offset = glm::dvec3(point) / point.w;
        const glm::dvec3 ray = glm::normalize(offset * double{eye.homogeneous.w} - glm::dvec3(eye.homogeneous));
        const glm::dvec3 start = offset - ray * glm::dot(offset, ray);
        for (int slice = 1; slice <= kDeep; ++slice)
            cells.emplace_back(start + ray * (distance * slice * slice / (kDeep * kDeep)));
    }
    return cells;
}

glm::dmat4 ndc_from_pixel(const VkViewport& viewport) {
    const glm::dvec3 scale(2.0 / viewport.width, 2.0 / viewport.height, 1.0 / (viewport.maxDepth - viewport.minDepth));
    const glm::dvec3 shift = -glm::dvec3(viewport.x, viewport.y, viewport.minDepth) * scale - glm::dvec3(1, 1, 0);
    return {{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {shift, 1}};
}

glm::vec4 half_of(glm::dvec3 edge) {
    return {edge / 2.0, 4 / glm::dot(edge, edge)};
}

ShadedLight shaded(const Light& light, glm::dvec3 eye, uint32_t index) {
    const bool spot = light.type == LightType::spot;
    ShadedLight result{.place = glm::vec4(light.position - eye, light.range),
                       .toward = glm::vec4(light.toward, spot ? glm::cos(light.half_angle) : -2),
                       .color = glm::vec4(light.color * light.intensity, spot ? glm::cos(light.inner_angle) : -1),
                       .radius = static_cast<float>(light.size),
                       .is_local = light.type != LightType::sun,
                       .index = index,
                       .layer = kNoLayer};
    if (light.type == LightType::rect) {
        // A cone that fades all the way from the normal to the plane.
        result.toward = glm::vec4(glm::normalize(glm::cross(light.edge_v, light.edge_u)), 0);
        result.color.w = 1;
        result.half_u = half_of(light.edge_u);
        result.half_v = half_of(light.edge_v);
        result.radius = 0;
    } else if (light.type == LightType::tube) {
        result.half_u = half_of(light.edge_u);
        result.radius = static_cast<float>(std::max(light.size, kThinnestTube * glm::length(light.edge_u)));
    }
    return result;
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

Shading::Shading(const World& world, const Shadows& shadows)
    : scene_(world.scene),
      shadows_(shadows),
      glass_(world, shadows),
      program_(world.device, VK_SHADER_STAGE_COMPUTE_BIT,
               {kSampled, kSampled, kSampled, kStored, kStored, kStored, kStored, kStored}, shadows.set_layout()),
      sample_program_(world.device, VK_SHADER_STAGE_COMPUTE_BIT, {kSampled, kSampled, kStored, kStored}),
      sampler_(world.device.create(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO})) {}

void Shading::make_sets(Canvas& canvas) const {
    const VkDescriptorImageInfo images[] = {
        {sampler_.get(), canvas.surfaces.depth.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.surfaces.color.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.surfaces.normal.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {VK_NULL_HANDLE, canvas.masks.array_view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.local_mask.view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.radiance.view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.fog.view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.picture.view(), VK_IMAGE_LAYOUT_GENERAL}};
    canvas.set = program_.set(images);
    for (uint32_t layer = 0; layer < canvas.sample_masks.size(); ++layer) {
        const VkDescriptorImageInfo picked[] = {
            images[0],
            {sampler_.get(), canvas.surfaces.depth_for_shadows().view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
            {VK_NULL_HANDLE, canvas.sample_masks[layer].array_view(), VK_IMAGE_LAYOUT_GENERAL},
            {VK_NULL_HANDLE, canvas.masks.view(layer), VK_IMAGE_LAYOUT_GENERAL}};
        canvas.sample_sets.push_back(sample_program_.set(picked));
    }
}

void Shading::start_pipelines(const FrameRequest& request, std::vector<std::future<void>>& jobs) {
    if (!request.pictures || request.debug) return;
    const auto start = [&](std::span<const uint32_t> shader) {
        Owned<VkPipeline>& pipeline = pipelines_[shader.data()];
        jobs.push_back(std::async(std::launch::async,
                                  [this, &pipeline, shader] { pipeline = program_.compute_pipeline(shader); }));
    };
    start(request.has_local_lights() ? shaders::shade_packed.code : shaders::shade_pixels.code);
    start(shaders::develop_picture.code);
    if (request.fog_distance > 0) start(shaders::march_fog.code);
    jobs.push_back(std::async(std::launch::async, [&] { glass_.prepare(request, request.shots.at(0)); }));
}

void Shading::pick_samples(VkCommandBuffer commands, const FrameRequest& request, const Target& target,
                           const MaskLayers& layers) {
    for (uint32_t layer = 0; layer < target.canvas->sample_sets.size(); ++layer) {
        if (!target.resolves(request, layers.lights[layer])) continue;
        if (!pick_samples_) pick_samples_ = sample_program_.compute_pipeline(shaders::pick_samples.code);
        barrier(commands, kCompute, kCompute);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pick_samples_.get());
        sample_program_.bind(commands, target.canvas->sample_sets[layer]);
        cover(commands, target);
    }
}

Lighting Shading::lighting_of(const FrameRequest& request, const Target& target, const MaskLayers& layers,
                              Arena& arena) const {
    const Shot& shot = target.shot;
    const Eye eye(shot);
    std::vector<ShadedLight> lights;
    for (size_t i = 0; i < request.pose.lights.size(); ++i)
        lights.push_back(shaded(request.pose.lights[i], eye.position, shadows_.light_index(i)));
    for (uint32_t layer = 0; layer < layers.lights.size(); ++layer) lights[layers.lights[layer]].layer = layer;
    const auto others = std::stable_partition(lights.begin(), lights.end(), [&](const ShadedLight& light) {
        return !light.is_local || !request.given_masks.empty();
    });
    std::vector<uint32_t> light_of_index(GNOMON_MAX_LIGHTS);
    for (uint32_t i = 0; i < lights.size(); ++i) light_of_index[lights[i].index] = i;

    return {.offset_from_pixel = glm::inverse(eye.clip_from_offset) * ndc_from_pixel(shot.area()),
            .eye = eye.homogeneous,
            .from_shadow_eye = glm::vec4(target.observes ? eye.position - request.shots[0].eye() : glm::dvec3(0), 0),
            .lights = arena.push(std::as_bytes(std::span(lights))).address,
            .light_of_index = arena.push(std::as_bytes(std::span(light_of_index))).address,
            .local_gain = push_one(arena, kUnmeteredGain),
            .light_count = static_cast<uint32_t>(lights.size()),
            .masked_count = static_cast<uint32_t>(others - lights.begin()),
            .camera = shadows_.camera_index(shot),
            .far_depth = shot.far_depth(),
            .haze_density = scene_.haze_density,
            .sky_brightness = scene_.sky_brightness,
            .fog_distance = static_cast<float>(request.fog_distance),
            .has_local_mask = target.is_marked};
}

void Shading::bind(VkCommandBuffer commands, const Target& target, std::span<const uint32_t> shader) {
    Owned<VkPipeline>& pipeline = pipelines_[shader.data()];
    if (!pipeline) pipeline = program_.compute_pipeline(shader);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
    program_.bind(commands, target.canvas->set, shadows_.set());
}

void Shading::request_pages(const FrameRequest& request, const Shot& shot, Arena& arena,
                            std::vector<Shadows::Points>& points) {
    const auto add = [&](const std::vector<glm::vec3>& offsets, float bias) {
        if (offsets.empty()) return;
        points.push_back({&shot, arena.push(std::as_bytes(std::span(offsets))).address,
                          static_cast<uint32_t>(offsets.size()), bias});
    };
    add(glass_.points_in_view(request, Eye(shot)), kGlassBias);
    if (request.fog_distance > 0) add(fog_cells(Eye(shot), request.fog_distance), kFogBias);
}

void Shading::shade(VkCommandBuffer commands, const FrameRequest& request, const Target& target,
                    const MaskLayers& layers, Arena& arena) {
    const Lighting lighting = lighting_of(request, target, layers, arena);
    const VkDeviceAddress address = push_one(arena, lighting);
    program_.push(commands, address);
    if (request.meter_lights && request.has_local_lights()) {
        bind(commands, target, shaders::meter_lights.code);
        vkCmdDispatch(commands, 1, 1, 1);
        barrier(commands, kCompute, kAnything);
    }
    const std::span<const uint32_t> unmasked =
        target.observes ? shaders::shade_unmarked.code : shaders::shade_packed.code;
    bind(commands, target, lighting.masked_count < lighting.light_count ? unmasked : shaders::shade_pixels.code);
    cover(commands, target);
    glass_.draw(commands, request, target, address, arena);
    program_.push(commands, address);
    if (request.fog_distance > 0) {
        bind(commands, target, shaders::march_fog.code);
        cover(commands, target);
    }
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
