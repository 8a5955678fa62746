// Built clusters in a folder, each file named by a hash of what they were built from. Processes may share it.
#pragma once

#include "renderer/clusters.h"

#include <atomic>
#include <filesystem>

namespace gnomon::tools {

class ClusterCache final : public ClusterStore {
public:
    explicit ClusterCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

    const std::filesystem::path& folder() const { return folder_; }

    UniqueClusters find_or_build(const GnomonGeometryDesc& geometry, const GnomonAlphaMaskDesc* cutout,
                                 const std::function<UniqueClusters()>& build) override;

private:
    std::filesystem::path folder_;
    std::atomic<bool> has_failed_to_write_ = false;
};

} // namespace gnomon::tools
