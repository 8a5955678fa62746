// How far a shadow mask is from the truth. Both functions throw std::invalid_argument when the sizes differ.
#pragma once

#include "reference/truth.h"

namespace gnomon::tools {

// Over the judged pixels; all zero when there is none.
struct ShadowError {
    double wrong_percent = 0; // off by more than 0.5
    double gross_percent = 0; // wrong, and by as much against each true value within one pixel: acne, leaks, losses
    double mean_error = 0;    // absolute, from 0 to 1
    uint64_t judged_pixels = 0;
    double penumbra_error = 0; // the mean error where the truth is between 0.02 and 0.98
    uint64_t penumbra_pixels = 0;
};

ShadowError measure_error(const Mask& ours, const Truth& truth);

// The truth in dim grey, blue where it is not judged, with wrong pixels in yellow and gross ones in red.
Picture error_picture(const Mask& ours, const Truth& truth);

} // namespace gnomon::tools
