// The URIs of buffers and images.
#pragma once

#include "scene/reading/files.h"

namespace gnomon::tools::gltf {

inline bool is_data_uri(std::string_view uri) {
    return uri.starts_with("data:");
}

std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder);

// The data in the URI itself, or in the file that it names from `folder`.
reading::Bytes read_uri(std::string_view uri, const std::filesystem::path& folder);

} // namespace gnomon::tools::gltf
