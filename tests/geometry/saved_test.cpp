// Saved clusters come back as they were, and damaged ones are refused by name.
#include "lod/saved.h"
#include "api/built.h"
#include "decoded.h"
#include "lod/checksum.h"
#include "models.h"
#include "samples.h"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <set>

namespace gnomon::tests {
namespace {

// As docs/saved-clusters.md gives them.
enum SavedOffset : size_t {
    kAtVersion = 8,
    kAtFlags = 12,
    kAtLength = 16,
    kAtClusterCount = 24,
    kAtJointCount = 28,
    kAtVertexCount = 32,
    kAtPositionError = 36,
    kAtBounds = 40,
    kAtFingerprint = 88,
    kAtCutoff = 96,
    kAtWords = 100
};

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

SavedBytes saved(const ClusteredMesh& mesh, std::byte filling = {}) {
    SavedBytes bytes(saved_size(mesh), filling);
    save_clusters(mesh, bytes);
    return bytes;
}

void expect_same_mesh(const ClusteredMesh& a, const ClusteredMesh& b) {
    const auto fields = [](const ClusteredMesh& mesh) {
        return std::tuple(mesh.cluster_count, mesh.position_error, mesh.has_uvs, mesh.has_alphas, mesh.has_foliage,
                          mesh.has_splats, mesh.deforms, mesh.one_sided, mesh.joint_count, mesh.cut.has_value(),
                          mesh.cut ? mesh.cut->fingerprint : 0, mesh.cut ? mesh.cut->cutoff : 0);
    };
    EXPECT_EQ(fields(a), fields(b));
    EXPECT_TRUE(a.bounds == b.bounds);
    EXPECT_TRUE(a.words == b.words);
}

testing::AssertionResult is_refused_for(std::span<const std::byte> bytes, std::string_view cause) {
    GnomonClusters* clusters = nullptr;
    GnomonError error{};
    const GnomonResult result = gnomon_load_clusters(bytes.data(), bytes.size(), &clusters, &error);
    const UniqueClusters owner(clusters);
    if (result == GNOMON_BAD_DATA && !clusters && std::string_view(error.message).find(cause) != cause.npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "wanted \"" << cause << "\", got " << result << ": " << error.message;
}

// A committed file, to be changed and then given a right length and checksum.
class Forgery {
public:
    explicit Forgery(std::string_view sample) : bytes(saved_sample(sample).version_1_file()) {}

    template <typename Number = uint32_t>
    Number get(size_t offset) const {
        return lod::read_little_endian<Number>(&bytes.at(offset));
    }

    void set(size_t offset, auto number) { lod::write_little_endian(&bytes.at(offset), number); }

    void set_bits(size_t offset, uint32_t first, uint32_t count, uint64_t value) {
        const uint64_t mask = ((uint64_t{1} << count) - 1) << first;
        set(offset, (get<uint64_t>(offset) & ~mask) | (value << first));
    }

    // The rest are offsets in bytes. Each sample has one node in each higher tier.
    static size_t word(size_t number) { return kAtWords + 4 * number; }
    static size_t boxes() { return kAtWords + kMeshHeaderBytes; }
    size_t spheres() const { return boxes() + (count() + 2) * kBoxBytes; }
    size_t record(size_t cluster) const {
        return spheres() + (count() + 2) * kLodSpheresBytes + cluster * kClusterBytes;
    }
    size_t joint_boxes() const { return record(count()); }
    size_t splats() const { return record(count() - 1); }
    size_t data(size_t record, size_t field) const { return word(get(record + field)); }
    size_t bindings(size_t cluster = 0) const { return data(record(cluster), offsetof(Cluster, bindings)); }
    size_t uvs() const { return data(record(0), offsetof(Cluster, uvs)); }
    size_t triangles() const { return data(record(0), offsetof(Cluster, triangles)); }
    size_t sizes() const { return record(0) + offsetof(Cluster, sizes); }
    size_t step() const { return record(0) + offsetof(Cluster, grid_step); }

    const SavedBytes& sealed() {
        set(kAtLength, uint64_t{bytes.size()});
        set(bytes.size() - 8, lod::checksum_of(std::span(bytes).first(bytes.size() - 8)));
        return bytes;
    }

    SavedBytes bytes;

private:
    size_t count() const { return get(kAtClusterCount); }
};

struct Lie {
    const char* sample;
    const char* cause;
    void (*tell)(Forgery& f);
};

void expect_each_refused(std::initializer_list<Lie> lies) {
    for (const Lie& lie : lies) {
        Forgery forgery(lie.sample);
        lie.tell(forgery);
        EXPECT_TRUE(is_refused_for(forgery.sealed(), lie.cause)) << lie.sample;
    }
}

TEST(Saved, TheChecksumIsXxh64) {
    std::vector<uint8_t> bytes(111);
    std::iota(bytes.begin(), bytes.end(), uint8_t{0});
    // From the reference implementation.
    EXPECT_EQ(lod::checksum_of({}), 0xef46db3751d8e999);
    EXPECT_EQ(lod::checksum_of(std::as_bytes(std::span(bytes).first(31))), 0xc346d2b59b4d8ee1);
    EXPECT_EQ(lod::checksum_of(std::as_bytes(std::span(bytes))), 0x666cc5e38345de58);
}

TEST(Saved, EveryKindOfMeshComesBackAsItWas) {
    for (const SavedSample& sample : saved_samples()) {
        SCOPED_TRACE(sample.name);
        ClusteredMesh mesh = sample.build()->mesh;
        EXPECT_EQ(saved(mesh), saved(sample.build()->mesh, std::byte{0xff}));
        for (const bool one_sided : {false, true}) {
            mesh.one_sided = one_sided;
            SavedBytes unaligned = saved(mesh);
            unaligned.insert(unaligned.begin(), std::byte{});
            expect_same_mesh(load_clusters(std::span(unaligned).subspan(1)), mesh);
        }
    }
}

TEST(Saved, TheChecksRefuseNothingThatIsBuilt) {
    Random random(1);
    for (const float scale : {1.0F, 0.0F, 1e-42F, 1e-25F, 1e8F, 1e30F, 3e37F}) {
        for (uint32_t kind = 0; kind < 6; ++kind) {
            SCOPED_TRACE(testing::Message() << "scale " << scale << ", kind " << kind);
            tools::Mesh source = kind % 2 == 0 ? ring(random, 14) : foliage(random, 400, 0.3F);
            if (kind == 3 || kind == 5) source.uvs.clear();
            const glm::vec3 offset = in_cube(random, random() % 2 == 0 ? 0 : 1000);
            for (glm::vec3& position : source.positions) position = scale * position + offset;
            for (size_t i = 0; kind / 2 == 1 && i < source.positions.size(); ++i) {
                source.joints.emplace_back(random() % 300, random() % 300, random() % 300, random() % 300);
                source.joint_weights.emplace_back(1, random() % 3, random() % 2, random() % 2);
            }
            const ClusteredMesh mesh = build(source, kind / 2 == 2 ? GNOMON_GEOMETRY_DEFORMS : 0);
            expect_same_mesh(load_clusters(saved(mesh)), mesh);
        }
    }
}

TEST(Saved, TheFilesOfVersion1HoldTheirMeshesAndEveryKindOfCluster) {
    std::set<uint32_t> kinds;
    for (const SavedSample& sample : saved_samples()) {
        SCOPED_TRACE(sample.name);
        const Forgery file(sample.name);
        EXPECT_EQ(file.get(kAtVersion), 1U);
        EXPECT_EQ(file.get(kAtVertexCount), sample.flags != 0 ? sample.mesh.positions.size() : 0);
        for (uint32_t i = 0; i < file.get(kAtClusterCount); ++i)
            kinds.insert(file.get(file.record(i) + offsetof(Cluster, sizes)) % 4);

        const Decoded loaded = decode(load_clusters(file.bytes));
        EXPECT_EQ(loaded.mesh.joint_count, sample.joint_count);
        EXPECT_EQ(loaded.mesh.deforms, sample.flags != 0);
        EXPECT_EQ(loaded.mesh.has_alphas, !sample.mesh.alphas.empty());
        ASSERT_EQ(loaded.mesh.cut.has_value(), sample.has_cutout);
        const Faces source = faces_of(sample.mesh);
        const Faces finest = loaded.finest(source.size());
        ASSERT_EQ(finest.empty(), source.empty());
        if (source.empty()) continue;
        EXPECT_LT(distance_between(finest, source, 200), 1e-3);
        if (sample.has_cutout) {
            EXPECT_EQ(loaded.mesh.cut->fingerprint, sample.build()->mesh.cut->fingerprint);
        } else {
            EXPECT_LT(distance_between(source, finest, 200), 1e-3);
        }
    }
    EXPECT_EQ(kinds, (std::set{kSurfaceCluster, kLeafCluster, kCardCluster, kSplatCluster}));
}

TEST(Saved, SeededDamageIsRefusedByName) {
    Random random(1);
    for (const SavedSample& sample : saved_samples()) {
        const SavedBytes whole = bytes_of(*sample.build());
        for (size_t round = 0; round < 400; ++round) {
            SCOPED_TRACE(sample.name + ", round " + std::to_string(round));
            // Every byte of the header, and then any.
            const size_t place = round < kAtWords ? round : random() % whole.size();
            ASSERT_TRUE(is_refused_for(SavedBytes(whole.data(), whole.data() + place), "cut short"));

            SavedBytes bytes = whole;
            bytes.resize(whole.size() + 1 + random() % 64);
            ASSERT_TRUE(is_refused_for(bytes, "trailing bytes"));

            bytes = whole;
            bytes[place] ^= std::byte{1} << (random() % 8);
            const auto version = lod::read_little_endian<uint32_t>(&bytes[kAtVersion]);
            const auto length = lod::read_little_endian<uint64_t>(&bytes[kAtLength]);
            const char* const cause = place < kAtVersion      ? "not Gnomon's"
                                      : version == 0          ? "version is 0"
                                      : place < kAtFlags      ? "later version"
                                      : length > whole.size() ? "cut short"
                                      : length < whole.size() ? "trailing bytes"
                                                              : "checksum";
            ASSERT_TRUE(is_refused_for(bytes, cause));

            bytes = whole;
            const size_t first = kAtClusterCount + random() % (whole.size() - kAtClusterCount);
            std::fill_n(&bytes[first], std::min<size_t>(1 + random() % 512, whole.size() - first), std::byte{});
            ASSERT_TRUE(bytes == whole || is_refused_for(bytes, "checksum"));
        }
    }
}

TEST(Saved, AFalseHeaderIsRefusedByName) {
    expect_each_refused({
        {"roof", "later version", [](Forgery& f) { f.set(kAtVersion, UINT32_MAX); }},
        {"roof", "unknown bit", [](Forgery& f) { f.set(kAtFlags, 1U << 31); }},
        {"roof", "whole words", [](Forgery& f) { f.bytes.emplace_back(); }},
        {"roof", "no cluster owns", [](Forgery& f) { f.bytes.insert(f.bytes.end() - 8, 4, std::byte{}); }},
        {"roof", "past the end", [](Forgery& f) { f.bytes.resize(f.bytes.size() - 4); }},
        {"empty", "too few words", [](Forgery& f) { f.bytes.resize(kAtWords + 8); }},
        {"roof", "padding", [](Forgery& f) { f.set(f.bytes.size() - 12, 1U); }},
        {"roof", "cluster_count is over", [](Forgery& f) { f.set(kAtClusterCount, UINT32_MAX); }},
        {"roof", "too few words", [](Forgery& f) { f.set(kAtClusterCount, kMaxMeshClusters); }},
        {"roof", "joint_count is over", [](Forgery& f) { f.set(kAtJointCount, GNOMON_MAX_JOINTS + 1); }},
        {"deforming", "joint_count is set", [](Forgery& f) { f.set(kAtJointCount, 1U); }},
        {"deforming", "vertex_count is over", [](Forgery& f) { f.set(kAtVertexCount, UINT32_MAX); }},
        {"roof", "vertex_count is set", [](Forgery& f) { f.set(kAtVertexCount, 4U); }},
        {"roof", "position_error is", [](Forgery& f) { f.set(kAtPositionError, -1.0F); }},
        {"roof", "bounds are not finite", [](Forgery& f) { f.set(kAtBounds, -1e300); }},
        {"roof", "bounds are empty", [](Forgery& f) { f.set(kAtBounds, 9.0); }},
        {"empty", "bounds are empty", [](Forgery& f) { f.set(kAtBounds, 0.0); }},
        {"roof", "or the bounds", [](Forgery& f) { f.set(kAtBounds + 24, 0.0); }},
        {"roof", "with no cutout", [](Forgery& f) { f.set(kAtFingerprint, 1U); }},
        {"cards", "cutoff is not", [](Forgery& f) { f.set(kAtCutoff, 0.0F); }},
        {"cards", "no UVs", [](Forgery& f) { f.set_bits(kAtFlags, 0, 1, 0); }},
        {"cards", "about foliage", [](Forgery& f) { f.set_bits(kAtFlags, 2, 1, 0); }},
        {"cards", "about splats", [](Forgery& f) { f.set_bits(kAtFlags, 3, 1, 0); }},
        {"cards", "cannot deform", [](Forgery& f) { f.set_bits(kAtFlags, 4, 1, 1); }},
        {"roof", "alpha_mask", [](Forgery& f) { f.set(f.word(1), 1U); }},
        {"roof", "alpha_cutoff", [](Forgery& f) { f.set(f.word(2), 1.0F); }},
        {"roof", "another position_error", [](Forgery& f) { f.set(f.word(3), kNotANumber); }},
        {"roof", "least_error", [](Forgery& f) { f.set(f.word(4), kNotANumber); }},
        {"skinned", "another joint_count", [](Forgery& f) { f.set(f.word(5), 7U); }},
        {"roof", "part_width", [](Forgery& f) { f.set(f.word(6), HUGE_VALF); }},
        {"roof", "unused", [](Forgery& f) { f.set(f.word(7), 1U); }},
    });
    Forgery vast("roof");
    vast.set(kAtLength, UINT64_MAX);
    EXPECT_TRUE(is_refused_for(vast.bytes, "cut short"));
}

TEST(Saved, FalseClustersAreRefusedByName) {
    expect_each_refused({
        {"roof", "node 2, the box's centre", [](Forgery& f) { f.set(f.spheres() - kBoxBytes, kNotANumber); }},
        {"roof", "half_size", [](Forgery& f) { f.set(f.boxes() + offsetof(Box, half_size), -1.0F); }},
        {"roof", "an error", [](Forgery& f) { f.set(f.boxes() + offsetof(Box, own_error), kNotANumber); }},
        {"roof", "a sphere", [](Forgery& f) { f.set(f.spheres() + 28, HUGE_VALF); }},
        {"roof", "triangles is not where", [](Forgery& f) { f.set(f.record(0) + offsetof(Cluster, triangles), ~0U); }},
        {"cards", "uvs is not where", [](Forgery& f) { f.set(f.record(0) + offsetof(Cluster, uvs), ~0U); }},
        {"roof", "the mesh has none", [](Forgery& f) { f.set(f.record(0) + offsetof(Cluster, uvs), 8U); }},
        {"skinned", "bindings is not", [](Forgery& f) { f.set(f.record(0) + offsetof(Cluster, bindings), ~0U); }},
        {"roof", "grid_corner", [](Forgery& f) { f.set(f.record(0), kNotANumber); }},
        {"roof", "vertex number", [](Forgery& f) { f.set_bits(f.triangles(), 35, kCornerBits, 4); }},
        {"roof", "position or a UV", [](Forgery& f) { f.set(f.triangles() + 8, kNotANumber); }},
        {"roof", "position is outside", [](Forgery& f) { f.set(f.triangles() + 8, 1e20F); }},
        {"vault", "position is outside", [](Forgery& f) { f.set(f.step(), 2 * f.get<float>(f.step())); }},
        {"vault", "power of two", [](Forgery& f) { f.set(f.step(), 1e-40F); }},
        {"vault", "too many bits", [](Forgery& f) { f.set_bits(f.sizes(), 16, kWidthBits, 22); }},
        {"cards", "whole cards", [](Forgery& f) { f.set(f.sizes(), f.get(f.sizes()) - 4); }},
        {"cards", "UVs' grid", [](Forgery& f) { f.set(f.uvs(), kNotANumber); }},
        {"cards", "too many bits", [](Forgery& f) { f.set(f.uvs() + offsetof(UvGrid, widths), 1U << 20); }},
        {"fading", "position or a UV", [](Forgery& f) { f.set(f.uvs() + sizeof(UvGrid), HUGE_VALF); }},
        {"cards", "count of splats", [](Forgery& f) { f.set_bits(f.splats() + offsetof(Cluster, sizes), 16, 16, 0); }},
        {"cards", "splats have none", [](Forgery& f) { f.set(f.splats() + offsetof(Cluster, uvs), 8U); }},
        {"cards", "splats outside", [](Forgery& f) { f.set(f.splats() + offsetof(Cluster, grid_step), 1.0F); }},
        {"cards", "area", [](Forgery& f) { f.set(f.data(f.splats(), offsetof(Cluster, triangles)) + 4, -1.0F); }},
    });
}

TEST(Saved, FalseBindingsAreRefusedByName) {
    // The skinned sample has a table of five joints, places of three bits, and four influences.
    static constexpr size_t kToRecords = 24;
    expect_each_refused({
        {"skinned", "joint 0, the box", [](Forgery& f) { f.set(f.joint_boxes(), kNotANumber); }},
        {"skinned", "index_bits", [](Forgery& f) { f.set_bits(f.bindings(), 0, 8, 17); }},
        {"skinned", "influences", [](Forgery& f) { f.set_bits(f.bindings(), 8, 8, 0); }},
        {"skinned", "influences", [](Forgery& f) { f.set_bits(f.bindings(), 8, 8, 5); }},
        {"skinned", "table_words", [](Forgery& f) { f.set_bits(f.bindings(), 16, 16, 0); }},
        {"skinned", "table_words", [](Forgery& f) { f.set_bits(f.bindings(), 16, 16, 65535); }},
        {"skinned", "past joint_count", [](Forgery& f) { f.set(f.bindings() + 4, 6U); }},
        {"skinned", "empty box", [](Forgery& f) { f.set(f.bindings() + 4, 3U); }},
        {"skinned", "past its table", [](Forgery& f) { f.set_bits(f.bindings() + kToRecords, 0, 3, 5); }},
        {"skinned", "weights", [](Forgery& f) { f.set_bits(f.bindings() + kToRecords, 3, kWeightBits, kWholeWeight); }},
        {"deforming", "index_bits", [](Forgery& f) { f.set_bits(f.bindings(), 0, 8, 32); }},
        {"deforming", "influences", [](Forgery& f) { f.set_bits(f.bindings(), 8, 8, 3); }},
        {"deforming", "table_words", [](Forgery& f) { f.set_bits(f.bindings(), 16, 16, 0); }},
        {"deforming", "past vertex_count", [](Forgery& f) { f.set(f.bindings() + 4, UINT32_MAX); }},
        {"deforming", "past vertex_count", [](Forgery& f) { f.set(kAtVertexCount, f.get(kAtVertexCount) - 1); }},
        {"deforming", "growth", [](Forgery& f) { f.set_bits(f.bindings(4) + 8, 16, 32, 0x7f800000); }},
    });
}

} // namespace
} // namespace gnomon::tests
