#include "scene/gltf/accessor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace gnomon::tools::gltf {
namespace {

// An accessor with no buffer view is all zeros, so the size of the file does not bound its count.
constexpr size_t kMaxUnbackedElements = size_t{1} << 24;

int components_in(std::string_view type, int accessor) {
    constexpr std::pair<std::string_view, int> kTypes[]{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                                        {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    for (const auto& [name, components] : kTypes)
        if (name == type) return components;
    refuse("accessor {} has the unknown type \"{:.40}\"", accessor, type);
}

template <typename Number, typename Stored>
std::vector<Number> read_stored(const Elements& elements, int accessor) {
    const size_t components = elements.components, offset = elements.byte_offset;
    if (!elements.view) {
        if (elements.count > kMaxUnbackedElements)
            refuse("accessor {} has no data and more than {} elements", accessor, kMaxUnbackedElements);
        return std::vector<Number>(elements.count * components);
    }
    const std::span<const unsigned char> bytes = elements.view->bytes;
    const size_t element_size = components * sizeof(Stored);
    const size_t stride = std::max(elements.view->stride, element_size);
    if (elements.count == 0) return {};
    if (offset > bytes.size() || element_size > bytes.size() - offset ||
        elements.count - 1 > (bytes.size() - offset - element_size) / stride)
        refuse("accessor {} reaches past the end of its buffer view", accessor);

    std::vector<Number> numbers;
    numbers.reserve(elements.count * components);
    for (size_t i = 0; i < elements.count; ++i) {
        for (size_t component = 0; component < components; ++component) {
            Stored stored;
            std::memcpy(&stored, &bytes[offset + i * stride + component * sizeof stored], sizeof stored);
            numbers.push_back(static_cast<Number>(stored));
        }
    }
    if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
        constexpr auto kLargest = static_cast<Number>(std::numeric_limits<Stored>::max());
        if (elements.normalized)
            for (Number& number : numbers) number = std::max<Number>(number / kLargest, -1);
    }
    return numbers;
}

template <typename Number>
std::vector<Number> read_dense(const Elements& elements, int accessor) {
    const int type = elements.component_type;
    if (type == kUnsignedByte) return read_stored<Number, uint8_t>(elements, accessor);
    if (type == kUnsignedShort) return read_stored<Number, uint16_t>(elements, accessor);
    if (type == kUnsignedInt) return read_stored<Number, uint32_t>(elements, accessor);
    if constexpr (std::is_floating_point_v<Number>) {
        if (type == kByte) return read_stored<Number, int8_t>(elements, accessor);
        if (type == kShort) return read_stored<Number, int16_t>(elements, accessor);
        if (type == kFloat) return read_stored<Number, float>(elements, accessor);
    }
    refuse("accessor {} has component type {}, which does not suit its use", accessor, type);
}

template <typename Number>
std::vector<Number> read(const Accessor& accessor, int components) {
    if (const int actual = accessor.elements.components; actual != components)
        refuse("accessor {} has {} components where {} are needed", accessor.index, actual, components);
    std::vector<Number> numbers = read_dense<Number>(accessor.elements, accessor.index);
    if (!accessor.sparse) return numbers;

    const std::vector<Number> replacements = read_dense<Number>(accessor.sparse->values, accessor.index);
    const std::vector<uint32_t> places = read_dense<uint32_t>(accessor.sparse->places, accessor.index);
    for (size_t i = 0; i < places.size(); ++i) {
        const size_t place = places[i];
        if (place >= accessor.elements.count) refuse("accessor {} has a sparse index out of range", accessor.index);
        std::copy_n(&replacements[i * components], components, &numbers[place * components]);
    }
    return numbers;
}

} // namespace

Accessor accessor_at(Document& document, Value index) {
    Accessor accessor{.index = index.integer()};
    const Value source = document["accessors"].at(accessor.index, "accessor");
    accessor.elements = {.byte_offset = source["byteOffset"].amount(),
                         .count = source["count"].amount(),
                         .components = components_in(source["type"].text(), accessor.index),
                         .component_type = source["componentType"].integer(),
                         .normalized = source["normalized"].flag(false)};
    if (const int view = source["bufferView"].integer(); view != kAbsent) accessor.elements.view = document.view(view);

    if (const Value sparse = source["sparse"]) {
        const size_t count = sparse["count"].amount();
        if (count > accessor.elements.count) refuse("accessor {} has a sparse count out of range", accessor.index);
        const auto stored_in = [&](Value part, Elements elements) {
            elements.view = document.view(part["bufferView"].integer());
            elements.byte_offset = part["byteOffset"].amount();
            elements.count = count;
            return elements;
        };
        accessor.sparse = {
            stored_in(sparse["indices"], {.component_type = sparse["indices"]["componentType"].integer()}),
            stored_in(sparse["values"], accessor.elements)};
    }
    return accessor;
}

std::vector<float> read_floats(const Accessor& accessor, int components, NonFinite non_finite) {
    std::vector<float> numbers = read<float>(accessor, components);
    for (float& number : numbers) {
        if (std::isfinite(number)) continue;
        if (non_finite == NonFinite::refuse) refuse("accessor {} holds a NaN or an infinity", accessor.index);
        number = 0;
    }
    return numbers;
}

std::vector<uint32_t> read_integers(const Accessor& accessor, int components) {
    return read<uint32_t>(accessor, components);
}

} // namespace gnomon::tools::gltf
