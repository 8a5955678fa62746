#include "scene/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstring>

namespace gnomon::tools::gltf {
namespace {

int component_type(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8:
            return TINYGLTF_COMPONENT_TYPE_BYTE;
        case draco::DT_UINT8:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
        case draco::DT_INT16:
            return TINYGLTF_COMPONENT_TYPE_SHORT;
        case draco::DT_UINT16:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
        case draco::DT_UINT32:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        case draco::DT_FLOAT32:
            return TINYGLTF_COMPONENT_TYPE_FLOAT;
        default:
            refuse("a Draco attribute has a type that glTF does not allow");
    }
}

int add_accessor(tinygltf::Model& model, tinygltf::Accessor accessor, Bytes data) {
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = static_cast<int>(model.buffers.size());
    view.byteLength = data.size();
    model.buffers.emplace_back().data = std::move(data);

    accessor.bufferView = static_cast<int>(model.bufferViews.size() - 1);
    accessor.byteOffset = 0;
    model.accessors.push_back(std::move(accessor));
    return static_cast<int>(model.accessors.size() - 1);
}

int add_indices(tinygltf::Model& model, const draco::Mesh& mesh) {
    constexpr size_t kFaceBytes = 3 * sizeof(uint32_t);
    Bytes data(mesh.num_faces() * kFaceBytes);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        const auto& [a, b, c] = mesh.face(face);
        const std::array<uint32_t, 3> corners{a.value(), b.value(), c.value()};
        std::memcpy(&data[face.value() * kFaceBytes], corners.data(), kFaceBytes);
    }

    tinygltf::Accessor accessor;
    accessor.type = TINYGLTF_TYPE_SCALAR;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.count = size_t{3} * mesh.num_faces();
    return add_accessor(model, std::move(accessor), std::move(data));
}

int add_attribute(tinygltf::Model& model, const draco::Mesh& mesh, int draco_id, tinygltf::Accessor accessor,
                  Limits& limits) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(draco_id);
    if (attribute == nullptr) refuse("Draco attribute {} is out of range", draco_id);
    if (attribute->num_components() != tinygltf::GetNumComponentsInType(accessor.type))
        refuse("Draco attribute {} does not match its accessor", draco_id);

    const auto stride = static_cast<size_t>(attribute->byte_stride());
    limits.buffer_bytes.add(mesh.num_points(), stride);
    Bytes data(mesh.num_points() * stride);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
        attribute->GetMappedValue(point, &data[point.value() * stride]);

    accessor.componentType = component_type(attribute->data_type());
    accessor.count = mesh.num_points();
    return add_accessor(model, std::move(accessor), std::move(data));
}

void decompress(tinygltf::Model& model, tinygltf::Primitive& primitive, const tinygltf::Value& compression,
                Limits& limits) {
    const std::span<const unsigned char> bytes = view_bytes(model, index_of(member(compression, "bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) refuse("Draco data cannot be decoded: {}", decoded.status().error_msg());
    const draco::Mesh& mesh = *decoded.value();
    limits.buffer_bytes.add(mesh.num_faces(), 3 * sizeof(uint32_t));

    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = add_indices(model, mesh);
    for (auto& [name, accessor] : primitive.attributes)
        if (const tinygltf::Value& id = member(member(compression, "attributes"), name); id.IsNumber())
            accessor = add_attribute(model, mesh, index_of(id), element(model.accessors, accessor, "accessor"), limits);
}

} // namespace

void decompress_draco(tinygltf::Model& model, Limits& limits) {
    for (tinygltf::Mesh& mesh : model.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            const tinygltf::Value& compression = extension(primitive.extensions, kDracoExtension);
            if (compression.IsObject() && primitive.mode >= TINYGLTF_MODE_TRIANGLES)
                decompress(model, primitive, compression, limits);
        }
    }
}

} // namespace gnomon::tools::gltf
