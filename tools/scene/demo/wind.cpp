#include "scene/demo/wind.h"

#include "scene/shapes.h"

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tools::demo {
namespace {

constexpr uint16_t kRoot = 0;
constexpr uint16_t kCrown = 1;
constexpr uint16_t kFirstBough = 2;
constexpr uint16_t kBoughs = 6;
constexpr uint16_t kJoints = kFirstBough + kBoughs;

constexpr glm::dvec3 kFork(0, 2.8, 0);

// Runs of `together` vertices move as one.
void bind(Mesh& mesh, size_t together) {
    for (size_t first = 0; first < mesh.positions.size(); first += together) {
        glm::vec3 middle(0);
        for (size_t i = first; i < first + together; ++i) middle += mesh.positions[i] / static_cast<float>(together);
        const float raised = glm::smoothstep(0.0F, 3.0F, middle.y);
        const float outward = raised * glm::smoothstep(0.5F, 2.0F, glm::length(glm::vec2(middle.x, middle.z)));
        const float round = (glm::atan(middle.z, middle.x) / glm::two_pi<float>() + 1) * kBoughs;
        const float toward_next = glm::smoothstep(0.25F, 0.75F, glm::fract(round));
        const auto bough = static_cast<int>(round);
        mesh.joints.resize(first + together,
                           {kRoot, kCrown, kFirstBough + bough % kBoughs, kFirstBough + (bough + 1) % kBoughs});
        mesh.joint_weights.resize(first + together,
                                  {1 - raised, raised - outward, outward * (1 - toward_next), outward * toward_next});
    }
}

// The crown leans from the foot of the trunk, and each bough nods from the fork.
glm::dquat turn_of(int joint, double seconds, double temper) {
    const double beat = (1 + 0.4 * temper) * seconds;
    if (joint == kCrown) return glm::dquat(glm::dvec3(0.02 * glm::sin(0.9 * beat), 0, 0.03 * glm::sin(1.3 * beat)));
    const double nod = 0.04 * glm::sin((1.5 + 0.17 * joint) * beat);
    const double round = glm::two_pi<double>() * (joint - kFirstBough) / kBoughs;
    return glm::angleAxis(nod, glm::dvec3(-glm::sin(round), 0, glm::cos(round)));
}

Channel sway_channel(uint32_t node, int joint, double temper) {
    constexpr int kSeconds = 300, kKeysASecond = 3;
    Channel channel{.node = node, .property = Channel::Property::rotation};
    for (int key = 0; key <= kSeconds * kKeysASecond; ++key) {
        const glm::dquat turn = turn_of(joint, channel.times.emplace_back(double{1} * key / kKeysASecond), temper);
        channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
    }
    return channel;
}

} // namespace

void bind_to_joints(Tree& tree) {
    bind(tree.wood, 1);
    bind(tree.leaves, 4);
}

std::vector<glm::mat4> swayed_joints(double seconds, double temper) {
    const glm::dmat4 crown = glm::mat4_cast(turn_of(kCrown, seconds, temper));
    std::vector<glm::mat4> joints(kJoints, crown);
    joints[kRoot] = glm::mat4(1);
    for (int joint = kFirstBough; joint < kJoints; ++joint)
        joints[joint] =
            glm::translate(glm::translate(crown, kFork) * glm::mat4_cast(turn_of(joint, seconds, temper)), -kFork);
    return joints;
}

uint32_t add_swaying_skin(Scene& scene, const Node& place, double temper) {
    Skin skin{{add_node(scene, place)}, {glm::dmat4(1)}};
    for (int joint = kCrown; joint < kJoints; ++joint) {
        const glm::dvec3 pivot = joint == kCrown ? glm::dvec3(0) : kFork;
        const uint32_t parent = skin.joint_nodes[joint == kCrown ? kRoot : kCrown];
        skin.joint_nodes.push_back(add_node(scene, {.parent = parent, .translation = pivot}));
        skin.joint_from_mesh.push_back(glm::translate(glm::dmat4(1), -pivot));
        scene.channels.push_back(sway_channel(skin.joint_nodes.back(), joint, temper));
    }
    scene.skins.push_back(std::move(skin));
    return static_cast<uint32_t>(scene.skins.size() - 1);
}

} // namespace gnomon::tools::demo
