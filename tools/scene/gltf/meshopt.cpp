#include "scene/gltf/meshopt.h"

#include <meshoptimizer.h>

namespace gnomon::tools::gltf {
namespace {

struct Stream {
    int view; // for messages
    std::span<const unsigned char> bytes;
    size_t count;
    size_t stride;
    std::string_view mode;
    std::string_view filter;

    // meshoptimizer checks the bytes, but only asserts on the rest.
    void require(bool condition) const {
        if (!condition) refuse("buffer view {} has meshopt settings that do not go together", view);
    }

    void require_library(int version, const char* feature) const {
        if (version > MESHOPTIMIZER_VERSION)
            refuse(
                "buffer view {} uses {} of KHR_meshopt_compression, which needs meshoptimizer 0.{}; this program was "
                "built with 0.{}",
                view, feature, version / 10, MESHOPTIMIZER_VERSION / 10);
    }
};

auto decoder_for(const Stream& stream) {
    if (stream.mode == "ATTRIBUTES") {
        stream.require(stream.stride > 0 && stream.stride <= 256 && stream.stride % 4 == 0);
        constexpr unsigned char kVersion1Header = 0xa1;
        if (!stream.bytes.empty() && stream.bytes[0] == kVersion1Header)
            stream.require_library(230, "bitstream version 1");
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
    } else if (stream.filter == "COLOR") {
        stream.require(stream.stride <= 8);
        stream.require_library(250, "the COLOR filter");
#if MESHOPTIMIZER_VERSION >= 250
        meshopt_decodeFilterColor(data.data(), stream.count, stream.stride);
#endif
    } else {
        stream.require(stream.filter == "EXPONENTIAL");
        meshopt_decodeFilterExp(data.data(), stream.count, stream.stride);
    }
}

} // namespace

Value meshopt_compression(Value buffer_view) {
    const Value ratified = buffer_view.extension("KHR_meshopt_compression");
    return ratified ? ratified : buffer_view.extension("EXT_meshopt_compression");
}

Bytes decompress_meshopt(Value compression, std::span<const unsigned char> bytes, int view, Limits& limits) {
    const Stream stream{.view = view,
                        .bytes = bytes,
                        .count = compression["count"].amount(),
                        .stride = compression["byteStride"].amount(),
                        .mode = compression["mode"].text(),
                        .filter = compression["filter"].text()};
    const auto decoder = decoder_for(stream);
    limits.buffer_bytes.add(stream.count, stream.stride);
    // No codec gains more than 1,024 to 1: two bits for 256 bytes.
    if (stream.count > 0 && stream.count * stream.stride / 1024 <= stream.bytes.size()) {
        Bytes data(stream.count * stream.stride);
        if (decoder(data.data(), stream.count, stream.stride, stream.bytes.data(), stream.bytes.size()) == 0) {
            undo_filter(stream, data);
            return data;
        }
    }
    refuse("the meshopt data of buffer view {} cannot be decoded", stream.view);
}

} // namespace gnomon::tools::gltf
