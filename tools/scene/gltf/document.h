// A glTF file as tinygltf parses it, and checked ways into it: tinygltf trusts nearly every index in a file.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string_view>

namespace gnomon::tools::gltf {

using Bytes = std::vector<unsigned char>;

// tinygltf's value for an index that the file does not give.
constexpr int kAbsent = -1;

constexpr const char* kDracoExtension = "KHR_draco_mesh_compression";

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
    throw std::runtime_error(fmt::format(cause, std::forward<Args>(args)...));
}

template <typename T>
const T& element(const std::vector<T>& list, int index, std::string_view kind) {
    if (index < 0 || static_cast<size_t>(index) >= list.size())
        refuse("{} {} is out of range: the file has {}", kind, index, list.size());
    return list[index];
}

Bytes read_file(const std::filesystem::path& path);

// Images stay encoded, and Draco primitives compressed.
tinygltf::Model parse_document(const std::filesystem::path& path);

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int buffer_view);

// Both give a null value when there is nothing of that name.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name);

int index_of(const tinygltf::Value& value); // kAbsent unless it is a number

// Adds the warning unless it is there already.
void warn(std::vector<std::string>& warnings, std::string warning);

// Text from a file may hold line breaks and terminal controls.
std::string on_one_line(std::string text);

} // namespace gnomon::tools::gltf
