#include "scene/obj/statements.h"

#include <cmath>
#include <cstdlib>

namespace gnomon::tools::obj {
namespace {

std::string_view without_comment(std::string_view line) {
    for (size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
        const bool ends_word = at + 1 == line.size() || is_blank(line[at + 1]);
        if (at == 0 || (ends_word && is_blank(line[at - 1]))) return trimmed(line.substr(0, at));
    }
    return line;
}

} // namespace

void for_each_statement(const reading::Bytes& file, const std::function<void(Statement)>& visit) {
    std::string_view text = without_byte_order_mark(reading::as_text(file));
    std::string joined;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = without_comment(take_line(text));
        const bool continues = line.ends_with('\\');
        joined += line.substr(0, line.size() - continues);
        joined += ' ';
        if (continues && !text.empty()) continue;
        std::string_view rest = trimmed(joined);
        const std::string_view keyword = take_word(rest);
        visit({number, keyword, rest});
        joined.clear();
    }
}

std::optional<float> finite_number(std::string_view word) {
    constexpr size_t kMaxLetters = 1000;
    if (word.empty() || word.size() > kMaxLetters) return std::nullopt;
    std::string spelt(word);
    std::replace(spelt.begin(), spelt.end(), ',', '.');
    char* end = nullptr;
    const float number = std::strtof(spelt.c_str(), &end);
    return end == spelt.c_str() + spelt.size() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

} // namespace gnomon::tools::obj
