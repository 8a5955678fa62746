#include "filter/resolver.h"

#include "shaders/resolve_local.h"
#include "shaders/resolve_mask.h"

namespace gnomon {

void Resolver::prepare(uint32_t variant) {
    if (!resolve_mask_[variant]) resolve_mask_[variant] = {layout_, shaders::resolve_mask, variant};
}

void Resolver::prepare_local(bool soft) {
    if (!resolve_local_[soft]) resolve_local_[soft] = {layout_, shaders::resolve_local, soft ? kSoftVariant : 0};
}

void Resolver::resolve(gpu::Commands& commands, uint32_t variant, const CameraParams& params) const {
    commands.dispatch(resolve_mask_[variant], groups_over(params, kResolveThreads, kMaskBlock), params);
}

void Resolver::resolve_local(gpu::Commands& commands, bool soft, const CameraParams& params) const {
    commands.dispatch(resolve_local_[soft], groups_over(params, kResolveThreads), params);
}

} // namespace gnomon
