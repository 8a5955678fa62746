// Files that appear all together, or not at all.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gnomon::tools {

class Outputs {
public:
    Outputs() = default;
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs();

    // Writes beside the file, which is untouched until commit(). A pipe or a device is written at once.
    void add(const std::filesystem::path& path, std::string_view bytes);
    void commit();

private:
    std::map<std::filesystem::path, std::filesystem::path> drafts_; // by their destination
};

// `pattern` with every `mark` replaced.
std::string fill_in(std::string pattern, std::string_view mark, std::string_view text);

} // namespace gnomon::tools
