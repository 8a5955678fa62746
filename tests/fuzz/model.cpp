#include "model.h"

#include "scene/gltf/document.h"

#include <cmath>
#include <functional>

namespace gnomon::tools::fuzz {
namespace {

using Object = tinygltf::Value::Object;
using Source = std::function<float()>;

constexpr int kFloat = TINYGLTF_COMPONENT_TYPE_FLOAT;
constexpr int kByte = TINYGLTF_COMPONENT_TYPE_BYTE, kUnsignedByte = TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
constexpr int kShort = TINYGLTF_COMPONENT_TYPE_SHORT, kUnsignedShort = TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
constexpr int kUnsignedInt = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;

class Builder {
public:
    explicit Builder(Choices& choices) : choices_(choices) {}

    tinygltf::Model build() {
        nodes_ = 1 + choices_.below(5);
        joints_ = 1 + choices_.below(nodes_);
        targets_ = choices_.below(3);
        tinygltf::Mesh& mesh = model_.meshes.emplace_back();
        for (int left = choices_.below(2); left >= 0; --left) mesh.primitives.push_back(primitive());
        mesh.weights = numbers(targets_);
        for (int index = 0; index < nodes_; ++index) add_node(index);
        add_skin();
        for (int left = choices_.below(3); left > 0; --left) add_animation();
        tinygltf::Camera& camera = model_.cameras.emplace_back();
        camera.perspective.yfov = 1;
        return std::move(model_);
    }

private:
    int view(int count, int components, int component_type, const Source& source) {
        const size_t width = tinygltf::GetComponentSizeInBytes(component_type);
        const size_t stride = width * components + choices_.one_of<size_t>({0, 4});
        gltf::Bytes data(stride * count);
        for (int i = 0; i < count * components; ++i) {
            const float number = source();
            const int integer = std::abs(number) < 1e9f ? static_cast<int>(number) : -1;
            const void* bits = component_type == kFloat ? static_cast<const void*>(&number) : &integer;
            std::memcpy(&data[i / components * stride + i % components * width], bits, width);
        }
        tinygltf::BufferView& added = model_.bufferViews.emplace_back();
        added.buffer = choices_.usually(static_cast<int>(model_.buffers.size()));
        added.byteOffset = choices_.usually<size_t>(0);
        added.byteLength = choices_.usually(data.size());
        // tinygltf refuses a longer one.
        added.byteStride = choices_.usually(stride) % 253;
        model_.buffers.emplace_back().data = std::move(data);
        return choices_.usually(static_cast<int>(model_.bufferViews.size() - 1));
    }

    Source index_below(int count) {
        return [this, count] { return static_cast<float>(choices_.usually(choices_.below(count))); };
    }

    int index_type() { return choices_.one_of({kUnsignedByte, kUnsignedShort, kUnsignedInt}); }

    int accessor(int type, int count, int component_type, const Source& source) {
        const int components = tinygltf::GetNumComponentsInType(type);
        tinygltf::Accessor added;
        added.type = choices_.rarely() ? TINYGLTF_TYPE_VEC2 : type;
        added.componentType = choices_.usually(component_type);
        added.normalized = choices_.flip();
        added.count = choices_.usually<size_t>(count);
        added.byteOffset = choices_.usually<size_t>(0);
        added.bufferView = choices_.below(16) == 15 ? gltf::kAbsent : view(count, components, component_type, source);
        added.sparse = {};
        if (choices_.below(16) == 15) {
            const int replaced = 1 + choices_.below(count), place_type = index_type();
            added.sparse.isSparse = true;
            added.sparse.count = choices_.usually(replaced);
            added.sparse.indices.byteOffset = choices_.usually(0);
            added.sparse.indices.bufferView = view(replaced, 1, place_type, index_below(count));
            added.sparse.indices.componentType = choices_.usually(place_type);
            added.sparse.values.bufferView = view(replaced, components, component_type, source);
            added.sparse.values.byteOffset = choices_.usually(0);
        }
        model_.accessors.push_back(added);
        return choices_.usually(static_cast<int>(model_.accessors.size() - 1));
    }

    int vectors(int type, int count) {
        return accessor(type, count, choices_.one_of({kFloat, kByte, kUnsignedByte, kShort, kUnsignedShort}),
                        [this] { return choices_.number(); });
    }

    // None, half of the time. JSON has no NaN.
    std::vector<double> numbers(int count) {
        std::vector<double> values(choices_.flip() ? count + choices_.rarely() : 0);
        for (double& value : values) value = std::fmin(choices_.number(), 1e300);
        return values;
    }

    tinygltf::Primitive primitive() {
        const int vertices = 3 + choices_.below(6);
        tinygltf::Primitive added;
        added.mode = choices_.usually(TINYGLTF_MODE_TRIANGLES + choices_.below(3));
        added.attributes["POSITION"] = vectors(TINYGLTF_TYPE_VEC3, vertices);
        if (choices_.flip()) {
            const int count = 1 + choices_.below(12);
            added.indices = accessor(TINYGLTF_TYPE_SCALAR, count, index_type(), index_below(vertices));
        }
        if (choices_.flip()) added.attributes["NORMAL"] = vectors(TINYGLTF_TYPE_VEC3, vertices);
        if (choices_.flip())
            added.attributes["COLOR_0"] = vectors(choices_.one_of({TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4}), vertices);
        if (choices_.flip()) {
            added.attributes["JOINTS_0"] = accessor(TINYGLTF_TYPE_VEC4, vertices, index_type(), index_below(joints_));
            added.attributes["WEIGHTS_0"] = vectors(TINYGLTF_TYPE_VEC4, vertices);
        }
        for (int left = targets_ + choices_.rarely(); left > 0; --left)
            added.targets.push_back({{choices_.one_of({"POSITION", "NORMAL"}), vectors(TINYGLTF_TYPE_VEC3, vertices)}});
        return added;
    }

    void add_node(int index) {
        tinygltf::Node node;
        node.mesh = choices_.usually(-choices_.below(2));
        node.skin = choices_.usually(-choices_.below(2));
        node.camera = choices_.usually(-choices_.below(2));
        node.translation = numbers(3);
        node.rotation = numbers(4);
        node.scale = numbers(3);
        node.weights = numbers(targets_);
        if (choices_.flip()) node.matrix = numbers(16);
        if (choices_.below(8) == 7) {
            const int count = 1 + choices_.below(3);
            const Object attributes{{"TRANSLATION", tinygltf::Value(vectors(TINYGLTF_TYPE_VEC3, count))},
                                    {"ROTATION", tinygltf::Value(vectors(TINYGLTF_TYPE_VEC4, count))}};
            node.extensions["EXT_mesh_gpu_instancing"] =
                tinygltf::Value(Object{{"attributes", tinygltf::Value(attributes)}});
        }
        if (index > 0 && choices_.flip())
            model_.nodes[choices_.below(index)].children.push_back(choices_.usually(index));
        model_.nodes.push_back(node);
    }

    void add_skin() {
        tinygltf::Skin& skin = model_.skins.emplace_back();
        for (int joint = 0; joint < joints_; ++joint) skin.joints.push_back(choices_.usually(joint));
        if (choices_.flip()) skin.inverseBindMatrices = vectors(TINYGLTF_TYPE_MAT4, joints_);
    }

    void add_animation() {
        tinygltf::Animation animation;
        for (int left = choices_.below(3); left >= 0; --left) {
            tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
            channel.sampler = choices_.usually(static_cast<int>(animation.samplers.size()));
            channel.target_node = choices_.usually(choices_.below(nodes_));
            channel.target_path = choices_.one_of({"translation", "rotation", "scale", "weights"});

            tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
            sampler.interpolation = choices_.one_of({"LINEAR", "STEP", "CUBICSPLINE"});
            const int keys = 1 + choices_.below(4), values = keys * (sampler.interpolation == "CUBICSPLINE" ? 3 : 1);
            float time = -1;
            sampler.input =
                accessor(TINYGLTF_TYPE_SCALAR, keys, kFloat, [&] { return time += std::abs(choices_.number()); });
            if (channel.target_path == "weights")
                sampler.output = vectors(TINYGLTF_TYPE_SCALAR, values * (1 + choices_.below(3)));
            else
                sampler.output =
                    vectors(channel.target_path == "rotation" ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3, values);
        }
        model_.animations.push_back(animation);
    }

    Choices& choices_;
    tinygltf::Model model_;
    int nodes_ = 0;
    int joints_ = 0;
    int targets_ = 0;
};

} // namespace

tinygltf::Model choose_model(Choices& choices) {
    return Builder(choices).build();
}

} // namespace gnomon::tools::fuzz
