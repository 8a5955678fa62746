#include "cli/bench_report.h"
#include "cli/bench_runs.h"
#include "cli/commands.h"
#include "cli/host.h"
#include "cli/outputs.h"
#include "cli/stage.h"
#include "reference/tracer.h"
#include "scene/png.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr uint32_t kWarmUpFrames = 20;
constexpr uint32_t kSlowWarmUpFrames = 4;

// One row of the table. After its timed frames comes one that counts texels and is read back.
struct Runner {
    Run run;
    std::unique_ptr<Renderer> renderer;
    uint32_t warm_up;
    uint32_t last_frame;
    std::vector<FrameResult> results;
};

// Of many lights, the one that reaches most of the picture.
uint32_t most_seen_light(const Tracer& tracer, const Pose& pose) {
    const Image<std::optional<glm::dvec3>> seen = tracer.seen_points(pose.cameras[0], {32, 18});
    const auto reach = [&](const Light& light) {
        return std::ranges::count_if(seen.pixels, [&](const std::optional<glm::dvec3>& point) {
            return point && (light.range == 0 || glm::distance(*point, light.position) < light.range);
        });
    };
    return static_cast<uint32_t>(std::ranges::max_element(pose.lights, {}, reach) - pose.lights.begin());
}

// All rows take each frame in turn, so that they share its camera pass and meet the same clocks.
class Race {
public:
    Race(const Host& host, const Options& options, const std::string& name)
        : options_(options),
          benchmark_(make_benchmark(name, options.models, options.parameters)),
          size_(options.size.x != 0 ? options.size : benchmark_.size),
          clusters_(build_clusters(benchmark_.scene, build_options(options))) {
        const auto world = std::make_shared<World>(host.device(), benchmark_.scene);
        const bool sunlit = std::ranges::any_of(pose(0).lights, is_sun);
        for (const Run& run : chosen_runs(options, sunlit)) {
            const bool slow = run.raster == GNOMON_RASTER_HARDWARE || run.raster == GNOMON_RASTER_MIXED;
            const uint32_t frames = slow ? options.hardware_frames : options.frames;
            const uint32_t warm_up = options.warm_up.value_or(slow ? kSlowWarmUpFrames : kWarmUpFrames);
            runners_.push_back({run, std::make_unique<Renderer>(world, clusters_, renderer_settings(options)), warm_up,
                                warm_up + frames});
        }
        if (runners_.empty())
            throw UsageError(fmt::format("{} has no sun, and --runs names only what needs one", name));
    }

    const std::vector<std::filesystem::path>& files() const { return benchmark_.scene.files; }

    void play() {
        const Bounds bounds = world_bounds(benchmark_.scene, pose(0));
        const uint32_t last = std::ranges::max_element(runners_, {}, &Runner::last_frame)->last_frame;
        for (uint32_t frame = 0; frame <= last; ++frame) {
            Pose posed = pose(frame);
            const Shot shot = shot_of(posed.cameras[0], size_, bounds);
            const FrameRequest request = frame_request(options_, std::move(posed), shot);
            for (Runner& runner : runners_) {
                if (frame <= runner.last_frame) submit(runner, request, frame);
            }
        }
        for (Runner& runner : runners_)
            std::ranges::move(runner.renderer->finish(), std::back_inserter(runner.results));
    }

    const Picture& picture() const { return runners_[0].results.back().shots[0].picture; }

    Json summary(const std::string& name) {
        uint64_t placed = 0;
        for (const Instance& instance : benchmark_.scene.instances)
            placed += benchmark_.scene.meshes[instance.mesh].indices.size() / 3;
        const auto triangles = static_cast<double>(clusters_.triangles);
        const auto built = static_cast<double>(clusters_.built_triangles);
        const auto geometry_bytes = static_cast<double>(runners_[0].results.back().statistics.geometry_bytes);
        Json runs = Json::array();
        for (const Runner& runner : runners_) {
            Json& run = runs.emplace_back(summarise(runner.run, std::span(runner.results).subspan(runner.warm_up)));
            if (options_.check)
                run["error"] = to_json(measure_error(runner.results.back().shots[0].masks[0], truth(runner).truth));
        }
        return {{"name", name},
                {"stand_in", benchmark_.stand_in},
                {"width", size_.x},
                {"height", size_.y},
                {"instances", benchmark_.scene.instances.size()},
                {"lights", pose(0).lights.size()},
                {"placed_triangles", placed},
                {"source_triangles", clusters_.triangles},
                {"geometry_bytes_a_triangle", geometry_bytes / triangles},
                {"triangles_built", clusters_.built_triangles},
                {"triangles_built_a_core_second", built != 0 ? Json(built / clusters_.core_seconds) : Json()},
                {"runs", runs}};
    }

private:
    struct Traced {
        uint32_t light;
        Truth truth;
    };

    Pose pose(uint32_t frame) const {
        Pose posed = benchmark_.pose(frame / options_.fps);
        apply_light_flags(options_, posed.lights);
        return posed;
    }

    // Of the row's last frame.
    const Traced& truth(const Runner& runner) {
        const std::pair frame(runner.last_frame, runner.run.sky);
        if (!truths_.contains(frame)) {
            FrameRequest request{.pose = pose(runner.last_frame)};
            apply_run(runner.run, request);
            const Pose& posed = request.pose;
            const Tracer tracer(benchmark_.scene, posed);
            const uint32_t light = most_seen_light(tracer, posed);
            truths_[frame] = {light, tracer.trace(posed.cameras[0], size_, posed.lights[light], options_.two_sided)};
        }
        return truths_[frame];
    }

    void submit(Runner& runner, FrameRequest request, uint32_t frame) {
        const bool last = frame == runner.last_frame;
        apply_run(runner.run, request);
        request.count_texels = last;
        request.pictures = last && &runner == runners_.data() && !options_.picture_file.empty();
        request.meter_lights = !options_.lights.empty();
        request.masks = last && options_.check;
        request.packed_masks = request.masks;
        if (request.masks) request.mask_lights = std::vector{truth(runner).light};
        if (std::optional<FrameResult> result = runner.renderer->submit(request))
            runner.results.push_back(std::move(*result));
    }

    const Options& options_;
    Benchmark benchmark_;
    glm::uvec2 size_;
    SceneClusters clusters_;
    std::vector<Runner> runners_;
    std::map<std::pair<uint32_t, Sky>, Traced> truths_; // by frame
};

} // namespace

void run_benchmarks(const Options& options) {
    const std::vector<std::string> names = options.benchmarks.empty() ? benchmark_names() : options.benchmarks;
    if (names.size() > 1 && !options.picture_file.empty() && options.picture_file.find("%s") == std::string::npos) {
        throw UsageError("with several benchmarks, -o needs %s for their names");
    }
    const Host host(options);
    fmt::print("{}\n", host.name());
    Outputs outputs;
    Json benchmarks = Json::array();
    for (const std::string& name : names) {
        Race race(host, options, name);
        outputs.protect(race.files());
        race.play();
        fmt::print("\n{}", benchmark_table(benchmarks.emplace_back(race.summary(name))));
        std::fflush(stdout);
        if (!options.picture_file.empty())
            outputs.add(fill_in(options.picture_file, "%s", name), encode_png(race.picture()));
    }
    host.check_validation();
    if (names.size() > 1) fmt::print("\n{}", overview_table(benchmarks));
    const Json report{{"device", host.name()}, {"benchmarks", benchmarks}};
    if (!options.stats_file.empty()) outputs.add(options.stats_file, to_text(report));
    if (!options.plot_file.empty()) outputs.add(options.plot_file, plot_svg(report));
    outputs.commit();
}

} // namespace gnomon::tools
