#include "renderer/world.h"

namespace gnomon::tools {

bool Sight::note_changes(const FrameRequest& frame, const Geometry& geometry) {
    bool changed = false;
    seen_.resize(frame.pose.instances.size());
    for (size_t i = 0; i < seen_.size(); ++i) {
        Seen& seen = seen_[i];
        const glm::dmat4& world_from_object = frame.pose.instances[i].world_from_object;
        const bool shown = frame.caster(i).presence == CasterOptions::Presence::shown;
        if (seen.world_from_object == world_from_object && seen.revision == geometry.revision(i) && seen.shown == shown)
            continue;
        if (!seen.moves) backdrop_is_current_ = false;
        seen = {world_from_object, geometry.revision(i), shown, true};
        changed = true;
    }
    return changed;
}

std::vector<uint32_t> Sight::shown_instances(bool moving) const {
    std::vector<uint32_t> instances;
    for (uint32_t i = 0; i < seen_.size(); ++i) {
        if (seen_[i].shown && seen_[i].moves == moving) instances.push_back(i);
    }
    return instances;
}

std::shared_ptr<const Surfaces> Sight::look(VkCommandBuffer commands, const FrameRequest& frame, const Shot& shot,
                                            World& world, Arena& arena) {
    if (!images_ || images_->surfaces.depth.size() != shot.size || images_->depth_format != shot.depth_format ||
        images_->surfaces.depth_for_shadows().samples() != shot.samples)
        images_ = std::make_shared<Images>(Images{Surfaces(world.device, shot), shot.depth_format});
    const auto draw = [&](bool moving, const Surfaces& target, const Surfaces* backdrop) {
        world.camera_pass.draw(commands, frame.pose, shot, shown_instances(moving), target, backdrop, arena);
    };

    const bool changed = note_changes(frame, world.geometry);
    if (!shot_ || !shot_->sees_the_same(shot)) {
        for (Seen& seen : seen_) seen.moves = false;
        draw(false, images_->surfaces, nullptr);
        shot_ = shot;
        backdrop_is_current_ = false;
    } else if (changed) {
        std::optional<Surfaces>& backdrop = images_->backdrop;
        if (!backdrop) backdrop.emplace(world.device, shot);
        if (!backdrop_is_current_) draw(false, *backdrop, nullptr);
        backdrop_is_current_ = true;
        draw(true, images_->surfaces, &*backdrop);
    }
    return {images_, &images_->surfaces};
}

void World::forget() {
    geometry.forget_poses();
    for (auto& [name, sight] : sights) sight.forget();
}

} // namespace gnomon::tools
