// Checked ways into a glTF file's JSON.
#pragma once

#include "scene/reading/limits.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace gnomon::tools::gltf {

using namespace reading;

// For an index that the file does not give.
constexpr int kAbsent = -1;

// A place in the JSON, which may hold nothing. Asking it for a type that it does not hold refuses the file.
// The JSON and the names must outlive it.
class Value {
public:
    Value() = default;
    Value(const nlohmann::json* json, std::string_view name) : json_(json), name_(name) {}

    explicit operator bool() const { return json_ != nullptr && !json_->is_null(); }

    Value operator[](std::string_view name) const;
    Value extension(std::string_view name) const { return (*this)["extensions"][name]; }
    std::vector<std::string_view> names() const;

    // Where there is nothing, a list is empty.
    size_t size() const;
    Value at(int index, std::string_view kind) const;
    std::vector<Value> list() const;
    std::vector<double> numbers() const;

    double number(double otherwise) const;
    std::string_view text() const;
    bool flag(bool otherwise) const;

    // JSON has one kind of number, so these take 1.0 and 1e0 for 1.
    int integer(int otherwise = kAbsent) const;
    size_t amount() const; // a count, a length or an offset; 0 where there is nothing

private:
    void require(bool condition, const char* type) const;

    const nlohmann::json* json_ = nullptr;
    std::string_view name_; // for messages
};

void check_index(int index, size_t count, std::string_view kind);

template <typename List>
auto& element(List& list, int index, std::string_view kind) {
    check_index(index, list.size(), kind);
    return list[index];
}

} // namespace gnomon::tools::gltf
