// An alpha mask's coverage mips.
#include "scene/coverage.h"
#include "scene/records.h"

#include <gtest/gtest.h>

#include <functional>

namespace gnomon {
namespace {

CoverageMips mips_of(uvec2 size, const std::function<uint8_t(uint32_t x, uint32_t y)>& alpha_at) {
    std::vector<uint8_t> alpha(size_t{size.x} * size.y);
    for (uint32_t i = 0; i < alpha.size(); ++i) alpha[i] = alpha_at(i % size.x, i / size.x);
    return coverage_mips(
        {.width = size.x, .height = size.y, .texel_stride = 1, .alpha = alpha.data(), .row_stride = size.x});
}

uvec4 bytes_of(uint32_t word) {
    return (uvec4(word) >> uvec4(0, 8, 16, 24)) & 0xffU;
}

TEST(Coverage, MipsOfAnySizeEndWhereShadersExpect) {
    const auto opaque = [](uint32_t, uint32_t) { return 255; };
    EXPECT_EQ(mips_of({1, 1}, opaque).words.size(), 1U);
    EXPECT_EQ(mips_of({3, 70}, opaque).words.size(), 16U);
    EXPECT_EQ(mips_of({64, 64}, opaque).words.size(), first_coverage_word(16 * 16, 4) + 1);
    EXPECT_EQ(mips_of({200, 50}, opaque).words.size(), first_coverage_word(32 * 8, 3) + 4);
}

TEST(Coverage, TheLastMipHasTheWholeMasksShares) {
    const uvec4 wires =
        bytes_of(mips_of({64, 64}, [](uint32_t x, uint32_t) { return x % 16 < 4 ? 255 : 0; }).words.back());
    EXPECT_EQ(wires, uvec4(0, 255, 64, 64));
    const uvec4 ramp = bytes_of(mips_of({64, 64}, [](uint32_t x, uint32_t) { return 4 * x; }).words.back());
    EXPECT_EQ(uvec2(ramp), uvec2(0, 252));
    EXPECT_NEAR(ramp.z, 0.75 * 255, 8);
    EXPECT_NEAR(ramp.w, 0.25 * 255, 8);
}

TEST(Coverage, OnlyBlocksWithSeveralEdgesAreFine) {
    EXPECT_EQ(mips_of({64, 64}, [](uint32_t x, uint32_t y) { return 3 * x < y + 50 ? 255 : 0; }).first_fine, 5);
    EXPECT_EQ(mips_of({64, 64}, [](uint32_t x, uint32_t) { return x % 16 < 4 ? 255 : 0; }).first_fine, 2);
    EXPECT_EQ(mips_of({64, 64}, [](uint32_t x, uint32_t) { return x % 2 * 255; }).first_fine, 0);
}

} // namespace
} // namespace gnomon
