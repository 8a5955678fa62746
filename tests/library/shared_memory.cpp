#include "shared_memory.h"

#include <algorithm>
#include <bit>
#include <map>

namespace gnomon::tests {
namespace {

enum SpirvCode : uint32_t {
    kWorkgroupStorage = 4,
    kOpTypeBool = 20,
    kOpTypeInt = 21,
    kOpTypeFloat = 22,
    kOpTypeVector = 23,
    kOpTypeMatrix = 24,
    kOpTypeArray = 28,
    kOpTypeStruct = 30,
    kOpTypePointer = 32,
    kOpConstant = 43,
    kOpSpecConstantOp = 52,
    kOpVariable = 59,
    kOpSelect = 169,
};

struct Extent {
    uint32_t size = 0;
    uint32_t alignment = 1;

    uint32_t stride() const { return (size + alignment - 1) / alignment * alignment; }
    Extent then(Extent next) const {
        return {Extent{size, next.alignment}.stride() + next.size, std::max(alignment, next.alignment)};
    }
};

} // namespace

uint32_t shared_memory_bytes(std::span<const uint32_t> spirv) {
    constexpr size_t kHeaderWords = 5;
    std::map<uint32_t, Extent> types; // a pointer has that of what it points at
    std::map<uint32_t, uint32_t> constants;
    Extent all;
    for (std::span rest = spirv.subspan(kHeaderWords); !rest.empty(); rest = rest.subspan(rest[0] >> 16)) {
        const std::span words = rest.first(rest[0] >> 16);
        const uint32_t code = words[0] & 0xffff;
        if (code == kOpTypeBool) types[words[1]] = {4, 4};
        if (code == kOpTypeInt || code == kOpTypeFloat) types[words[1]] = {words[2] / 8, words[2] / 8};
        if (code == kOpTypeVector)
            types[words[1]] = {types[words[2]].size * words[3], types[words[2]].size * std::bit_ceil(words[3])};
        if (code == kOpTypeMatrix || code == kOpTypeArray) {
            const uint32_t count = code == kOpTypeMatrix ? words[3] : constants.at(words[3]);
            types[words[1]] = {types[words[2]].stride() * count, types[words[2]].alignment};
        }
        if (code == kOpTypeStruct) {
            Extent members;
            for (const uint32_t member : words.subspan(2)) members = members.then(types[member]);
            types[words[1]] = {members.stride(), members.alignment};
        }
        if (code == kOpTypePointer) types[words[1]] = types[words[3]];
        if (code == kOpConstant) constants[words[2]] = words[3];
        if (code == kOpSpecConstantOp && words[3] == kOpSelect)
            constants[words[2]] = std::max(constants[words[5]], constants[words[6]]);
        if (code == kOpVariable && words[3] == kWorkgroupStorage) all = all.then(types.at(words[1]));
    }
    return all.size;
}

} // namespace gnomon::tests
