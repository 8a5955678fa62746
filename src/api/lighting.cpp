#include "api/lighting.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace gnomon {
namespace {

Sun sun_of(const GnomonLightDesc& desc) {
    return {glm::normalize(glm::make_vec3(desc.direction)), glm::make_vec3(desc.position), desc.caster_groups,
            desc.resolution_bias};
}

} // namespace

GnomonLight Lighting::create(const GnomonLightDesc& desc) {
    maps_.check_room(cameras_.count() * (lights_.count() + 1));
    Sun sun = sun_of(desc);
    sun.epoch = next_epoch();
    return lights_.add({sun});
}

void Lighting::update(GnomonLight light, const GnomonLightDesc& desc) {
    Light& entry = lights_.get(light, "light");
    const Sun before = std::exchange(entry.sun, sun_of(desc));
    const bool same = entry.sun.direction == before.direction && entry.sun.pivot == before.pivot &&
                      entry.sun.caster_groups == before.caster_groups;
    entry.sun.epoch = same ? before.epoch : next_epoch();
    entry.changed = entry.changed || !same;
}

void Lighting::destroy(GnomonLight light) {
    lights_.get(light, "light");
    lights_.remove(light);
}

GnomonCamera Lighting::create_camera() {
    maps_.check_room((cameras_.count() + 1) * lights_.count());
    return cameras_.add({});
}

void Lighting::destroy(GnomonCamera camera) {
    cameras_.get(camera, "camera");
    cameras_.remove(camera);
}

void Lighting::assign_clipmaps() noexcept {
    for (Clipmap& clipmap : clipmaps_) {
        if (!cameras_.contains(clipmap.camera) || !lights_.contains(clipmap.light)) clipmap = {};
    }
    slots_ = 0;
    cameras_.for_each([&](GnomonCamera camera, const CameraState&) {
        lights_.for_each([&](GnomonLight light, const Light& entry) {
            Clipmap* clipmap = find(camera, light);
            if (!clipmap) clipmap = find({}, {});
            *clipmap = {camera, light, entry.sun};
            // A light that changes in two frames running will most likely change in the next.
            clipmap->sun.moving = entry.changed && entry.changed_before;
            slots_ = std::max<size_t>(slots_, clipmap - clipmaps_.data() + 1);
        });
    });
}

void Lighting::begin_frame() noexcept {
    lights_.for_each([](GnomonLight, Light& light) { light.changed_before = std::exchange(light.changed, false); });
    cameras_.for_each([](GnomonCamera, CameraState& camera) { camera = {.in_frame = true}; });
}

uint32_t Lighting::clipmap_of(GnomonCamera camera, GnomonLight light) {
    lights_.get(light, "one of lights");
    const Clipmap* const clipmap = find(camera, light);
    if (!clipmap) fail(GNOMON_WRONG_ORDER, "one of lights was created after gnomon_begin_frame");
    return static_cast<uint32_t>(clipmap - clipmaps_.data());
}

Clipmap* Lighting::find(GnomonCamera camera, GnomonLight light) {
    for (Clipmap& clipmap : clipmaps_) {
        if (clipmap.camera.id == camera.id && clipmap.light.id == light.id) return &clipmap;
    }
    return nullptr;
}

uint32_t Lighting::next_epoch() noexcept {
    if (++epoch_ == 0) epoch_ = 1;
    return epoch_;
}

} // namespace gnomon
