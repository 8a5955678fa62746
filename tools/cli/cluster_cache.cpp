#include "cli/cluster_cache.h"

#include "cli/cluster_key.h"
#include "cli/drafts.h"
#include "renderer/device.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace gnomon::tools {

namespace fs = std::filesystem;

namespace {

// The size is that of the file that was opened, since another process may replace or remove the path's at any time.
std::optional<std::string> contents_of(const fs::path& path) {
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    if (!fs::exists(status)) return std::nullopt;
    if (!fs::is_regular_file(status)) throw std::runtime_error("it is not a regular file");
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file && errno == ENOENT) return std::nullopt;
    std::string bytes(static_cast<size_t>(std::max<std::streamoff>(file.tellg(), 0)), '\0');
    if (!file.seekg(0).read(bytes.data(), std::ssize(bytes))) throw std::runtime_error("the file cannot be read");
    return bytes;
}

// A file is its key and then the saved clusters, so one that has been renamed gives itself away. Null: there is none.
UniqueClusters read_entry(const fs::path& path, const ClusterKey& key) {
    const std::optional<std::string> bytes = contents_of(path);
    if (!bytes) return nullptr;
    if (bytes->size() < key.size()) throw std::runtime_error("the file is cut short");
    if (std::memcmp(bytes->data(), key.data(), key.size()) != 0)
        throw std::runtime_error("the file is foreign: it does not start with the key that it is named for");
    GnomonClusters* clusters = nullptr;
    call(gnomon_load_clusters, bytes->data() + key.size(), bytes->size() - key.size(), &clusters);
    return UniqueClusters(clusters);
}

std::string entry_of(const ClusterKey& key, const GnomonClusters* clusters) {
    size_t size = 0;
    call(gnomon_save_clusters, clusters, nullptr, &size);
    std::string bytes(key.begin(), key.end());
    bytes.resize(key.size() + size);
    call(gnomon_save_clusters, clusters, bytes.data() + key.size(), &size);
    return bytes;
}

// Other processes see the whole file or none. Unlike an output it replaces a link or a pipe, and does not write
// through it.
std::error_code write_entry(const fs::path& path, const std::string& bytes) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (error) return error;
    std::random_device random;
    const fs::path draft = path.parent_path() / fmt::format(".gnomon-{:08x}{:08x}", random(), random());
    // An interruption waits until the draft is renamed or removed.
    const DraftList uninterrupted;
    std::ofstream file(draft, std::ios::binary);
    file << bytes;
    file.close();
    if (file) {
        fs::rename(draft, path, error);
    } else {
        error.assign(errno != 0 ? errno : EIO, std::generic_category());
    }
    std::error_code ignored;
    if (error) fs::remove(draft, ignored);
    return error;
}

} // namespace

UniqueClusters ClusterCache::find_or_build(const GnomonGeometryDesc& geometry, const GnomonAlphaMaskDesc* cutout,
                                           const std::function<UniqueClusters()>& build) {
    const ClusterKey key = cluster_key(geometry, cutout);
    const fs::path path = folder_ / fmt::format("{:02x}.cache", fmt::join(key, ""));
    try {
        if (UniqueClusters kept = read_entry(path, key)) return kept;
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "gnomon: warning: {}: {}; it is rebuilt\n", path.string(), error.what());
    }
    UniqueClusters clusters = build();
    const std::error_code error = write_entry(path, entry_of(key, clusters.get()));
    if (error && !has_failed_to_write_.exchange(true)) {
        fmt::print(stderr, "gnomon: warning: {}: --cluster-cache cannot write here: {}\n", folder_.string(),
                   error.message());
    }
    return clusters;
}

} // namespace gnomon::tools
