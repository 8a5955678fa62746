// Reads accessors: strided, sparse, normalised or quantised, and never out of bounds.
#pragma once

#include "scene/gltf/document.h"

#include <glm/glm.hpp>

namespace gnomon::tools::gltf {

enum class NonFinite {
    refuse,
    zero, // for what only colours a surface: exporters do write NaN normals and UVs on degenerate triangles
};

// `components` numbers for each element; an accessor of another shape is refused.
std::vector<float> read_floats(const tinygltf::Model& model, int accessor, int components,
                               NonFinite non_finite = NonFinite::refuse);
std::vector<uint32_t> read_integers(const tinygltf::Model& model, int accessor, int components);

template <int N>
std::vector<glm::vec<N, float>> read_vectors(const tinygltf::Model& model, int accessor,
                                             NonFinite non_finite = NonFinite::refuse) {
    const std::vector<float> numbers = read_floats(model, accessor, N, non_finite);
    std::vector<glm::vec<N, float>> vectors(numbers.size() / N);
    for (size_t i = 0; i < numbers.size(); ++i) vectors[i / N][static_cast<int>(i % N)] = numbers[i];
    return vectors;
}

} // namespace gnomon::tools::gltf
