// An alpha mask as the block of memory that it is on the GPU. CPU only.
#pragma once

#include "lod/cutout.h"

namespace gnomon {

// As scene/records.h lays it out. The strides must be filled in, and `cutout` made from `desc`.
std::vector<uint32_t> pack_alpha_mask(const GnomonAlphaMaskDesc& desc, const lod::Cutout& cutout);

} // namespace gnomon
