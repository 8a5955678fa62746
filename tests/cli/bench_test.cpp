#include "fixture.h"

#include <cmath>
#include <map>

namespace gnomon::tests {
namespace {

const std::string kSmall = " --size 96x54 --frames 1 --warm-up 0 --cascade-size 256 --stats s.json";

TEST_F(Cli, BenchRunsTheBaselineTheHardwareAndTheRealSunBesideVirtualMaps) {
    expect_success("bench instances-still --population 0.0002 --no-cache --plot p.svg -o %s.png" + kSmall);
    EXPECT_EQ(files(), (Names{"p.svg", "s.json", "instances-still.png"}));
    EXPECT_NE(text_of(here / "p.svg").find(">cascades<"), std::string::npos);

    const Json benchmark = json("s.json").at("benchmarks").at(0);
    EXPECT_GT(benchmark.at("geometry_bytes_a_triangle").get<double>(), 0);
    const Json& runs = benchmark.at("runs");
    ASSERT_EQ(runs.size(), 5U);
    EXPECT_GT(runs[0].at("texels_drawn").get<double>(), 0);
    EXPECT_EQ(runs[1].at("technique"), "cascades");
    EXPECT_EQ(runs[1].at("raster"), "compute");
    EXPECT_EQ(runs[2].at("raster"), "hardware");
    // A soft sun requests the levels above as well, and a low one other pages.
    EXPECT_EQ(runs[3].at("name"), "real-sun");
    EXPECT_GT(runs[3].at("pages_requested"), runs[0].at("pages_requested"));
    EXPECT_EQ(runs[4].at("name"), "dusk");
    EXPECT_NE(runs[4].at("pages_requested"), runs[3].at("pages_requested"));
    for (const Json& run : runs) {
        // One frame is timed, so whatever it took, both figures are the sum of its passes.
        double sum = 0;
        for (const Json& milliseconds : run.at("gpu_ms")) sum += milliseconds.get<double>();
        EXPECT_GT(sum, 0);
        EXPECT_NEAR(run.at("median_ms").get<double>(), sum, 1e-6 * sum);
        EXPECT_EQ(run.at("p99_ms"), run.at("median_ms"));
        EXPECT_GT(run.at("triangles_drawn").get<double>(), 0);
    }
}

// In percent, about a quarter above what lavapipe measures. Leaves and fences are finer than a pixel at this size, and
// make most of the wrong pixels.
struct Limits {
    int least_judged_pixels;
    double wrong;
    double gross;
    double blemished;
    double lost; // or gained
};

const std::map<std::string, Limits> kBenchmarkLimits = {
    {"sponza-walk", {40'000, 7, 0.28, 0.6, 5.9}},     {"sponza-day", {40'000, 7, 0.28, 0.6, 5.4}},
    {"statues-day", {40'000, 0.33, 0.02, 0.26, 1.8}}, {"forest-day", {30'000, 15, 0.31, 0.39, 2.4}},
    {"forest-wind", {30'000, 16, 0.35, 0.25, 1}},     {"crowd", {40'000, 0.42, 0.03, 0.49, 2.8}},
    {"sponza-soft", {40'000, 4.5, 0.3, 0.83, 8}},     {"lights-still", {2000, 12, 0.35, 0.25, 18.5}},
    {"lights-moving", {1800, 12, 0.25, 0.25, 19}}};

// A fast wrong answer must not pass for a fast one. One process shares its compiled shaders between them. The third
// frame is judged, and at two frames a second things have moved far enough for a stale page to show.
TEST_F(Cli, EveryBenchmarkAgreesWithRayTracing) {
    ASSERT_EQ(run("bench --population 0.004 --runs virtual --check --pool-pages 256 --size 384x216 --frames 2 --fps 2 "
                  "--warm-up 0 --stats s.json"),
              0)
        << err;
    const Json benchmarks = json("s.json").at("benchmarks");
    EXPECT_EQ(benchmarks.size(), kBenchmarkLimits.size());
    EXPECT_EQ(benchmarks.at(0).at("stand_in"), true);
    for (const char* words : {"stand-in", "blemished pixels, %", "shadow lost, %"})
        EXPECT_NE(out.find(words), std::string::npos) << words;
    for (const Json& benchmark : benchmarks) {
        const auto name = benchmark.at("name").get<std::string>();
        SCOPED_TRACE(name);
        const Limits& limits = kBenchmarkLimits.at(name);
        const Json& row = benchmark.at("runs").at(0);
        const Json& error = row.at("error");
        EXPECT_GT(error.at("judged_pixels").get<int>(), limits.least_judged_pixels);
        EXPECT_LT(error.at("wrong_percent").get<double>(), limits.wrong);
        EXPECT_LT(error.at("gross_percent").get<double>(), limits.gross);
        EXPECT_LT(error.at("blemish_percent").get<double>(), limits.blemished);
        EXPECT_LT(std::abs(error.at("shadow_lost_percent").get<double>()), limits.lost);

        // Of two frames, however long they took, the median is the shorter and the 99th percentile the longer.
        EXPECT_EQ(row.at("frames"), 2);
        EXPECT_LE(row.at("median_ms").get<double>(), row.at("p99_ms").get<double>());
    }
}

} // namespace
} // namespace gnomon::tests
