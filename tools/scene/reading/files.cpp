#include "scene/reading/files.h"

#include <algorithm>
#include <fstream>

namespace gnomon::tools::reading {
namespace {

constexpr uintmax_t kMaxFileBytes = INT32_MAX;
constexpr size_t kMaxWarnings = 10;

// Text from a file may hold line breaks and terminal controls.
std::string on_one_line(std::string text) {
    for (char& letter : text)
        if (static_cast<unsigned char>(letter) < ' ') letter = ' ';
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

} // namespace

void warn(std::vector<std::string>& warnings, std::string warning) {
    warning = on_one_line(std::move(warning));
    if (warnings.size() > kMaxWarnings || std::find(warnings.begin(), warnings.end(), warning) != warnings.end())
        return;
    warnings.push_back(warnings.size() < kMaxWarnings ? std::move(warning) : "further warnings are left out");
}

Bytes read_file(const std::filesystem::path& path) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) refuse("{}", error.message());
    if (size == 0) refuse("the file is empty");
    if (size > kMaxFileBytes) refuse("the file is larger than 2 GiB");

    Bytes bytes(size);
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
        refuse("the file cannot be read");
    return bytes;
}

Scene read_or_refuse(const std::filesystem::path& path, const std::function<Scene()>& read) {
    const auto failure = [&](const char* cause) {
        return std::runtime_error(on_one_line(fmt::format("{}: {}", path.string(), cause)));
    };
    try {
        Scene scene = read();
        if (scene.instances.empty() && scene.faint_instances.empty())
            scene.warnings.emplace_back("the scene has no triangles");
        return scene;
    } catch (const std::bad_alloc&) {
        throw failure("there is not enough memory to load it");
    } catch (const std::exception& error) {
        throw failure(error.what());
    }
}

} // namespace gnomon::tools::reading
