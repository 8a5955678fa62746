#include "cli/cluster_key.h"

#include <openssl/evp.h>

#include <algorithm>
#include <cassert>
#include <memory>
#include <stdexcept>
#include <vector>

namespace gnomon::tools {
namespace {

static_assert(sizeof(void*) != 8 || (sizeof(GnomonGeometryDesc) == 104 && sizeof(GnomonAlphaMaskDesc) == 56),
              "a new field must be part of the key");

class Sha256 {
public:
    Sha256() { check(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1); }

    void add(auto... numbers) { (add_bytes(&numbers, sizeof numbers), ...); }

    // With its length, so that the end of one cannot pass for the start of the next.
    void add_array(const void* elements, uint64_t count, uint64_t bytes_each) {
        add(elements != nullptr, count);
        if (elements) add_bytes(elements, count * bytes_each);
    }

    ClusterKey finish() {
        ClusterKey key{};
        check(EVP_DigestFinal_ex(context_.get(), key.data(), nullptr) == 1);
        return key;
    }

private:
    static void check(bool succeeded) {
        if (!succeeded) throw std::runtime_error("--cluster-cache: OpenSSL cannot compute SHA-256");
    }

    void add_bytes(const void* bytes, size_t count) { check(EVP_DigestUpdate(context_.get(), bytes, count) == 1); }

    std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

void hash_geometry(Sha256& hash, const GnomonGeometryDesc& desc) {
    assert((desc.position_stride | desc.uv_stride | desc.index_size | desc.alpha_stride | desc.joint_size |
            desc.joint_stride | desc.weight_stride) == 0);
    hash.add(desc.flags, desc.joint_count);
    hash.add_array(desc.positions, desc.vertex_count, 3 * sizeof(float));
    hash.add_array(desc.uvs, desc.vertex_count, 2 * sizeof(float));
    hash.add_array(desc.indices, desc.index_count, sizeof(uint32_t));
    hash.add_array(desc.alphas, desc.vertex_count, sizeof(float));
    hash.add_array(desc.joints, desc.vertex_count, 4 * sizeof(uint16_t));
    hash.add_array(desc.weights, desc.vertex_count, 4 * sizeof(float));
}

// Only the alphas: a texture's colours may change without costing a build.
void hash_cutout(Sha256& hash, const GnomonAlphaMaskDesc& desc) {
    hash.add(desc.height, desc.wrap_u, desc.wrap_v, desc.filter, desc.cutoff);
    const size_t texel_stride = std::max(desc.texel_stride, 1U);
    const size_t row_stride = desc.row_stride != 0 ? desc.row_stride : desc.width * texel_stride;
    std::vector<uint8_t> row(desc.width);
    for (size_t y = 0; y < desc.height; ++y) {
        for (size_t x = 0; x < row.size(); ++x) row[x] = desc.alpha[y * row_stride + x * texel_stride];
        hash.add_array(row.data(), row.size(), 1);
    }
}

} // namespace

ClusterKey cluster_key(const GnomonGeometryDesc& geometry, const GnomonAlphaMaskDesc* cutout) {
    assert((geometry.cutout != nullptr) == (cutout != nullptr));
    Sha256 hash;
    hash.add(GNOMON_VERSION_MAJOR, GNOMON_VERSION_MINOR, GNOMON_VERSION_PATCH);
    hash_geometry(hash, geometry);
    if (cutout) hash_cutout(hash, *cutout);
    return hash.finish();
}

} // namespace gnomon::tools
