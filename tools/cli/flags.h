// The flags that several commands share, and ways to declare one.
#pragma once

#include "cli/names.h"
#include "cli/options.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

namespace gnomon::tools {

// Unlike CLI::Range, it refuses NaN.
CLI::Validator between(double least, double most);

// A `count` of 0 allows any.
std::vector<double> numbers_in(const std::string& flag, const std::string& text, char separator, size_t count);

CLI::Option* add_vector(CLI::App& app, const std::string& flag, const std::function<void(glm::dvec3)>& take,
                        const char* help);

template <typename Value, size_t Count>
std::vector<std::string> names_in(const Named<Value> (&choices)[Count]) {
    std::vector<std::string> names;
    for (const Named<Value>& choice : choices) names.emplace_back(choice.name);
    return names;
}

// Returns whether the name is one of the choices.
template <typename Value, size_t Count, typename Field>
bool choose(const Named<Value> (&choices)[Count], const std::string& name, Field& field) {
    for (const Named<Value>& choice : choices) {
        if (choice.name != name) continue;
        field = choice.value;
        return true;
    }
    return false;
}

template <typename Value, size_t Count, typename Field>
CLI::Option* add_choice(CLI::App& app, const char* flag, const Named<Value> (&choices)[Count], Field& field,
                        const char* help) {
    const auto take = [&](const std::string& name) { choose(choices, name, field); };
    return app.add_option_function<std::string>(flag, take, help)->check(CLI::IsMember(names_in(choices)));
}

void add_light_flags(CLI::App& app, Options& options);
void add_shadow_flags(CLI::App& app, Options& options, bool with_ray_tracing);
void add_cascade_flags(CLI::App& app, GnomonCascadeDesc& cascades);

// After parsing, for what depends on several flags.
void settle_lights(Options& options);
void settle_cascades(GnomonCascadeDesc& cascades);

} // namespace gnomon::tools
