// glTF files made on the spot.
#pragma once

#include "files.h"

#include <nlohmann/json.hpp>

namespace gnomon::tools {

using Json = nlohmann::json;
using Indices = std::vector<uint32_t>;

constexpr int kByte = 5120, kUnsignedByte = 5121, kFloat = 5126;

// A file of one triangle, for each test to change.
class Gltf : public FileTest {
protected:
    Gltf() { floats("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    void set(const char* pointer, const std::string& text) { json[Json::json_pointer(pointer)] = Json::parse(text); }
    Json& primitive() { return json["meshes"][0]["primitives"][0]; }

    size_t view(const std::string& bytes) {
        json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
        binary += bytes + std::string(4 - bytes.size() % 4, '\0');
        json["buffers"][0]["byteLength"] = binary.size();
        return json["bufferViews"].size() - 1;
    }

    size_t accessor(const char* type, int count, int component_type, const std::string& bytes) {
        const size_t data = view(bytes);
        json["accessors"].push_back(
            {{"bufferView", data}, {"type", type}, {"count", count}, {"componentType", component_type}});
        return json["accessors"].size() - 1;
    }

    size_t floats(const char* type, int count, const std::vector<float>& values) {
        return accessor(type, count, kFloat, bytes_of(values));
    }

    void give_texture(const std::string& uri) {
        primitive()["material"] = 0;
        primitive()["attributes"]["TEXCOORD_0"] = floats("VEC2", 3, {0, 0, 1, 0, 0, 1});
        set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
        set("/textures/0/source", "0");
        json["images"][0]["uri"] = uri;
    }

    // `other_chunks` go before and after the binary one.
    std::string glb(const std::string& other_chunks = {}) const {
        std::string text = json.dump();
        text.append(4 - text.size() % 4, ' ');
        const auto size = [](const std::string& bytes) { return static_cast<uint32_t>(bytes.size()); };
        const std::string chunks = bytes_of<uint32_t>({size(text)}) + "JSON" + text + other_chunks +
                                   bytes_of<uint32_t>({size(binary), 0x4e4942}) + binary + other_chunks;
        return "glTF" + bytes_of<uint32_t>({2, 12 + size(chunks)}) + chunks;
    }

    Scene load(AlphaHandling alpha = AlphaHandling::as_authored) const {
        return load_scene(write("a.glb", glb()), alpha);
    }

    void expect_refused_with(const char* pointer, const std::string& text, const char* cause) {
        const Json intact = json;
        set(pointer, text);
        expect_refused(write("a.glb", glb()), cause);
        json = intact;
    }

    std::string binary;
    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
};

} // namespace gnomon::tools
