#include "cli/outputs.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace gnomon::tools {

namespace fs = std::filesystem;

Outputs::~Outputs() {
    std::error_code ignored;
    for (const auto& [destination, draft] : drafts_) fs::remove(draft, ignored);
}

void Outputs::add(const fs::path& path, std::string_view bytes) {
    fs::path written = path;
    if (!fs::exists(path) || fs::is_regular_file(path)) {
        const fs::path destination = fs::weakly_canonical(fs::absolute(path));
        written = destination.parent_path() / fmt::format(".gnomon-{:08x}-{}", std::random_device()(), drafts_.size());
        if (!drafts_.emplace(destination, written).second) {
            throw std::runtime_error(fmt::format("{}: two outputs have this name", path.string()));
        }
    }
    std::ofstream file(written, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) throw std::runtime_error(fmt::format("{}: {}", path.string(), std::generic_category().message(errno)));
}

void Outputs::commit() {
    for (const auto& [destination, draft] : drafts_) fs::rename(draft, destination);
    drafts_.clear();
}

std::string fill_in(std::string pattern, std::string_view mark, std::string_view text) {
    for (size_t at = 0; (at = pattern.find(mark, at)) != std::string::npos; at += text.size()) {
        pattern.replace(at, mark.size(), text);
    }
    return pattern;
}

} // namespace gnomon::tools
