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

// Slots are in the order of the host's indices, in which its shaders walk the lights, and never above them. They part
// from them only to close many holes, because a light that changes its slot loses its pages.
void Lighting::assign_slots() noexcept {
    // A light that must make way for a newcomer leaves room for more.
    auto room = static_cast<uint32_t>(lights_.count());
    uint32_t end = 0;
    uint32_t under_index = 0; // how far the last light's slot is below its index
    lights_.for_each([&](GnomonLight light, Entry& entry) {
        const uint32_t index = lights_.index_of(light);
        if (!std::exchange(entry.has_slot, true)) entry.slot = index - under_index;
        if (entry.slot < end) entry.slot = std::min(end + std::exchange(room, 0), index);
        under_index = index - entry.slot;
        end = entry.slot + 1;
    });
    if (!is_excessive(end, lights_.count(), kBaseRowLights)) return;
    end = 0;
    lights_.for_each([&](GnomonLight, Entry& entry) { entry.slot = end++; });
}

void Lighting::release_maps() noexcept {
    const auto sun_of = [&](const Owner& owner) -> const LightModel* {
        const Entry* const light = lights_.find({owner.light});
        return cameras_.find({owner.camera}) && light && light->model.is_sun() ? &light->model : nullptr;
    };
    size_t end = 0;
    for (size_t i = 0; i < kMaxSunMaps; ++i) {
        if (!sun_of(pivot_owners_[i])) {
            pivot_owners_[i] = {};
            pivots_[i] = {};
        }
        const LightModel* const sun = sun_of(clipmap_owners_[i]);
        if (sun && !sun->has_cascades()) {
            end = i + 1;
        } else {
            release_clipmap(i);
        }
    }
    // An idle clipmap's tables are large and are cleared in every frame, so at most half may be idle.
    const size_t wanted = clipmap_count();
    for (size_t i = wanted; end > 2 * wanted && i < end; ++i) release_clipmap(i);
}

void Lighting::release_clipmap(size_t number) noexcept {
    if (std::exchange(clipmap_owners_[number], {}) != Owner{}) reassigned_clipmaps_ |= uint64_t{1} << number;
}

FrameRequirements Lighting::assign_maps(bool forgets_cache) noexcept {
    assign_slots();
    release_maps();
    FrameRequirements required{.virtual_maps = {.reassigned = reassigned_clipmaps_}};
    cameras_.for_each(
        [&](GnomonCamera camera, const CameraState&) { required.cameras[cameras_.index_of(camera)] = true; });
    VirtualMaps::Requirements& paged = required.virtual_maps;
    uint32_t suns = 0;
    sun_map_count_ = 0;
    lights_.for_each([&](GnomonLight light, Entry& entry) {
        const LightModel& model = entry.model;
        required.light_slots = entry.slot + 1;
        if ((forgets_cache || entry.is_moving()) && !model.has_cascades())
            (model.is_sun() ? paged.redraws_suns : paged.redraws_local_lights) = true;
        if (!model.is_sun()) {
            paged.local_slots = required.light_slots;
            paged.any_soft_local = paged.any_soft_local || model.size > 0;
            ++required.local_lights.count;
            required.local_lights.lamps += model.size > 0;
            return;
        }
        entry.record.sun = suns++;
        cameras_.for_each([&](GnomonCamera camera, const CameraState&) {
            const Owner owner{camera.id, light.id};
            const uint32_t index = model.has_cascades() ? required.cascades.sets : claim(clipmap_owners_, owner);
            assert(sun_map_count_ < kMaxSunMaps);
            const uint32_t pivot = claim(pivot_owners_, owner);
            sun_maps_[sun_map_count_++] = {camera, entry.slot, model, entry.record.sun, index, pivot};
            if (model.has_cascades()) {
                required.cascades.add(model);
            } else {
                ++paged.clipmaps;
                (model.size > 0 ? paged.any_soft_sun : paged.any_hard_sun) = true;
                paged.clipmap_slots = std::max(paged.clipmap_slots, index + 1);
            }
        });
    });
    if (paged.local_slots != 0) paged.zoom_slots_end = required.record_count();
    return required;
}

void Lighting::begin_frame(const FrameTables::Lights& lights) noexcept {
    reassigned_clipmaps_ = 0;
    uint32_t filled = 0;
    lights_.for_each([&](GnomonLight light, Entry& entry) {
        entry.record.flags = entry.is_moving() ? kViewUncached : 0;
        entry.changed_before = std::exchange(entry.changed, false);
        entry.record.index = lights_.index_of(light);
        entry.in_frame = {variant_of(entry.model), entry.slot};
        while (filled < entry.slot) lights.records[filled++] = {};
        lights.records[filled++] = entry.record;
        lights.slots[entry.record.index] = entry.slot + 1;
    });
    std::ranges::fill(lights.records.subspan(filled), LightRecord{});
    cameras_.for_each([](GnomonCamera, CameraState& camera) { camera = {.in_frame = true}; });
}

LightModel Lighting::pinned_sun(const SunMap& map, const CameraModel& camera, const BoundsTree& casters) noexcept {
    LightModel sun = map.sun;
    sun.shape.position = pivots_[map.pivot].follow(map.sun, camera, casters);
    return sun;
}

std::optional<GnomonCamera> Lighting::leader_for(const CameraModel& camera, const Bounds& casters) {
    std::optional<GnomonCamera> leader;
    // Cascades are fitted round a camera's own eye.
    if (std::ranges::any_of(sun_maps(), [](const SunMap& map) { return map.sun.has_cascades(); })) return leader;
    cameras_.for_each([&](GnomonCamera other, const CameraState& state) {
        if (state.marked && state.leader == cameras_.index_of(other) && state.model.can_share_with(camera, casters))
            leader = other;
    });
    return leader;
}

FrameLight Lighting::in_frame(GnomonLight light, const char* name) {
    const FrameLight found = lights_.get(light, name).in_frame;
    if (found.variant.kind == kNoLight) fail(GNOMON_WRONG_ORDER, "%s was created after gnomon_begin_frame", name);
    return found;
}

uint32_t Lighting::claim(Owners& owners, Owner owner) noexcept {
    auto place = std::ranges::find(owners, owner);
    if (place == owners.end()) place = std::ranges::find(owners, Owner{});
    assert(place != owners.end() && "check_room() keeps a number free");
    *place = owner;
    return static_cast<uint32_t>(place - owners.begin());
}

uint32_t Lighting::next_epoch() noexcept {
    if (++epoch_ == 0) epoch_ = 1;
    return epoch_;
}

} // namespace gnomon
