#include "fixture.h"

namespace gnomon::tests {
namespace {

const std::string kSmall = " --size 96x54 --frames 1 --warm-up 0 --cascade-size 256 --stats s.json";

TEST_F(Cli, BenchRunsTheBaselineAndTheHardwareBesideVirtualMaps) {
    expect_success("bench instances-still --population 0.0002 --no-cache --plot p.svg -o %s.png" + kSmall);
    EXPECT_EQ(files(), (Names{"p.svg", "s.json", "instances-still.png"}));
    EXPECT_NE(text_of(here / "p.svg").find(">cascades<"), std::string::npos);

    const Json benchmark = json("s.json").at("benchmarks").at(0);
    EXPECT_GT(benchmark.at("geometry_bytes_a_triangle").get<double>(), 0);
    const Json& runs = benchmark.at("runs");
    ASSERT_EQ(runs.size(), 3U);
    EXPECT_GT(runs[0].at("texels_drawn").get<double>(), 0);
    EXPECT_EQ(runs[1].at("technique"), "cascades");
    EXPECT_EQ(runs[1].at("raster"), "compute");
    EXPECT_EQ(runs[2].at("raster"), "hardware");
    for (const Json& run : runs) {
        EXPECT_GE(run.at("p99_ms").get<double>(), run.at("median_ms").get<double>());
        EXPECT_GT(run.at("triangles_drawn").get<double>(), 0);
    }
}

// A fast wrong answer must not pass for a fast one. One process shares its compiled shaders between them.
// At this size leaves and fences are finer than a pixel, so many pixels are wrong; few may be grossly so.
TEST_F(Cli, EveryBenchmarkAgreesWithRayTracing) {
    ASSERT_EQ(run("bench --population 0.004 --runs virtual --check --pool-pages 256" + kSmall), 0) << err;
    const Json benchmarks = json("s.json").at("benchmarks");
    EXPECT_EQ(benchmarks.size(), 8U);
    EXPECT_EQ(benchmarks.at(0).at("stand_in"), true);
    EXPECT_NE(out.find("stand-in"), std::string::npos);
    for (const Json& benchmark : benchmarks) {
        SCOPED_TRACE(benchmark.at("name").get<std::string>());
        const Json& error = benchmark.at("runs").at(0).at("error");
        EXPECT_GT(error.at("judged_pixels").get<int>(), 50);
        EXPECT_LT(error.at("wrong_percent").get<double>(), 25);
        EXPECT_LT(error.at("gross_percent").get<double>(), 4);
    }
}

} // namespace
} // namespace gnomon::tests
