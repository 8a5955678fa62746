// Files that are not to outlive the program, even if it is interrupted.
#pragma once

#include <filesystem>

namespace gnomon::tools {

// While one lives, Ctrl-C and its like wait. Then they remove the drafts and end the program. One at a time.
class DraftList {
public:
    DraftList();
    DraftList(const DraftList&) = delete;
    DraftList& operator=(const DraftList&) = delete;
    ~DraftList();

    void add(const std::filesystem::path& draft) const;
    void forget(const std::filesystem::path& draft) const;
};

} // namespace gnomon::tools
