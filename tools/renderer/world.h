// A scene on the GPU, and what each camera last saw of it.
#pragma once

#include "renderer/camera_pass.h"

namespace gnomon::tools {

struct World;

// A camera pass over a billion triangles takes a second, so what cannot have changed is not drawn again.
class Sight {
public:
    // Brings the surfaces up to date.
    std::shared_ptr<const Surfaces> look(VkCommandBuffer commands, const FrameRequest& frame, const Shot& shot,
                                         World& world, Arena& arena);

    void forget() { shot_.reset(); }

private:
    // One owner for both, so that a frame in flight that holds the first keeps the second too.
    struct Images {
        Surfaces surfaces;
        VkFormat depth_format;
        std::optional<Surfaces> backdrop; // of the instances that do not move
    };
    struct Seen {
        glm::dmat4 world_from_object{1};
        uint64_t revision = 0;
        bool shown = false;
        bool moves = false; // it has changed since this camera last did
    };

    bool note_changes(const FrameRequest& frame, const Geometry& geometry);
    std::vector<uint32_t> shown_instances(bool moving) const;

    std::optional<Shot> shot_;
    std::vector<Seen> seen_;
    std::shared_ptr<Images> images_;
    bool backdrop_is_current_ = false;
};

struct World {
    World(const Device& gpu, const Scene& shown)
        : device(gpu), scene(shown), geometry(gpu, shown), camera_pass(gpu, shown, geometry) {}

    // Each name has surfaces of its own.
    std::shared_ptr<const Surfaces> look(VkCommandBuffer commands, const FrameRequest& frame, const Shot& shot,
                                         std::optional<uint32_t> name, Arena& arena) {
        return sights[name].look(commands, frame, shot, *this, arena);
    }

    // What was last recorded will not be submitted.
    void forget();

    const Device& device;
    const Scene& scene;
    Geometry geometry;
    CameraPass camera_pass;
    std::map<std::optional<uint32_t>, Sight> sights;
};

} // namespace gnomon::tools
