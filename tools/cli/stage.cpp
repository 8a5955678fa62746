#include "cli/stage.h"

#include "scene/demo.h"
#include "scene/load.h"

#include <fmt/format.h>

namespace gnomon::tools {
namespace {

constexpr glm::dvec3 kPleasantSun(-0.45, 0.7, 0.55);
constexpr glm::dvec3 kFramingSide(0.55, 0.45, 0.7);

Scene load(const Options& options) {
    if (options.scene.empty()) return demo_scene();
    return load_scene(options.scene, options.opaque ? AlphaHandling::opaque : AlphaHandling::as_authored);
}

} // namespace

Stage::Stage(const Options& options) : options_(options), scene_(load(options)) {
    const std::string name = options.scene.empty() ? "the demo" : options.scene.string();
    if (options.camera >= scene_.cameras.size()) {
        throw std::runtime_error(fmt::format("{}: --camera is {}, but it has {} cameras, counted from 0", name,
                                             options.camera.value_or(0), scene_.cameras.size()));
    }
    const Pose first = pose(0);
    if (options.light >= first.lights.size()) {
        throw UsageError(
            fmt::format("--light is {}, but there are {} lights, counted from 0", options.light, first.lights.size()));
    }
    for (const std::string& warning : scene_.warnings) fmt::print(stderr, "gnomon: warning: {}: {}\n", name, warning);
    bounds_ = world_bounds(scene_, first);
    if (!(bounds_.low.x <= bounds_.high.x)) bounds_ = {glm::dvec3(-1), glm::dvec3(1)};
}

Pose Stage::pose(uint32_t frame) const {
    Pose pose = pose_at(scene_, options_.time + frame / options_.fps);
    if (!options_.suns.empty()) pose.lights.clear();
    for (const glm::dvec3& toward : options_.suns)
        pose.lights.push_back({toward, glm::vec3(1.0F / static_cast<float>(options_.suns.size()))});
    if (pose.lights.empty()) pose.lights.push_back({glm::normalize(kPleasantSun), {1, 0.95F, 0.87F}});
    return pose;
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
