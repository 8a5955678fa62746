#include "reference/error.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace gnomon::tools {
namespace {

// In pixels.
constexpr uint32_t kGrossReach = 1;
constexpr uint32_t kBlemishReach = 2;

// Differences in a mask's units.
constexpr double kWrongDifference = 0.5 * 255;
constexpr double kVisibleDifference = 0.1 * 255;

bool agree(uint8_t a, uint8_t b) {
    return std::abs(a - b) <= kWrongDifference;
}

bool in_penumbra(uint8_t visibility) {
    return visibility > 0.02 * 255 && visibility < 0.98 * 255;
}

double mean(uint64_t sum, uint64_t count) {
    return count == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(count);
}

// The square of pixels within `reach`, less what is outside the picture.
template <typename Visit>
void for_each_near(glm::uvec2 pixel, uint32_t reach, glm::uvec2 size, const Visit& visit) {
    const glm::uvec2 first = glm::max(pixel, reach) - reach, end = glm::min(pixel + reach + 1U, size);
    for (uint32_t y = first.y; y < end.y; ++y)
        for (uint32_t x = first.x; x < end.x; ++x) visit(x, y);
}

bool is_wrong(const Mask& ours, const Truth& truth, glm::uvec2 pixel) {
    return !agree(ours.at(pixel.x, pixel.y), truth.visibility.at(pixel.x, pixel.y));
}

bool is_gross(const Mask& ours, const Truth& truth, glm::uvec2 pixel) {
    if (!is_wrong(ours, truth, pixel)) return false;
    bool explained = false;
    for_each_near(pixel, kGrossReach, ours.size, [&](uint32_t x, uint32_t y) {
        explained = explained || agree(ours.at(pixel.x, pixel.y), truth.visibility.at(x, y));
    });
    return !explained;
}

bool is_blemished(const Mask& ours, const Truth& truth, glm::uvec2 pixel) {
    const uint8_t value = ours.at(pixel.x, pixel.y);
    uint8_t darkest = truth.visibility.at(pixel.x, pixel.y), lightest = darkest;
    if (value == darkest) return false;
    for_each_near(pixel, kBlemishReach, ours.size, [&](uint32_t x, uint32_t y) {
        darkest = std::min(darkest, truth.visibility.at(x, y));
        lightest = std::max(lightest, truth.visibility.at(x, y));
    });
    return std::max(darkest - value, value - lightest) > kVisibleDifference;
}

// Blur lightens one side of an edge as much as it darkens the other, so over a few pixels only a real loss remains.
bool loses_shadow_round(const Mask& ours, const Truth& truth, glm::uvec2 pixel) {
    int extra_light = 0, pixels = 0;
    for_each_near(pixel, kBlemishReach, ours.size, [&](uint32_t x, uint32_t y) {
        if (truth.judged.at(x, y)) extra_light += ours.at(x, y) - truth.visibility.at(x, y);
        ++pixels;
    });
    return extra_light > kVisibleDifference * pixels;
}

void check_sizes(const Mask& ours, const Truth& truth) {
    if (ours.size != truth.visibility.size || ours.size != truth.judged.size)
        throw std::invalid_argument("the mask and the truth differ in size");
}

glm::u8vec4 color_at(const Mask& ours, const Truth& truth, glm::uvec2 pixel) {
    const int grey = 32 + truth.visibility.at(pixel.x, pixel.y) / 3;
    if (!truth.judged.at(pixel.x, pixel.y)) return {grey / 2, grey * 2 / 3, grey + 16, 255};
    if (is_gross(ours, truth, pixel)) return {255, 32, 32, 255};
    if (is_wrong(ours, truth, pixel)) return {255, 208, 0, 255};
    if (is_blemished(ours, truth, pixel)) return {255, 96, 255, 255};
    if (loses_shadow_round(ours, truth, pixel)) return {grey / 3, grey + 72, grey / 2, 255};
    return {grey, grey, grey, 255};
}

} // namespace

ShadowError measure_error(const Mask& ours, const Truth& truth) {
    check_sizes(ours, truth);
    uint64_t judged = 0, wrong = 0, gross = 0, blemished = 0, our_darkness = 0, true_darkness = 0;
    uint64_t total_error = 0, penumbra = 0, penumbra_error = 0;
    for (uint32_t y = 0; y < ours.size.y; ++y) {
        for (uint32_t x = 0; x < ours.size.x; ++x) {
            if (!truth.judged.at(x, y)) continue;
            ++judged;
            wrong += is_wrong(ours, truth, {x, y});
            gross += is_gross(ours, truth, {x, y});
            blemished += is_blemished(ours, truth, {x, y});
            our_darkness += 255 - ours.at(x, y);
            true_darkness += 255 - truth.visibility.at(x, y);
            const int error = std::abs(ours.at(x, y) - truth.visibility.at(x, y));
            total_error += error;
            if (!in_penumbra(truth.visibility.at(x, y))) continue;
            ++penumbra;
            penumbra_error += error;
        }
    }
    return {.wrong_percent = 100 * mean(wrong, judged),
            .gross_percent = 100 * mean(gross, judged),
            .blemish_percent = 100 * mean(blemished, judged),
            .shadow_lost_percent = true_darkness == 0 ? 0 : 100 * (1 - mean(our_darkness, true_darkness)),
            .mean_error = mean(total_error, judged) / 255,
            .judged_pixels = judged,
            .penumbra_error = mean(penumbra_error, penumbra) / 255,
            .penumbra_pixels = penumbra};
}

Picture error_picture(const Mask& ours, const Truth& truth) {
    check_sizes(ours, truth);
    Picture picture(ours.size);
    for (uint32_t y = 0; y < ours.size.y; ++y)
        for (uint32_t x = 0; x < ours.size.x; ++x) picture.at(x, y) = color_at(ours, truth, {x, y});
    return picture;
}

} // namespace gnomon::tools
