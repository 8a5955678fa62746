#include "scene/pose.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace gnomon::tools {
namespace {

using Property = Channel::Property;
using Interpolation = Channel::Interpolation;

glm::dquat unit_quaternion(const double* xyzw) {
    return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

// glTF 2.0, appendix C.
void sample(const Channel& channel, double seconds, std::vector<double>& result) {
    const std::vector<double>& times = channel.times;
    const bool cubic = channel.interpolation == Interpolation::cubic;
    const size_t stride = channel.values.size() / times.size();
    const size_t width = cubic ? stride / 3 : stride;
    const auto value_of = [&](size_t key) { return channel.values.data() + key * stride + (cubic ? width : 0); };

    const size_t next = std::upper_bound(times.begin(), times.end(), seconds) - times.begin();
    const double* from = value_of(next == 0 ? 0 : next - 1);
    result.assign(from, from + width);
    if (next == 0 || next == times.size() || channel.interpolation == Interpolation::step) return;

    const double* to = value_of(next);
    const double span = times[next] - times[next - 1];
    const double t = (seconds - times[next - 1]) / span;
    if (cubic) {
        const double* out_tangent = from + width;
        const double* in_tangent = to - width;
        for (size_t i = 0; i < width; ++i)
            result[i] = glm::mix(from[i], to[i], t * t * (3 - 2 * t)) +
                        span * t * (1 - t) * ((1 - t) * out_tangent[i] - t * in_tangent[i]);
    } else if (channel.property == Property::rotation) {
        const glm::dquat q = glm::slerp(unit_quaternion(from), unit_quaternion(to), t);
        result = {q.x, q.y, q.z, q.w};
    } else {
        for (size_t i = 0; i < width; ++i) result[i] = from[i] + t * (to[i] - from[i]);
    }
}

// Copies of the nodes that channels drive, by index.
std::unordered_map<uint32_t, Node> play_channels(const Scene& scene, double seconds) {
    std::unordered_map<uint32_t, Node> driven;
    std::vector<double> value;
    for (const Channel& channel : scene.channels) {
        Node& node = driven.try_emplace(channel.node, scene.nodes[channel.node]).first->second;
        sample(channel, seconds, value);
        switch (channel.property) {
            case Property::translation:
                node.translation = {value[0], value[1], value[2]};
                break;
            case Property::rotation:
                node.rotation = unit_quaternion(value.data());
                break;
            case Property::scale:
                node.scale = {value[0], value[1], value[2]};
                break;
            case Property::morph_weights:
                node.morph_weights.assign(value.begin(), value.end());
                break;
            case Property::visibility:
                node.visible = value[0] != 0;
                break;
        }
    }
    return driven;
}

glm::dmat4 parent_from_node(const Node& node) {
    if (node.matrix) return *node.matrix;
    glm::dmat4 matrix = glm::mat4_cast(node.rotation);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= node.scale[axis];
    matrix[3] = glm::dvec4(node.translation, 1);
    return matrix;
}

glm::dvec3 unit_or(glm::dvec3 vector, glm::dvec3 otherwise) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : otherwise;
}

glm::dmat4 rigid_frame(glm::dvec3 origin, glm::dvec3 back, glm::dvec3 rough_up) {
    const glm::dvec3 z = unit_or(back, {0, 0, 1});
    const glm::dvec3 any_side = glm::abs(z.y) > 0.5 ? glm::dvec3(z.y * z.y, -z.x * z.y, 0) : glm::dvec3(z.z, 0, -z.x);
    const glm::dvec3 x = unit_or(glm::cross(rough_up, z), glm::normalize(any_side));
    return {glm::dvec4(x, 0), glm::dvec4(glm::cross(z, x), 0), glm::dvec4(z, 0), glm::dvec4(origin, 1)};
}

// glTF ignores a skinned mesh's own node, which leaves object space free to choose. Putting it at the first joint
// keeps the matrices small enough for floats, however far from the origin the figure stands.
InstancePose skinned_pose(const Skin& skin, const std::vector<glm::dmat4>& world_from_node) {
    InstancePose pose;
    const glm::dvec3 origin{world_from_node[skin.joint_nodes.front()][3]};
    pose.world_from_object[3] = glm::dvec4(origin, 1);
    pose.deformation.joint_matrices.reserve(skin.joint_nodes.size());
    for (size_t joint = 0; joint < skin.joint_nodes.size(); ++joint) {
        glm::dmat4 object_from_joint = world_from_node[skin.joint_nodes[joint]];
        object_from_joint[3] -= glm::dvec4(origin, 0);
        pose.deformation.joint_matrices.emplace_back(object_from_joint * skin.joint_from_mesh[joint]);
    }
    return pose;
}

Light placed(const LightNode& light, const glm::dmat4& world_from_light) {
    const glm::dmat3 turn{rigid_frame({}, world_from_light[2], world_from_light[1])};
    return {.toward = unit_or(world_from_light[2], {0, 1, 0}),
            .color = light.color,
            .type = light.type,
            .position = world_from_light[3],
            .size = light.size,
            .range = light.range,
            .half_angle = light.half_angle,
            .inner_angle = light.inner_angle,
            .intensity = light.intensity,
            .edge_u = turn * light.edge_u,
            .edge_v = turn * light.edge_v};
}

void include(Bounds& bounds, glm::dvec3 point) {
    bounds.low = glm::min(bounds.low, point);
    bounds.high = glm::max(bounds.high, point);
}

} // namespace

Pose pose_at(const Scene& scene, double seconds) {
    const std::unordered_map<uint32_t, Node> driven = play_channels(scene, seconds);
    const auto current = [&](uint32_t index) -> const Node& {
        const auto found = driven.find(index);
        return found == driven.end() ? scene.nodes[index] : found->second;
    };

    std::vector<glm::dmat4> world_from_node;
    world_from_node.reserve(scene.nodes.size());
    std::vector<bool> visible(scene.nodes.size());
    for (uint32_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = current(index);
        const glm::dmat4 local = parent_from_node(node);
        world_from_node.push_back(node.parent ? world_from_node[*node.parent] * local : local);
        visible[index] = node.visible && (!node.parent || visible[*node.parent]);
    }

    const auto poses_of = [&](const std::vector<Instance>& instances) {
        std::vector<InstancePose> poses;
        poses.reserve(instances.size());
        for (const Instance& instance : instances) {
            poses.push_back(instance.skin ? skinned_pose(scene.skins[*instance.skin], world_from_node)
                                          : InstancePose{world_from_node[instance.node]});
            if (!visible[instance.node])
                for (int axis = 0; axis < 3; ++axis) poses.back().world_from_object[axis] = glm::dvec4(0);
            if (const size_t targets = scene.meshes[instance.mesh].morph_targets.size()) {
                std::vector<float>& weights = poses.back().deformation.morph_weights;
                weights = current(instance.node).morph_weights;
                weights.resize(targets);
            }
        }
        return poses;
    };

    Pose pose{.instances = poses_of(scene.instances), .faint_instances = poses_of(scene.faint_instances)};
    for (const CameraNode& camera : scene.cameras) {
        const glm::dmat4& frame = world_from_node[camera.node];
        pose.cameras.push_back({rigid_frame(frame[3], frame[2], frame[1]), camera.lens});
    }
    for (const LightNode& light : scene.lights) {
        pose.lights.push_back(placed(light, world_from_node[light.node]));
        if (!visible[light.node]) pose.lights.back().intensity = 0;
    }
    return pose;
}

bool deforms(const Scene& scene, const Instance& instance) {
    return instance.skin || !scene.meshes[instance.mesh].morph_targets.empty();
}

uint32_t joint_count(const Mesh& mesh) {
    uint32_t count = 0;
    for (size_t vertex = 0; vertex < mesh.joints.size() && mesh.morph_targets.empty(); ++vertex) {
        for (int i = 0; i < 4; ++i) {
            if (mesh.joint_weights[vertex][i] != 0) count = std::max(count, mesh.joints[vertex][i] + 1U);
        }
    }
    return count;
}

std::vector<bool> animated_instances(const Scene& scene) {
    std::vector<bool> moves(scene.nodes.size()), morphs(scene.nodes.size()), hides(scene.nodes.size());
    for (const Channel& channel : scene.channels) {
        const bool morph = channel.property == Property::morph_weights;
        (morph ? morphs : channel.property == Property::visibility ? hides : moves)[channel.node] = true;
    }
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        const std::optional<uint32_t> parent = scene.nodes[node].parent;
        if (parent && moves[*parent]) moves[node] = true;
        if (parent && hides[*parent]) hides[node] = true;
    }

    std::vector<bool> animated;
    for (const Instance& instance : scene.instances) {
        bool moving = moves[instance.node];
        if (instance.skin) {
            const std::vector<uint32_t>& joints = scene.skins[*instance.skin].joint_nodes;
            moving = std::any_of(joints.begin(), joints.end(), [&](uint32_t node) -> bool { return moves[node]; });
        }
        animated.push_back(moving || hides[instance.node] ||
                           (morphs[instance.node] && !scene.meshes[instance.mesh].morph_targets.empty()));
    }
    return animated;
}

double duration(const Scene& scene) {
    double seconds = 0;
    for (const Channel& channel : scene.channels) seconds = std::max(seconds, channel.times.back());
    return seconds;
}

std::vector<glm::vec3> deformed_positions(const Mesh& mesh, const Deformation& deformation) {
    std::vector<glm::vec3> positions = mesh.positions;
    for (size_t target = 0; target < deformation.morph_weights.size(); ++target) {
        const float weight = deformation.morph_weights[target];
        if (weight == 0) continue;
        const std::vector<glm::vec3>& offsets = mesh.morph_targets[target].position_offsets;
        for (size_t vertex = 0; vertex < positions.size(); ++vertex) positions[vertex] += weight * offsets[vertex];
    }
    if (deformation.joint_matrices.empty()) return positions;

    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const glm::vec4 rest(positions[vertex], 1);
        glm::vec4 skinned{0};
        for (int i = 0; i < 4; ++i)
            skinned += mesh.joint_weights[vertex][i] * (deformation.joint_matrices[mesh.joints[vertex][i]] * rest);
        positions[vertex] = skinned;
    }
    return positions;
}

Bounds bounds_of(const std::vector<glm::vec3>& positions) {
    Bounds bounds;
    for (const glm::vec3& position : positions) include(bounds, position);
    return bounds;
}

Bounds skinned_bounds(const Bounds& rest, std::span<const glm::mat4> joint_matrices) {
    Bounds bounds;
    for (const glm::dmat4 joint : joint_matrices) {
        const glm::dvec3 centre = joint * glm::dvec4(0.5 * (rest.low + rest.high), 1);
        const glm::dmat3 sizes(glm::abs(joint[0]), glm::abs(joint[1]), glm::abs(joint[2]));
        for (const double side : {-0.5, 0.5}) include(bounds, centre + sizes * (side * (rest.high - rest.low)));
    }
    return bounds;
}

Bounds world_bounds(const Scene& scene, const Pose& pose) {
    std::vector<Bounds> rest_bounds;
    rest_bounds.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) rest_bounds.push_back(bounds_of(mesh.positions));

    Bounds bounds;
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const InstancePose& posed = pose.instances[i];
        const Bounds box = deforms(scene, instance)
                               ? bounds_of(deformed_positions(scene.meshes[instance.mesh], posed.deformation))
                               : rest_bounds[instance.mesh];
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 point = glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
            include(bounds, posed.world_from_object * glm::dvec4(point, 1));
        }
    }
    return bounds;
}

Camera look_at(glm::dvec3 eye, glm::dvec3 target, Lens lens) {
    if (eye == target) throw std::invalid_argument("the camera's eye and target are the same point");
    return {rigid_frame(eye, eye - target, {0, 1, 0}), lens};
}

} // namespace gnomon::tools
