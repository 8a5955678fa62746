#include "cli/flags.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

// In gnomon.h a zero asks for the default, so the least positive share stands for none.
constexpr float kNextToNothing = 1e-6F;
constexpr double kSpotCore = 0.8; // the share of its cone in which a spot is at full strength

// Within what the library takes, so that the mistake is told of by its flag's name.
constexpr double kShortestEdge = 1e-15;
constexpr double kLongestEdge = 1e15;
constexpr double kLeastEdgeSine = 1e-6;

glm::dvec3 direction_in(const char* flag, glm::dvec3 vector) {
    if (glm::length(vector) == 0) throw CLI::ValidationError(flag, "the direction is zero");
    return glm::normalize(vector);
}

Light spot_in(const std::string& text) {
    const std::vector<double> n = numbers_in("--spot", text, ',', 7);
    if (n[6] < 0.001 || n[6] > 180)
        throw CLI::ValidationError("--spot", "the half angle must be from 0.001 to 180 degrees");
    return {.toward = -direction_in("--spot", {n[3], n[4], n[5]}),
            .type = LightType::spot,
            .position = {n[0], n[1], n[2]},
            .half_angle = glm::radians(n[6]),
            .inner_angle = kSpotCore * glm::radians(n[6])};
}

Light rect_in(const std::string& text) {
    const std::vector<double> n = numbers_in("--rect", text, ',', 9);
    const glm::dvec3 u(n[3], n[4], n[5]), v(n[6], n[7], n[8]);
    if (std::min(glm::length(u), glm::length(v)) < kShortestEdge)
        throw CLI::ValidationError("--rect", "an edge is zero");
    if (glm::length(glm::cross(glm::normalize(u), glm::normalize(v))) < kLeastEdgeSine)
        throw CLI::ValidationError("--rect", "the edges are parallel");
    return {.type = LightType::rect, .position = {n[0], n[1], n[2]}, .edge_u = u, .edge_v = v};
}

Light tube_in(const std::string& text) {
    const std::vector<double> n = numbers_in("--tube", text, ',', 6);
    const glm::dvec3 from(n[0], n[1], n[2]), to(n[3], n[4], n[5]);
    if (glm::distance(from, to) < kShortestEdge) throw CLI::ValidationError("--tube", "the ends are the same point");
    if (glm::distance(from, to) > kLongestEdge) throw CLI::ValidationError("--tube", "the ends are over 1e15 apart");
    return {.type = LightType::tube, .position = (from + to) / 2.0, .edge_u = to - from};
}

void set_splits(const std::string& text, GnomonCascadeDesc& cascades) {
    if (choose(kSplits, text, cascades.splits)) return;
    if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])))
        throw CLI::ValidationError("--splits",
                                   fmt::format("'{}' is not uniform, log, mixed, depth or distances", text));
    const std::vector<double> distances = numbers_in("--splits", text, ',', 0);
    if (distances.size() >= GNOMON_MAX_CASCADES || distances[0] <= 0 ||
        std::adjacent_find(distances.begin(), distances.end(), std::greater_equal()) != distances.end()) {
        throw CLI::ValidationError(
            "--splits", fmt::format("give at most {} distances, above 0 and ascending", GNOMON_MAX_CASCADES - 1));
    }
    cascades.splits = GNOMON_SPLITS_MANUAL;
    for (size_t i = 0; i < distances.size(); ++i) cascades.manual_splits[i] = static_cast<float>(distances[i]);
}

CLI::Option* add_number(CLI::App& app, const char* flag, const char* type, double most,
                        const std::function<void(float)>& take, const char* help) {
    return app.add_option_function<float>(flag, take, help)->check(between(0, most))->type_name(type);
}

// Heads, in the help, the options that are declared next.
void start_group(CLI::App& app, const char* heading) {
    app.option_defaults()->group(heading);
}

} // namespace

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
    if (count != 0 && numbers.size() != count) {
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

void add_light_flags(CLI::App& app, Options& options) {
    start_group(app, "Lights (the first five repeat, and replace the scene's own)");
    const auto add_sun = [&](glm::dvec3 toward) {
        options.lights.push_back({direction_in("--sun", toward), kSunColor});
    };
    const auto add_point = [&](glm::dvec3 at) { options.lights.push_back({.type = LightType::point, .position = at}); };
    add_vector(app, "--sun", add_sun, "Toward a sun")->take_all();
    add_vector(app, "--point", add_point, "Where a point light is")->take_all();
    const auto add_light = [&](const char* flag, const char* type, Light (*light_in)(const std::string&),
                               const char* help) {
        app.add_option(flag, CLI::callback_t(), help)
            ->each([&options, light_in](const std::string& text) { options.lights.push_back(light_in(text)); })
            ->type_name(type)
            ->take_all();
    };
    add_light("--spot", "X,Y,Z,DX,DY,DZ,HALF_ANGLE", spot_in,
              "Where a spot light is, the way it shines, and its cone in degrees");
    add_light("--rect", "X,Y,Z,UX,UY,UZ,VX,VY,VZ", rect_in,
              "A rectangular light's centre and two whole edges; it shines toward U x V");
    add_light("--tube", "X,Y,Z,X2,Y2,Z2", tube_in, "The ends of a tube light");
    app.add_option_function<double>(
           "--sun-size", [&](double degrees) { options.sun_size = glm::radians(degrees); },
           "Every sun's diameter; 0 gives hard shadows")
        ->check(between(0, kWidestSunDegrees))
        ->type_name("DEGREES");
    app.add_option("--light-radius", options.light_radius, "Of every point, spot and tube light")
        ->check(between(0, 1e12))
        ->type_name("R");
    app.add_option("--light-range", options.light_range, "How far local lights reach; 0 is no limit")
        ->check(between(0, 1e12))
        ->type_name("DISTANCE");
}

void add_shadow_flags(CLI::App& app, Options& options, bool with_ray_tracing) {
    start_group(app, "Shadows");
    std::vector<std::string> techniques = names_in(kTechniques);
    if (with_ray_tracing) techniques.emplace_back("raytraced");
    const auto set_technique = [&](const std::string& name) {
        options.raytraced = !choose(kTechniques, name, options.shadows.technique);
    };
    app.add_option_function<std::string>("--technique", set_technique, "Default: virtual")
        ->check(CLI::IsMember(techniques));
    add_choice(app, "--raster", kRasters, options.raster, "What draws the casters; default: auto");
    app.add_option("--device", options.device, "As `gnomon devices` numbers them")->type_name("N");
    app.add_option("--resolution-bias", options.shadows.resolution_bias,
                   "Each +1 doubles a virtual map's texels in width")
        ->check(between(-4, 8))
        ->type_name("LEVELS");
    app.add_option("--pool-pages", options.pool_pages, "Size of the pool; default 4096")
        ->check(between(GNOMON_MIN_POOL_PAGES, GNOMON_MAX_POOL_PAGES))
        ->type_name("N");
    app.add_option("--work-capacity", options.work_capacity, "Clusters that the work lists start with room for")
        ->check(between(GNOMON_MIN_WORK_CAPACITY, GNOMON_MAX_WORK_CAPACITY))
        ->type_name("N");
    app.add_option("--page-budget", options.page_budget, "Pages to draw in one frame; default: no limit")
        ->type_name("N");
    app.add_option("--mark-stride", options.mark_stride, "Mark pages from every pixel, or one of each 2 x 2")
        ->check(between(1, 2))
        ->type_name("1|2");
    app.add_option("--frames-in-flight", options.frames_in_flight, "Default: 2")
        ->check(between(1, GNOMON_MAX_FRAMES_IN_FLIGHT))
        ->type_name("N");
    app.add_flag("--gpu-transforms", options.gpu_transforms, "Pass the casters' matrices in a buffer on the GPU");
    app.add_flag("--no-cache", options.no_cache, "Draw every page in every frame");
    app.add_flag("--noisy", options.noisy, "Cheap soft shadows, as for a renderer with TAA");
    app.add_option("--msaa", options.samples, "Samples of the depth buffer; masks are still of the pixels' centres")
        ->check(CLI::IsMember({1, 2, 4, 8}))
        ->type_name("N");
    app.add_flag("--two-sided", options.two_sided, "A surface that faces away gets the shadow on its other side");
    CLI::Option* const no_prepass = app.add_flag("--no-prepass", options.no_prepass,
                                                 "Request pages for the whole frustum, as with no depth buffer");
    app.add_option("--frustum-distance", options.frustum_distance,
                   "How far it does; 0, the default, is past the casters")
        ->check(between(0, 1e12))
        ->needs(no_prepass)
        ->type_name("DISTANCE");
    app.add_flag("--no-lod", options.no_lod, "Draw every caster at full detail");
    app.add_flag("--no-occlusion", options.no_occlusion, "Draw the casters that others hide from the light");
    add_choice(app, "--layering", kLayerings, options.layering, "How casters reach the cascades; default: one-pass");
    const auto set_cluster_cache = [&](const std::string& folder) {
        if (folder.empty()) throw CLI::ValidationError("--cluster-cache", "name a folder");
        options.cluster_cache = std::make_shared<ClusterCache>(folder);
    };
    app.add_option_function<std::string>("--cluster-cache", set_cluster_cache, "Keep built clusters here, by content")
        ->type_name("DIR");
    app.add_flag("--validate", options.validate, "Run under Vulkan's validation layer, and fail on any message");
}

void add_cascade_flags(CLI::App& app, GnomonCascadeDesc& cascades) {
    start_group(app, "Cascades and variance maps");
    app.add_option("--cascades", cascades.count, "Default: 4")->check(between(1, GNOMON_MAX_CASCADES))->type_name("N");
    app.add_option("--cascade-size", cascades.resolution, "Along a side; default 4096")
        ->check(between(64, GNOMON_MAX_IMAGE_SIDE))
        ->type_name("TEXELS");
    add_choice(app, "--fit", kFits, cascades.fit, "What each is fitted round; default: sphere");
    app.add_option_function<std::string>(
           "--splits", [&](const std::string& text) { set_splits(text, cascades); }, "Where each ends; default: mixed")
        ->type_name("uniform|log|mixed|depth|D1,D2,...");

    const auto set_mix = [&](float share) { cascades.split_mix = std::max(share, kNextToNothing); };
    const auto set_distance = [&](float distance) { cascades.distance = distance; };
    const auto set_blur = [&](float texels) { cascades.blur = texels; };
    const auto or_none = [&](float& field, uint32_t none) {
        return [&cascades, &field, none](float share) {
            field = share;
            if (share == 0) cascades.flags |= none;
        };
    };
    add_number(app, "--split-mix", "SHARE", 1, set_mix, "The logarithmic share of mixed splits; default 0.9");
    add_number(app, "--shadow-distance", "DISTANCE", 1e12, set_distance,
               "Where shadows end; 0, the default, is no limit");
    add_number(app, "--blend", "SHARE", 0.5, or_none(cascades.blend, GNOMON_CASCADES_NO_BLEND),
               "Of each cascade, over which it gives way to the next; default 0.2");
    add_number(app, "--blur", "TEXELS", 64, set_blur, "The width of a variance map's blur");
    const auto set_moments = [&](const std::string& name) {
        if (name == "plain") cascades.flags |= GNOMON_CASCADES_PLAIN_MOMENTS;
    };
    app.add_option_function<std::string>("--moments", set_moments, "What a variance map stores; default: exponential")
        ->check(CLI::IsMember({"plain", "exponential"}));
    add_number(app, "--bleed-clamp", "SHARE", 0.9, or_none(cascades.bleed_clamp, GNOMON_CASCADES_NO_BLEED_CLAMP),
               "In a variance map, less light than this goes dark; default 0.25");
}

void settle_lights(Options& options) {
    std::stable_sort(options.lights.begin(), options.lights.end(),
                     [](const Light& a, const Light& b) { return a.type < b.type; });
    if (options.lights.size() > GNOMON_MAX_LIGHTS)
        throw UsageError(
            fmt::format("there are {} lights, and the limit is {}", options.lights.size(), GNOMON_MAX_LIGHTS));
}

void settle_cascades(GnomonCascadeDesc& cascades) {
    if (cascades.splits != GNOMON_SPLITS_MANUAL) return;
    const auto splits =
        static_cast<uint32_t>(std::ranges::count_if(cascades.manual_splits, [](float at) { return at > 0; }));
    if (cascades.count != 0 && cascades.count != splits + 1)
        throw UsageError(
            fmt::format("--cascades is {}, but the distances of --splits make {}", cascades.count, splits + 1));
    if (cascades.distance != 0 && cascades.distance <= cascades.manual_splits[splits - 1])
        throw UsageError("--shadow-distance must be beyond the last of --splits");
    cascades.count = splits + 1;
}

} // namespace gnomon::tools
