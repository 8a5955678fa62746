#include "scene/gltf/animation.h"

#include "scene/gltf/accessor.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <charconv>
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
    if (path == "extensions/KHR_node_visibility/visible") return Property::visibility;
    return std::nullopt;
}

struct Target {
    int node = kAbsent;
    std::optional<Property> property;
};

// KHR_animation_pointer names a node's property as in "/nodes/3/scale".
Target target_of(Value target, std::vector<std::string>& warnings) {
    const std::string_view pointer = target.extension("KHR_animation_pointer")["pointer"].text();
    if (pointer.empty()) return {target["node"].integer(), property_named(target["path"].text())};

    constexpr std::string_view kNodes = "/nodes/";
    Target found;
    if (pointer.starts_with(kNodes)) {
        const char* end = pointer.data() + pointer.size();
        const char* slash = std::from_chars(pointer.data() + kNodes.size(), end, found.node).ptr;
        if (slash != end && *slash == '/') found.property = property_named({slash + 1, end});
    }
    if (!found.property) warn(warnings, fmt::format("the animation of {:.200} is left out", pointer));
    return found;
}

Interpolation interpolation_named(std::string_view name) {
    if (name == "STEP") return Interpolation::step;
    return name == "CUBICSPLINE" ? Interpolation::cubic : Interpolation::linear;
}

Channel read_channel(Document& document, Value sampler, uint32_t node, Property property) {
    const bool weights = property == Property::morph_weights, visibility = property == Property::visibility;
    const int components = weights || visibility ? 1 : property == Property::rotation ? 4 : 3;
    const Interpolation interpolation = interpolation_named(sampler["interpolation"].text());
    const Accessor input = accessor_at(document, sampler["input"]), output = accessor_at(document, sampler["output"]);
    const std::vector<float> times = read_floats(input, 1), values = read_floats(output, components);

    if (!std::is_sorted(times.begin(), times.end())) refuse("the key times in accessor {} go backwards", input.index);
    // A key of weights holds one value for each morph target.
    const size_t least = times.size() * components * (interpolation == Interpolation::cubic ? 3 : 1);
    if (times.empty() || values.empty() || (weights ? values.size() % least != 0 : values.size() != least))
        refuse("accessor {} does not hold a value for each key time", output.index);
    return {node, property, interpolation, {times.begin(), times.end()}, {values.begin(), values.end()}};
}

} // namespace

std::vector<Skin> read_skins(Document& document, const std::vector<uint32_t>& scene_nodes) {
    std::vector<Skin> skins;
    for (const Value& source : document["skins"].list()) {
        const std::vector<Value> joints = source["joints"].list();
        if (joints.empty()) refuse("skin {} has no joints", skins.size());
        Skin skin{.joint_from_mesh = std::vector(joints.size(), glm::dmat4(1))};
        for (const Value& joint : joints) skin.joint_nodes.push_back(element(scene_nodes, joint.integer(), "node"));
        if (const Value matrices = source["inverseBindMatrices"]; matrices.integer() != kAbsent) {
            const std::vector<float> numbers = read_floats(accessor_at(document, matrices), 16);
            if (numbers.size() < 16 * joints.size())
                refuse("skin {} has fewer inverse bind matrices than joints", skins.size());
            for (size_t joint = 0; joint < joints.size(); ++joint)
                skin.joint_from_mesh[joint] = glm::make_mat4(&numbers[16 * joint]);
        }
        skins.push_back(std::move(skin));
    }
    return skins;
}

std::vector<Channel> read_channels(Document& document, const std::vector<uint32_t>& scene_nodes,
                                   std::vector<std::string>& warnings) {
    std::vector<Channel> channels;
    std::set<std::pair<uint32_t, Property>> driven;
    for (const Value& animation : document["animations"].list()) {
        std::vector<Channel> clip;
        for (const Value& channel : animation["channels"].list()) {
            const Target target = target_of(channel["target"], warnings);
            if (!target.property || target.node == kAbsent) continue;
            const Value sampler = animation["samplers"].at(channel["sampler"].integer(), "animation sampler");
            clip.push_back(
                read_channel(document, sampler, element(scene_nodes, target.node, "node"), *target.property));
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
