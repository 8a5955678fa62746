// A glTF file as tinygltf parses it, and checked ways into it: tinygltf trusts nearly every index in a file.
#pragma once

#include "scene/reading/limits.h"

#include <tiny_gltf.h>

#include <span>
#include <string_view>

namespace gnomon::tools::gltf {

using namespace reading;

// tinygltf's value for an index that the file does not give.
constexpr int kAbsent = -1;

constexpr const char* kDracoExtension = "KHR_draco_mesh_compression";
constexpr const char* kMeshoptExtension = "EXT_meshopt_compression";

template <typename T>
const T& element(const std::vector<T>& list, int index, std::string_view kind) {
    if (index < 0 || static_cast<size_t>(index) >= list.size())
        refuse("{} {} is out of range: the file has {}", kind, index, list.size());
    return list[index];
}

// Images stay encoded, and Draco and meshopt data compressed.
tinygltf::Model parse_document(const std::filesystem::path& path, Limits& limits);

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int buffer_view);

// Both give a null value when there is nothing of that name.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name);

int index_of(const tinygltf::Value& value); // kAbsent unless it is a number

} // namespace gnomon::tools::gltf
