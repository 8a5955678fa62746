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

} // namespace
} // namespace gnomon::tools::fuzz
