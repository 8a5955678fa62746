// What a benchmark says of a number that it took in every frame.
#pragma once

#include <vector>

namespace gnomon::tools {

// By nearest rank: each is the least of the values that 50% or 99% of them do not exceed.
struct Percentiles {
    double median = 0;
    double p99 = 0;
};

// Throws std::invalid_argument if there is no value.
Percentiles percentiles_of(std::vector<double> values);

} // namespace gnomon::tools
