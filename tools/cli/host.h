// The device that the flags ask for, and what they ask of the renderer.
#pragma once

#include "cli/options.h"
#include "reference/error.h"
#include "renderer/renderer.h"

#include <nlohmann/json_fwd.hpp>

namespace gnomon::tools {

class Host {
public:
    explicit Host(const Options& options);

    const Device& device() const { return device_; }
    std::string name() const { return device_.properties().deviceName; }
    RendererSettings settings() const;
    FrameRequest request(Pose pose, const Shot& shot) const;

    // Throws the validation layer's first message, if there was one.
    void check_validation() const;

private:
    const Options& options_;
    std::string first_message_;
    VulkanInstance instance_;
    Device device_;
};

// A bar, if standard error is a terminal.
void show_progress(double share);

nlohmann::ordered_json to_json(const GnomonStatistics& statistics);
nlohmann::ordered_json to_json(const ShadowError& error);
std::string to_text(const nlohmann::ordered_json& json);

} // namespace gnomon::tools
