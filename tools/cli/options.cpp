#include "cli/options.h"

#include "bench/benchmarks.h"

#include <gnomon/gnomon.h>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

namespace gnomon::tools {
namespace {

constexpr uint32_t kMostFrames = 1000000;

// Unlike CLI::Range, it refuses NaN.
CLI::Validator between(double least, double most) {
    return {[=](const std::string& text) {
                double value = 0;
                const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
                return fits ? std::string() : fmt::format("'{}' is not a number from {} to {}", text, least, most);
            },
            ""};
}

std::vector<double> numbers_in(const std::string& flag, const std::string& text, char separator, size_t count) {
    std::vector<double> numbers;
    for (const std::string& part : CLI::detail::split(text, separator)) {
        const std::string problem = between(-1e15, 1e15)(part);
        if (!problem.empty()) throw CLI::ValidationError(flag, problem);
        CLI::detail::lexical_cast(part, numbers.emplace_back());
    }
    if (numbers.size() != count) {
        throw CLI::ValidationError(flag,
                                   fmt::format("'{}' is not {} numbers with '{}' between", text, count, separator));
    }
    return numbers;
}

CLI::Option* add_vector(CLI::App& app, const std::string& flag, const std::function<void(glm::dvec3)>& take,
                        const char* help) {
    const auto parse = [=](const std::string& text) {
        const std::vector<double> xyz = numbers_in(flag, text, ',', 3);
        take({xyz[0], xyz[1], xyz[2]});
    };
    return app.add_option(flag, CLI::callback_t(), help)->each(parse)->type_name("X,Y,Z");
}

void add_view_flags(CLI::App& app, Options& options) {
    app.add_option("scene", options.scene, "A .gltf or .glb file; without one, the built-in demo");
    app.add_flag("--opaque", options.opaque, "Ignore the file's alpha tests");
    CLI::Option* const eye = add_vector(
        app, "--eye", [&](glm::dvec3 point) { options.eye = point; }, "Where the camera is");
    CLI::Option* const target = add_vector(
        app, "--target", [&](glm::dvec3 point) { options.target = point; }, "What it looks at");
    CLI::Option* const fov =
        app.add_option_function<double>(
               "--fov", [&](double degrees) { options.lens = Lens{glm::radians(degrees)}; }, "Vertical field of view")
            ->check(between(0.01, 179))
            ->type_name("DEGREES");
    app.add_option_function<double>(
           "--ortho", [&](double height) { options.lens = Lens{.ortho_height = height}; },
           "An orthographic camera that sees this much")
        ->check(between(1e-9, 1e12))
        ->type_name("HEIGHT")
        ->excludes(fov);
    app.add_option("--camera", options.camera, "One of the file's cameras, from 0")
        ->type_name("N")
        ->excludes(eye, target);
    const auto add_sun = [&](glm::dvec3 toward) {
        if (glm::length(toward) == 0) throw CLI::ValidationError("--sun", "the direction is zero");
        options.suns.push_back(glm::normalize(toward));
    };
    add_vector(app, "--sun", add_sun, "Toward the sun; repeat it for more suns")->take_all();
    app.add_option("--time", options.time, "Of the first frame, in the scene's animation")
        ->check(between(-1e9, 1e9))
        ->type_name("SECONDS");
    app.add_option("--mask", options.mask_file, "One light's visibility: 8-bit grey, 255 is lit")
        ->type_name("FILE.png");
    app.add_option("--light", options.light, "The light that the mask is of, from 0")->type_name("N");
}

void add_shadow_flags(CLI::App& app, Options& options, bool with_ray_tracing) {
    std::map<std::string, Technique> techniques{{"virtual", Technique::virtual_maps}};
    if (with_ray_tracing) techniques["raytraced"] = Technique::raytraced;
    app.add_option_function<std::string>(
           "--technique", [&options, techniques](const std::string& name) { options.technique = techniques.at(name); },
           "Default: virtual")
        ->check(CLI::IsMember(techniques));
    app.add_option("--device", options.device, "As `gnomon devices` numbers them")->type_name("N");
    app.add_option("--pool-pages", options.pool_pages, "Size of the pool; default 4096")
        ->check(between(GNOMON_MIN_POOL_PAGES, GNOMON_MAX_POOL_PAGES))
        ->type_name("N");
    app.add_option("--page-budget", options.page_budget, "Pages to draw in one frame; default: no limit")
        ->type_name("N");
    app.add_option("--mark-stride", options.mark_stride, "Mark pages from every pixel, or one of each 2 x 2")
        ->check(between(1, 2))
        ->type_name("1|2");
    app.add_option("--frames-in-flight", options.frames_in_flight, "Default: 2")
        ->check(between(1, GNOMON_MAX_FRAMES_IN_FLIGHT))
        ->type_name("N");
    app.add_flag("--no-cache", options.no_cache, "Draw every page in every frame");
    app.add_flag("--validate", options.validate, "Run under Vulkan's validation layer, and fail on any message");
}

void add_frame_flags(CLI::App& app, Options& options, const char* picture) {
    const auto set_size = [&](const std::string& text) {
        const std::vector<double> sides = numbers_in("--size", text, 'x', 2);
        for (const double side : sides) {
            if (side < 1 || side > GNOMON_MAX_IMAGE_SIDE || side != std::floor(side)) {
                throw CLI::ValidationError(
                    "--size", fmt::format("each side must be a whole number from 1 to {}", GNOMON_MAX_IMAGE_SIDE));
            }
        }
        options.size = {sides[0], sides[1]};
    };
    app.add_option_function<std::string>("--size", set_size, "Default: 1280x720, and 3840x2160 for bench")
        ->type_name("WxH");
    app.add_option("--frames", options.frames, "How many; %d in a file's name writes each")
        ->check(between(1, kMostFrames))
        ->type_name("N");
    app.add_option("--fps", options.fps, "Default: 30")->check(between(1e-3, 1e6))->type_name("N");
    app.add_option("-o,--output", options.picture_file, picture)->type_name("FILE.png");
    app.add_option("--stats", options.stats_file, "Counts and GPU times")->type_name("FILE.json");
}

} // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
    Options options;
    CLI::App app("Shadows for Vulkan renderers", "gnomon");
    app.set_version_flag(
        "--version", fmt::format("gnomon {}.{}.{}", GNOMON_VERSION_MAJOR, GNOMON_VERSION_MINOR, GNOMON_VERSION_PATCH));
    app.require_subcommand(0, 1);
    const auto add_command = [&](const char* name, Command command, const char* help) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
    };

    CLI::App& render = add_command("render", Command::render, "Draw a scene with shadows");
    add_view_flags(render, options);
    add_shadow_flags(render, options, true);
    add_frame_flags(render, options, "The shaded picture; with no output named, gnomon.png");

    CLI::App& compare = add_command("compare", Command::compare, "Measure the shadows' error against ray tracing");
    add_view_flags(compare, options);
    add_shadow_flags(compare, options, true);
    add_frame_flags(compare, options, "Ours, the truth and the error; with no output named, gnomon-compare.png");

    CLI::App& bench = add_command("bench", Command::bench, "Time the library's passes");
    bench.add_option("names", options.benchmarks, "Default: all")->check(CLI::IsMember(benchmark_names()));
    bench.add_option("--scenes", options.models, "Where the benchmarks' models are; without it, generated stand-ins")
        ->type_name("DIR");
    add_shadow_flags(bench, options, false);
    add_frame_flags(bench, options, "The last frame; %s is the benchmark's name");

    add_command("devices", Command::devices, "List the Vulkan devices");

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& done) {
        app.exit(done);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (app.get_subcommands().empty()) throw UsageError("name a command: render, compare, bench or devices");
    if (options.eye && options.eye == options.target) throw UsageError("--eye and --target are the same point");
    const bool timing = options.command == Command::bench;
    if (options.size.x == 0) options.size = timing ? glm::uvec2(3840, 2160) : glm::uvec2(1280, 720);
    if (options.frames == 0) options.frames = timing ? 200 : 1;
    return options;
}

} // namespace gnomon::tools
