// Files that appear all together, or not at all.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace gnomon::tools {

class Outputs {
public:
    Outputs() = default;
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs();

    // No output may replace these.
    void protect(std::span<const std::filesystem::path> inputs);

    // Throws if the path names an input, however it is spelt or linked.
    void check(const std::filesystem::path& path) const;

    // Writes beside the file, which is untouched until commit(). A pipe or a device is written at once.
    void add(const std::filesystem::path& path, std::string_view bytes);
    void commit();

private:
    std::vector<std::filesystem::path> inputs_;
    std::map<std::filesystem::path, std::filesystem::path> drafts_; // by their destination
};

// `pattern` with every `mark` replaced.
std::string fill_in(std::string pattern, std::string_view mark, std::string_view text);

} // namespace gnomon::tools
