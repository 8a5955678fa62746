#include "rig.h"

#include "reference/tracer.h"
#include "shared_pipelines.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// Torn down inside the test program's run, so that objects that were never destroyed fail it.
class Vulkan : public testing::Environment {
public:
    const Device& device() {
        if (!device_) {
            instance_ = std::make_unique<VulkanInstance>([](const char* message) { ADD_FAILURE() << message; });
            device_ = std::make_unique<Device>(*instance_, instance_->choose({}));
            device_->route_through(function_sharing_pipelines);
        }
        return *device_;
    }

    void TearDown() override {
        if (device_) destroy_shared_pipelines(device_->handle());
        device_.reset();
        instance_.reset();
    }

private:
    std::unique_ptr<VulkanInstance> instance_;
    std::unique_ptr<Device> device_;
};

Vulkan* const vulkan = static_cast<Vulkan*>(testing::AddGlobalTestEnvironment(new Vulkan));

double percent(size_t part, size_t whole) {
    return 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

bool is_uniform_round(const Mask& mask, glm::uvec2 pixel, uint32_t reach) {
    const glm::uvec2 end = glm::min(pixel + reach + 1U, mask.size);
    for (uint32_t y = std::max(pixel.y, reach) - reach; y < end.y; ++y)
        for (uint32_t x = std::max(pixel.x, reach) - reach; x < end.x; ++x)
            if (mask.at(x, y) != mask.at(pixel.x, pixel.y)) return false;
    return true;
}

} // namespace

const Device& device() {
    return vulkan->device();
}

Rig::Rig(Setting setting, const RendererSettings& settings)
    : scene(std::move(setting.scene)), frame{.pose = pose_at(scene, 0)}, renderer(device(), scene, settings) {
    frame.casters.resize(scene.instances.size());
    frame.pose.lights = {setting.light};
    look(setting.camera);
}

void Rig::look(const Camera& camera, size_t shot, glm::uvec2 size) {
    cameras_.resize(std::max(cameras_.size(), shot + 1));
    frame.shots.resize(std::max(frame.shots.size(), shot + 1));
    cameras_[shot] = camera;
    frame.shots[shot] = shot_of(camera, size, world_bounds(scene, frame.pose));
    frame.shots[shot].camera = static_cast<uint32_t>(shot);
}

void Rig::shine(glm::dvec3 toward, size_t light) {
    frame.pose.lights.resize(std::max(frame.pose.lights.size(), light + 1));
    frame.pose.lights[light] = sun_toward(toward);
}

void Rig::place(size_t instance, glm::dvec3 position) {
    frame.pose.instances[instance].world_from_object[3] = {position, 1};
}

Mask Rig::render() {
    result_ = renderer.render(frame);
    history_.push_back(frame);
    results_.push_back(result_);
    return result_.shots.at(0).masks.at(0);
}

std::vector<float> Rig::probe_ground(const std::vector<glm::dvec3>& points) {
    FrameRequest request = frame;
    request.masks = false;
    request.probes = {{.positions = points, .normals = {points.size(), {0, 1, 0}}, .mark_bias = 0}};
    return renderer.render(request).probes.at(0);
}

FrameResult Rig::render_afresh(FrameRequest request) {
    request.no_cache = true;
    request.page_budget = 0;
    for (CasterOptions& caster : request.casters) caster.mobility = GNOMON_MOBILITY_STATIC;
    return renderer.render(request);
}

double Rig::worst_staleness() {
    EXPECT_FALSE(history_.empty());
    double worst = 0;
    for (size_t i = 0; i < history_.size(); ++i)
        worst = std::max(worst, percent_differing(results_[i], render_afresh(history_[i])));
    history_.clear();
    results_.clear();
    return worst;
}

Truth Rig::truth(size_t shot, size_t light) const {
    Scene shown = scene;
    Pose pose = frame.pose;
    for (auto i = std::ssize(shown.instances); i-- > 0;) {
        if (frame.caster(i).presence == CasterOptions::Presence::shown) continue;
        shown.instances.erase(shown.instances.begin() + i);
        pose.instances.erase(pose.instances.begin() + i);
    }
    return Tracer(shown, pose).trace(cameras_[shot], frame.shots[shot].size, pose.lights[light], frame.two_sided);
}

double percent_differing(const Mask& a, const Mask& b, int tolerance) {
    if (a.size != b.size) return 100;
    size_t count = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) count += std::abs(a.pixels[i] - b.pixels[i]) > tolerance;
    return percent(count, a.pixels.size());
}

double percent_differing(const FrameResult& a, const FrameResult& b) {
    double worst = 0;
    for (size_t shot = 0; shot < a.shots.size(); ++shot)
        for (size_t light = 0; light < a.shots[shot].masks.size(); ++light)
            worst = std::max(worst, percent_differing(a.shots[shot].masks[light], b.shots.at(shot).masks.at(light)));
    return worst;
}

double percent_shadowed(const Truth& truth) {
    size_t judged = 0, shadowed = 0;
    for (size_t i = 0; i < truth.judged.pixels.size(); ++i) {
        judged += truth.judged.pixels[i];
        shadowed += truth.judged.pixels[i] && truth.visibility.pixels[i] < 128;
    }
    return percent(shadowed, judged);
}

size_t count_beyond_blur(const Mask& ours, const Truth& truth, uint32_t reach) {
    size_t count = 0;
    for (uint32_t y = 0; y < ours.size.y; ++y) {
        for (uint32_t x = 0; x < ours.size.x; ++x) {
            const bool wrong = truth.judged.at(x, y) && std::abs(ours.at(x, y) - truth.visibility.at(x, y)) > 127;
            count += wrong && is_uniform_round(truth.visibility, {x, y}, reach);
        }
    }
    return count;
}

void expect_accurate(const Mask& mask, const Truth& truth, const Tolerance& most) {
    const ShadowError error = measure_error(mask, truth);
    EXPECT_GT(error.judged_pixels, 0U);
    EXPECT_LT(error.wrong_percent, most.wrong);
    EXPECT_LE(error.blemish_percent, most.blemished);
    EXPECT_LE(std::abs(error.shadow_lost_percent), most.lost) << "signed: " << error.shadow_lost_percent;
    EXPECT_LE(count_beyond_blur(mask, truth, most.blur), most.strays);
}

std::vector<glm::dvec3> points_between(glm::dvec3 first, glm::dvec3 last, int count) {
    std::vector<glm::dvec3> points(count);
    for (int i = 0; i < count; ++i) points[i] = glm::mix(first, last, i / (count - 1.0));
    return points;
}

double edge_width(std::span<const float> visibilities, double length) {
    double sum = 0;
    for (const float visibility : visibilities) sum += std::min(visibility, 1 - visibility);
    return 4 * sum * length / static_cast<double>(visibilities.size() - 1);
}

} // namespace gnomon::tests
