#include "renderer/renderer.h"

#include "shaders/shade_pixels.h"

#include <chrono>
#include <cstring>

namespace gnomon::tools {
namespace {

constexpr VkDescriptorType kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

GnomonContextDesc context_desc(const Device& device, const RendererSettings& settings) {
    GnomonContextDesc desc = device.context_desc();
    desc.frames_in_flight = settings.frames_in_flight;
    desc.pool_pages = settings.pool_pages;
    desc.work_capacity = settings.work_capacity;
    return desc;
}

glm::dmat4 ndc_from_pixel(const VkViewport& viewport) {
    const glm::dvec3 scale(2.0 / viewport.width, 2.0 / viewport.height, 1.0 / (viewport.maxDepth - viewport.minDepth));
    const glm::dvec3 shift = -glm::dvec3(viewport.x, viewport.y, viewport.minDepth) * scale - glm::dvec3(1, 1, 0);
    return {{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {shift, 1}};
}

template <typename Pixel>
Image<Pixel> image_from(const std::byte* bytes, glm::uvec2 size) {
    Image<Pixel> image(size);
    std::memcpy(static_cast<void*>(image.pixels.data()), bytes, image.pixels.size() * sizeof(Pixel));
    return image;
}

} // namespace

Renderer::Renderer(const Device& device, const Scene& scene, const RendererSettings& settings)
    : device_(device),
      scene_(scene),
      geometry_(device, scene),
      camera_pass_(device, scene, geometry_),
      shadows_(context_desc(device, settings), scene, geometry_),
      shading_(device, VK_SHADER_STAGE_COMPUTE_BIT,
               {kSampled, kSampled, kSampled, kSampled, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}),
      shade_pixels_(shading_.compute_pipeline(shaders::shade_pixels.code)),
      sampler_(device.create(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO})) {
    slots_.reserve(settings.frames_in_flight);
    for (uint32_t i = 0; i < settings.frames_in_flight; ++i) {
        slots_.push_back({device.command_buffer(),
                          device.create(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}),
                          Arena(device, Buffer::Place::upload), Arena(device, Buffer::Place::read_back)});
    }
}

Renderer::~Renderer() {
    vkDeviceWaitIdle(device_.handle());
}

std::optional<FrameResult> Renderer::submit(const FrameRequest& request) {
    Slot& slot = slots_[next_slot_];
    std::optional<FrameResult> oldest = collect(slot);
    record(slot, request);
    device_.submit(slot.commands.get(), slot.fence.get());
    next_slot_ = (next_slot_ + 1) % slots_.size();
    return oldest;
}

std::vector<FrameResult> Renderer::finish() {
    std::vector<FrameResult> results;
    for (size_t i = 0; i < slots_.size(); ++i) {
        if (auto result = collect(slots_[(next_slot_ + i) % slots_.size()])) results.push_back(std::move(*result));
    }
    return results;
}

FrameResult Renderer::render(const FrameRequest& request) {
    submit(request);
    return std::move(finish().back());
}

void Renderer::abandon(const FrameRequest& request) {
    Slot& slot = slots_[next_slot_];
    collect(slot);
    record(slot, request);
    check(vkResetCommandBuffer(slot.commands.get(), 0), "vkResetCommandBuffer");
    slot.number = 0;
    geometry_.forget_poses();
    call(gnomon_discard_frame, context());
}

std::shared_ptr<const Renderer::Canvas> Renderer::canvas_for(const Shot& shot, size_t suns) {
    const uint32_t layers = std::max(static_cast<uint32_t>(suns), 1U);
    std::shared_ptr<const Canvas>& known = canvases_[shot.camera];
    if (known && known->size == shot.size && known->depth_format == shot.depth_format && known->layers == layers)
        return known;

    const VkImageUsageFlags usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Canvas canvas{
        shot.size,
        shot.depth_format,
        layers,
        Surfaces(device_, shot),
        GpuImage(device_, {.size = shot.size, .format = VK_FORMAT_R8_UNORM, .usage = usage, .layers = layers}),
        GpuImage(device_, {shot.size, VK_FORMAT_R8G8B8A8_UNORM, usage})};
    const VkDescriptorImageInfo images[] = {
        {sampler_.get(), canvas.surfaces.depth.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.surfaces.color.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.surfaces.normal.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL},
        {sampler_.get(), canvas.masks.array_view(), VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas.picture.view(), VK_IMAGE_LAYOUT_GENERAL}};
    canvas.shading = shading_.set(images);
    return known = std::make_shared<const Canvas>(std::move(canvas));
}

void Renderer::record(Slot& slot, const FrameRequest& request) {
    VkCommandBuffer commands = slot.commands.get();
    slot.uploads.reset();
    slot.downloads.reset();
    slot.shots.clear();
    begin(commands);

    shadows_.update(request, geometry_.deform(commands, request.pose, slot.uploads));
    std::vector<Shadows::Target> targets;
    for (const Shot& shot : request.shots) {
        const Canvas& canvas = *slot.shots.emplace_back(ReadBack{canvas_for(shot, request.pose.lights.size())}).canvas;
        for (const GpuImage* image : {&canvas.masks, &canvas.picture}) {
            image->transition(commands, {kCompute.stages | kCopying.stages}, VK_IMAGE_LAYOUT_UNDEFINED, kCompute,
                              VK_IMAGE_LAYOUT_GENERAL);
        }
        camera_pass_.draw(commands, request, shot, canvas.surfaces, slot.uploads);
        targets.push_back({&canvas.surfaces, &canvas.masks});
    }

    const auto start = std::chrono::steady_clock::now();
    const uint64_t number = shadows_.record(commands, request, targets);
    slot.record_milliseconds =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();

    if (!request.given_masks.empty()) {
        std::vector<uint8_t> layers;
        for (const Mask& mask : request.given_masks)
            layers.insert(layers.end(), mask.pixels.begin(), mask.pixels.end());
        const GpuImage& masks = *targets[0].masks;
        masks.transition(commands, kCompute, VK_IMAGE_LAYOUT_GENERAL, kCopying, kCopyTarget);
        masks.copy_from(commands, slot.uploads.push(std::as_bytes(std::span(layers))));
        masks.transition(commands, kCopying, kCopyTarget, kCompute, VK_IMAGE_LAYOUT_GENERAL);
    }
    barrier(commands, kCompute, kCompute);
    for (size_t i = 0; request.pictures && i < request.shots.size(); ++i) shade(slot, request, i);
    read_back(slot, request);
    slot.number = number;
}

void Renderer::shade(Slot& slot, const FrameRequest& request, size_t index) {
    const Shot& shot = request.shots[index];
    std::vector<ShadedSun> suns;
    suns.reserve(request.pose.lights.size());
    for (const Light& sun : request.pose.lights) suns.push_back({glm::vec4(sun.toward, 0), glm::vec4(sun.color, 0)});

    VkCommandBuffer commands = slot.commands.get();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shade_pixels_.get());
    shading_.bind(commands, slot.shots[index].canvas->shading);
    shading_.push(commands,
                  ShadeParams{.offset_from_pixel = glm::inverse(clip_from_offset(shot)) * ndc_from_pixel(shot.area()),
                              .eye = homogeneous_eye(shot),
                              .suns = slot.uploads.push(std::as_bytes(std::span(suns))).address,
                              .sun_count = static_cast<uint32_t>(suns.size()),
                              .far_depth = shot.reversed ? shot.area().minDepth : shot.area().maxDepth,
                              .haze_density = scene_.haze_density});
    const glm::uvec2 groups = (shot.size + kShadeSide - 1U) / kShadeSide;
    vkCmdDispatch(commands, groups.x, groups.y, 1);
}

void Renderer::read_back(Slot& slot, const FrameRequest& request) {
    VkCommandBuffer commands = slot.commands.get();

    for (ReadBack& shot : slot.shots) {
        const auto download = [&](const GpuImage& image, size_t pixel_bytes) {
            const Arena::Piece piece = slot.downloads.take(pixel_bytes * shot.canvas->size.x * shot.canvas->size.y);
            image.transition(commands, kCompute, VK_IMAGE_LAYOUT_GENERAL, kCopying, kCopySource);
            image.copy_to(commands, piece);
            return piece.bytes;
        };
        shot.mask_count = request.masks ? request.pose.lights.size() : 0;
        if (shot.mask_count != 0) shot.masks = download(shot.canvas->masks, shot.mask_count);
        if (request.pictures) shot.picture = download(shot.canvas->picture, 4);
    }
    barrier(commands, kCopying, kCpuReading);
}

std::optional<FrameResult> Renderer::collect(Slot& slot) {
    if (slot.number == 0) return std::nullopt;
    VkFence fence = slot.fence.get();
    check(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
    check(vkResetFences(device_.handle(), 1, &fence), "vkResetFences");

    FrameResult result{.statistics = {.size = sizeof(GnomonStatistics)},
                       .record_milliseconds = slot.record_milliseconds};
    call(gnomon_get_statistics, context(), std::exchange(slot.number, 0), &result.statistics);
    for (const ReadBack& shot : slot.shots) {
        const glm::uvec2 size = shot.canvas->size;
        ShotResult& images = result.shots.emplace_back();
        for (size_t i = 0; i < shot.mask_count; ++i)
            images.masks.push_back(image_from<uint8_t>(shot.masks + i * size.x * size.y, size));
        if (shot.picture) images.picture = image_from<glm::u8vec4>(shot.picture, size);
    }
    return result;
}

} // namespace gnomon::tools
