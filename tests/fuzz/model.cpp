#include "model.h"

#include "scene/gltf/primitive.h"

#include <cmath>
#include <functional>

namespace gnomon::tools::fuzz {
namespace {

using namespace gltf;
using Json = nlohmann::json;
using Source = std::function<float()>;

size_t width_of(int component_type) {
    return component_type <= kUnsignedByte ? 1 : component_type <= kUnsignedShort ? 2 : 4;
}

std::string type_of(int components) {
    return components == 1 ? "SCALAR" : components == 16 ? "MAT4" : "VEC" + std::to_string(components);
}

class Builder {
public:
    explicit Builder(Choices& choices) : choices_(choices) {}

    Container build() {
        nodes_ = 1 + choices_.below(5);
        joints_ = 1 + choices_.below(nodes_);
        targets_ = choices_.below(3);
        Json mesh{{"weights", numbers(targets_)}};
        for (int left = choices_.below(2); left >= 0; --left) mesh["primitives"].push_back(primitive());
        json_["meshes"].push_back(mesh);
        for (int index = 0; index < nodes_; ++index) add_node(index);
        add_skin();
        for (int left = choices_.below(3); left > 0; --left) add_animation();
        json_["cameras"][0]["perspective"]["yfov"] = 1;
        json_["materials"][0]["alphaMode"] = choices_.one_of({"OPAQUE", "MASK", "BLEND"});
        json_["buffers"][0]["byteLength"] = choices_.usually(binary_.size());
        return {std::move(json_), std::move(binary_)};
    }

private:
    int add(Json& list, Json entry) {
        list.push_back(std::move(entry));
        return choices_.usually(static_cast<int>(list.size() - 1));
    }

    int view(int count, int components, int component_type, const Source& source) {
        const size_t width = width_of(component_type), start = binary_.size();
        const size_t stride = width * components + choices_.one_of<size_t>({0, 4});
        binary_.resize(start + stride * count);
        for (int i = 0; i < count * components; ++i) {
            const float number = source();
            const int integer = std::abs(number) < 1e9f ? static_cast<int>(number) : -1;
            const void* bits = component_type == kFloat ? static_cast<const void*>(&number) : &integer;
            std::memcpy(&binary_[start + i / components * stride + i % components * width], bits, width);
        }
        return add(json_["bufferViews"], {{"buffer", choices_.usually(0)},
                                          {"byteOffset", choices_.usually(start)},
                                          {"byteLength", choices_.usually(stride * count)},
                                          {"byteStride", choices_.usually(stride)}});
    }

    Source index_below(int count) {
        return [this, count] { return static_cast<float>(choices_.usually(choices_.below(count))); };
    }

    int index_type() { return choices_.one_of({kUnsignedByte, kUnsignedShort, kUnsignedInt}); }

    int accessor(int components, int count, int component_type, const Source& source) {
        Json added{{"type", type_of(choices_.rarely() ? 2 : components)},
                   {"componentType", choices_.usually(component_type)},
                   {"normalized", choices_.flip()},
                   {"count", choices_.usually<size_t>(count)},
                   {"byteOffset", choices_.usually<size_t>(0)}};
        if (choices_.below(16) != 15) added["bufferView"] = view(count, components, component_type, source);
        if (choices_.below(16) == 15) {
            const int replaced = 1 + choices_.below(count), place_type = index_type();
            added["sparse"]["count"] = choices_.usually(replaced);
            added["sparse"]["indices"] = {{"byteOffset", choices_.usually(0)},
                                          {"bufferView", view(replaced, 1, place_type, index_below(count))},
                                          {"componentType", choices_.usually(place_type)}};
            added["sparse"]["values"] = {{"bufferView", view(replaced, components, component_type, source)},
                                         {"byteOffset", choices_.usually(0)}};
        }
        return add(json_["accessors"], std::move(added));
    }

    int vectors(int components, int count) {
        return accessor(components, count, choices_.one_of({kFloat, kByte, kUnsignedByte, kShort, kUnsignedShort}),
                        [this] { return choices_.number(); });
    }

    // None, half of the time. JSON has no NaN.
    std::vector<double> numbers(int count) {
        std::vector<double> values(choices_.flip() ? count + choices_.rarely() : 0);
        for (double& value : values) value = std::fmin(choices_.number(), 1e300);
        return values;
    }

    Json primitive() {
        const int vertices = 3 + choices_.below(6);
        Json added{{"mode", choices_.usually(kTriangles + choices_.below(3))}, {"material", none_or_first()}};
        Json& attributes = added["attributes"];
        attributes["POSITION"] = vectors(3, vertices);
        if (choices_.flip()) {
            const int count = 1 + choices_.below(12);
            added["indices"] = accessor(1, count, index_type(), index_below(vertices));
        }
        if (choices_.flip()) attributes["NORMAL"] = vectors(3, vertices);
        if (choices_.flip()) attributes["COLOR_0"] = vectors(choices_.one_of({3, 4}), vertices);
        if (choices_.flip()) {
            attributes["JOINTS_0"] = accessor(4, vertices, index_type(), index_below(joints_));
            attributes["WEIGHTS_0"] = vectors(4, vertices);
        }
        for (int left = targets_ + choices_.rarely(); left > 0; --left)
            added["targets"].push_back(Json{{choices_.one_of({"POSITION", "NORMAL"}), vectors(3, vertices)}});
        return added;
    }

    int none_or_first() { return choices_.usually(-choices_.below(2)); }

    void add_node(int index) {
        Json node{{"mesh", none_or_first()},     {"skin", none_or_first()}, {"camera", none_or_first()},
                  {"translation", numbers(3)},   {"rotation", numbers(4)},  {"scale", numbers(3)},
                  {"weights", numbers(targets_)}};
        if (choices_.flip()) node["matrix"] = numbers(16);
        node["extensions"]["KHR_node_visibility"]["visible"] = choices_.below(8) != 7;
        if (choices_.below(8) == 7) {
            const int count = 1 + choices_.below(3);
            node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {{"TRANSLATION", vectors(3, count)},
                                                                           {"ROTATION", vectors(4, count)}};
        }
        if (index > 0 && choices_.flip()) {
            Json& parent = json_["nodes"][choices_.below(index)];
            parent["children"].push_back(choices_.usually(index));
        }
        json_["nodes"].push_back(node);
    }

    void add_skin() {
        Json skin;
        for (int joint = 0; joint < joints_; ++joint) skin["joints"].push_back(choices_.usually(joint));
        if (choices_.flip()) skin["inverseBindMatrices"] = vectors(16, joints_);
        json_["skins"].push_back(skin);
    }

    Json sampler(const std::string& path) {
        const std::string interpolation = choices_.one_of({"LINEAR", "STEP", "CUBICSPLINE"});
        const int keys = 1 + choices_.below(4);
        int values = keys * (interpolation == "CUBICSPLINE" ? 3 : 1);
        if (path == "weights") values *= 1 + choices_.below(3);
        float time = -1;
        return {{"interpolation", interpolation},
                {"input", accessor(1, keys, kFloat, [&] { return time += std::abs(choices_.number()); })},
                {"output", vectors(path == "rotation"                         ? 4
                                   : path == "translation" || path == "scale" ? 3
                                                                              : 1,
                                   values)}};
    }

    void add_animation() {
        Json animation;
        for (int left = choices_.below(3); left >= 0; --left) {
            const int node = choices_.usually(choices_.below(nodes_));
            const std::string path = choices_.one_of(
                {"translation", "rotation", "scale", "weights", "extensions/KHR_node_visibility/visible"});
            Json target{{"node", node}, {"path", path}};
            if (choices_.flip())
                target["extensions"]["KHR_animation_pointer"]["pointer"] = fmt::format("/nodes/{}/{}", node, path);
            const int index = add(animation["samplers"], sampler(path));
            animation["channels"].push_back({{"sampler", index}, {"target", target}});
        }
        json_["animations"].push_back(animation);
    }

    Choices& choices_;
    Json json_;
    Bytes binary_;
    int nodes_ = 0;
    int joints_ = 0;
    int targets_ = 0;
};

} // namespace

gltf::Container choose_model(Choices& choices) {
    return Builder(choices).build();
}

} // namespace gnomon::tools::fuzz
