// How far a shadow mask is from the truth. Both functions throw std::invalid_argument when the sizes differ.
#pragma once

#include "reference/truth.h"

namespace gnomon::tools {

// Over the judged pixels; all zero when there is none. The true values round a pixel count whether judged or not.
struct ShadowError {
    double wrong_percent = 0; // off by more than 0.5
    double gross_percent = 0; // wrong, and by as much against each true value within one pixel: acne, leaks, losses
    // More than 0.1 outside the range of the true values within two pixels: grey lines, speckle, blocks.
    double blemish_percent = 0;
    // 1 minus our summed darkness over the truth's. Negative if we have more, and 0 if the truth has none.
    double shadow_lost_percent = 0;
    double mean_error = 0; // absolute, from 0 to 1
    uint64_t judged_pixels = 0;
    double penumbra_error = 0; // the mean error where the truth is between 0.02 and 0.98
    uint64_t penumbra_pixels = 0;
};

ShadowError measure_error(const Mask& ours, const Truth& truth);

// The truth in dim grey, and blue where it is not judged. A judged pixel takes the first of these that applies: red if
// gross, yellow if wrong, magenta if blemished, and green if shadow is lost round it.
Picture error_picture(const Mask& ours, const Truth& truth);

} // namespace gnomon::tools
