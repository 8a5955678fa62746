#include "scene/gltf/accessor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace gnomon::tools::gltf {
namespace {

// An accessor with no buffer view is all zeros, so the size of the file does not bound its count.
constexpr size_t kMaxUnbackedElements = size_t{1} << 24;

struct Layout {
    int accessor; // for messages
    int buffer_view;
    size_t byte_offset;
    size_t count;
    size_t components;
    int component_type;
    bool normalized;
};

template <typename Number, typename Stored>
std::vector<Number> read_stored(const tinygltf::Model& model, const Layout& layout) {
    const std::span<const unsigned char> bytes = view_bytes(model, layout.buffer_view);
    const size_t element_size = layout.components * sizeof(Stored);
    const size_t stride = std::max(model.bufferViews[layout.buffer_view].byteStride, element_size);
    if (layout.count == 0) return {};
    if (layout.byte_offset > bytes.size() || element_size > bytes.size() - layout.byte_offset ||
        layout.count - 1 > (bytes.size() - layout.byte_offset - element_size) / stride)
        refuse("accessor {} reaches past the end of its buffer view", layout.accessor);

    std::vector<Number> numbers;
    numbers.reserve(layout.count * layout.components);
    for (size_t i = 0; i < layout.count; ++i) {
        for (size_t component = 0; component < layout.components; ++component) {
            Stored stored;
            std::memcpy(&stored, &bytes[layout.byte_offset + i * stride + component * sizeof stored], sizeof stored);
            numbers.push_back(static_cast<Number>(stored));
        }
    }
    if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
        constexpr auto kLargest = static_cast<Number>(std::numeric_limits<Stored>::max());
        if (layout.normalized)
            for (Number& number : numbers) number = std::max<Number>(number / kLargest, -1);
    }
    return numbers;
}

template <typename Number>
std::vector<Number> read_dense(const tinygltf::Model& model, const Layout& layout) {
    const int type = layout.component_type;
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return read_stored<Number, uint8_t>(model, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return read_stored<Number, uint16_t>(model, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return read_stored<Number, uint32_t>(model, layout);
    if constexpr (std::is_floating_point_v<Number>) {
        if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return read_stored<Number, int8_t>(model, layout);
        if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return read_stored<Number, int16_t>(model, layout);
        if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) return read_stored<Number, float>(model, layout);
    }
    refuse("accessor {} has component type {}, which does not suit its use", layout.accessor, type);
}

template <typename Number>
void apply_sparse(const tinygltf::Model& model, const Layout& base, std::vector<Number>& numbers) {
    const auto& sparse = model.accessors[base.accessor].sparse;
    Layout values = base;
    values.buffer_view = sparse.values.bufferView;
    values.byte_offset = static_cast<size_t>(sparse.values.byteOffset);
    values.count = static_cast<size_t>(sparse.count);
    if (values.count > base.count) refuse("accessor {} has a sparse count out of range", base.accessor);
    const Layout indices{.accessor = base.accessor,
                         .buffer_view = sparse.indices.bufferView,
                         .byte_offset = static_cast<size_t>(sparse.indices.byteOffset),
                         .count = values.count,
                         .components = 1,
                         .component_type = sparse.indices.componentType};

    const std::vector<Number> replacements = read_dense<Number>(model, values);
    const std::vector<uint32_t> places = read_dense<uint32_t>(model, indices);
    for (size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= base.count) refuse("accessor {} has a sparse index out of range", base.accessor);
        std::copy_n(&replacements[i * base.components], base.components, &numbers[places[i] * base.components]);
    }
}

template <typename Number>
std::vector<Number> read(const tinygltf::Model& model, int index, int components) {
    const tinygltf::Accessor& accessor = element(model.accessors, index, "accessor");
    if (const int actual = tinygltf::GetNumComponentsInType(accessor.type); actual != components)
        refuse("accessor {} has {} components where {} are needed", index, actual, components);
    const Layout layout{.accessor = index,
                        .buffer_view = accessor.bufferView,
                        .byte_offset = accessor.byteOffset,
                        .count = accessor.count,
                        .components = static_cast<size_t>(components),
                        .component_type = accessor.componentType,
                        .normalized = accessor.normalized};

    const bool backed = accessor.bufferView != kAbsent;
    if (!backed && accessor.count > kMaxUnbackedElements)
        refuse("accessor {} has no data and more than {} elements", index, kMaxUnbackedElements);
    std::vector<Number> numbers =
        backed ? read_dense<Number>(model, layout) : std::vector<Number>(layout.count * layout.components);
    if (accessor.sparse.isSparse) apply_sparse(model, layout, numbers);
    return numbers;
}

} // namespace

std::vector<float> read_floats(const tinygltf::Model& model, int accessor, int components, NonFinite non_finite) {
    std::vector<float> numbers = read<float>(model, accessor, components);
    for (float& number : numbers) {
        if (std::isfinite(number)) continue;
        if (non_finite == NonFinite::refuse) refuse("accessor {} holds a NaN or an infinity", accessor);
        number = 0;
    }
    return numbers;
}

std::vector<uint32_t> read_integers(const tinygltf::Model& model, int accessor, int components) {
    return read<uint32_t>(model, accessor, components);
}

} // namespace gnomon::tools::gltf
