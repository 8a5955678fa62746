#include "viewer/panel.h"

#include "cli/names.h"
#include "viewer/controls.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <span>

namespace gnomon::tools {
namespace {

constexpr ImGuiSliderFlags kClamped = ImGuiSliderFlags_AlwaysClamp;

constexpr Named<uint32_t> kCascadeSizes[] = {{"default", 0}, {"512", 512},   {"1024", 1024},
                                             {"2048", 2048}, {"4096", 4096}, {"8192", 8192}};
constexpr Named<LightType> kShapes[] = {
    {"point", LightType::point}, {"rectangle", LightType::rect}, {"tube", LightType::tube}};

template <typename Value, size_t Count>
void choice(const char* label, const Named<Value> (&choices)[Count], Value& value) {
    const char* const name = name_of(choices, value);
    if (!ImGui::BeginCombo(label, *name != 0 ? name : "as given")) return;
    for (const Named<Value>& offered : choices) {
        if (ImGui::Selectable(offered.name, offered.value == value)) value = offered.value;
    }
    ImGui::EndCombo();
}

// For fields in which zero asks for `usual`, and a flag for none.
void share(const char* label, float& field, float usual, float most, uint32_t& flags, uint32_t none) {
    float value = field != 0 || (flags & none) != 0 ? field : usual;
    if (!ImGui::SliderFloat(label, &value, 0, most, "%.2f", kClamped)) return;
    field = value;
    flags = value == 0 ? flags | none : flags & ~none;
}

void cascade_settings(GnomonCascadeDesc& cascades, bool variance, double scene_size) {
    if (cascades.splits != GNOMON_SPLITS_MANUAL) {
        int count = cascades.count != 0 ? static_cast<int>(cascades.count) : 4;
        if (ImGui::SliderInt("cascades", &count, 1, GNOMON_MAX_CASCADES, "%d", kClamped)) cascades.count = count;
        ImGui::SliderFloat("distance", &cascades.distance, 0, static_cast<float>(4 * scene_size),
                           cascades.distance == 0 ? "no limit" : "%.3f", kClamped);
    }
    choice("size", kCascadeSizes, cascades.resolution);
    choice("fit", kFits, cascades.fit);
    choice("splits", kSplits, cascades.splits);
    if (cascades.splits == GNOMON_SPLITS_MIXED) {
        float mix = cascades.split_mix != 0 ? cascades.split_mix : 0.9F;
        if (ImGui::SliderFloat("split mix", &mix, 0.01F, 1, "%.2f", kClamped)) cascades.split_mix = mix;
    }
    share("blend", cascades.blend, 0.2F, 0.5F, cascades.flags, GNOMON_CASCADES_NO_BLEND);
    if (!variance) return;
    ImGui::SliderFloat("blur", &cascades.blur, 0, 64, "%.1f texels", kClamped);
    share("bleed clamp", cascades.bleed_clamp, 0.25F, 0.9F, cascades.flags, GNOMON_CASCADES_NO_BLEED_CLAMP);
    ImGui::CheckboxFlags("plain moments", &cascades.flags, GNOMON_CASCADES_PLAIN_MOMENTS);
}

void shadow_settings(Visit& visit) {
    Options& options = visit.options;
    LightOptions& shadows = options.shadows;
    choice("technique", kTechniques, shadows.technique);
    choice("rasteriser", kRasters, options.raster);
    if (shadows.technique == GNOMON_TECHNIQUE_VIRTUAL) {
        ImGui::SliderFloat("resolution bias", &shadows.resolution_bias, -4, 8, "%.1f", kClamped);
    } else {
        cascade_settings(shadows.cascades, shadows.technique == GNOMON_TECHNIQUE_VARIANCE, visit.stage.size());
    }
    ImGui::Checkbox("no cache", &options.no_cache);
    ImGui::SameLine();
    ImGui::Checkbox("no LOD", &options.no_lod);
    ImGui::SameLine();
    ImGui::Checkbox("no occlusion", &options.no_occlusion);
    bool multisampled = options.samples != 1;
    // Every device has 4.
    if (ImGui::Checkbox("MSAA", &multisampled)) options.samples = multisampled ? 4 : 1;
    ImGui::SameLine();
    ImGui::Checkbox("two-sided", &options.two_sided);
    ImGui::SameLine();
    ImGui::Checkbox("no pre-pass", &options.no_prepass);
    ImGui::Checkbox("one-sided", &options.one_sided);
    ImGui::SameLine();
    ImGui::Checkbox("GPU transforms", &options.gpu_transforms);
}

void light_number(const char* label, uint32_t& light, size_t light_count) {
    auto number = static_cast<int>(light);
    if (light_count > 1 && ImGui::SliderInt(label, &number, 0, static_cast<int>(light_count) - 1, "%d", kClamped))
        light = number;
}

// Returns whether it changed the edge.
bool edge_length(const char* label, glm::dvec3& edge, double scene_size) {
    const double least = scene_size / 1000, most = scene_size / 4;
    double length = glm::length(edge);
    if (!ImGui::SliderScalar(label, ImGuiDataType_Double, &length, &least, &most, "%.3g", kClamped)) return false;
    edge = length * glm::normalize(edge);
    return true;
}

void shape_settings(Visit& visit, const Light& light) {
    const double scene_size = visit.stage.size();
    LightType type = light.type;
    glm::dvec3 edge_u = light.edge_u, edge_v = light.edge_v;
    choice("shape", kShapes, type);
    bool changed = type != light.type;
    if (light.type == LightType::rect || light.type == LightType::tube)
        changed = edge_length("length", edge_u, scene_size) || changed;
    if (light.type == LightType::rect) {
        changed = edge_length("width", edge_v, scene_size) || changed;
    } else {
        auto radius = static_cast<float>(light.size);
        if (ImGui::SliderFloat("light radius", &radius, 0, static_cast<float>(scene_size / 100), "%.3f", kClamped))
            visit.options.light_radius = radius;
    }
    if (changed) reshape_light(visit, type, edge_u, edge_v);
}

void light_settings(Visit& visit, const std::vector<Light>& lights) {
    Options& options = visit.options;
    if (const auto sun = std::ranges::find_if(lights, is_sun); sun != lights.end()) {
        auto degrees = static_cast<float>(glm::degrees(sun->size));
        if (ImGui::SliderFloat("sun size", &degrees, 0, static_cast<float>(kWidestSunDegrees), "%.2f degrees",
                               kClamped))
            options.sun_size = glm::radians(double{degrees});
    }
    if (const std::optional<size_t> local = chosen_local_light(visit, lights)) {
        light_number("light", options.light, lights.size());
        shape_settings(visit, lights[*local]);
    }
    ImGui::Checkbox("fog", &options.fog);
    ImGui::SameLine();
    ImGui::Checkbox("noisy", &options.noisy);
    if (options.lights.empty()) return;
    ImGui::SameLine();
    if (ImGui::Button("The scene's lights")) {
        options.lights.clear();
        options.light = 0;
    }
}

void view_settings(Visit& visit, size_t light_count) {
    Options& options = visit.options;
    if (ImGui::BeginCombo("show", options.debug ? name_of(kDebugViews, *options.debug) : "picture")) {
        if (ImGui::Selectable("picture", !options.debug)) options.debug.reset();
        for (const Named<GnomonDebugView>& view : kDebugViews) {
            if (ImGui::Selectable(view.name, options.debug == view.value)) options.debug = view.value;
        }
        ImGui::EndCombo();
    }
    if (options.debug) light_number("of light", options.light, light_count);
    bool frozen = visit.frozen.has_value();
    if (ImGui::Checkbox("freeze the shadows' camera", &frozen)) toggle_freeze(visit);
    if (const double end = duration(visit.stage.scene()); end > 0) {
        const double start = 0;
        ImGui::SliderScalar("##time", ImGuiDataType_Double, &options.time, &start, &end, "%.2f s", kClamped);
        ImGui::SameLine();
        ImGui::Checkbox("play", &visit.plays);
    }
}

void figures(const GnomonStatistics& frame) {
    const std::span passes(frame.passes, frame.pass_count);
    double total = 0;
    for (const GnomonPassTime& pass : passes) total += pass.milliseconds;
    const auto line = [](const std::string& text) { ImGui::TextUnformatted(text.c_str()); };
    line(fmt::format("{:.2f} ms, {} triangles, {} MiB", total, frame.triangles_drawn, frame.gpu_bytes >> 20));
    if (const uint32_t pool = frame.pool_pages_used + frame.pool_pages_free; pool != 0) {
        const std::string use = fmt::format("{} of {} pool pages", frame.pool_pages_used, pool);
        ImGui::ProgressBar(static_cast<float>(frame.pool_pages_used) / static_cast<float>(pool), {-1, 0}, use.c_str());
        line(fmt::format("{} drawn, {} cached, {} degraded", frame.pages_drawn, frame.pages_cached,
                         frame.pages_degraded));
    }
    if (!ImGui::TreeNode("Passes")) return;
    for (const GnomonPassTime& pass : passes) line(fmt::format("{:<24}{:9.3f} ms", pass.name, pass.milliseconds));
    ImGui::TreePop();
}

void actions(Desk& desk) {
    if (ImGui::Button("Save picture")) desk.saves = true;
    ImGui::SameLine();
    if (ImGui::Button("Copy command")) desk.copies = true;
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##open", "Type a scene's path, or drop its file", &desk.typed_path,
                                 ImGuiInputTextFlags_EnterReturnsTrue) &&
        !desk.typed_path.empty())
        desk.opens = desk.typed_path;
    if (!desk.message.empty()) ImGui::TextWrapped("%s", desk.message.c_str());
}

constexpr const char* kHelp =
    "left drag   look\n"
    "right drag  move the sun\n"
    "W A S D     fly; Q E down and up\n"
    "wheel       speed; Shift is faster\n"
    "1 2 3       technique\n"
    "V           next debug view\n"
    "L           next shape of light\n"
    "F G Space   freeze, fog, play\n"
    "P C         save picture, copy command\n"
    "H Esc       hide this, quit";

} // namespace

void show_panel(Visit& visit, Desk& desk) {
    const float width = 25 * ImGui::GetFontSize();
    ImGui::SetNextWindowPos({8, 8}, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(ImGui::GetIO().DisplaySize.y - 16, 32.0F)});
    if (ImGui::Begin("Gnomon", nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
        const std::vector<Light> lights = visit.stage.pose(0).lights;
        const auto section = [](const char* title) {
            return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
        };
        ImGui::PushItemWidth(0.55F * width);
        actions(desk);
        if (section("Shadows")) shadow_settings(visit);
        if (section("Light")) light_settings(visit, lights);
        if (section("View")) view_settings(visit, lights.size());
        if (section("Last frame")) figures(visit.statistics);
        if (section("Keys")) ImGui::TextUnformatted(kHelp);
        ImGui::PopItemWidth();
    }
    ImGui::End();
}

} // namespace gnomon::tools
