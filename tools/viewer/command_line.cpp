#include "viewer/command_line.h"

#include "cli/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

std::string shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._-").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

// Enough digits for millimetres a thousand kilometres out.
std::string text_of(double number) {
    return fmt::format("{:.10g}", number);
}

std::string text_of(glm::dvec3 vector) {
    return fmt::format("{},{},{}", text_of(vector.x), text_of(vector.y), text_of(vector.z));
}

struct Line {
    void flag(const char* name, bool wanted) {
        if (wanted) text += fmt::format(" {}", name);
    }

    template <typename Value>
    void add(const char* name, const Value& value, bool wanted = true) {
        if (wanted) text += fmt::format(" {} {}", name, value);
    }

    template <typename Value>
    void add_if_set(const char* name, const std::optional<Value>& value) {
        if (value) add(name, text_of(*value));
    }

    template <typename Value>
    void add_unless_zero(const char* name, Value value) {
        add(name, value, value != 0);
    }

    // The first choice is the default.
    template <typename Value, size_t Count>
    void add_choice(const char* name, const Named<Value> (&choices)[Count], Value value) {
        add(name, name_of(choices, value), value != choices[0].value);
    }

    std::string text = "gnomon render";
};

void add_view(Line& line, const Options& options) {
    line.text += options.scene.empty() ? "" : " " + shell_word(std::filesystem::absolute(options.scene).string());
    line.flag("--night", options.night);
    line.flag("--opaque", options.opaque);
    line.flag("--one-sided", options.one_sided);
    line.add("--size", fmt::format("{}x{}", options.size.x, options.size.y));
    line.add_if_set("--camera", options.camera);
    line.add_if_set("--eye", options.eye);
    line.add_if_set("--target", options.target);
    if (const std::optional<Lens>& lens = options.lens) {
        line.add_if_set("--ortho", lens->ortho_height);
        line.add("--fov", text_of(glm::degrees(lens->fov_y)), !lens->ortho_height);
    }
    line.add("--time", text_of(options.time), options.time != 0);
    line.flag("--fog", options.fog);
    if (options.fog) line.add_if_set("--fog-distance", options.fog_distance);
    if (options.debug) line.add("--debug", name_of(kDebugViews, *options.debug));
    line.add_unless_zero("--light", options.light);
}

void add_lights(Line& line, const Options& options) {
    for (const Light& light : options.lights) {
        line.add("--sun", text_of(light.toward), light.type == LightType::sun);
        line.add("--point", text_of(light.position), light.type == LightType::point);
        line.add("--spot",
                 fmt::format("{},{},{}", text_of(light.position), text_of(-light.toward),
                             text_of(glm::degrees(light.half_angle))),
                 light.type == LightType::spot);
        line.add("--rect",
                 fmt::format("{},{},{}", text_of(light.position), text_of(light.edge_u), text_of(light.edge_v)),
                 light.type == LightType::rect);
        const glm::dvec3 to_end = light.edge_u / 2.0;
        line.add("--tube", fmt::format("{},{}", text_of(light.position - to_end), text_of(light.position + to_end)),
                 light.type == LightType::tube);
    }
    if (options.sun_size) line.add("--sun-size", fmt::format("{:.6g}", glm::degrees(*options.sun_size)));
    line.add_if_set("--light-radius", options.light_radius);
    line.add_if_set("--light-range", options.light_range);
}

void add_shadows(Line& line, const Options& options) {
    line.add_choice("--technique", kTechniques, options.shadows.technique);
    line.add_choice("--raster", kRasters, options.raster);
    line.add_choice("--layering", kLayerings, options.layering);
    line.add_if_set("--device", options.device);
    line.add_unless_zero("--resolution-bias", options.shadows.resolution_bias);
    line.add_unless_zero("--pool-pages", options.pool_pages);
    line.add_unless_zero("--page-budget", options.page_budget);
    line.add("--mark-stride", options.mark_stride, options.mark_stride != 1);
    line.flag("--gpu-transforms", options.gpu_transforms);
    line.flag("--no-cache", options.no_cache);
    line.flag("--noisy", options.noisy);
    line.add("--msaa", options.samples, options.samples != 1);
    line.flag("--two-sided", options.two_sided);
    line.flag("--no-prepass", options.no_prepass);
    if (options.no_prepass) line.add_unless_zero("--frustum-distance", options.frustum_distance);
    line.flag("--no-lod", options.no_lod);
    line.flag("--no-occlusion", options.no_occlusion);
    if (options.cluster_cache)
        line.add("--cluster-cache", shell_word(std::filesystem::absolute(options.cluster_cache->folder()).string()));
}

void add_cascades(Line& line, const GnomonCascadeDesc& cascades) {
    line.add_unless_zero("--cascades", cascades.count);
    line.add_unless_zero("--cascade-size", cascades.resolution);
    line.add_choice("--fit", kFits, cascades.fit);
    if (cascades.splits == GNOMON_SPLITS_MANUAL) {
        line.add("--splits", fmt::format("{}", fmt::join(cascades.manual_splits,
                                                         cascades.manual_splits + cascades.count - 1, ",")));
    } else {
        line.add_choice("--splits", kSplits, cascades.splits);
    }
    line.add_unless_zero("--split-mix", cascades.split_mix);
    line.add_unless_zero("--shadow-distance", cascades.distance);
    line.add("--blend", cascades.blend, cascades.blend != 0 || (cascades.flags & GNOMON_CASCADES_NO_BLEND) != 0);
    line.add_unless_zero("--blur", cascades.blur);
    line.add("--moments", "plain", (cascades.flags & GNOMON_CASCADES_PLAIN_MOMENTS) != 0);
    line.add("--bleed-clamp", cascades.bleed_clamp,
             cascades.bleed_clamp != 0 || (cascades.flags & GNOMON_CASCADES_NO_BLEED_CLAMP) != 0);
}

} // namespace

std::string render_command(const Options& options) {
    Line line;
    add_view(line, options);
    add_lights(line, options);
    add_shadows(line, options);
    if (options.shadows.technique != GNOMON_TECHNIQUE_VIRTUAL) add_cascades(line, options.shadows.cascades);
    return line.text;
}

} // namespace gnomon::tools
