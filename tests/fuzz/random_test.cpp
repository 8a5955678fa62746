#include "geometry/samples.h"
#include "saved.h"
#include "target.h"

#include <gtest/gtest.h>

#include <random>

namespace gnomon::tools::fuzz {
namespace {

// A target that refused everything, or nothing, would leave the fuzzer half blind.
void expect_both_outcomes(Outcome (*target)(Choices&), int runs) {
    std::mt19937 random(1);
    std::vector<uint8_t> bytes(2048);
    int accepted = 0;
    for (int run = 0; run < runs; ++run) {
        for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
        Choices choices(bytes);
        accepted += target(choices) == Outcome::accepted;
    }
    EXPECT_GT(accepted, runs / 10);
    EXPECT_LT(accepted, runs * 9 / 10);
}

TEST(RandomInput, IsPosedOrRefused) {
    expect_both_outcomes(load_and_pose, 2000);
}

TEST(RandomInput, IsClusteredOrRefused) {
    expect_both_outcomes(build_clusters, 300);
}

TEST(RandomInput, SavedClustersAreRefusedOrSafeToDraw) {
    expect_both_outcomes(
        [](Choices& choices) {
            const std::vector<tests::SavedSample>& samples = tests::saved_samples();
            tests::SavedBytes bytes = samples[choices.below(static_cast<int>(samples.size()))].version_1_file();
            for (int left = 1 + choices.below(3); left > 0; --left)
                bytes[choices.below(static_cast<int>(bytes.size()))] ^= std::byte{1} << choices.below(8);
            return load_and_walk(bytes) ? Outcome::accepted : Outcome::refused;
        },
        4000);
}

} // namespace
} // namespace gnomon::tools::fuzz
