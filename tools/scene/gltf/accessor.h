// Reads accessors: strided, sparse, normalised or quantised, and never out of bounds.
#pragma once

#include "scene/gltf/document.h"

#include <glm/glm.hpp>

namespace gnomon::tools::gltf {

// Component types.
constexpr int kByte = 5120, kUnsignedByte = 5121, kShort = 5122, kUnsignedShort = 5123, kUnsignedInt = 5125,
              kFloat = 5126;

struct Elements {
    std::optional<BufferView> view; // none: all zeros
    size_t byte_offset = 0;
    size_t count = 0;
    int components = 1;
    int component_type = kFloat;
    bool normalized = false;
};

struct Accessor {
    struct Sparse {
        Elements places;
        Elements values;
    };

    int index = kAbsent; // for messages
    Elements elements;
    std::optional<Sparse> sparse;
};

enum class NonFinite {
    refuse,
    zero, // for what only colours a surface: exporters do write NaN normals and UVs on degenerate triangles
};

Accessor accessor_at(Document& document, Value index);

// `components` numbers for each element; an accessor of another shape is refused.
std::vector<float> read_floats(const Accessor& accessor, int components, NonFinite non_finite = NonFinite::refuse);
std::vector<uint32_t> read_integers(const Accessor& accessor, int components);

template <int N>
std::vector<glm::vec<N, float>> read_vectors(const Accessor& accessor, NonFinite non_finite = NonFinite::refuse) {
    const std::vector<float> numbers = read_floats(accessor, N, non_finite);
    std::vector<glm::vec<N, float>> vectors(numbers.size() / N);
    for (size_t i = 0; i < numbers.size(); ++i) vectors[i / N][static_cast<int>(i % N)] = numbers[i];
    return vectors;
}

} // namespace gnomon::tools::gltf
