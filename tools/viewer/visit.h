// One scene in the viewer. All that changes its picture is kept in the options, so that a command can make it again.
#pragma once

#include "cli/stage.h"

namespace gnomon::tools {

struct Visit {
    explicit Visit(Options given) : options(std::move(given)), stage(options), speed(stage.size() / 12) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

    Options options;
    Stage stage;
    double speed; // of flight, in units a second
    bool plays = false;
    std::optional<Camera> frozen; // the camera that the shadows are made for, when it is not the one that looks
    GnomonStatistics statistics{};
};

// What outlasts a scene, and what the keys and the panel ask of the next frame.
struct Desk {
    bool shows_panel = true;
    bool saves = false;
    bool copies = false;
    bool quits = false;
    std::optional<std::filesystem::path> opens;
    std::string typed_path;
    std::string message;
};

} // namespace gnomon::tools
