#include "scene/obj/mtl.h"

#include "scene/obj/statements.h"

#include <array>

namespace gnomon::tools::obj {
namespace {

using namespace reading;

// Up to three, as many as there are.
glm::vec3 take_numbers(std::string_view& words, glm::vec3 numbers) {
    for (int i = 0; i < 3; ++i) {
        std::string_view rest = words;
        const std::optional<float> number = finite_number(take_word(rest));
        if (!number) break;
        numbers[i] = *number;
        words = rest;
    }
    return numbers;
}

float first_number(std::string_view words, float otherwise) {
    return finite_number(take_word(words)).value_or(otherwise);
}

// One number alone is a grey.
glm::vec3 read_color(std::string_view words) {
    const glm::vec3 grey(first_number(words, 0));
    return take_numbers(words, grey);
}

// Options come first, and all that follows them is the name.
Map read_map(std::string_view words, const std::filesystem::path& folder) {
    constexpr std::array kOneWordOptions{"-blendu",     "-blendv",  "-bm",     "-boost", "-cc",
                                         "-colorspace", "-imfchan", "-texres", "-type"};
    Map map{.folder = folder};
    for (;;) {
        map.name = words;
        const std::string_view option = take_word(words);
        if (option == "-s") {
            map.scale = take_numbers(words, glm::vec3(1));
        } else if (option == "-o") {
            map.offset = take_numbers(words, glm::vec3(0));
        } else if (option == "-clamp") {
            map.wrap = take_word(words) == "on" ? Wrap::clamp : Wrap::repeat;
        } else if (option == "-t" || option == "-mm") {
            take_numbers(words, {});
        } else if (std::find(kOneWordOptions.begin(), kOneWordOptions.end(), option) != kOneWordOptions.end()) {
            take_word(words);
        } else {
            return map;
        }
    }
}

} // namespace

void read_mtl(const reading::Bytes& file, const std::filesystem::path& folder, Surfaces& surfaces,
              std::vector<std::filesystem::path>& images) {
    Surface* surface = nullptr;
    bool has_dissolve = false; // exporters disagree on which way Tr runs, so d overrules it
    for_each_statement(file, [&](Statement statement) {
        const std::string keyword = lower_case(statement.keyword);
        if (keyword == "newmtl") {
            const auto [entry, is_new] = surfaces.try_emplace(std::string(statement.rest));
            surface = is_new ? &entry->second : nullptr;
            has_dissolve = false;
        }
        if (keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" || keyword == "disp")
            images.push_back(path_from_name(folder, read_map(statement.rest, folder).name));
        if (!surface) return;
        if (keyword == "kd") surface->color = read_color(statement.rest);
        if (keyword == "d") surface->opacity = first_number(statement.rest, 1);
        if (keyword == "tr" && !has_dissolve) surface->opacity = 1 - first_number(statement.rest, 0);
        if (keyword == "map_kd") surface->color_map = read_map(statement.rest, folder);
        if (keyword == "map_d") surface->opacity_map = read_map(statement.rest, folder);
        has_dissolve |= keyword == "d";
    });
}

} // namespace gnomon::tools::obj
