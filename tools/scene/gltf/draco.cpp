#include "scene/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstring>

namespace gnomon::tools::gltf {
namespace {

int component_type(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8:
            return kByte;
        case draco::DT_UINT8:
            return kUnsignedByte;
        case draco::DT_INT16:
            return kShort;
        case draco::DT_UINT16:
            return kUnsignedShort;
        case draco::DT_UINT32:
            return kUnsignedInt;
        case draco::DT_FLOAT32:
            return kFloat;
        default:
            refuse("a Draco attribute has a type that glTF does not allow");
    }
}

Elements draco_indices(const draco::Mesh& mesh, Bytes& data, Limits& limits) {
    constexpr size_t kFaceBytes = 3 * sizeof(uint32_t);
    limits.buffer_bytes.add(mesh.num_faces(), kFaceBytes);
    data.resize(mesh.num_faces() * kFaceBytes);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        const auto& [a, b, c] = mesh.face(face);
        const std::array<uint32_t, 3> corners{a.value(), b.value(), c.value()};
        std::memcpy(&data[face.value() * kFaceBytes], corners.data(), kFaceBytes);
    }
    return {.view = BufferView{data}, .count = size_t{3} * mesh.num_faces(), .component_type = kUnsignedInt};
}

Elements draco_attribute(const draco::Mesh& mesh, int draco_id, const Elements& declared, Bytes& data, Limits& limits) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(draco_id);
    if (attribute == nullptr) refuse("Draco attribute {} is out of range", draco_id);
    if (attribute->num_components() != declared.components)
        refuse("Draco attribute {} does not match its accessor", draco_id);

    const auto stride = static_cast<size_t>(attribute->byte_stride());
    limits.buffer_bytes.add(mesh.num_points(), stride);
    data.resize(mesh.num_points() * stride);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
        attribute->GetMappedValue(point, &data[point.value() * stride]);
    return {.view = BufferView{data},
            .count = mesh.num_points(),
            .components = declared.components,
            .component_type = component_type(attribute->data_type()),
            .normalized = declared.normalized};
}

} // namespace

size_t decompress_draco(Document& document, Value compression, Primitive& primitive, Limits& limits) {
    const std::span<const unsigned char> bytes = document.view(compression["bufferView"].integer()).bytes;
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) refuse("Draco data cannot be decoded: {}", decoded.status().error_msg());
    const draco::Mesh& mesh = *decoded.value();

    primitive.mode = kTriangles;
    primitive.indices = Accessor{.elements = draco_indices(mesh, primitive.decompressed.emplace_back(), limits)};
    for (auto& [name, accessor] : primitive.attributes)
        if (const Value id = compression["attributes"][name])
            accessor.elements =
                draco_attribute(mesh, id.integer(), accessor.elements, primitive.decompressed.emplace_back(), limits);
    return mesh.num_faces();
}

} // namespace gnomon::tools::gltf
