#include "scene/gltf/meshopt.h"

#include <meshoptimizer.h>

namespace gnomon::tools::gltf {
namespace {

struct Stream {
    size_t view; // for messages
    std::span<const unsigned char> bytes;
    size_t count;
    size_t stride;
    std::string mode;
    std::string filter;

    // meshoptimizer checks the bytes, but only asserts on the rest.
    void require(bool condition) const {
        if (!condition) refuse("buffer view {} has meshopt settings that do not go together", view);
    }
};

Stream stream_of(const tinygltf::Model& model, size_t view, const tinygltf::Value& compression) {
    const auto size = [&](const char* name) {
        const tinygltf::Value& value = member(compression, name);
        if (value.IsNumber() && index_of(value) < 0) refuse("buffer view {} has a negative meshopt {}", view, name);
        return value.IsNumber() ? static_cast<size_t>(index_of(value)) : 0;
    };
    const auto text = [&](const char* name) { return member(compression, name).Get<std::string>(); };
    const std::span buffer(element(model.buffers, index_of(member(compression, "buffer")), "buffer").data);
    const size_t offset = size("byteOffset"), length = size("byteLength");
    if (offset > buffer.size() || length > buffer.size() - offset)
        refuse("buffer view {} reaches past the end of its buffer", view);
    return {view, buffer.subspan(offset, length), size("count"), size("byteStride"), text("mode"), text("filter")};
}

auto decoder_for(const Stream& stream) {
    if (stream.mode == "ATTRIBUTES") {
        stream.require(stream.stride > 0 && stream.stride <= 256 && stream.stride % 4 == 0);
        return meshopt_decodeVertexBuffer;
    }
    stream.require(stream.stride == 2 || stream.stride == 4);
    stream.require(stream.mode == "INDICES" || (stream.mode == "TRIANGLES" && stream.count % 3 == 0));
    // The names are also those of templates.
    using Decoder = decltype(&meshopt_decodeVertexBuffer);
    return stream.mode == "INDICES" ? Decoder{meshopt_decodeIndexSequence} : Decoder{meshopt_decodeIndexBuffer};
}

void undo_filter(const Stream& stream, Bytes& data) {
    if (stream.filter.empty() || stream.filter == "NONE") return;
    stream.require(stream.mode == "ATTRIBUTES");
    if (stream.filter == "OCTAHEDRAL") {
        stream.require(stream.stride <= 8);
        meshopt_decodeFilterOct(data.data(), stream.count, stream.stride);
    } else if (stream.filter == "QUATERNION") {
        stream.require(stream.stride == 8);
        meshopt_decodeFilterQuat(data.data(), stream.count, stream.stride);
    } else {
        stream.require(stream.filter == "EXPONENTIAL");
        meshopt_decodeFilterExp(data.data(), stream.count, stream.stride);
    }
}

Bytes decode(const Stream& stream, Limits& limits) {
    const auto decoder = decoder_for(stream);
    limits.buffer_bytes.add(stream.count, stream.stride);
    // No codec gains more than 64 to 1: two bits for sixteen bytes.
    if (stream.count > 0 && stream.count * stream.stride / 64 <= stream.bytes.size()) {
        Bytes data(stream.count * stream.stride);
        if (decoder(data.data(), stream.count, stream.stride, stream.bytes.data(), stream.bytes.size()) == 0) {
            undo_filter(stream, data);
            return data;
        }
    }
    refuse("the meshopt data of buffer view {} cannot be decoded", stream.view);
}

} // namespace

void decompress_meshopt(tinygltf::Model& model, Limits& limits) {
    for (size_t index = 0; index < model.bufferViews.size(); ++index) {
        tinygltf::BufferView& view = model.bufferViews[index];
        const tinygltf::Value& compression = extension(view.extensions, kMeshoptExtension);
        if (!compression.IsObject()) continue;
        Bytes data = decode(stream_of(model, index, compression), limits);
        view.buffer = static_cast<int>(model.buffers.size());
        view.byteOffset = 0;
        view.byteLength = data.size();
        model.buffers.emplace_back().data = std::move(data);
    }
}

} // namespace gnomon::tools::gltf
