// An alpha mask's coverage mips: how much of each block of it is solid, at any cutoff. No GPU is involved.
#pragma once

#include <gnomon/gnomon.h>

#include <cstdint>
#include <vector>

namespace gnomon {

// As scene/records.h lays them out. `desc` must have its strides filled in.
std::vector<uint32_t> coverage_mips(const GnomonAlphaMaskDesc& desc);

} // namespace gnomon
