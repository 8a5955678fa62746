// Ways to make a mistake and to judge its refusal.
#pragma once

#include "bare_host.h"

#include <gtest/gtest.h>

namespace gnomon::tests {

struct Where {
    const char* file;
    int line;
};

struct Outcome {
    GnomonResult result;
    GnomonError error;
};

template <typename Function, typename... Arguments>
Outcome attempt(Function function, Arguments... arguments) {
    Outcome outcome{};
    outcome.result = function(arguments..., &outcome.error);
    return outcome;
}

inline void expect(const Outcome& outcome, GnomonResult result, std::string_view word,
                   Where where = {__builtin_FILE(), __builtin_LINE()}) {
    const std::string_view message = outcome.error.message;
    if (outcome.result == result && message.find(word) != message.npos && message.find('\n') == message.npos) return;
    ADD_FAILURE_AT(where.file, where.line)
        << "wanted " << result << " and \"" << word << "\", got " << outcome.result << ": " << message;
}

// One wrong field in an otherwise good description.
template <typename Desc>
struct Mistake {
    const char* word;
    void (*make)(Desc& desc);
    GnomonResult result = GNOMON_BAD_ARGUMENT;
};

template <typename Desc, typename Use>
void expect_refused(const Desc& good, Use use, std::initializer_list<Mistake<Desc>> mistakes,
                    Where where = {__builtin_FILE(), __builtin_LINE()}) {
    for (const Mistake<Desc>& mistake : mistakes) {
        Desc desc = good;
        mistake.make(desc);
        expect(use(&desc), mistake.result, mistake.word, where);
    }
    // Not set, or as the header of another version would have it.
    for (const size_t size : {size_t{0}, sizeof good - 4, sizeof good + 8}) {
        Desc desc = good;
        desc.size = static_cast<uint32_t>(size);
        expect(use(&desc), GNOMON_BAD_ARGUMENT, "size", where);
    }
    expect(use(nullptr), GNOMON_BAD_ARGUMENT, "NULL", where);
}

template <typename Enum>
void set_unknown(Enum& field) {
    field = static_cast<Enum>(99);
}

// Whatever a test gets wrong, the next frame must look like the first.
class Mistakes : public testing::Test {
protected:
    void TearDown() override { EXPECT_EQ(percent_differing(host.render(), first), 0); }

    template <typename Function, typename... Arguments>
    Outcome ask(Function function, Arguments... arguments) {
        return attempt(function, host.context, arguments...);
    }

    BareHost host;
    const Mesh roof = roof_mesh({1, 1}, 3);
    const GnomonMesh mesh = host.add_mesh(geometry_of(roof));
    const GnomonInstance instance = host.add_instance(mesh);
    const Mask first = host.render();
    const uint8_t alpha = 255;
    const GnomonAlphaMaskDesc mask_desc{.size = sizeof mask_desc, .width = 1, .height = 1, .alpha = &alpha};
};

} // namespace gnomon::tests
