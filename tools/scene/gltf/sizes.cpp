#include "scene/gltf/sizes.h"

namespace gnomon::tools::gltf {
namespace {

size_t count_of(const tinygltf::Model& model, int accessor) {
    return element(model.accessors, accessor, "accessor").count;
}

void tally_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, Limits& limits) {
    const auto positions = primitive.attributes.find("POSITION");
    if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) return;
    const size_t vertices = count_of(model, positions->second);
    const size_t corners = primitive.indices == kAbsent ? vertices : count_of(model, primitive.indices);
    limits.vertices.add(vertices, 1 + primitive.targets.size());
    limits.triangles.add(primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners);
}

void tally_animation(const tinygltf::Model& model, const tinygltf::Animation& animation, Limits& limits) {
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
        const tinygltf::AnimationSampler& sampler = element(animation.samplers, channel.sampler, "animation sampler");
        limits.animation_numbers.add(count_of(model, sampler.input));
        limits.animation_numbers.add(count_of(model, sampler.output), channel.target_path == "weights" ? 1 : 4);
    }
}

} // namespace

void tally_declared_sizes(const tinygltf::Model& model, Limits& limits) {
    for (const tinygltf::Mesh& mesh : model.meshes)
        for (const tinygltf::Primitive& primitive : mesh.primitives) tally_primitive(model, primitive, limits);
    for (const tinygltf::Animation& animation : model.animations) tally_animation(model, animation, limits);
    for (const tinygltf::Skin& skin : model.skins)
        if (skin.inverseBindMatrices != kAbsent)
            limits.animation_numbers.add(count_of(model, skin.inverseBindMatrices), 16);
    for (const tinygltf::Node& node : model.nodes)
        if (node.mesh != kAbsent) limits.pose_values.add(element(model.meshes, node.mesh, "mesh").weights.size());
}

} // namespace gnomon::tools::gltf
