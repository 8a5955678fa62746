#include "scene/gltf/value.h"

#include <algorithm>
#include <cmath>

namespace gnomon::tools::gltf {

void check_index(int index, size_t count, std::string_view kind) {
    if (index < 0 || static_cast<size_t>(index) >= count)
        refuse("{} {} is out of range: the file has {}", kind, index, count);
}

void Value::require(bool condition, const char* type) const {
    if (!condition) refuse("not a valid glTF file: \"{:.40}\" holds something that is not {}", name_, type);
}

Value Value::operator[](std::string_view name) const {
    if (!*this || json_->empty()) return {nullptr, name};
    require(json_->is_object(), "an object");
    const auto found = json_->find(name);
    return {found == json_->end() ? nullptr : &*found, name};
}

std::vector<std::string_view> Value::names() const {
    if (!*this || json_->empty()) return {};
    require(json_->is_object(), "an object");
    std::vector<std::string_view> names;
    for (const auto& member : json_->get_ref<const nlohmann::json::object_t&>()) names.emplace_back(member.first);
    return names;
}

size_t Value::size() const {
    if (!*this || json_->empty()) return 0;
    require(json_->is_array(), "a list");
    return json_->size();
}

Value Value::at(int index, std::string_view kind) const {
    check_index(index, size(), kind);
    return {&(*json_)[index], name_};
}

std::vector<Value> Value::list() const {
    std::vector<Value> values;
    values.reserve(size());
    for (size_t index = 0; index < size(); ++index) values.emplace_back(&(*json_)[index], name_);
    return values;
}

std::vector<double> Value::numbers() const {
    std::vector<double> numbers;
    for (const Value& value : list()) {
        require(static_cast<bool>(value), "a number");
        numbers.push_back(value.number(0));
    }
    return numbers;
}

double Value::number(double otherwise) const {
    if (!*this) return otherwise;
    require(json_->is_number(), "a number");
    return json_->get<double>();
}

std::string_view Value::text() const {
    if (!*this) return {};
    require(json_->is_string(), "a string");
    return json_->get_ref<const std::string&>();
}

bool Value::flag(bool otherwise) const {
    return *this && json_->is_boolean() ? json_->get<bool>() : otherwise;
}

int Value::integer(int otherwise) const {
    const double value = number(otherwise);
    require(value == std::floor(value), "a whole number");
    return static_cast<int>(std::clamp<double>(value, INT32_MIN, INT32_MAX));
}

size_t Value::amount() const {
    constexpr double kPastEveryLimit = UINT32_MAX;
    const double value = number(0);
    require(value >= 0 && value == std::floor(value), "a whole number from 0 up");
    return static_cast<size_t>(std::min(value, kPastEveryLimit));
}

} // namespace gnomon::tools::gltf
