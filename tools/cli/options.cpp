#include "cli/options.h"

#include "cli/bench_runs.h"
#include "cli/flags.h"
#include "cli/names.h"

namespace gnomon::tools {
namespace {

constexpr uint32_t kMostFrames = 1000000;

void add_view_flags(CLI::App& app, Options& options) {
    app.add_option("scene", options.scene, "A .gltf, .glb or .obj file; without one, the built-in demo");
    app.add_flag("--night", options.night, "The demo by night")->excludes("scene");
    app.add_flag("--opaque", options.opaque, "Ignore the file's alpha tests, and see through no back");
    app.add_flag("--one-sided", options.one_sided,
                 "Let sight and light through the back of every single-sided material");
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
    app.add_option("--time", options.time, "Of the first frame, in the scene's animation")
        ->check(between(-1e9, 1e9))
        ->type_name("SECONDS");
    app.add_option("--light", options.light, "The light that the mask or the debug view is of, from 0")->type_name("N");
}

void add_mask_flag(CLI::App& app, Options& options) {
    app.add_option("--mask", options.mask_file, "One light's visibility: 8-bit grey, 255 is lit")
        ->type_name("FILE.png");
}

void add_picture_flags(CLI::App& app, Options& options) {
    CLI::Option* const fog = app.add_flag("--fog", options.fog, "Show shafts of light in the air");
    app.add_option("--fog-distance", options.fog_distance, "How far the fog reaches; default: the scene's size")
        ->check(between(1e-9, 1e12))
        ->type_name("DISTANCE")
        ->needs(fog);
    add_choice(app, "--debug", kDebugViews, options.debug, "Paint this in place of the picture");
}

void add_bench_flags(CLI::App& app, Options& options) {
    app.add_option("names", options.benchmarks, "Default: all but instances-still")
        ->check(CLI::IsMember(all_benchmark_names()));
    app.add_option("--scenes", options.models, "Where the benchmarks' models are; without it, generated stand-ins")
        ->type_name("DIR");
    app.add_option("--population", options.parameters.population, "Multiplies the statues, trees, walkers or lights")
        ->check(between(1e-6, 100))
        ->type_name("FACTOR");
    app.add_option("--density", options.parameters.density, "Multiplies the triangles of each rigid mesh")
        ->check(between(1, 100))
        ->type_name("FACTOR");
    app.add_option("--runs", options.runs, "The rows; default: --technique, cascades, hardware, real-sun and dusk")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(run_names()));
    app.add_option("--hardware-frames", options.hardware_frames,
                   "Of the rows that the hardware draws; default: at most 8")
        ->check(between(1, kMostFrames))
        ->type_name("N");
    app.add_option("--warm-up", options.warm_up, "Frames before the timed ones; default: 20, or 4 in those rows")
        ->check(between(0, kMostFrames))
        ->type_name("N");
    app.add_flag("--check", options.check, "Measure each row's last frame against ray tracing");
    app.add_option("--plot", options.plot_file, "The times, drawn")->type_name("FILE.svg");
}

void add_size_flag(CLI::App& app, Options& options) {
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
    app.add_option_function<std::string>("--size", set_size, "Default: 1280x720, or each benchmark's own")
        ->type_name("WxH");
}

void add_frame_flags(CLI::App& app, Options& options, const char* picture) {
    add_size_flag(app, options);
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
    add_frame_flags(render, options, "The shaded picture; with no output named, gnomon.png");
    add_mask_flag(render, options);
    add_picture_flags(render, options);

    CLI::App& compare = add_command("compare", Command::compare, "Measure the shadows' error against ray tracing");
    add_view_flags(compare, options);
    add_frame_flags(compare, options, "Ours, the truth and the error; with no output named, gnomon-compare.png");
    add_mask_flag(compare, options);

    CLI::App& bench = add_command("bench", Command::bench, "Time the library's passes");
    add_bench_flags(bench, options);
    add_frame_flags(bench, options, "The last frame; %s is the benchmark's name");

    CLI::App& view = add_command("view", Command::view, "Fly through a scene in a window");
    add_view_flags(view, options);
    add_size_flag(view, options);
    add_picture_flags(view, options);

    for (CLI::App* command : {&render, &compare, &bench, &view}) {
        add_light_flags(*command, options);
        add_shadow_flags(*command, options, command == &render || command == &compare);
        add_cascade_flags(*command, options.shadows.cascades);
    }

    add_command("devices", Command::devices, "List the Vulkan devices");

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& done) {
        app.exit(done);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (app.get_subcommands().empty()) throw UsageError("name a command: render, compare, bench, view or devices");
    if (options.eye && options.eye == options.target) throw UsageError("--eye and --target are the same point");
    if (options.debug && options.raytraced)
        throw UsageError("--debug shows shadow maps, and --technique raytraced has none");
    settle_lights(options);
    settle_cascades(options.shadows.cascades);
    const bool timing = options.command == Command::bench;
    if (options.size.x == 0 && !timing) options.size = {1280, 720};
    if (options.frames == 0) options.frames = timing ? 120 : 1;
    if (options.hardware_frames == 0) options.hardware_frames = std::min(options.frames, 8U);
    return options;
}

} // namespace gnomon::tools
