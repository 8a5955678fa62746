#include "reference/error.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace gnomon::tools {
namespace {

enum class Verdict { unjudged, right, wrong, gross };

bool agree(uint8_t a, uint8_t b) {
    return 2 * std::abs(a - b) <= 255;
}

bool in_penumbra(uint8_t visibility) {
    return visibility > 0.02 * 255 && visibility < 0.98 * 255;
}

double mean(uint64_t sum, uint64_t count) {
    return count == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(count);
}

Verdict judge(const Mask& ours, const Truth& truth, uint32_t x, uint32_t y) {
    if (!truth.judged.at(x, y)) return Verdict::unjudged;
    if (agree(ours.at(x, y), truth.visibility.at(x, y))) return Verdict::right;
    for (uint32_t near_y = std::max(y, 1u) - 1; near_y < std::min(y + 2, ours.size.y); ++near_y)
        for (uint32_t near_x = std::max(x, 1u) - 1; near_x < std::min(x + 2, ours.size.x); ++near_x)
            if (agree(ours.at(x, y), truth.visibility.at(near_x, near_y))) return Verdict::wrong;
    return Verdict::gross;
}

void check_sizes(const Mask& ours, const Truth& truth) {
    if (ours.size != truth.visibility.size || ours.size != truth.judged.size)
        throw std::invalid_argument("the mask and the truth differ in size");
}

glm::u8vec4 color_of(Verdict verdict, uint8_t visibility) {
    if (verdict == Verdict::gross) return {255, 32, 32, 255};
    if (verdict == Verdict::wrong) return {255, 208, 0, 255};
    const int grey = 32 + visibility / 3;
    if (verdict == Verdict::unjudged) return {grey / 2, grey * 2 / 3, grey + 16, 255};
    return {grey, grey, grey, 255};
}

} // namespace

ShadowError measure_error(const Mask& ours, const Truth& truth) {
    check_sizes(ours, truth);
    uint64_t judged = 0, wrong = 0, gross = 0, total_error = 0, penumbra = 0, penumbra_error = 0;
    for (uint32_t y = 0; y < ours.size.y; ++y) {
        for (uint32_t x = 0; x < ours.size.x; ++x) {
            const Verdict verdict = judge(ours, truth, x, y);
            if (verdict == Verdict::unjudged) continue;
            ++judged;
            wrong += verdict != Verdict::right;
            gross += verdict == Verdict::gross;
            const int error = std::abs(ours.at(x, y) - truth.visibility.at(x, y));
            total_error += error;
            if (!in_penumbra(truth.visibility.at(x, y))) continue;
            ++penumbra;
            penumbra_error += error;
        }
    }
    return {.wrong_percent = 100 * mean(wrong, judged),
            .gross_percent = 100 * mean(gross, judged),
            .mean_error = mean(total_error, judged) / 255,
            .judged_pixels = judged,
            .penumbra_error = mean(penumbra_error, penumbra) / 255,
            .penumbra_pixels = penumbra};
}

Picture error_picture(const Mask& ours, const Truth& truth) {
    check_sizes(ours, truth);
    Picture picture(ours.size);
    for (uint32_t y = 0; y < ours.size.y; ++y)
        for (uint32_t x = 0; x < ours.size.x; ++x)
            picture.at(x, y) = color_of(judge(ours, truth, x, y), truth.visibility.at(x, y));
    return picture;
}

} // namespace gnomon::tools
