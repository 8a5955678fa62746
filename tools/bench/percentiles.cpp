#include "bench/percentiles.h"

#include <algorithm>
#include <stdexcept>

namespace gnomon::tools {

Percentiles percentiles_of(std::vector<double> values) {
    if (values.empty()) throw std::invalid_argument("percentiles need at least one value");
    std::ranges::sort(values);
    const auto at_percent = [&](size_t percent) { return values[(percent * values.size() + 99) / 100 - 1]; };
    return {.median = at_percent(50), .p99 = at_percent(99)};
}

} // namespace gnomon::tools
