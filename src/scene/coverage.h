// An alpha mask's coverage mips: how much of each block of it is solid, at any cutoff. No GPU is involved.
#pragma once

#include <gnomon/gnomon.h>

#include <cstdint>
#include <vector>

namespace gnomon {

// As scene/records.h has them.
struct CoverageMips {
    std::vector<uint32_t> words;
    int first_fine = 0;      // past the last, if none is
    size_t coarse_words = 0; // before that, which no shader reads
};

// `desc` must have its strides filled in.
CoverageMips coverage_mips(const GnomonAlphaMaskDesc& desc);

} // namespace gnomon
