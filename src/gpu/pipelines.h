// Compute and graphics pipelines.
#pragma once

#include "gpu/descriptors.h"

namespace gnomon::gpu {

// The build generates something that converts to this for each file, in "shaders/<name>.h".
struct Shader {
    Shader() = default;
    Shader(const auto& generated) : name(generated.name), code(generated.code) {}

    const char* name = nullptr;
    std::span<const uint32_t> code;
};

// Triangles from no vertex buffer, both sides drawn.
struct DrawShaders {
    Shader vertex;
    Shader geometry; // optional
    Shader fragment;
    bool has_depths; // an attachment that keeps the greatest; otherwise none at all
};

// The shaders' specialisation constants, by constant_id.
using Constants = std::array<uint32_t, 6>;

class Pass {
public:
    Pass() = default;
    Pass(const Layout& layout, const Shader& shader, const Constants& constants = {});
    Pass(const Layout& layout, const DrawShaders& shaders, const Constants& constants);

    // Creates the pipeline, if this is its first use.
    void prepare(const Layout& layout, const Shader& shader, const Constants& constants = {}) {
        if (!*this) *this = {layout, shader, constants};
    }

    explicit operator bool() const { return name_; }
    const char* name() const { return name_; }
    VkPipeline pipeline() const { return pipeline_.get(); }

private:
    const char* name_ = nullptr;
    Owned<VkPipeline, &Device::vkDestroyPipeline> pipeline_;
};

} // namespace gnomon::gpu
