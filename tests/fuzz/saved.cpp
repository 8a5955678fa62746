#include "saved.h"

#include "base/failure.h"
#include "lod/checksum.h"
#include "lod/saved.h"
#include "shader_walk.h"

#include <optional>
#include <stdexcept>

namespace gnomon::tools::fuzz {
namespace {

constexpr size_t kLengthOffset = 16;
constexpr size_t kVertexCountOffset = 32;

std::optional<ClusteredMesh> loaded_or_refused(std::span<const std::byte> bytes) {
    try {
        return load_clusters(bytes);
    } catch (const Failure& failure) {
        if (failure.code != GNOMON_BAD_DATA || failure.error.message[0] == '\0')
            throw std::logic_error("a refusal says why");
        return std::nullopt;
    }
}

} // namespace

bool load_and_walk(std::span<const std::byte> bytes) {
    loaded_or_refused(bytes);
    if (bytes.size() < kLengthOffset + 16) return false;
    std::vector<std::byte> sealed(bytes.begin(), bytes.end());
    const size_t summed = sealed.size() - 8;
    lod::write_little_endian<uint64_t>(&sealed[kLengthOffset], sealed.size());
    lod::write_little_endian(&sealed[summed], lod::checksum_of(std::span(sealed).first(summed)));
    const std::optional<ClusteredMesh> mesh = loaded_or_refused(sealed);
    if (!mesh) return false;

    walk_as_shaders_do(*mesh, lod::read_little_endian<uint32_t>(&sealed[kVertexCountOffset]));
    std::vector<std::byte> again(saved_size(*mesh));
    save_clusters(*mesh, again);
    const std::optional<ClusteredMesh> reloaded = loaded_or_refused(again);
    if (!reloaded || reloaded->words != mesh->words) throw std::logic_error("what was loaded can be saved and loaded");
    return true;
}

} // namespace gnomon::tools::fuzz
