// What a host builds on its loading threads, with no context.
#pragma once

#include "lod/clusters.h"
#include "scene/alpha_masks.h"

struct GnomonCutout {
    // The strides and the cutoff must be filled in.
    explicit GnomonCutout(const GnomonAlphaMaskDesc& desc) : shape(desc), words(gnomon::pack_alpha_mask(desc, shape)) {}

    gnomon::lod::Cutout shape;
    std::vector<uint32_t> words;
};

struct GnomonClusters {
    gnomon::ClusteredMesh mesh;
};
