#include "scene/gltf/uri.h"

#include <array>
#include <charconv>

namespace gnomon::tools::gltf {
namespace {

reading::Bytes decode_percents(std::string_view text) {
    reading::Bytes bytes;
    for (size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<uint8_t>(text[i]);
        if (uint8_t escaped = 0; byte == '%' && i + 2 < text.size() &&
                                 std::from_chars(&text[i + 1], &text[i + 2] + 1, escaped, 16).ptr == &text[i + 2] + 1) {
            byte = escaped;
            i += 2;
        }
        bytes.push_back(byte);
    }
    return bytes;
}

reading::Bytes decode_base64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> values{};
    values.fill(kDigits.size());
    for (size_t value = 0; value < kDigits.size(); ++value) values[kDigits[value]] = static_cast<uint8_t>(value);

    reading::Bytes bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        const uint8_t value = values[static_cast<uint8_t>(digit)];
        if (value == kDigits.size()) reading::refuse("its data is not base64");
        bits = (bits << 6) | value;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes.push_back(static_cast<uint8_t>(bits >> bit_count));
    }
    return bytes;
}

} // namespace

std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder) {
    const reading::Bytes name = decode_percents(uri);
    return folder / std::u8string(name.begin(), name.end());
}

reading::Bytes read_uri(std::string_view uri, const std::filesystem::path& folder) {
    if (!is_data_uri(uri)) return reading::read_file(path_of_uri(uri, folder));
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos) reading::refuse("its URI has no data");
    const std::string_view data = uri.substr(comma + 1);
    return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data) : decode_percents(data);
}

} // namespace gnomon::tools::gltf
