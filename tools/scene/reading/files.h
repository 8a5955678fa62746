// What every format's reader needs: a file's bytes, refusals and warnings.
#pragma once

#include "scene/scene.h"

#include <fmt/core.h>

#include <filesystem>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>

namespace gnomon::tools::reading {

using Bytes = std::vector<unsigned char>;

inline std::string_view as_text(std::span<const unsigned char> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
    throw std::runtime_error(fmt::format(cause, std::forward<Args>(args)...));
}

// Adds the warning unless it is there already, or the list is too long for anyone to read.
void warn(std::vector<std::string>& warnings, std::string warning);

// Refuses anything but a regular file with something in it.
Bytes read_file(const std::filesystem::path& path);

// Calls `read`, and turns whatever it throws into one line that starts with the path.
Scene read_or_refuse(const std::filesystem::path& path, const std::function<Scene()>& read);

} // namespace gnomon::tools::reading
