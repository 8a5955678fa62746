#include "lod/saved.h"

#include "base/failure.h"
#include "lod/checksum.h"
#include "lod/consistency.h"
#include "lod/records.h"

#include <algorithm>
#include <cassert>
#include <cinttypes>
#include <string_view>

namespace gnomon {
namespace {

constexpr std::string_view kSavedMagic = "GNOMONCL";
// A change to lod/records.h, or to a cutout's fingerprint, needs a new version and a conversion from the older ones.
constexpr uint32_t kSavedVersion = 1;
constexpr size_t kSavedHeaderBytes = 100;
constexpr size_t kChecksumBytes = 8;
constexpr size_t kWrappingBytes = kSavedHeaderBytes + kChecksumBytes;

// From bit 0 up. The next says that there is a cutout.
constexpr std::array kSavedFlags{&ClusteredMesh::has_uvs,    &ClusteredMesh::has_alphas, &ClusteredMesh::has_foliage,
                                 &ClusteredMesh::has_splats, &ClusteredMesh::deforms,    &ClusteredMesh::one_sided};
constexpr uint32_t kCutoutFlag = 1U << kSavedFlags.size();
static_assert(kCutoutFlag == 64, "a new flag takes a new bit");

struct SavedHeader {
    uint32_t version = 0;
    uint32_t flags = 0;
    uint64_t length = 0;
    uint32_t cluster_count = 0;
    uint32_t joint_count = 0;
    uint32_t vertex_count = 0;
    float position_error = 0;
    Bounds bounds;
    uint64_t fingerprint = 0;
    float cutoff = 0;
};

// The one list of their order, which is after the magic.
void for_each_field(auto& header, const auto& visit) {
    const auto visit_all = [&](auto&... fields) { (visit(fields), ...); };
    visit_all(header.version, header.flags, header.length);
    visit_all(header.cluster_count, header.joint_count, header.vertex_count, header.position_error);
    visit_all(header.bounds.low.x, header.bounds.low.y, header.bounds.low.z);
    visit_all(header.bounds.high.x, header.bounds.high.y, header.bounds.high.z);
    visit_all(header.fingerprint, header.cutoff);
}

std::span<const std::byte> magic_bytes() {
    return std::as_bytes(std::span(kSavedMagic));
}

SavedHeader saved_header_of(const ClusteredMesh& mesh) {
    SavedHeader header{.version = kSavedVersion,
                       .flags = mesh.cut ? kCutoutFlag : 0,
                       .length = saved_size(mesh),
                       .cluster_count = mesh.cluster_count,
                       .joint_count = mesh.joint_count,
                       .vertex_count = lod::host_vertex_count(mesh),
                       .position_error = mesh.position_error,
                       .bounds = mesh.bounds,
                       .fingerprint = mesh.cut ? mesh.cut->fingerprint : 0,
                       .cutoff = mesh.cut ? mesh.cut->cutoff : 0};
    for (size_t bit = 0; bit < kSavedFlags.size(); ++bit) header.flags |= mesh.*kSavedFlags[bit] ? 1U << bit : 0;
    return header;
}

// A later version may differ in everything after its number, so that comes first.
void check_identity(std::span<const std::byte> bytes) {
    const size_t known = std::min(bytes.size(), kSavedMagic.size());
    if (!std::ranges::equal(bytes.first(known), magic_bytes().first(known)))
        fail(GNOMON_BAD_DATA, "bytes are not Gnomon's saved clusters, which start with %s", kSavedMagic.data());
    if (bytes.size() < kSavedMagic.size() + sizeof kSavedVersion) return;
    const auto version = lod::read_little_endian<uint32_t>(&bytes[kSavedMagic.size()]);
    if (version == 0) fail(GNOMON_BAD_DATA, "the saved clusters are inconsistent: version is 0");
    if (version > kSavedVersion) {
        fail(GNOMON_BAD_DATA, "the saved clusters are of a later version, %u; this library reads up to %u", version,
             kSavedVersion);
    }
}

SavedHeader read_saved_header(std::span<const std::byte> bytes) {
    if (bytes.size() < kWrappingBytes) {
        fail(GNOMON_BAD_DATA, "the saved clusters are cut short: %zu bytes do not hold a header and a checksum",
             bytes.size());
    }
    SavedHeader header;
    const std::byte* next = &bytes[kSavedMagic.size()];
    for_each_field(header, [&]<typename Field>(Field& field) {
        field = lod::read_little_endian<Field>(next);
        next += sizeof field;
    });
    return header;
}

void check_intact(std::span<const std::byte> bytes, uint64_t length) {
    if (length != bytes.size()) {
        fail(GNOMON_BAD_DATA, "the saved clusters %s: their length is %" PRIu64 ", but byte_count is %zu",
             length > bytes.size() ? "are cut short" : "have trailing bytes", length, bytes.size());
    }
    const size_t summed = bytes.size() - kChecksumBytes;
    if (lod::checksum_of(bytes.first(summed)) != lod::read_little_endian<uint64_t>(&bytes[summed]))
        fail(GNOMON_BAD_DATA, "the saved clusters are damaged: their checksum does not match");
}

// Without its words.
ClusteredMesh mesh_described_by(const SavedHeader& header) {
    if (header.flags >= 2 * kCutoutFlag)
        fail(GNOMON_BAD_DATA, "the saved clusters are inconsistent: flags, 0x%x, has an unknown bit", header.flags);
    ClusteredMesh mesh{.cluster_count = header.cluster_count,
                       .bounds = header.bounds,
                       .position_error = header.position_error,
                       .joint_count = header.joint_count};
    for (size_t bit = 0; bit < kSavedFlags.size(); ++bit) mesh.*kSavedFlags[bit] = ((header.flags >> bit) & 1) != 0;
    if ((header.flags & kCutoutFlag) != 0) {
        mesh.cut = {header.fingerprint, header.cutoff};
    } else if (header.fingerprint != 0 || floatBitsToUint(header.cutoff) != 0) {
        fail(GNOMON_BAD_DATA, "the saved clusters are inconsistent: fingerprint or cutoff is set, with no cutout");
    }
    return mesh;
}

std::vector<uint32_t> read_saved_words(std::span<const std::byte> bytes) {
    // Offsets into them have 32 bits.
    if (bytes.size() % 4 != 0 || uint64_t{bytes.size()} / 4 > UINT32_MAX)
        fail(GNOMON_BAD_DATA, "the saved clusters are inconsistent: length is not that of whole words, under 2^32");
    std::vector<uint32_t> words(bytes.size() / 4);
    for (size_t i = 0; i < words.size(); ++i) words[i] = lod::read_little_endian<uint32_t>(&bytes[4 * i]);
    return words;
}

} // namespace

size_t saved_size(const ClusteredMesh& mesh) {
    return kWrappingBytes + std::span(mesh.words).size_bytes();
}

void save_clusters(const ClusteredMesh& mesh, std::span<std::byte> bytes) {
    assert(bytes.size() == saved_size(mesh));
    std::byte* next = std::ranges::copy(magic_bytes(), bytes.data()).out;
    const auto put = [&](auto number) {
        lod::write_little_endian(next, number);
        next += sizeof number;
    };
    const SavedHeader header = saved_header_of(mesh);
    for_each_field(header, put);
    assert(next == &bytes[kSavedHeaderBytes]);
    for (const uint32_t word : mesh.words) put(word);
    put(lod::checksum_of(bytes.first(bytes.size() - kChecksumBytes)));
}

ClusteredMesh load_clusters(std::span<const std::byte> bytes) {
    check_identity(bytes);
    const SavedHeader header = read_saved_header(bytes);
    check_intact(bytes, header.length);
    ClusteredMesh mesh = mesh_described_by(header);
    mesh.words = read_saved_words(bytes.subspan(kSavedHeaderBytes, bytes.size() - kWrappingBytes));
    lod::check_consistency(mesh, header.vertex_count);
    return mesh;
}

} // namespace gnomon
