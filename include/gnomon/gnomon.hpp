// Owning handles for the objects of gnomon.h. Destroy them in the order that it asks for, and the context last.
#pragma once

#include <gnomon/gnomon.h>

#include <memory>
#include <utility>

namespace gnomon {

struct Deleter {
    void operator()(GnomonContext* context) const noexcept { gnomon_destroy_context(context); }
    void operator()(GnomonCutout* cutout) const noexcept { gnomon_free_cutout(cutout); }
    void operator()(GnomonClusters* clusters) const noexcept { gnomon_free_clusters(clusters); }
};

using UniqueContext = std::unique_ptr<GnomonContext, Deleter>;
using UniqueCutout = std::unique_ptr<GnomonCutout, Deleter>;
using UniqueClusters = std::unique_ptr<GnomonClusters, Deleter>;

template <typename Handle, GnomonResult (*Destroy)(GnomonContext*, Handle, GnomonError*)>
class Unique {
public:
    Unique() = default;
    Unique(GnomonContext* context, Handle handle) noexcept : context_(context), handle_(handle) {}
    Unique(Unique&& other) noexcept : context_(other.context_), handle_(other.release()) {}
    Unique& operator=(Unique other) noexcept {
        std::swap(context_, other.context_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Unique() {
        if (handle_.id != 0) Destroy(context_, handle_, nullptr);
    }

    Handle get() const noexcept { return handle_; }
    Handle release() noexcept { return std::exchange(handle_, Handle{}); }
    explicit operator bool() const noexcept { return handle_.id != 0; }

private:
    GnomonContext* context_ = nullptr;
    Handle handle_{};
};

using UniqueAlphaMask = Unique<GnomonAlphaMask, gnomon_destroy_alpha_mask>;
using UniqueMesh = Unique<GnomonMesh, gnomon_destroy_mesh>;
using UniqueInstance = Unique<GnomonInstance, gnomon_destroy_instance>;
using UniqueLight = Unique<GnomonLight, gnomon_destroy_light>;
using UniqueCamera = Unique<GnomonCamera, gnomon_destroy_camera>;

} // namespace gnomon
