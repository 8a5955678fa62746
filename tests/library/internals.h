// All that the tests know of the library's tables.
#pragma once

#include <gnomon/gnomon.h>

#include <string>

namespace gnomon::tests {

// What is wrong with the pool's books after the frame that `statistics` describes, which must be the last; or nothing.
std::string audit_pool(const GnomonContext* context, const GnomonStatistics& statistics);

// As GnomonStatistics.gpu_bytes, but at any time.
uint64_t bytes_held(const GnomonContext* context);

} // namespace gnomon::tests
