// Saved clusters cast the shadows of the ones that were built, and so do the files that version 1 wrote.
#include "geometry/samples.h"
#include "mistakes.h"

#include <algorithm>

namespace gnomon::tests {
namespace {

// In metres: the finest level is drawn in the first, and splats in the second.
constexpr double kNearSampleView = 8;
constexpr double kFarSampleView = 48;

// Each joint slides and shears by its own amount.
std::vector<glm::mat4> sample_joints() {
    std::vector<glm::mat4> joints(6, glm::mat4(1));
    for (size_t i = 0; i < joints.size(); ++i) {
        joints[i][3].x = 0.15F * static_cast<float>(i);
        joints[i][0].z = 0.05F * static_cast<float>(i);
    }
    return joints;
}

class SampleHost {
public:
    SampleHost() : joints_(device(), std::as_bytes(std::span<const glm::mat4>(sample_joints()))) {
        const GnomonAlphaMaskDesc desc = sample_mask();
        host_.tell(gnomon_create_alpha_mask, &desc, &mask_);
        host_.frame.joint_matrices = joints_.address();
        host_.frame.joint_matrix_count = static_cast<uint32_t>(sample_joints().size());
    }

    // In a pose, if it has any.
    Mask shadow_of(const SavedSample& sample, const UniqueClusters& clusters, double view_side) {
        const GnomonMeshDesc desc{.size = sizeof desc,
                                  .clusters = clusters.get(),
                                  .alpha_mask = sample.has_cutout ? mask_ : GnomonAlphaMask{}};
        GnomonMesh mesh{};
        host_.tell(gnomon_create_mesh, &desc, &mesh);
        const GnomonInstance instance = host_.add_instance(mesh, GNOMON_MOBILITY_DYNAMIC);
        std::optional<Buffer> positions;
        if ((sample.flags & GNOMON_GEOMETRY_DEFORMS) != 0) {
            std::vector<glm::vec3> moved = sample.mesh.positions;
            for (glm::vec3& position : moved) position.x += 0.3F * position.z;
            host_.tell(gnomon_deform_instance, instance,
                       positions.emplace(device(), std::as_bytes(std::span(moved))).address(), 0U);
        }
        host_.depth = host_.view_of({0, 0}, view_side);
        Mask mask = host_.render();
        splats_drawn += host_.statistics().splats_drawn;
        host_.tell(gnomon_destroy_instance, instance);
        host_.tell(gnomon_destroy_mesh, mesh);
        return mask;
    }

    uint64_t splats_drawn = 0;

private:
    Buffer joints_;
    BareHost host_;
    GnomonAlphaMask mask_{};
};

double summed_shade(const Mask& mask) {
    double shade = 0;
    for (const uint8_t pixel : mask.pixels) shade += 1 - pixel / 255.0;
    return shade;
}

TEST(SavedClusters, GiveTheSameBytesOfMaskAsBuiltOnes) {
    SampleHost host;
    for (const SavedSample& sample : saved_samples()) {
        const UniqueClusters built = sample.build();
        const UniqueClusters loaded = clusters_from(bytes_of(*built));
        for (const double side : {kNearSampleView, kFarSampleView}) {
            SCOPED_TRACE(sample.name + " " + std::to_string(side));
            const Mask mask = host.shadow_of(sample, built, side);
            EXPECT_EQ(summed_shade(mask) == 0, sample.mesh.indices.empty());
            EXPECT_TRUE(host.shadow_of(sample, loaded, side).pixels == mask.pixels);
        }
    }
    EXPECT_GT(host.splats_drawn, 0U);
}

// A later builder may choose other clusters, so these need only be alike.
TEST(SavedClusters, OfVersion1CastTheShadowsOfTheirMeshes) {
    SampleHost host;
    for (const SavedSample& sample : saved_samples()) {
        SCOPED_TRACE(sample.name);
        const UniqueClusters built = sample.build();
        const UniqueClusters loaded = clusters_from(sample.version_1_file());
        const Mask close = host.shadow_of(sample, built, kNearSampleView);
        EXPECT_LT(percent_differing(host.shadow_of(sample, loaded, kNearSampleView), close, 64), 0.2);
        const double shade = summed_shade(host.shadow_of(sample, built, kFarSampleView));
        host.splats_drawn = 0;
        EXPECT_NEAR(summed_shade(host.shadow_of(sample, loaded, kFarSampleView)), shade, 0.15 * shade);
        EXPECT_EQ(host.splats_drawn != 0, sample.name == "cards" || sample.name == "swaying");
    }
}

TEST(SavedClusters, OfVersion1ShadeWhatLiesUnderThem) {
    SampleHost host;
    // The fading roof is solid in half of its mask, and in the two thirds of its length where alpha is over a half.
    for (const auto& [name, high] : {std::pair("roof", glm::dvec2(1, 2)), std::pair("vault", glm::dvec2(1, 2)),
                                     std::pair("fading", glm::dvec2(-1, 1))}) {
        const SavedSample& sample = saved_sample(name);
        const Mask mask = host.shadow_of(sample, clusters_from(sample.version_1_file()), kNearSampleView);
        const double pixel_size = kNearSampleView / BareHost::kSide;
        for (size_t i = 0; i < mask.pixels.size(); ++i) {
            const glm::dvec2 place =
                (glm::dvec2(i % BareHost::kSide, i / BareHost::kSide) + 0.5) * pixel_size - kNearSampleView / 2;
            const glm::dvec2 inside = glm::min(place - glm::dvec2(-3, -1), high - place);
            const double depth = std::min(inside.x, inside.y);
            if (std::abs(depth) < 2 * pixel_size) continue;
            ASSERT_EQ(mask.pixels[i], depth > 0 ? 0 : 255) << name << " at " << place.x << ", " << place.y;
        }
    }
}

TEST(Errors, SavingAndLoadingClustersNameTheirMistakes) {
    const UniqueClusters built = saved_sample("fading").build();
    SavedBytes bytes(bytes_of(*built).size() + 1, std::byte{7});
    size_t room = bytes.size() - 2;
    expect(attempt(gnomon_save_clusters, nullptr, bytes.data(), &room), GNOMON_BAD_ARGUMENT, "clusters");
    expect(attempt(gnomon_save_clusters, built.get(), bytes.data(), nullptr), GNOMON_BAD_ARGUMENT, "byte_count");
    expect(attempt(gnomon_save_clusters, built.get(), bytes.data(), &room), GNOMON_BAD_ARGUMENT, "byte_count");
    EXPECT_EQ(bytes, SavedBytes(bytes.size(), std::byte{7}));
    room = bytes.size();
    call(gnomon_save_clusters, built.get(), bytes.data(), &room);
    EXPECT_EQ(room, bytes.size() - 1);
    EXPECT_EQ(bytes.back(), std::byte{7});

    GnomonClusters* none = nullptr;
    expect(attempt(gnomon_load_clusters, nullptr, room, &none), GNOMON_BAD_ARGUMENT, "bytes");
    expect(attempt(gnomon_load_clusters, bytes.data(), room, nullptr), GNOMON_BAD_ARGUMENT, "clusters");
    expect(attempt(gnomon_load_clusters, nullptr, size_t{0}, &none), GNOMON_BAD_DATA, "cut short");
    EXPECT_EQ(none, nullptr);

    BareHost host;
    GnomonAlphaMaskDesc other = sample_mask();
    other.wrap_u = GNOMON_WRAP_REPEAT;
    const UniqueClusters loaded = clusters_from(std::span(bytes).first(room));
    GnomonMeshDesc desc{.size = sizeof desc, .clusters = loaded.get()};
    host.tell(gnomon_create_alpha_mask, &other, &desc.alpha_mask);
    GnomonMesh mesh{};
    expect(attempt(gnomon_create_mesh, host.context, &desc, &mesh), GNOMON_BAD_ARGUMENT, "alpha_mask");
}

} // namespace
} // namespace gnomon::tests
