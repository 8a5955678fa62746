#include "scene/gltf/animation.h"

#include "scene/gltf/accessor.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <set>

namespace gnomon::tools::gltf {
namespace {

using Property = Channel::Property;
using Interpolation = Channel::Interpolation;

std::optional<Property> property_named(std::string_view path) {
    if (path == "translation") return Property::translation;
    if (path == "rotation") return Property::rotation;
    if (path == "scale") return Property::scale;
    if (path == "weights") return Property::morph_weights;
    return std::nullopt;
}

Interpolation interpolation_named(std::string_view name) {
    if (name == "STEP") return Interpolation::step;
    return name == "CUBICSPLINE" ? Interpolation::cubic : Interpolation::linear;
}

Channel read_channel(const tinygltf::Model& model, const tinygltf::AnimationSampler& sampler, uint32_t node,
                     Property property) {
    const bool weights = property == Property::morph_weights;
    const int components = weights ? 1 : property == Property::rotation ? 4 : 3;
    const Interpolation interpolation = interpolation_named(sampler.interpolation);
    const std::vector<float> times = read_floats(model, sampler.input, 1);
    const std::vector<float> values = read_floats(model, sampler.output, components);

    if (!std::is_sorted(times.begin(), times.end())) refuse("the key times in accessor {} go backwards", sampler.input);
    // A key of weights holds one value for each morph target.
    const size_t least = times.size() * components * (interpolation == Interpolation::cubic ? 3 : 1);
    if (times.empty() || values.empty() || (weights ? values.size() % least != 0 : values.size() != least))
        refuse("accessor {} does not hold a value for each key time", sampler.output);
    return {node, property, interpolation, {times.begin(), times.end()}, {values.begin(), values.end()}};
}

} // namespace

std::vector<Skin> read_skins(const tinygltf::Model& model, const std::vector<uint32_t>& scene_nodes) {
    std::vector<Skin> skins;
    for (const tinygltf::Skin& source : model.skins) {
        if (source.joints.empty()) refuse("skin {} has no joints", skins.size());
        Skin skin{.joint_from_mesh = std::vector(source.joints.size(), glm::dmat4(1))};
        for (const int joint : source.joints) skin.joint_nodes.push_back(element(scene_nodes, joint, "node"));
        if (source.inverseBindMatrices != kAbsent) {
            const std::vector<float> numbers = read_floats(model, source.inverseBindMatrices, 16);
            if (numbers.size() < 16 * source.joints.size())
                refuse("skin {} has fewer inverse bind matrices than joints", skins.size());
            for (size_t joint = 0; joint < source.joints.size(); ++joint)
                skin.joint_from_mesh[joint] = glm::make_mat4(&numbers[16 * joint]);
        }
        skins.push_back(std::move(skin));
    }
    return skins;
}

std::vector<Channel> read_channels(const tinygltf::Model& model, const std::vector<uint32_t>& scene_nodes) {
    std::vector<Channel> channels;
    std::set<std::pair<uint32_t, Property>> driven;
    for (const tinygltf::Animation& animation : model.animations) {
        std::vector<Channel> clip;
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const std::optional<Property> property = property_named(channel.target_path);
            if (!property || channel.target_node == kAbsent) continue;
            clip.push_back(read_channel(model, element(animation.samplers, channel.sampler, "animation sampler"),
                                        element(scene_nodes, channel.target_node, "node"), *property));
        }
        const auto is_driven = [&](const Channel& channel) {
            return driven.contains({channel.node, channel.property});
        };
        if (std::any_of(clip.begin(), clip.end(), is_driven)) continue;
        for (Channel& channel : clip) {
            driven.emplace(channel.node, channel.property);
            channels.push_back(std::move(channel));
        }
    }
    return channels;
}

} // namespace gnomon::tools::gltf
