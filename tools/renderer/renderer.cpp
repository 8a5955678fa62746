#include "renderer/renderer.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace gnomon::tools {
namespace {

template <typename Pixel>
Image<Pixel> image_from(const std::byte* bytes, glm::uvec2 size) {
    Image<Pixel> image(size);
    std::memcpy(static_cast<void*>(image.pixels.data()), bytes, image.pixels.size() * sizeof(Pixel));
    return image;
}

void replace_masks(VkCommandBuffer commands, const FrameRequest& request, const MaskLayers& layers,
                   const GpuImage& masks, Arena& arena) {
    std::vector<uint8_t> pixels;
    for (const uint32_t light : layers.lights) {
        const Mask& mask = request.given_masks.at(light);
        pixels.insert(pixels.end(), mask.pixels.begin(), mask.pixels.end());
    }
    masks.transition(commands, kCompute, VK_IMAGE_LAYOUT_GENERAL, kCopying, kCopyTarget);
    masks.copy_from(commands, arena.push(std::as_bytes(std::span(pixels))));
    masks.transition(commands, kCopying, kCopyTarget, kCompute, VK_IMAGE_LAYOUT_GENERAL);
}

VkDeviceAddress push_offsets(const Probes& probes, glm::dvec3 eye, Arena& arena) {
    std::vector<glm::vec3> offsets;
    offsets.reserve(probes.positions.size());
    for (const glm::dvec3& position : probes.positions) offsets.emplace_back(position - eye);
    return arena.push(std::as_bytes(std::span(offsets))).address;
}

bool has_picture(const FrameRequest& request, const Target& target) {
    return (request.pictures || request.debug) && target.observes == request.observer.has_value();
}

} // namespace

Renderer::Renderer(const Device& device, const Scene& scene, const RendererSettings& settings)
    : Renderer(std::make_shared<World>(device, scene), build_clusters(scene, settings.building), settings) {}

Renderer::Renderer(std::shared_ptr<World> world, const SceneClusters& clusters, const RendererSettings& settings)
    : world_(std::move(world)),
      device_(world_->device),
      shadows_(device_, settings, world_->scene, world_->geometry, clusters),
      shading_(*world_, shadows_),
      awaits_pipelines_(settings.compiles_in_parallel) {
    slots_.reserve(settings.frames_in_flight);
    for (uint32_t i = 0; i < settings.frames_in_flight; ++i) {
        slots_.push_back({device_.command_buffer(),
                          device_.create(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}),
                          Arena(device_, Buffer::Place::upload), Arena(device_, Buffer::Place::read_back)});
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
    slot.frame = {};
    world_->forget();
    call(gnomon_discard_frame, context());
}

const GpuImage& Renderer::last_picture() const {
    return slots_[(next_slot_ + slots_.size() - 1) % slots_.size()].targets.back().canvas->picture;
}

std::vector<std::future<void>> Renderer::start_pipelines(const FrameRequest& request, const MaskLayers& layers) {
    std::vector<std::future<void>> jobs;
    shading_.start_pipelines(request, jobs);
    for (uint32_t i = 0; i < std::thread::hardware_concurrency(); ++i)
        jobs.push_back(std::async(std::launch::async, [&] { shadows_.create_pipelines(request, layers); }));
    return jobs;
}

void Renderer::draw_targets(Slot& slot, const FrameRequest& request, const MaskLayers& layers) {
    const auto add = [&](const Shot& shot, bool observes) {
        const std::optional<uint32_t> name = observes ? std::nullopt : std::optional(shot.camera);
        const Canvas::Shape shape{world_->look(slot.commands.get(), request, shot, name, slot.uploads),
                                  static_cast<uint32_t>(layers.lights.size()), request.has_local_lights(),
                                  request.pictures || request.debug, request.fog_distance > 0};
        std::shared_ptr<const Canvas>& known = canvases_[name];
        if (!known || known->shape != shape) {
            const auto canvas = std::make_shared<Canvas>(device_, shape);
            shading_.make_sets(*canvas);
            known = canvas;
        }
        known->discard(slot.commands.get());
        slot.targets.push_back({shot, known, observes, !observes && !request.no_prepass});
    };
    slot.targets.clear();
    for (const Shot& shot : request.shots) add(shot, false);
    if (!request.observer) return;
    add(*request.observer, true);
    slot.targets.back().shot.camera = request.shots.at(0).camera;
}

void Renderer::record(Slot& slot, const FrameRequest& request) {
    const MaskLayers layers = mask_layers(request);
    VkCommandBuffer commands = slot.commands.get();
    slot.uploads.reset();
    slot.downloads.reset();
    begin(commands);

    world_->geometry.deform(commands, request.pose, slot.uploads);
    if (request.has_gpu_transforms()) world_->geometry.write_transforms(commands, request.pose, slot.uploads);
    std::vector<std::future<void>> compiling;
    if (std::exchange(awaits_pipelines_, false)) compiling = start_pipelines(request, layers);
    shadows_.update(request);
    draw_targets(slot, request, layers);
    for (std::future<void>& job : compiling) job.get();

    std::vector<VkDeviceAddress> probe_offsets;
    std::vector<Shadows::Points> points;
    for (const Probes& probes : request.probes) {
        const Shot& shot = request.shots.at(0);
        probe_offsets.push_back(push_offsets(probes, shot.eye(), slot.uploads));
        const auto count = static_cast<uint32_t>(probes.positions.size());
        if (probes.mark_bias) points.push_back({&shot, probe_offsets.back(), count, *probes.mark_bias});
    }
    if (request.pictures && !request.debug) {
        for (const Shot& shot : request.shots) shading_.request_pages(request, shot, slot.uploads, points);
    }
    // Gnomon's passes are timed, so nothing earlier may overlap them.
    barrier(commands, kAnything, kAnything);
    const Shadows::Recorded frame = shadows_.record(commands, request, slot.targets, layers, points);
    for (const Target& target : slot.targets) shading_.pick_samples(commands, request, target, layers);
    if (!request.given_masks.empty())
        replace_masks(commands, request, layers, slot.targets[0].canvas->masks, slot.uploads);
    barrier(commands, kCompute, kCompute);

    slot.probes.clear();
    for (size_t i = 0; i < request.probes.size(); ++i) {
        slot.probes.push_back(shading_.probe(commands, request.probes[i], probe_offsets[i], slot.targets[0],
                                             slot.uploads, slot.downloads));
    }
    for (const Target& target : slot.targets) {
        if (request.packed_masks && target.canvas->shape.packs && !target.observes)
            shading_.unpack_masks(commands, request, target, layers, slot.uploads);
        if (!has_picture(request, target)) continue;
        if (request.debug) {
            shadows_.paint(commands, *request.debug, target);
        } else {
            shading_.shade(commands, request, target, layers, slot.uploads);
        }
    }
    read_back(slot, request, layers);
    slot.frame = frame;
}

void Renderer::read_back(Slot& slot, const FrameRequest& request, const MaskLayers& layers) {
    VkCommandBuffer commands = slot.commands.get();
    slot.shots.clear();
    for (const Target& target : slot.targets) {
        ReadBack& shot = slot.shots.emplace_back(ReadBack{target.shot.size, layers.read_count});
        const auto download = [&](const GpuImage& image, size_t pixel_bytes) {
            const Arena::Piece piece = slot.downloads.take(pixel_bytes * shot.size.x * shot.size.y);
            image.copy_to(commands, piece);
            return piece.bytes;
        };
        for (const GpuImage* image : {&target.canvas->masks, &target.canvas->picture})
            image->transition(commands, kCompute, VK_IMAGE_LAYOUT_GENERAL, kCopying, kCopySource);
        if (shot.mask_count != 0) shot.masks = download(target.canvas->masks, layers.lights.size());
        if (has_picture(request, target) && request.reads_pictures) shot.picture = download(target.canvas->picture, 4);
    }
    barrier(commands, {kCopying.stages | kCompute.stages}, kCpuReading);
}

std::optional<FrameResult> Renderer::collect(Slot& slot) {
    if (slot.frame.number == 0) return std::nullopt;
    device_.wait_and_reset(slot.fence.get());

    const Shadows::Recorded frame = std::exchange(slot.frame, {});
    FrameResult result{.statistics = shadows_.statistics(frame.number), .record_milliseconds = frame.milliseconds};
    for (const ReadBack& shot : slot.shots) {
        ShotResult& images = result.shots.emplace_back();
        for (size_t i = 0; i < shot.mask_count; ++i)
            images.masks.push_back(image_from<uint8_t>(shot.masks + i * shot.size.x * shot.size.y, shot.size));
        if (shot.picture) images.picture = image_from<glm::u8vec4>(shot.picture, shot.size);
    }
    for (const std::span<const std::byte> bytes : slot.probes) {
        std::vector<float>& values = result.probes.emplace_back(bytes.size() / sizeof(float));
        std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
    }
    return result;
}

} // namespace gnomon::tools
