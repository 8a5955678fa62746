#include "viewer/controls.h"

#include "cli/names.h"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr double kRadiansAPixel = 0.004;
constexpr double kSteepest = 1.55;
constexpr double kNewEdge = 0.03; // in sizes of the scene

// By angles to the right and upward.
glm::dvec3 turned(glm::dvec3 direction, glm::dvec2 angles) {
    const double heading = std::atan2(direction.x, -direction.z) + angles.x;
    const double pitch = std::clamp(std::asin(std::clamp(direction.y, -1.0, 1.0)) + angles.y, -kSteepest, kSteepest);
    return {std::sin(heading) * std::cos(pitch), std::sin(pitch), -std::cos(heading) * std::cos(pitch)};
}

Camera current_camera(const Visit& visit) {
    return visit.stage.camera(visit.stage.pose(0));
}

// `step` is along the camera's right, the world's up and the camera's back.
void move_camera(Visit& visit, glm::dvec3 step, glm::dvec2 turn) {
    const Camera camera = current_camera(visit);
    const glm::dvec3 right = camera.world_from_view[0];
    const glm::dvec3 back = camera.world_from_view[2];
    const glm::dvec3 eye =
        glm::dvec3(camera.world_from_view[3]) + step.x * right + glm::dvec3(0, step.y, 0) + step.z * back;
    Options& options = visit.options;
    options.camera.reset();
    options.lens = camera.lens;
    options.eye = eye;
    options.target = eye + visit.stage.size() * turned(-back, turn);
}

// Like --sun, it replaces the scene's own lights.
void move_sun(Visit& visit, glm::dvec2 turn) {
    std::vector<Light>& lights = visit.options.lights;
    if (lights.empty() || !is_sun(lights[0])) {
        const std::vector<Light> own = visit.stage.pose(0).lights;
        const auto sun = std::ranges::find_if(own, is_sun);
        lights.insert(lights.begin(), {sun != own.end() ? sun->toward : glm::dvec3(0, 1, 0), kSunColor});
        visit.options.light = 0;
    }
    lights[0].toward = turned(lights[0].toward, turn);
}

// With `edge_u`, it makes a square that faces as nearly down as it can.
glm::dvec3 edge_across(glm::dvec3 edge_u) {
    const glm::dvec3 level = glm::cross(edge_u, glm::dvec3(0, 1, 0));
    return glm::length(edge_u) * (glm::length(level) > 0 ? glm::normalize(level) : glm::dvec3(0, 0, 1));
}

void next_shape(Visit& visit) {
    const std::vector<Light> lights = visit.stage.pose(0).lights;
    const std::optional<size_t> chosen = chosen_local_light(visit, lights);
    if (!chosen) return;
    const Light& light = lights[*chosen];
    const LightType next = light.type == LightType::rect   ? LightType::tube
                           : light.type == LightType::tube ? LightType::point
                                                           : LightType::rect;
    reshape_light(visit, next, light.edge_u, light.edge_v);
}

void next_debug_view(std::optional<GnomonDebugView>& view) {
    const size_t next = view ? *view + 1 : 0;
    view = next < std::size(kDebugViews) ? std::optional(kDebugViews[next].value) : std::nullopt;
}

} // namespace

void toggle_freeze(Visit& visit) {
    std::optional<GnomonDebugView>& debug = visit.options.debug;
    if (visit.frozen) {
        visit.frozen.reset();
        if (debug == GNOMON_DEBUG_BOUNDS) debug.reset();
    } else {
        visit.frozen = current_camera(visit);
        if (!debug) debug = GNOMON_DEBUG_BOUNDS;
    }
}

std::optional<size_t> chosen_local_light(const Visit& visit, const std::vector<Light>& lights) {
    if (visit.options.light < lights.size() && !is_sun(lights[visit.options.light])) return visit.options.light;
    const auto first = std::ranges::find_if_not(lights, is_sun);
    return first != lights.end() ? std::optional<size_t>(first - lights.begin()) : std::nullopt;
}

void reshape_light(Visit& visit, LightType type, glm::dvec3 edge_u, glm::dvec3 edge_v) {
    const std::vector<Light> shown = visit.stage.pose(0).lights;
    const std::optional<size_t> chosen = chosen_local_light(visit, shown);
    if (!chosen) return;
    const Light& old = shown[*chosen];
    Light light{.type = type, .position = old.position};
    if (type != LightType::point)
        light.edge_u = edge_u != glm::dvec3(0) ? edge_u : glm::dvec3(kNewEdge * visit.stage.size(), 0, 0);
    if (type == LightType::rect) light.edge_v = edge_v != glm::dvec3(0) ? edge_v : edge_across(light.edge_u);

    Options& options = visit.options;
    std::vector<Light>& lights = options.lights;
    auto place = lights.begin();
    if (!lights.empty()) place = lights.erase(place + static_cast<ptrdiff_t>(*chosen));
    // A command numbers its lights by type.
    if (type != old.type) place = std::ranges::upper_bound(lights, type, {}, &Light::type);
    options.light = static_cast<uint32_t>(place - lights.begin());
    lights.insert(place, light);
}

void press(int key, Visit& visit, Desk& desk) {
    switch (key) {
        case GLFW_KEY_1:
        case GLFW_KEY_2:
        case GLFW_KEY_3:
            visit.options.shadows.technique = kTechniques[key - GLFW_KEY_1].value;
            break;
        case GLFW_KEY_SPACE:
            visit.plays = !visit.plays;
            break;
        case GLFW_KEY_V:
            next_debug_view(visit.options.debug);
            break;
        case GLFW_KEY_F:
            toggle_freeze(visit);
            break;
        case GLFW_KEY_G:
            visit.options.fog = !visit.options.fog;
            break;
        case GLFW_KEY_L:
            next_shape(visit);
            break;
        case GLFW_KEY_H:
            desk.shows_panel = !desk.shows_panel;
            break;
        case GLFW_KEY_P:
            desk.saves = true;
            break;
        case GLFW_KEY_C:
            desk.copies = true;
            break;
        case GLFW_KEY_ESCAPE:
            desk.quits = true;
            break;
        default:
            break;
    }
}

void drag(const Input& input, Visit& visit) {
    const glm::dvec2 angles_a_pixel(kRadiansAPixel, -kRadiansAPixel);
    if (input.left_drag != glm::dvec2(0)) move_camera(visit, glm::dvec3(0), input.left_drag * angles_a_pixel);
    if (input.right_drag != glm::dvec2(0)) move_sun(visit, input.right_drag * angles_a_pixel);
    const double size = visit.stage.size();
    visit.speed = std::clamp(visit.speed * std::pow(1.25, input.wheel), size * 1e-6, size * 100);
}

bool fly(const Window& window, double seconds, Visit& visit) {
    const auto held = [&](int key) { return window.is_down(key) ? 1.0 : 0.0; };
    const glm::dvec3 way(held(GLFW_KEY_D) - held(GLFW_KEY_A), held(GLFW_KEY_E) - held(GLFW_KEY_Q),
                         held(GLFW_KEY_S) - held(GLFW_KEY_W));
    const double haste = 1 + 4 * held(GLFW_KEY_LEFT_SHIFT);
    if (way == glm::dvec3(0) || seconds == 0) return false;
    move_camera(visit, way * (visit.speed * haste * seconds), glm::dvec2(0));
    return true;
}

} // namespace gnomon::tools
