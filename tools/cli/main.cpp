#include "cli/commands.h"
#include "renderer/device.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

void list_devices() {
    const VulkanInstance instance;
    const std::vector<DeviceInfo> devices = instance.devices();
    const bool any_usable =
        std::any_of(devices.begin(), devices.end(), [](const DeviceInfo& device) { return device.problem.empty(); });
    for (size_t i = 0; i < devices.size(); ++i) {
        const DeviceInfo& device = devices[i];
        const uint32_t version = device.properties.apiVersion;
        const bool chosen = any_usable && instance.choose({}).handle == device.handle;
        fmt::print("{}: {}, Vulkan {}.{}{}{}\n", i, device.properties.deviceName, VK_API_VERSION_MAJOR(version),
                   VK_API_VERSION_MINOR(version), chosen ? " (default)" : "",
                   device.problem.empty() ? "" : "; " + device.problem);
    }
}

void run(const Options& options) {
    switch (options.command) {
        case Command::render:
        case Command::compare:
            return run_frames(options);
        case Command::bench:
            return run_benchmarks(options);
        case Command::view:
            return run_viewer(options);
        case Command::devices:
            return list_devices();
    }
}

int report(std::string message, int status) {
    std::replace(message.begin(), message.end(), '\n', ' ');
    std::fprintf(stderr, "gnomon: %s\n", message.c_str());
    return status;
}

} // namespace
} // namespace gnomon::tools

int main(int argc, char** argv) {
    using namespace gnomon::tools;
    try {
        if (const std::optional<Options> options = parse_options(argc, argv)) run(*options);
        return 0;
    } catch (const UsageError& error) {
        return report(std::string(error.what()) + "; see gnomon --help", 2);
    } catch (const std::bad_alloc&) {
        return report("out of memory", 1);
    } catch (const std::exception& error) {
        return report(error.what(), 1);
    }
}
