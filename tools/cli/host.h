// The device that the flags ask for, and what they ask of the renderer.
#pragma once

#include "cli/options.h"
#include "reference/error.h"
#include "renderer/renderer.h"

#include <nlohmann/json_fwd.hpp>

namespace gnomon::tools {

class Host {
public:
    // With a window's instance extensions, the device can present.
    explicit Host(const Options& options, const std::vector<const char*>& window_extensions = {});

    const Device& device() const { return device_; }
    std::string name() const { return device_.properties().deviceName; }

    // Throws the validation layer's first message, if there was one.
    void check_validation() const;

private:
    std::string first_message_;
    VulkanInstance instance_;
    Device device_;
};

BuildOptions build_options(const Options& options);
RendererSettings renderer_settings(const Options& options);
FrameRequest frame_request(const Options& options, Pose pose, Shot shot);

// A bar, if standard error is a terminal.
void show_progress(double share);

nlohmann::ordered_json to_json(const GnomonStatistics& statistics);
nlohmann::ordered_json to_json(const ShadowError& error);
std::string to_text(const nlohmann::ordered_json& json);

} // namespace gnomon::tools
