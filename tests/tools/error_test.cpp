// The measures of a mask's error, and their picture, on masks small enough to work out by hand.
#include "reference/error.h"

#include <gtest/gtest.h>

namespace gnomon::tools {
namespace {

constexpr glm::u8vec4 kRed(255, 32, 32, 255), kYellow(255, 208, 0, 255), kMagenta(255, 96, 255, 255);

Mask row_of(const std::vector<uint8_t>& values) {
    Mask mask({static_cast<uint32_t>(values.size()), 1});
    mask.pixels = values;
    return mask;
}

Truth all_judged(const Mask& visibility) {
    return {visibility, Image<uint8_t>(visibility.size, 1)};
}

bool is_grey(glm::u8vec4 color) {
    return color.r == color.g && color.g == color.b;
}

bool is_green(glm::u8vec4 color) {
    return color.g > 2 * color.r && color.g > 2 * color.b;
}

TEST(ShadowError, TellsAMovedEdgeFromAcne) {
    Truth truth{Mask({6, 1}), Mask({6, 1})};
    Mask ours({6, 1});
    truth.visibility.pixels = {0, 255, 255, 255, 255, 255};
    truth.judged.pixels = {1, 1, 1, 1, 1, 0};
    ours.pixels = {0, 0, 128, 127, 255, 0};

    const ShadowError error = measure_error(ours, truth);
    EXPECT_EQ(error.judged_pixels, 5u);
    EXPECT_DOUBLE_EQ(error.wrong_percent, 40);
    EXPECT_DOUBLE_EQ(error.gross_percent, 20);
    EXPECT_DOUBLE_EQ(error.mean_error, 0.4);

    const Picture picture = error_picture(ours, truth);
    EXPECT_EQ(picture.at(2, 0), picture.at(4, 0));
    for (const uint32_t x : {1, 3, 5}) EXPECT_NE(picture.at(x, 0), picture.at(4, 0));
    EXPECT_NE(picture.at(1, 0), picture.at(3, 0));
    EXPECT_THROW(measure_error(Mask({1, 1}), truth), std::invalid_argument);
}

TEST(ShadowError, ThePenumbraIsWhatIsJudgedAndPartlyLit) {
    Truth truth{Mask({5, 1}), Mask({5, 1})};
    truth.visibility.pixels = {5, 6, 249, 250, 100};
    truth.judged.pixels = {1, 1, 1, 1, 0};
    const ShadowError error = measure_error(Mask({5, 1}, 0), truth);
    EXPECT_EQ(error.penumbra_pixels, 2u);
    EXPECT_DOUBLE_EQ(error.penumbra_error, 0.5);
}

// A tenth of 255 is 25.5.
TEST(ShadowError, ABlemishIsMoreThanATenthOutsideTheTrueRange) {
    const Truth truth = all_judged(row_of({100, 140}));
    for (const uint8_t value : {75, 100, 120, 140, 165})
        EXPECT_EQ(measure_error(row_of({value, 140}), truth).blemish_percent, 0) << int{value};
    for (const uint8_t value : {0, 74, 166, 255})
        EXPECT_EQ(measure_error(row_of({value, 140}), truth).blemish_percent, 50) << int{value};
}

// Only one true pixel is dark, and all of ours are grey, so just the square round it is excused.
TEST(ShadowError, TrueValuesExcuseFiveByFivePixelsAndStopAtTheBorders) {
    const glm::uvec2 size(10, 10);
    const std::pair<glm::uvec2, int> excused[] = {{{4, 5}, 25}, {{0, 0}, 9},  {{9, 9}, 9},
                                                  {{9, 4}, 15}, {{0, 4}, 15}, {{1, 8}, 16}};
    for (const auto& [dark, count] : excused) {
        Truth truth = all_judged(Mask(size, 255));
        truth.visibility.at(dark.x, dark.y) = 0;
        const ShadowError error = measure_error(Mask(size, 200), truth);
        EXPECT_DOUBLE_EQ(error.blemish_percent, 100 - count) << dark.x << ", " << dark.y;
    }
}

TEST(ShadowError, AnUnjudgedPixelExcusesItsNeighboursAndIsNeverBlemished) {
    const Truth truth{row_of({0, 255, 255, 255, 255, 255}), row_of({0, 1, 1, 1, 1, 0})};
    EXPECT_EQ(measure_error(row_of({0, 200, 200, 200, 255, 200}), truth).blemish_percent, 25);
}

TEST(ShadowError, ShadowLostComparesTheJudgedDarkness) {
    const Truth truth{row_of({0, 110, 255, 255, 0}), row_of({1, 1, 1, 1, 0})};
    const auto lost = [&](const std::vector<uint8_t>& ours) {
        return measure_error(row_of(ours), truth).shadow_lost_percent;
    };
    EXPECT_EQ(lost({0, 110, 255, 255, 255}), 0);
    EXPECT_EQ(lost({155, 155, 155, 155, 0}), 0) << "blurred, but all there";
    EXPECT_EQ(lost({100, 110, 255, 255, 0}), 25);
    EXPECT_EQ(lost({255, 255, 255, 255, 0}), 100);
    EXPECT_EQ(lost({0, 110, 55, 255, 0}), -50);
}

TEST(ShadowError, NoShadowCanBeLostWhereThereIsNone) {
    const ShadowError error = measure_error(row_of({255, 200}), all_judged(row_of({255, 255})));
    EXPECT_EQ(error.shadow_lost_percent, 0);
    EXPECT_EQ(error.blemish_percent, 50);
}

TEST(ShadowError, IsZeroWithNoPixelToJudge) {
    const ShadowError error = measure_error(row_of({255, 255}), {row_of({0, 0}), row_of({0, 0})});
    EXPECT_EQ(error.judged_pixels, 0U);
    EXPECT_EQ(error.wrong_percent, 0);
    EXPECT_EQ(error.blemish_percent, 0);
    EXPECT_EQ(error.shadow_lost_percent, 0);
}

TEST(ErrorPicture, GivesEachFaultItsColour) {
    const Truth truth{row_of({0, 255, 255, 255, 255, 255, 255}), row_of({1, 1, 1, 1, 1, 1, 0})};
    const Picture picture = error_picture(row_of({0, 0, 200, 200, 0, 255, 0}), truth);
    EXPECT_EQ(picture.at(1, 0), kYellow);
    EXPECT_EQ(picture.at(3, 0), kMagenta);
    EXPECT_EQ(picture.at(4, 0), kRed);
    for (const uint32_t x : {0, 2, 5}) EXPECT_TRUE(is_grey(picture.at(x, 0))) << x;
    EXPECT_GT(picture.at(6, 0).b, picture.at(6, 0).g);
}

// The thin shadow is neither wrong nor blemished in either mask, so only the green tells them apart.
TEST(ErrorPicture, IsGreenWhereShadowIsLostAndNotWhereItIsBlurred) {
    const Truth truth = all_judged(row_of({255, 255, 255, 255, 0, 0, 255, 255, 255, 255}));
    const Picture faded = error_picture(row_of({255, 255, 255, 255, 110, 110, 255, 255, 255, 255}), truth);
    const Picture blurred = error_picture(row_of({255, 255, 255, 170, 85, 85, 170, 255, 255, 255}), truth);
    for (uint32_t x = 0; x < 10; ++x) {
        EXPECT_EQ(is_green(faded.at(x, 0)), x >= 3 && x <= 6) << x;
        EXPECT_TRUE(is_grey(blurred.at(x, 0))) << x;
    }
}

} // namespace
} // namespace gnomon::tools
