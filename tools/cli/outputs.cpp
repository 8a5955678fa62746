#include "cli/outputs.h"

#include "cli/drafts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

namespace gnomon::tools {

namespace fs = std::filesystem;

namespace {

void write_file(const fs::path& path, std::string_view bytes, const fs::path& named) {
    std::ofstream file(path, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) throw std::runtime_error(fmt::format("{}: {}", named.string(), std::generic_category().message(errno)));
}

} // namespace

Outputs::~Outputs() {
    const DraftList list;
    std::error_code ignored;
    for (const auto& [destination, draft] : drafts_) {
        fs::remove(draft, ignored);
        list.forget(draft);
    }
}

void Outputs::protect(std::span<const fs::path> inputs) {
    inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
}

void Outputs::check(const fs::path& path) const {
    std::error_code absent;
    if (std::ranges::any_of(inputs_, [&](const fs::path& input) { return fs::equivalent(path, input, absent); }))
        throw std::runtime_error(
            fmt::format("{}: this is one of the scene's files, so it is not overwritten", path.string()));
}

void Outputs::add(const fs::path& path, std::string_view bytes) {
    check(path);
    if (fs::exists(path) && !fs::is_regular_file(path)) return write_file(path, bytes, path);
    const fs::path destination = fs::weakly_canonical(fs::absolute(path));
    const fs::path draft =
        destination.parent_path() / fmt::format(".gnomon-{:08x}-{}", std::random_device()(), drafts_.size());
    if (!drafts_.emplace(destination, draft).second)
        throw std::runtime_error(fmt::format("{}: two outputs have this name", path.string()));
    const DraftList list;
    list.add(draft);
    write_file(draft, bytes, path);
}

void Outputs::commit() {
    const DraftList list;
    for (const auto& [destination, draft] : drafts_) {
        fs::rename(draft, destination);
        list.forget(draft);
    }
    drafts_.clear();
}

std::string fill_in(std::string pattern, std::string_view mark, std::string_view text) {
    for (size_t at = 0; (at = pattern.find(mark, at)) != std::string::npos; at += text.size()) {
        pattern.replace(at, mark.size(), text);
    }
    return pattern;
}

} // namespace gnomon::tools
