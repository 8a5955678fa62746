#include "cli/stage.h"

#include "cli/host.h"
#include "scene/demo.h"
#include "scene/load.h"
#include "scene/sides.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr glm::dvec3 kPleasantSun(-0.45, 0.7, 0.55);
constexpr double kHamletSize = 60; // the demo's hills go on for kilometres
constexpr float kDusk = 0.2F;
constexpr glm::dvec3 kFramingSide(0.55, 0.45, 0.7);

Scene load(const Options& options) {
    if (options.scene.empty()) return demo_scene(options.night ? DemoTime::night : DemoTime::day);
    return load_scene(options.scene, options.opaque ? AlphaHandling::opaque : AlphaHandling::as_authored);
}

// Files give suns anything from 1 to 100,000 lux.
void share_daylight(std::vector<Light>& lights) {
    float total = 0;
    for (const Light& light : lights) total += is_sun(light) ? light.intensity : 0;
    for (Light& light : lights) {
        if (is_sun(light) && total > 0) light.intensity /= total;
    }
}

} // namespace

void apply_light_flags(const Options& options, std::vector<Light>& lights) {
    if (!options.lights.empty()) lights = options.lights;
    for (Light& light : lights) {
        if (light.type != LightType::rect)
            light.size = (is_sun(light) ? options.sun_size : options.light_radius).value_or(light.size);
        if (!is_sun(light)) light.range = options.light_range.value_or(light.range);
    }
}

Stage::Stage(const Options& options) : options_(options), scene_(load(options)) {
    if (options.camera >= scene_.cameras.size()) {
        throw std::runtime_error(fmt::format("{}: --camera is {}, but it has {} cameras, counted from 0", name(),
                                             options.camera.value_or(0), scene_.cameras.size()));
    }
    choose_sides();
    const Pose first = pose(0);
    if (options.light >= first.lights.size()) {
        throw UsageError(
            fmt::format("--light is {}, but there are {} lights, counted from 0", options.light, first.lights.size()));
    }
    for (const std::string& warning : scene_.warnings) fmt::print(stderr, "gnomon: warning: {}: {}\n", name(), warning);
    if (std::ranges::none_of(first.lights, is_sun)) scene_.sky_brightness = std::min(scene_.sky_brightness, kDusk);
    bounds_ = world_bounds(scene_, first);
    if (!(bounds_.low.x <= bounds_.high.x)) bounds_ = {glm::dvec3(-1), glm::dvec3(1)};
}

void Stage::choose_sides() {
    tools::choose_sides(scene_, options_.one_sided ? Sides::as_authored
                                : options_.opaque  ? Sides::both
                                                   : Sides::automatic);
}

Pose Stage::pose(uint32_t frame) const {
    Pose pose = pose_at(scene_, options_.time + frame / options_.fps);
    if (pose.lights.empty()) pose.lights.push_back({glm::normalize(kPleasantSun), kSunColor});
    apply_light_flags(options_, pose.lights);
    if (needs_metering()) share_daylight(pose.lights);
    return pose;
}

double Stage::size() const {
    const double diagonal = glm::distance(bounds_.low, bounds_.high);
    return options_.scene.empty() ? kHamletSize : diagonal > 0 ? diagonal : 1;
}

FrameRequest Stage::request(uint32_t frame) const {
    Pose posed = pose(frame);
    const Shot shot = shot_of(camera(posed), options_.size, bounds_);
    FrameRequest request = frame_request(options_, std::move(posed), shot);
    request.mask_lights = std::vector{options_.light};
    request.meter_lights = needs_metering();
    if (options_.fog) request.fog_distance = options_.fog_distance.value_or(size());
    if (options_.debug) request.debug = {*options_.debug, options_.light};
    return request;
}

Camera Stage::camera(const Pose& pose) const {
    if (!options_.eye && !options_.target && !pose.cameras.empty()) {
        const Camera& own = pose.cameras[options_.camera.value_or(0)];
        return {own.world_from_view, options_.lens.value_or(own.lens)};
    }
    const Lens lens = options_.lens.value_or(Lens{});
    const glm::dvec3 target = options_.target.value_or((bounds_.low + bounds_.high) / 2.0);
    const double radius = glm::length(glm::max(target - bounds_.low, bounds_.high - target));
    const double narrowest =
        std::min(1.0, static_cast<double>(options_.size.x) / options_.size.y) * glm::tan(lens.fov_y / 2);
    const double distance = (radius > 0 ? radius : 1) / glm::sin(glm::atan(narrowest));
    return look_at(options_.eye.value_or(target + distance * glm::normalize(kFramingSide)), target, lens);
}

} // namespace gnomon::tools
