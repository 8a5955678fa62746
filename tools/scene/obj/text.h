// Takes text apart, without copying it.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace gnomon::tools::obj {

inline bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

inline std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

inline std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    return lower;
}

// Trimmed. It may end in LF, CR LF or CR.
inline std::string_view take_line(std::string_view& text) {
    const auto ends_line = [](char letter) { return letter == '\r' || letter == '\n'; };
    const std::string_view line = text.substr(0, std::find_if(text.begin(), text.end(), ends_line) - text.begin());
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    return trimmed(line);
}

// From a trimmed line. Empty once there are no more.
inline std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, std::find_if(line.begin(), line.end(), is_blank) - line.begin());
    line = trimmed(line.substr(word.size()));
    return word;
}

inline std::optional<int64_t> whole_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    int64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

} // namespace gnomon::tools::obj
