#include "api/lighting.h"

#include <algorithm>

namespace gnomon {

Lighting::SunCounts Lighting::SunCounts::with(const LightModel& light, int times) const {
    const auto added = [&](size_t count, size_t each) { return times > 0 ? count + each : count - each; };
    return {added(suns, light.is_sun()), added(clipmaps, light.shape.kind == kVirtualSun),
            added(cascades, light.has_cascades() ? light.cascades.count : 0)};
}

void Lighting::check_room(const SunCounts& counts, size_t cameras) const {
    if (const size_t maps = counts.suns * std::max<size_t>(cameras, 1); maps > kMaxSunMaps) {
        fail(GNOMON_LIMIT_EXCEEDED, "cameras times suns would be %zu; the limit is %u", maps, kMaxSunMaps);
    }
    if (counts.cascades * cameras > kMaxCascadeLayers) {
        fail(GNOMON_LIMIT_EXCEEDED, "cascades.count over all cameras and suns would be %zu; the limit is %u",
             counts.cascades * cameras, kMaxCascadeLayers);
    }
    maps_.check_room(counts.clipmaps * cameras);
}

GnomonLight Lighting::create(const LightModel& model) {
    if (lights_.count() == GNOMON_MAX_LIGHTS)
        fail(GNOMON_LIMIT_EXCEEDED, "there are already %d lights, which is GNOMON_MAX_LIGHTS", GNOMON_MAX_LIGHTS);
    const SunCounts counts = sun_counts_.with(model, 1);
    check_room(counts, cameras_.count());
    Entry entry{model};
    entry.model.epoch = next_epoch();
    entry.record = entry.model.record();
    const GnomonLight light = lights_.add(entry);
    sun_counts_ = counts;
    return light;
}

void Lighting::update(GnomonLight light, const LightModel& model) {
    Entry& entry = lights_.get(light, "light");
    const SunCounts counts = sun_counts_.with(entry.model, -1).with(model, 1);
    check_room(counts, cameras_.count());
    sun_counts_ = counts;
    const LightModel before = std::exchange(entry.model, model);
    const bool same = model.shape == before.shape;
    entry.model.epoch = same ? before.epoch : next_epoch();
    entry.record = entry.model.record();
    entry.changed = entry.changed || !same;
}

void Lighting::destroy(GnomonLight light) {
    sun_counts_ = sun_counts_.with(lights_.get(light, "light").model, -1);
    lights_.remove(light);
}

GnomonCamera Lighting::create_camera() {
    check_room(sun_counts_, cameras_.count() + 1);
    if (cameras_.count() == kMaxCameras)
        fail(GNOMON_LIMIT_EXCEEDED, "there are already %u cameras, which is GNOMON_MAX_CAMERAS", kMaxCameras);
    return cameras_.add({});
}

void Lighting::destroy(GnomonCamera camera) {
    cameras_.get(camera, "camera");
    cameras_.remove(camera);
}

FrameRequirements Lighting::assign_maps(bool forgets_cache) noexcept {
    for (ClipmapOwner& owner : clipmap_owners_) {
        const Entry* const light = lights_.find({owner.light});
        if (!cameras_.find({owner.camera}) || !light || light->model.shape.kind != kVirtualSun) owner = {};
    }
    FrameRequirements required;
    VirtualMaps::Requirements& paged = required.virtual_maps;
    uint32_t suns = 0;
    sun_map_count_ = 0;
    lights_.for_each([&](GnomonLight light, Entry& entry) {
        const LightModel& model = entry.model;
        required.light_slots = lights_.index_of(light) + 1;
        if ((forgets_cache || entry.is_moving()) && !model.has_cascades())
            (model.is_sun() ? paged.redraws_suns : paged.redraws_local_lights) = true;
        if (!model.is_sun()) {
            paged.local_slots = required.light_slots;
            paged.any_soft_local = paged.any_soft_local || model.size > 0;
            return;
        }
        entry.record.sun = suns++;
        cameras_.for_each([&](GnomonCamera camera, const CameraState&) {
            const uint32_t index = model.has_cascades() ? required.cascades.sets : claim_clipmap({camera.id, light.id});
            assert(sun_map_count_ < kMaxSunMaps);
            sun_maps_[sun_map_count_++] = {camera, light, model, entry.record.sun, index};
            if (model.has_cascades()) {
                required.cascades.add(model);
            } else {
                ++paged.clipmaps;
                (model.size > 0 ? paged.any_soft_sun : paged.any_hard_sun) = true;
                paged.clipmap_slots = std::max(paged.clipmap_slots, index + 1);
            }
        });
    });
    return required;
}

void Lighting::begin_frame(std::span<LightRecord> records) noexcept {
    uint32_t filled = 0;
    lights_.for_each([&](GnomonLight light, Entry& entry) {
        entry.record.flags = entry.is_moving() ? kViewUncached : 0;
        entry.changed_before = std::exchange(entry.changed, false);
        entry.variant = {entry.model.shape.kind, entry.model.size > 0};
        while (filled < lights_.index_of(light)) records[filled++] = {};
        records[filled++] = entry.record;
    });
    cameras_.for_each([](GnomonCamera, CameraState& camera) { camera = {.in_frame = true}; });
}

LightVariant Lighting::variant_of(GnomonLight light, const char* name) {
    const LightVariant variant = lights_.get(light, name).variant;
    if (variant.kind == kNoLight) fail(GNOMON_WRONG_ORDER, "%s was created after gnomon_begin_frame", name);
    return variant;
}

uint32_t Lighting::claim_clipmap(ClipmapOwner owner) noexcept {
    auto place = std::ranges::find(clipmap_owners_, owner);
    if (place == clipmap_owners_.end()) place = std::ranges::find(clipmap_owners_, ClipmapOwner{});
    assert(place != clipmap_owners_.end() && "check_room() keeps a number free");
    *place = owner;
    return static_cast<uint32_t>(place - clipmap_owners_.begin());
}

uint32_t Lighting::next_epoch() noexcept {
    if (++epoch_ == 0) epoch_ = 1;
    return epoch_;
}

} // namespace gnomon
