// What property tests share. The seed is fixed; RC_PARAMS="seed=7 max_success=500" explores further.
#pragma once

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <glm/glm.hpp>

#include <iostream>
#include <random>

namespace gnomon::tests {

// Unlike rc::check, it takes its seed and its number of trials from here.
inline bool holds(int trials, const std::function<void()>& property) {
    const rc::detail::TestParams params = std::getenv("RC_PARAMS")
                                              ? rc::detail::configuration().testParams
                                              : rc::detail::TestParams{.seed = 1, .maxSuccess = trials};
    rc::detail::TestListenerAdapter silence;
    const rc::detail::TestResult result =
        rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, params, silence,
                                  std::unordered_map<std::string, rc::detail::Reproduce>());
    const bool passed = result.is<rc::detail::SuccessResult>();
    if (!passed) rc::detail::printResultMessage(result, std::cerr);
    return passed;
}

// The standard's distributions differ between libraries, and its engines do not.
class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    uint32_t below(uint32_t end) { return static_cast<uint32_t>(engine_() % end); }
    double between(double low, double high) { return low + (high - low) * below(1 << 24) / (1 << 24); }
    glm::dvec3 within(glm::dvec3 low, glm::dvec3 high) {
        return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
    }

private:
    std::mt19937 engine_;
};

inline rc::Gen<uint32_t> any_seed() {
    return rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
}

} // namespace gnomon::tests
